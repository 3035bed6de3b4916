#include <png.h>
#include <webp/decode.h>

#include <array>
#include <cstdio>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "formats.h"

namespace shapeproof::data {
namespace {

constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

/// EXIF is a TIFF directory. Like Pillow, we take a damaged one to say nothing.
bool says_sideways(std::string_view exif) {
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
    const uint64_t orientation = number(entry + 8, number(entry + 2, 2) == kLong ? 4 : 2);
    return orientation >= 5 && orientation <= 8;
  }
  return false;
}

/// Hands a file to a library that reads from start to end.
struct Cursor {
  Reader& file;
  uint64_t offset = 0;
};

// libjpeg and libpng want an error handler that does not return. Ours throw, through frames that own nothing.
class JpegDecoder {
 public:
  explicit JpegDecoder(Reader& file) : cursor_{file} {
    info_.err = jpeg_std_error(&errors_);
    errors_.output_message = [](j_common_ptr) {};
    errors_.error_exit = [](j_common_ptr info) {
      std::array<char, JMSG_LENGTH_MAX> message{};
      info->err->format_message(info, message.data());
      throw ir::InputError(std::string("its JPEG header is damaged: ") + message.data());
    };
    jpeg_create_decompress(&info_);
    info_.client_data = &cursor_;
    info_.src = &source_;
  }
  ~JpegDecoder() { jpeg_destroy_decompress(&info_); }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;

  ImageHeader read(bool with_orientation) {
    if (with_orientation) jpeg_save_markers(&info_, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&info_, TRUE);
    ImageHeader header{info_.image_height, info_.image_width, info_.num_components};
    for (const jpeg_marker_struct* marker = info_.marker_list; marker; marker = marker->next) {
      const std::string_view content(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (!content.starts_with(kExifPrefix)) continue;
      header.is_sideways = says_sideways(content);
      break;
    }
    return header;
  }

 private:
  static boolean refill(j_decompress_ptr info) {
    auto& cursor = *static_cast<Cursor*>(info->client_data);
    const std::string_view bytes = cursor.file.up_to(cursor.offset, Reader::kWindow);
    if (bytes.empty()) throw cut_short();
    cursor.offset += bytes.size();
    info->src->next_input_byte = reinterpret_cast<const JOCTET*>(bytes.data());
    info->src->bytes_in_buffer = bytes.size();
    return TRUE;
  }

  static void skip(j_decompress_ptr info, long count) {
    const auto wanted = static_cast<size_t>(std::max(count, 0L));
    const size_t buffered = std::min(wanted, info->src->bytes_in_buffer);
    info->src->next_input_byte += buffered;
    info->src->bytes_in_buffer -= buffered;
    static_cast<Cursor*>(info->client_data)->offset += wanted - buffered;
  }

  static void do_nothing(j_decompress_ptr /*info*/) {}

  Cursor cursor_;
  jpeg_error_mgr errors_{};
  jpeg_source_mgr source_{nullptr, 0, do_nothing, refill, skip, jpeg_resync_to_restart, do_nothing};
  jpeg_decompress_struct info_{};
};

class PngDecoder {
 public:
  explicit PngDecoder(Reader& file) : cursor_{file} {}
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  ImageHeader read(bool with_orientation) {
    if (!info_) throw std::bad_alloc();
    png_set_read_fn(png_, &cursor_, copy);
    // Colour profiles and texts would be unpacked.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    return {png_get_image_height(png_, info_), png_get_image_width(png_, info_), png_get_channels(png_, info_),
            with_orientation && is_sideways()};
  }

 private:
  /// libpng gets to the chunks after the pixels only by decoding those.
  bool is_sideways() const {
    Reader& file = cursor_.file;
    for (uint64_t at = 8; file.exactly(at + 4, 4) != "IEND"; at += 12 + file.big_endian(at, 4)) {
      if (file.exactly(at + 4, 4) == "eXIf") return says_sideways(file.exactly(at + 8, file.big_endian(at, 4)));
    }
    return false;
  }

  static void copy(png_structp png, png_bytep into, size_t count) {
    auto& cursor = *static_cast<Cursor*>(png_get_io_ptr(png));
    cursor.file.exactly(cursor.offset, count).copy(reinterpret_cast<char*>(into), count);
    cursor.offset += count;
  }

  static void fail(png_structp /*png*/, png_const_charp message) {
    throw ir::InputError(std::string("its PNG header is damaged: ") + message);
  }

  Cursor cursor_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

ImageHeader read_webp(Reader& file, bool with_orientation) {
  if (file.little_endian(4, 4) + 8 > file.size()) throw cut_short();
  const std::string_view start = file.up_to(0, Reader::kWindow);
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(reinterpret_cast<const uint8_t*>(start.data()), start.size(), &features) != VP8_STATUS_OK)
    throw ir::InputError("its WebP header is damaged");
  const std::optional<Chunk> exif = with_orientation ? find_riff_chunk(file, "EXIF") : std::nullopt;
  return {features.height, features.width, features.has_alpha ? 4 : 3,
          exif && says_sideways(file.exactly(exif->offset, exif->size))};
}

}  // namespace

ImageHeader read_image_header(Reader& file, bool with_orientation) {
  if (file.up_to(0, 2) == "\xFF\xD8") return JpegDecoder(file).read(with_orientation);
  if (file.up_to(0, 4) == "\x89PNG") return PngDecoder(file).read(with_orientation);
  if (is_riff(file, "WEBP")) return read_webp(file, with_orientation);
  throw ir::InputError(file.size() == 0 ? "it is empty" : "it is not a JPEG, PNG or WebP image");
}

}  // namespace shapeproof::data
