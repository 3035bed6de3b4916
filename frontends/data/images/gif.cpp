#include <gif_lib.h>

#include "../shared_library.h"
#include "codecs.h"

namespace shapeproof::data {
namespace {

struct Giflib : SharedLibrary {
  Giflib() : SharedLibrary("libgif.so.7") {}
  SHAPEPROOF_IMPORT(DGifOpen);
  SHAPEPROOF_IMPORT(DGifCloseFile);
  SHAPEPROOF_IMPORT(DGifGetRecordType);
  SHAPEPROOF_IMPORT(DGifGetExtension);
  SHAPEPROOF_IMPORT(DGifGetExtensionNext);
  SHAPEPROOF_IMPORT(DGifGetImageHeader);
  SHAPEPROOF_IMPORT(DGifGetCodeNext);
  SHAPEPROOF_IMPORT(DGifGetLine);
};

const Giflib& giflib() {
  static const Giflib kLibrary;
  return kLibrary;
}

/// The first frame, which is all that Pillow loads unless it is asked for more.
class GifFrame {
 public:
  explicit GifFrame(Reader& file) : cursor_{file} {
    expect(gif_ != nullptr);
    for (GifRecordType type{}; type != IMAGE_DESC_RECORD_TYPE;) {
      expect(giflib().DGifGetRecordType(gif_.get(), &type));
      if (type == TERMINATE_RECORD_TYPE) throw Refused("it has no frame");
      if (type == EXTENSION_RECORD_TYPE) skip_extension();
    }
    expect(giflib().DGifGetImageHeader(gif_.get()));
  }

  /// A frame that reaches beyond the screen widens it.
  ImageHeader header() const {
    const GifImageDesc& frame = gif_->Image;
    return {std::max(gif_->SHeight, frame.Top + frame.Height), std::max(gif_->SWidth, frame.Left + frame.Width),
            has_palette() ? "P" : "L"};
  }

  bool has_all_blocks() {
    GifByteType* block = nullptr;
    while (giflib().DGifGetCodeNext(gif_.get(), &block)) {
      if (!block) return true;
    }
    return false;
  }

  /// With the last pixel giflib would ask for the blocks after it, which Pillow does not.
  void decode_all_but_last_pixel() {
    const int width = gif_->Image.Width;
    std::vector<GifPixelType> row(width);
    for (int left = gif_->Image.Height; left > 0; --left) {
      if (const int count = left > 1 ? width : width - 1; count > 0)
        expect(giflib().DGifGetLine(gif_.get(), row.data(), count));
    }
  }

 private:
  struct Closer {
    void operator()(GifFileType* gif) const { giflib().DGifCloseFile(gif, nullptr); }
  };

  static int read(GifFileType* gif, GifByteType* into, int count) {
    return static_cast<int>(static_cast<Cursor*>(gif->UserData)->read(into, count));
  }

  /// Pillow passes over stray bytes, and giflib does not.
  void expect(bool has_succeeded) const {
    if (has_succeeded) return;
    if (cursor_.has_run_out) throw cut_short();
    throw ir::InputError("its GIF header is damaged");
  }

  /// Pillow drops one in which each index is its own shade of grey.
  bool has_palette() const {
    const ColorMapObject* map = gif_->Image.ColorMap ? gif_->Image.ColorMap : gif_->SColorMap;
    for (int index = 0; map && index < map->ColorCount; ++index) {
      const GifColorType& colour = map->Colors[index];
      const auto shade = static_cast<GifByteType>(index);
      if (colour.Red != shade || colour.Green != shade || colour.Blue != shade) return true;
    }
    return false;
  }

  void skip_extension() {
    int code = 0;
    GifByteType* block = nullptr;
    expect(giflib().DGifGetExtension(gif_.get(), &code, &block));
    while (block) expect(giflib().DGifGetExtensionNext(gif_.get(), &block));
  }

  Cursor cursor_;
  int error_ = 0;
  std::unique_ptr<GifFileType, Closer> gif_{giflib().DGifOpen(&cursor_, read, &error_)};
};

}  // namespace

ImageHeader read_gif(Reader& file) {
  GifFrame frame(file);
  const ImageHeader header = frame.header();
  require_openable(header);
  if (frame.has_all_blocks()) return header;
  GifFrame(file).decode_all_but_last_pixel();
  throw doubtful_end();
}

}  // namespace shapeproof::data
