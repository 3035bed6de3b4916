#pragma once

// toml++ asserts what malformed input can make false, as in a header that ends at its `[`, and then reports it
// properly.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <string>
#include <vector>

namespace shapeproof::torch_build {

using View = toml::node_view<const toml::node>;

/// Throws ir::InputError. `first_line` is where the text starts in its file.
toml::table parse_toml(std::string_view text, size_t first_line = 1);

/// The elements of an array, the values of a table, or nothing.
std::vector<View> children(View view);
/// The keys and values of a table, or nothing.
std::vector<std::pair<std::string, View>> entries_of(View view);

inline std::string text_of(View view) { return view.value_or(std::string()); }
inline size_t line_of(View view) { return view.node()->source().begin.line; }

}  // namespace shapeproof::torch_build
