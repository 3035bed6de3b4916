#include <miniz.h>
#include <png.h>

#include <algorithm>
#include <array>

#include "codecs.h"

namespace shapeproof::data {
namespace {

/// libpng gets to the chunks after the pixels only by decoding those, so they are walked here.
struct PngChunk {
  std::string type;  ///< Empty where the file has no more of them.
  uint64_t offset;   ///< Of its content.
  uint64_t size;     ///< As stated, which may be more than the file holds.

  static PngChunk first(Reader& file) { return at(file, 8); }
  PngChunk next(Reader& file) const { return at(file, offset + size + 4); }
  bool is_last() const { return type.empty() || type == "IEND"; }
  std::string_view content(Reader& file) const { return file.exactly(offset, size); }

 private:
  static PngChunk at(Reader& file, uint64_t start) {
    const std::string_view header = file.up_to(start, 8);
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0; };
    if (header.size() < 8 || !std::ranges::all_of(header.substr(4), is_letter)) return {};
    return {std::string(header.substr(4)), start + 8, from_big_endian(header.substr(0, 4))};
  }
};

/// Counts the bytes that a zlib stream unpacks to, until they are more than a limit.
class InflatedSize {
 public:
  explicit InflatedSize(uint64_t limit) : limit_(limit) {
    if (mz_inflateInit(&stream_) != MZ_OK) throw std::bad_alloc();
  }
  ~InflatedSize() { mz_inflateEnd(&stream_); }
  InflatedSize(const InflatedSize&) = delete;
  InflatedSize& operator=(const InflatedSize&) = delete;

  void add(std::string_view packed) {
    std::array<uint8_t, 1 << 15> discarded{};
    stream_.next_in = reinterpret_cast<const uint8_t*>(packed.data());
    stream_.avail_in = packed.size();
    while (status_ == MZ_OK && bytes() <= limit_) {
      stream_.next_out = discarded.data();
      stream_.avail_out = discarded.size();
      const int status = mz_inflate(&stream_, MZ_SYNC_FLUSH);
      if (status == MZ_BUF_ERROR) return;
      status_ = status;
    }
  }

  uint64_t bytes() const { return stream_.total_out; }
  bool has_ended() const { return status_ == MZ_STREAM_END; }

