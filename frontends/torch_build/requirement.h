#pragma once

#include "shapeproof/frontends/torch_build.h"

namespace shapeproof::torch_build {

/// Reads a PEP 508 requirement. Empty if it is for another package, or only for macOS or Windows.
std::optional<Pin> parse_requirement(std::string_view text);

/// Adds a specifier such as `>=1.11,<2` to a pin. Poetry's `^`, `~` and bare versions are understood too.
void add_specifier(Pin& pin, std::string_view specifier);

/// Each pin is held against the whole file, so there may be only so many. Throws ir::InputError.
Pin& add_pin(std::vector<Pin>& pins, Pin pin);

/// Takes the variant from the places where pip is told to look, unless the pin names its own.
void apply_indexes(Pin& pin, const std::vector<std::string>& urls);

}  // namespace shapeproof::torch_build
