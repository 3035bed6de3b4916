// Tells an image's format from its first bytes, as Pillow does.
#include <algorithm>
#include <array>

#include "codecs.h"

namespace shapeproof::data {
namespace {

using namespace std::string_view_literals;

/// Whether Pillow or one of its plugins may know the file, by a signature or, for TGA, by its second and third bytes.
bool may_be_another_format(std::string_view start) {
  constexpr auto kSignatures = std::to_array<std::string_view>(
      {"\1"sv,    "\n"sv,       "\f"sv,       "\x1C"sv,     "(\0"sv,      "4\0"sv,     "8\0"sv,      "@\0"sv,
       "l\0"sv,   "|\0"sv,      "#def"sv,     "%!PS"sv,     "/* XPM"sv,   "8BPS"sv,    "BLP"sv,      "BUFR"sv,
       "DDS "sv,  "DanM"sv,     "FTEX"sv,     "GRIB"sv,     "II"sv,       "Image "sv,  "LinS"sv,     "MM"sv,
       "P"sv,     "SIMPLE"sv,   "Y\xA6"sv,    "ZCZC"sv,     "icns"sv,     "qoif"sv,    "\x80\xE8"sv, "\x89HDF"sv,
       "\xB1h"sv, "\xC5\xD0"sv, "\xD0\xCF"sv, "\xD7\xCD"sv, "\xFF\x0A"sv, "\xFF\x4F"sv});
  if (start.find_first_not_of('\0') == std::string_view::npos) return false;
  const bool may_be_tga = start.size() >= 18 && (start[1] & ~1) == 0 && (start[2] & ~11) == 0;
  // AVIF, HEIF, JPEG 2000 and icons all start with a zero.
  return start[0] == '\0' || may_be_tga ||
         std::ranges::any_of(kSignatures, [&](std::string_view signature) { return start.starts_with(signature); });
}

}  // namespace

void require_openable(const ImageHeader& image) {
  constexpr int64_t kMostPixels = 178'956'970;
  if (image.height <= 0 || image.width <= 0) throw Refused("it has no pixels");
  if (Wide{image.height} * image.width > kMostPixels)
    throw OverLimit("it has over 178,956,970 pixels, which Pillow refuses unless Image.MAX_IMAGE_PIXELS is raised");
}

ImageHeader read_image_header(Reader& file, bool with_orientation) {
  const std::string_view start = file.up_to(0, Reader::kWindow);
  if (start.starts_with("\xFF\xD8\xFF")) return read_jpeg(file, with_orientation);
  if (start.starts_with("\x89PNG\r\n\x1A\n")) return read_png(file, with_orientation);
  if (start.starts_with("RIFF") && start.size() >= 12 && start.substr(8, 4) == "WEBP")
    return read_webp(file, with_orientation);
  if (start.starts_with("GIF87a") || start.starts_with("GIF89a")) return read_gif(file);
  if (start.starts_with("BM")) return read_bmp(file);
  if (start.starts_with("P4") || start.starts_with("P5") || start.starts_with("P6")) return read_netpbm(file);
  for (const std::string_view signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv}) {
    if (start.starts_with(signature)) return read_tiff(file);
  }
  reject_placeholder(file);
  if (may_be_another_format(file.up_to(0, Reader::kWindow))) throw ir::InputError("its format is not one that is read");
  throw Refused("it is not an image");
}

ImageReading read_image(const Bytes& bytes, bool with_orientation) {
  try {
    Reader file(bytes);
    return {read_image_header(file, with_orientation)};
  } catch (const OverLimit& error) {
    return {.fault = error.what()};
  } catch (const Refused& error) {
    return {.fault = error.what(), .is_damaged = true};
  }
}

}  // namespace shapeproof::data
