#include <webp/decode.h>

#include "codecs.h"

namespace shapeproof::data {
namespace {

/// Empty if there is none.
std::string_view riff_chunk(Reader& file, std::string_view name) {
  for (uint64_t at = 12; file.up_to(at, 8).size() == 8;) {
    const uint64_t size = file.little_endian(at + 4, 4);
    if (file.exactly(at, 4) == name) return file.exactly(at + 8, size);
    at += 8 + size + size % 2;
  }
  return {};
}

}  // namespace

ImageHeader read_webp(Reader& file, bool with_orientation) {
  if (file.little_endian(4, 4) + 8 > file.size()) throw cut_short();
  const std::string_view start = file.up_to(0, Reader::kWindow);
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(reinterpret_cast<const uint8_t*>(start.data()), start.size(), &features) != VP8_STATUS_OK)
    throw Refused("its WebP header is damaged");
  ImageHeader header{features.height, features.width, features.has_alpha ? "RGBA" : "RGB"};
  require_openable(header);
  if (with_orientation) {
    header.is_sideways =
        Orientation{exif_orientation(riff_chunk(file, "EXIF")), xmp_orientation(riff_chunk(file, "XMP "))}
            .is_sideways();
  }
  return header;
}

}  // namespace shapeproof::data
