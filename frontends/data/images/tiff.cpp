#include <tiffio.h>

#include <algorithm>

#include "../shared_library.h"
#include "codecs.h"

namespace shapeproof::data {
namespace {

struct Libtiff : SharedLibrary {
  Libtiff() : SharedLibrary("libtiff.so.6") {
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
  }
  SHAPEPROOF_IMPORT(TIFFSetErrorHandler);
  SHAPEPROOF_IMPORT(TIFFSetWarningHandler);
  SHAPEPROOF_IMPORT(TIFFClientOpen);
  SHAPEPROOF_IMPORT(TIFFClose);
  SHAPEPROOF_IMPORT(TIFFGetField);
  SHAPEPROOF_IMPORT(TIFFIsTiled);
  SHAPEPROOF_IMPORT(TIFFNumberOfStrips);
  SHAPEPROOF_IMPORT(TIFFNumberOfTiles);
  SHAPEPROOF_IMPORT(TIFFGetStrileOffset);
  SHAPEPROOF_IMPORT(TIFFGetStrileByteCount);
  SHAPEPROOF_IMPORT(TIFFVStripSize64);
};

const Libtiff& libtiff() {
  static const Libtiff kLibrary;
  return kLibrary;
}

bool is_one_of(int value, std::initializer_list<int> all) { return std::ranges::count(all, value) > 0; }

/// The first page, which is all that Pillow loads unless it is asked for more.
class TiffPage {
 public:
  explicit TiffPage(Reader& file) : cursor_{file} {
    if (!tiff_) throw ir::InputError("its TIFF directory is damaged");
  }

  ImageHeader read() {
    // Scientific data has layouts that Pillow lacks, and loaders of its own.
    if (channels() == 0 || !has_usual_encoding()) throw ir::InputError("its TIFF layout is not one that is read");
    ImageHeader image{field<uint32_t>(TIFFTAG_IMAGELENGTH, 0), field<uint32_t>(TIFFTAG_IMAGEWIDTH, 0), mode(),
                      channels() > 1 && bits() > 8};
    require_openable(image);
    require_blocks(image.height);
    if (cursor_.has_run_out) throw doubtful_end();
    // Pillow turns a TIFF file upright unasked.
    if (orientation().is_sideways()) std::swap(image.height, image.width);
    return image;
  }

 private:
  template <class Number = uint16_t>
  Number field(uint32_t tag, std::type_identity_t<Number> otherwise) const {
    libtiff().TIFFGetField(tiff_.get(), tag, &otherwise);
    return otherwise;
  }

  int bits() const { return field(TIFFTAG_BITSPERSAMPLE, 1); }
  int compression() const { return field(TIFFTAG_COMPRESSION, COMPRESSION_NONE); }
  int photometric() const { return field(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE); }

