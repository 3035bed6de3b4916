#pragma once

#include <string>
#include <string_view>

namespace shapeproof::python {

/// A source file as Python decodes it, in UTF-8 with LF line ends: by its coding declaration, if it has one.
/// Throws SyntaxError where Python would, and ir::InputError for an encoding that we cannot read.
std::string source_text(std::string_view bytes, bool is_script);

}  // namespace shapeproof::python
