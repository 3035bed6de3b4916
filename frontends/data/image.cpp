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

/// As in Pillow, XMP counts where EXIF says nothing.
struct Orientation {
  std::optional<uint64_t> exif{};
  std::optional<uint64_t> xmp{};

  bool is_sideways() const {
    const uint64_t value = exif.value_or(xmp.value_or(1));
    return value >= 5 && value <= 8;
  }
};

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
    Orientation orientation;
    for (const jpeg_marker_struct* marker = info_.marker_list; marker; marker = marker->next) {
      const std::string_view content(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (content.starts_with(kExifPrefix) && !orientation.exif) orientation.exif = exif_orientation(content);
      if (content.starts_with("http://ns.adobe.com/xap/1.0/")) orientation.xmp = xmp_orientation(content);
    }
    header.is_sideways = orientation.is_sideways();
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
    // Pillow has no mode for 16-bit grey with alpha, and opens it as RGBA.
    const int channels = png_get_channels(png_, info_);
    const bool is_widened = channels == 2 && png_get_bit_depth(png_, info_) == 16;
    return {png_get_image_height(png_, info_), png_get_image_width(png_, info_), is_widened ? 4 : channels,
            with_orientation && is_sideways()};
  }

 private:
  /// libpng gets to the chunks after the pixels only by decoding those.
  bool is_sideways() const {
    Reader& file = cursor_.file;
    // After the keyword of an iTXt chunk, a zero says that it is not compressed.
    constexpr std::string_view kPlainXmp{"XML:com.adobe.xmp\0\0", 19};
    Orientation orientation;
    bool has_unread_text = false;
    for (uint64_t at = 8; file.exactly(at + 4, 4) != "IEND"; at += 12 + file.big_endian(at, 4)) {
      const std::string type(file.exactly(at + 4, 4));
      if (type != "eXIf" && !type.ends_with("Xt")) continue;
      const std::string_view content = file.exactly(at + 8, file.big_endian(at, 4));
      if (type == "eXIf") {
        orientation.exif = exif_orientation(content);
      } else if (type == "iTXt" && content.starts_with(kPlainXmp)) {
        orientation.xmp = xmp_orientation(content);
      } else if (content.starts_with("XML:com.adobe.xmp") || content.starts_with("Raw profile type exif")) {
        has_unread_text = true;
      }
    }
    if (has_unread_text && !orientation.exif)
      throw ir::InputError("its orientation may be in an encoded text chunk, which is not read");
    return orientation.is_sideways();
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
  const auto content_of = [&](std::string_view name) {
    const std::optional<Chunk> chunk = with_orientation ? find_riff_chunk(file, name) : std::nullopt;
    return chunk ? file.exactly(chunk->offset, chunk->size) : std::string_view();
  };
  const Orientation orientation{exif_orientation(content_of("EXIF")), xmp_orientation(content_of("XMP "))};
  return {features.height, features.width, features.has_alpha ? 4 : 3, orientation.is_sideways()};
}

}  // namespace

ImageHeader read_image_header(Reader& file, bool with_orientation) {
  if (file.up_to(0, 2) == "\xFF\xD8") return JpegDecoder(file).read(with_orientation);
  if (file.up_to(0, 4) == "\x89PNG") return PngDecoder(file).read(with_orientation);
  if (is_riff(file, "WEBP")) return read_webp(file, with_orientation);
  throw ir::InputError(file.size() == 0 ? "it is empty" : "it is not a JPEG, PNG or WebP image");
}

}  // namespace shapeproof::data