  bool has_usual_encoding() const {
    const bool is_interleaved = field(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_CONTIG ||
                                field(TIFFTAG_SAMPLESPERPIXEL, 1) == 1;
    return (is_interleaved || (bits() == 8 && photometric() == PHOTOMETRIC_RGB)) &&
           (field(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB || bits() == 1) &&
           is_one_of(compression(),
                     {COMPRESSION_NONE, COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4,
                      COMPRESSION_LZW, COMPRESSION_JPEG, COMPRESSION_DEFLATE, COMPRESSION_ADOBE_DEFLATE,
                      COMPRESSION_PACKBITS, COMPRESSION_LZMA, COMPRESSION_ZSTD});
  }

  /// 0 unless Pillow is sure to have a mode for it.
  int64_t channels() const {
    uint16_t extras = 0;
    const uint16_t* meanings = nullptr;
    libtiff().TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    const int samples = field(TIFFTAG_SAMPLESPERPIXEL, 1);
    const int format = field(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (samples == 1 && extras == 0 && photometric() == PHOTOMETRIC_MINISBLACK && bits() >= 16) {
      return (bits() == 16 && is_one_of(format, {SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT})) ||
             (bits() == 32 && is_one_of(format, {SAMPLEFORMAT_INT, SAMPLEFORMAT_IEEEFP}));
    }
    if (format != SAMPLEFORMAT_UINT || extras > 1) return 0;
    const int alpha = extras == 1 ? meanings[0] : -1;
    const bool is_known = [&] {
      switch (photometric()) {
        case PHOTOMETRIC_MINISBLACK:
          if (samples == 2) return bits() == 8 && alpha == EXTRASAMPLE_UNASSALPHA;
          [[fallthrough]];
        case PHOTOMETRIC_MINISWHITE:
        case PHOTOMETRIC_PALETTE: return samples == 1 && extras == 0 && is_one_of(bits(), {1, 2, 4, 8});
        // libtiff shows an undeclared fourth sample as unspecified, and Pillow keeps the one and drops the other.
        case PHOTOMETRIC_RGB:
          return samples == 3 + extras && is_one_of(bits(), {8, 16}) && alpha != EXTRASAMPLE_UNSPECIFIED;
        case PHOTOMETRIC_SEPARATED: return samples == 4 && extras == 0 && is_one_of(bits(), {8, 16});
        case PHOTOMETRIC_YCBCR: return samples == 3 && extras == 0 && bits() == 8 && compression() == COMPRESSION_JPEG;
        default: return false;
      }
    }();
    return is_known ? samples : 0;
  }

  std::string_view mode() const {
    if (photometric() == PHOTOMETRIC_PALETTE) return "P";
    if (photometric() == PHOTOMETRIC_SEPARATED) return "CMYK";
    if (channels() > 1 || bits() <= 8) return bits() == 1 ? "1" : plain_mode(channels());
    const int format = field(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format == SAMPLEFORMAT_UINT) return cursor_.file.exactly(0, 1) == "I" ? "I;16" : "I;16B";
    return format == SAMPLEFORMAT_INT ? "I" : "F";
  }

  /// Pillow leaves compressed strips and tiles to libtiff, and reads of the others only the rows that it needs.
  void require_blocks(uint64_t height) {
    TIFF* tiff = tiff_.get();
    const uint64_t end = cursor_.file.size();
    const bool is_tiled = libtiff().TIFFIsTiled(tiff) != 0;
    const bool is_compressed = compression() != COMPRESSION_NONE;
    const uint64_t rows = std::clamp<uint64_t>(field<uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), 1, height);
    const uint64_t strips_in_plane = (height + rows - 1) / rows;
    const uint32_t count = is_tiled ? libtiff().TIFFNumberOfTiles(tiff) : libtiff().TIFFNumberOfStrips(tiff);
    for (uint32_t block = 0; block < count; ++block) {
      const uint64_t start = libtiff().TIFFGetStrileOffset(tiff, block);
      const uint64_t size =
          is_tiled || is_compressed
              ? libtiff().TIFFGetStrileByteCount(tiff, block)
              : libtiff().TIFFVStripSize64(tiff, std::min(rows, height - block % strips_in_plane * rows));
      if (start == 0 || size == 0) throw ir::InputError("its TIFF directory leaves some of its pixels out");
      if (start < end && size <= end - start) continue;
      if (is_tiled && !is_compressed && start < end) throw doubtful_end();
      throw cut_short();
    }
  }

  Orientation orientation() const {
    uint32_t size = 0;
    const char* xmp = nullptr;
    libtiff().TIFFGetField(tiff_.get(), TIFFTAG_XMLPACKET, &size, &xmp);
    const uint16_t stated = field(TIFFTAG_ORIENTATION, 0);
    return {stated > 0 ? std::optional<uint64_t>(stated) : std::nullopt, xmp_orientation({xmp, size})};
  }

  static Cursor& cursor_of(thandle_t handle) { return *static_cast<Cursor*>(handle); }

  /// The mode turns off mapping, and the splitting of long strips.
  static TIFF* open(Cursor& cursor) {
    return libtiff().TIFFClientOpen(
        "", "rmc", &cursor,
        [](thandle_t handle, void* into, tmsize_t count) {
          return static_cast<tmsize_t>(cursor_of(handle).read(into, count));
        },
        [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; },
        [](thandle_t handle, toff_t distance, int whence) {
          return static_cast<toff_t>(cursor_of(handle).seek(static_cast<int64_t>(distance), whence));
        },
        [](thandle_t) { return 0; }, [](thandle_t handle) { return cursor_of(handle).file.size(); }, nullptr, nullptr);
  }

  Cursor cursor_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{open(cursor_), libtiff().TIFFClose};
};

}  // namespace

ImageHeader read_tiff(Reader& file) {
  // Most writers put the directory last, so that it is the first thing to be lost. One entry of it takes 12 bytes.
  const size_t width = file.exactly(2, 1) == "+" ? 8 : 4;
  const uint64_t directory =
      file.exactly(0, 1) == "I" ? file.little_endian(width, width) : file.big_endian(width, width);
  if (Wide{directory} + 12 > file.size()) throw cut_short();
  return TiffPage(file).read();
}

}  // namespace shapeproof::data
