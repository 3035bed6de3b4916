// One reader for each image format. Each gives what Pillow would, and throws Refused where Pillow would raise.
//
// Pillow loads a file that lacks its end as long as the pixels are there. So a reader looks for the end first, and
// decodes only where that is missing.
#pragma once

#include <array>

#include "../formats.h"

namespace shapeproof::data {

ImageHeader read_jpeg(Reader& file, bool with_orientation);
ImageHeader read_png(Reader& file, bool with_orientation);
ImageHeader read_webp(Reader& file, bool with_orientation);
ImageHeader read_tiff(Reader& file);
ImageHeader read_gif(Reader& file);
ImageHeader read_bmp(Reader& file);
ImageHeader read_netpbm(Reader& file);

/// Pillow refuses it only until a program raises one of its limits.
struct OverLimit : Refused {
  using Refused::Refused;
};

/// The mode of 1 to 4 channels of 8 bits.
inline std::string_view plain_mode(int64_t channels) {
  return std::to_array<std::string_view>({"L", "LA", "RGB", "RGBA"}).at(channels - 1);
}

/// So little is missing that it depends on how far the decoder reads ahead.
inline ir::InputError doubtful_end() { return ir::InputError{"its end is damaged, and it may or may not load"}; }

/// Refuses the sizes that `Image.open` does, which also bounds the work of decoding.
void require_openable(const ImageHeader& image);

/// As in Pillow, XMP counts where EXIF says nothing.
struct Orientation {
  std::optional<uint64_t> exif{};
  std::optional<uint64_t> xmp{};

  bool is_sideways() const {
    const uint64_t value = exif.value_or(xmp.value_or(1));
    return value >= 5 && value <= 8;
  }
};

inline constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

std::optional<uint64_t> exif_orientation(std::string_view exif);
std::optional<uint64_t> xmp_orientation(std::string_view xmp);

}  // namespace shapeproof::data
