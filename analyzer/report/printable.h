#pragma once

#include <string>
#include <string_view>

namespace shapeproof {

/// Escapes control characters and bytes that are not UTF-8, so that a name cannot drive the terminal.
/// It also breaks up `##[` and a leading `::`, which GitHub's runner takes for commands in a line of the log.
std::string printable(std::string_view text);

/// At most `limit` bytes of UTF-8, which end in "..." if some were cut.
std::string shortened(std::string_view text, size_t limit);

}  // namespace shapeproof
