// What Pillow finds in an image file.
#pragma once

#include <optional>

#include "shapeproof/frontends/files.h"

namespace shapeproof::data {

struct ImageHeader {
  int64_t height;
  int64_t width;
  std::string_view mode;     ///< As Pillow names it.
  bool has_more = false;     ///< The file holds what its mode hides: colours of 16 bits, or a transparent one.
  bool is_sideways = false;  ///< Its EXIF orientation swaps height and width.

  bool is_deep() const { return mode.starts_with('I') || mode == "F"; }
  bool is_plain() const { return mode.starts_with('L') || mode.starts_with("RGB"); }
  int64_t channels() const { return is_deep() ? 1 : std::ssize(mode); }
};

struct ImageReading {
  std::optional<ImageHeader> header{};
  std::string fault{};      ///< Without a header, why there is none, as "it ...".
  bool is_damaged = false;  ///< Pillow cannot load it either, whatever limits the program has raised.
};

/// Throws ir::InputError for a layout that is not read.
ImageReading read_image(const Bytes& bytes, bool with_orientation);

}  // namespace shapeproof::data