 private:
  uint64_t limit_;
  mz_stream stream_{};
  int status_ = MZ_OK;
};

/// Pillow unpacks colour profiles and texts as it opens a file, and refuses any of over a mebibyte.
void require_modest_metadata(Reader& file) {
  constexpr uint64_t kLargest = 1 << 20;
  constexpr uint64_t kBestRatio = 1032;
  for (PngChunk chunk = PngChunk::first(file); !chunk.is_last() && chunk.type != "IDAT"; chunk = chunk.next(file)) {
    if ((chunk.type != "iCCP" && chunk.type != "zTXt") || chunk.size * kBestRatio < kLargest) continue;
    // A name and a zero come first, and then the method.
    const std::string_view content = chunk.content(file);
    InflatedSize size(kLargest);
    size.add(content.substr(std::min(content.find('\0'), content.size() - 2) + 2));
    if (size.bytes() > kLargest)
      throw OverLimit("its " + chunk.type +
                      " chunk unpacks to over 1 MiB, which Pillow refuses unless "
                      "PngImagePlugin.MAX_TEXT_CHUNK is raised");
  }
}

bool is_png_sideways(Reader& file) {
  // After the keyword of an iTXt chunk, a zero says that it is not compressed.
  constexpr std::string_view kPlainXmp{"XML:com.adobe.xmp\0\0", 19};
  Orientation orientation;
  bool has_unread_text = false;
  for (PngChunk chunk = PngChunk::first(file); !chunk.is_last(); chunk = chunk.next(file)) {
    if (chunk.type != "eXIf" && !chunk.type.ends_with("Xt")) continue;
    const std::string_view content = file.up_to(chunk.offset, std::min(chunk.size, file.size()));
    if (chunk.type == "eXIf") {
      orientation.exif = exif_orientation(content);
    } else if (chunk.type == "iTXt" && content.starts_with(kPlainXmp)) {
      orientation.xmp = xmp_orientation(content);
    } else if (content.starts_with("XML:com.adobe.xmp") || content.starts_with("Raw profile type exif")) {
      has_unread_text = true;
    }
  }
  if (has_unread_text && !orientation.exif)
    throw ir::InputError("its orientation may be in an encoded text chunk, which is not read");
  return orientation.is_sideways();
}

/// For a file that does not end as a PNG file does. `needed` is the size of its rows.
void require_rows(Reader& file, uint64_t needed) {
  constexpr uint64_t kStep = 1 << 16;
  const uint64_t end = file.size();
  bool is_animated = false;
  PngChunk chunk = PngChunk::first(file);
  for (; !chunk.is_last() && chunk.type != "IDAT"; chunk = chunk.next(file)) is_animated |= chunk.type == "acTL";
  const PngChunk pixels = chunk;
  // Only an animation's first frame is loaded.
  const auto is_past_image = [&] { return chunk.type == "IEND" || (is_animated && chunk.type == "fcTL"); };
  for (; !chunk.type.empty() && !is_past_image(); chunk = chunk.next(file)) {
    if (chunk.type != "IDAT" && chunk.offset + chunk.size > end) throw cut_short();
  }
  if (is_past_image()) return;

  InflatedSize rows(needed);
  for (chunk = pixels; chunk.type == "IDAT"; chunk = chunk.next(file)) {
    if (rows.has_ended() && chunk.offset + chunk.size > end) throw cut_short();
    for (uint64_t done = 0; done < chunk.size && chunk.offset + done < end; done += kStep)
      rows.add(file.up_to(chunk.offset + done, std::min(kStep, chunk.size - done)));
  }
  if (rows.has_ended()) return;
  if (rows.bytes() < needed) throw cut_short();
  throw doubtful_end();
}

// libpng wants an error handler that does not return. Ours throws, through frames that own nothing.
class PngDecoder {
 public:
  explicit PngDecoder(Reader& file) : cursor_{file} {}
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  ImageHeader read_header() {
    if (!info_) throw std::bad_alloc();
    png_set_read_fn(png_, &cursor_, copy);
    png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    // Colour profiles and texts would be kept.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    const bool has_deep_colours = png_get_bit_depth(png_, info_) == 16 && png_get_channels(png_, info_) > 1;
    return {png_get_image_height(png_, info_), png_get_image_width(png_, info_), mode(),
            has_deep_colours || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0};
  }

  /// Each row starts with a byte that names its filter.
  uint64_t size_of_rows() const {
    const uint64_t height = png_get_image_height(png_, info_);
    const uint64_t width = png_get_image_width(png_, info_);
    const uint64_t bits = uint64_t{png_get_channels(png_, info_)} * png_get_bit_depth(png_, info_);
    const auto size_of = [&](uint64_t rows, uint64_t columns) {
      return columns == 0 ? 0 : rows * (1 + (columns * bits + 7) / 8);
    };
    if (png_get_interlace_type(png_, info_) == PNG_INTERLACE_NONE) return size_of(height, width);
    uint64_t size = 0;
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass)
      size += size_of(PNG_PASS_ROWS(height, pass), PNG_PASS_COLS(width, pass));
    return size;
  }

 private:
  std::string_view mode() const {
    const int channels = png_get_channels(png_, info_);
    const int bits = png_get_bit_depth(png_, info_);
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) return "P";
    // Pillow has no mode for 16-bit grey with alpha.
    if (bits == 16 && channels <= 2) return channels == 1 ? "I;16" : "RGBA";
    return bits == 1 ? "1" : plain_mode(channels);
  }

  static void copy(png_structp png, png_bytep into, size_t count) {
    if (static_cast<Cursor*>(png_get_io_ptr(png))->read(into, count) < count) throw cut_short();
  }

  /// But for checksums, libpng is stricter than Pillow.
  static void fail(png_structp /*png*/, png_const_charp message) {
    const std::string reason = std::string("its PNG header is damaged: ") + message;
    if (reason.ends_with("CRC error")) throw Refused(reason);
    throw ir::InputError(reason);
  }

  Cursor cursor_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

ImageHeader read_png(Reader& file, bool with_orientation) {
  PngDecoder decoder(file);
  ImageHeader header = decoder.read_header();
  require_openable(header);
  require_modest_metadata(file);
  if (!file.ends_with("IEND\xAE\x42\x60\x82")) require_rows(file, decoder.size_of_rows());
  header.is_sideways = with_orientation && is_png_sideways(file);
  return header;
}

}  // namespace shapeproof::data
