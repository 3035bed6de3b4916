// The base protocol: a Content-Length header, an empty line, and that many bytes.
#pragma once

#include <optional>
#include <string>

namespace shapeproof::lsp {

/// Takes the first whole message off the front of the input. Whatever is not a header is skipped, so that one bad
/// frame loses no other; a header with no usable length gives an empty message.
std::optional<std::string> take_message(std::string& input);

std::string framed(const std::string& message);

/// JavaScript can send half of a surrogate pair, which JSON parsers refuse. U+FFFD has the same length.
std::string without_lone_surrogates(std::string json);

}  // namespace shapeproof::lsp
