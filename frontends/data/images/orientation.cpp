#include "codecs.h"

namespace shapeproof::data {

/// EXIF is a TIFF directory. Like Pillow, we take a damaged one to say nothing.
std::optional<uint64_t> exif_orientation(std::string_view exif) {
  constexpr uint64_t kOrientation = 0x112;
  constexpr uint64_t kLong = 4;
  if (exif.starts_with(kExifPrefix)) exif.remove_prefix(kExifPrefix.size());
  const auto number = [&](uint64_t at, size_t bytes) {
    const std::string_view part = exif.substr(std::min(at, exif.size()), bytes);
    return exif.starts_with("II") ? from_little_endian(part) : from_big_endian(part);
  };
  const uint64_t directory = number(4, 4);
  for (uint64_t entry = directory + 2, left = number(directory, 2); left > 0; entry += 12, --left) {
    if (number(entry, 2) != kOrientation) continue;
    return number(entry + 8, number(entry + 2, 2) == kLong ? 4 : 2);
  }
  return std::nullopt;
}

/// It is an attribute or an element.
std::optional<uint64_t> xmp_orientation(std::string_view xmp) {
  constexpr std::string_view kName = "tiff:Orientation";
  for (size_t at = 0; (at = xmp.find(kName)) != std::string_view::npos;) {
    xmp.remove_prefix(at + kName.size());
    const size_t digit = xmp.starts_with("=\"") ? 2 : 1;
    if ((digit == 2 || xmp.starts_with('>')) && digit < xmp.size() && xmp[digit] >= '0' && xmp[digit] <= '9')
      return xmp[digit] - '0';
  }
  return std::nullopt;
}

}  // namespace shapeproof::data
