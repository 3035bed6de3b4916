#include <array>
#include <cstdio>
#include <utility>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "codecs.h"

namespace shapeproof::data {
namespace {

// libjpeg wants an error handler that does not return. Ours throws, through frames that own nothing.
class JpegDecoder {
 public:
  explicit JpegDecoder(Reader& file) : cursor_{file} {
    info_.err = jpeg_std_error(&errors_);
    errors_.output_message = [](j_common_ptr) {};
    errors_.error_exit = [](j_common_ptr info) {
      std::array<char, JMSG_LENGTH_MAX> message{};
      info->err->format_message(info, message.data());
      throw Refused(std::string("it is a damaged JPEG file: ") + message.data());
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
    if (info_.data_precision != 8 || info_.num_components == 2 || info_.num_components > 4)
      throw Refused("Pillow reads only JPEG files of 8 bits, with 1, 3 or 4 channels");
    ImageHeader header{info_.image_height, info_.image_width,
                       info_.num_components == 4 ? "CMYK" : plain_mode(info_.num_components)};
    require_openable(header);
    Orientation orientation;
    for (const jpeg_marker_struct* marker = info_.marker_list; marker; marker = marker->next) {
      const std::string_view content(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (content.starts_with(kExifPrefix) && !orientation.exif) orientation.exif = exif_orientation(content);
      if (content.starts_with("http://ns.adobe.com/xap/1.0/")) orientation.xmp = xmp_orientation(content);
    }
    header.is_sideways = orientation.is_sideways();
    if (!has_end_marker()) decode();
    return header;
  }

 private:
  /// It is nearly always the last two bytes, but cameras append padding, previews and whole videos.
  bool has_end_marker() {
    constexpr std::string_view kEnd = "\xFF\xD9";
    constexpr size_t kStep = 1 << 16;
    // Reading elsewhere takes away the bytes that libjpeg was given.
    cursor_.offset -= std::exchange(source_.bytes_in_buffer, 0);
    Reader& file = cursor_.file;
    if (file.ends_with(kEnd)) return true;
    for (uint64_t at = cursor_.offset; at < file.size(); at += kStep) {
      if (file.up_to(at, kStep + 1).find(kEnd) != std::string_view::npos) return true;
    }
    return false;
  }

  void decode() {
    // libjpeg gives no row of these before it has met the end marker.
    if (jpeg_has_multiple_scans(&info_)) throw cut_short();
    info_.scale_num = 1;
    info_.scale_denom = 8;
    jpeg_start_decompress(&info_);
    std::vector<JSAMPLE> row(size_t{info_.output_width} * info_.output_components);
    for (JSAMPROW into = row.data(); info_.output_scanline < info_.output_height;)
      jpeg_read_scanlines(&info_, &into, 1);
  }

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

}  // namespace

ImageHeader read_jpeg(Reader& file, bool with_orientation) { return JpegDecoder(file).read(with_orientation); }

}  // namespace shapeproof::data
