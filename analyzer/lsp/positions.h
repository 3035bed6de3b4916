// How the protocol names files and places in them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace shapeproof::lsp {

/// What a position's `character` counts.
enum class Encoding : uint8_t { Utf8, Utf16, Utf32 };

/// How many such units some UTF-8 text has.
size_t count_units(std::string_view text, Encoding encoding);

/// The byte at a line and a character, both from 0. Lines end at LF, CRLF or CR, and what lies beyond an end clamps to
/// it. A client may send any JSON number, and only a double can take them all.
size_t offset_at(std::string_view text, double line, double character, Encoding encoding);

/// Nothing for a URI that is not of a local file.
std::optional<std::filesystem::path> path_of(std::string_view uri);
std::string uri_of(const std::filesystem::path& path);

}  // namespace shapeproof::lsp
