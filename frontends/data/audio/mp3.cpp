// libsndfile decodes with mpg123 too, but tells only the length that the first frame suggests, and writes to stderr.
#include "mp3.h"

#define MPG123_PORTABLE_API
#include <mpg123.h>

#include <utility>

#include "../shared_library.h"

namespace shapeproof::data {
namespace {

struct Mpg123 : SharedLibrary {
  Mpg123() : SharedLibrary("libmpg123.so.0") {}
  SHAPEPROOF_IMPORT(mpg123_new);
  SHAPEPROOF_IMPORT(mpg123_delete);
  SHAPEPROOF_IMPORT(mpg123_param2);
  SHAPEPROOF_IMPORT(mpg123_reader64);
  SHAPEPROOF_IMPORT(mpg123_open_handle64);
  SHAPEPROOF_IMPORT(mpg123_getformat);
  SHAPEPROOF_IMPORT(mpg123_length64);
  SHAPEPROOF_IMPORT(mpg123_scan);
  SHAPEPROOF_IMPORT(mpg123_decode_frame64);
};

const Mpg123& mpg123() {
  static const Mpg123 kLibrary;
  return kLibrary;
}

class Mp3Stream {
 public:
  explicit Mp3Stream(Reader& file) : cursor_{file} {
    if (!decoder_) throw std::bad_alloc();
    // As libsndfile sets them.
    mpg123().mpg123_param2(decoder_.get(), MPG123_REMOVE_FLAGS, MPG123_AUTO_RESAMPLE, 0);
    mpg123().mpg123_param2(decoder_.get(), MPG123_ADD_FLAGS, MPG123_GAPLESS | MPG123_NO_FRANKENSTEIN | MPG123_QUIET, 0);
    mpg123().mpg123_reader64(decoder_.get(), read, seek, nullptr);
    if (mpg123().mpg123_open_handle64(decoder_.get(), &cursor_) != MPG123_OK ||
        mpg123().mpg123_getformat(decoder_.get(), &rate_, &channels_, &encoding_) != MPG123_OK)
      throw Refused("it has no whole MP3 frame");
  }

  /// With the length that the first frame suggests.
  AudioHeader header() const { return {mpg123().mpg123_length64(decoder_.get()), channels_, rate_}; }

  /// The length by the frames' headers, which leaves the encoder's padding out only if all of them are there.
  std::optional<int64_t> scan() {
    return mpg123().mpg123_scan(decoder_.get()) == MPG123_OK ? std::optional(header().samples) : std::nullopt;
  }

  int64_t decode() {
    for (size_t total = 0, bytes = 0;; total += bytes) {
      unsigned char* discarded = nullptr;
      const int status = mpg123().mpg123_decode_frame64(decoder_.get(), nullptr, &discarded, &bytes);
      if (status == MPG123_DONE) return static_cast<int64_t>(total) / channels_ / MPG123_SAMPLESIZE(encoding_);
      if (status != MPG123_OK) throw ir::InputError("its MP3 frames are damaged");
    }
  }

 private:
  static int read(void* cursor, void* into, size_t count, size_t* done) {
    *done = static_cast<Cursor*>(cursor)->read(into, count);
    return 0;
  }

  static int64_t seek(void* cursor, int64_t distance, int whence) {
    return static_cast<Cursor*>(cursor)->seek(distance, whence);
  }

  Cursor cursor_;
  std::unique_ptr<mpg123_handle, decltype(&mpg123_delete)> decoder_{mpg123().mpg123_new(nullptr, nullptr),
                                                                    mpg123().mpg123_delete};
  long rate_ = 0;
  int channels_ = 0;
  int encoding_ = 0;
};

uint64_t past_id3_tags(Reader& file) {
  uint64_t at = 0;
  while (file.up_to(at, 3) == "ID3") {
    uint64_t size = 0;
    for (const char byte : file.exactly(at + 6, 4)) size = size << 7 | (byte & 0x7F);
    at += 10 + size;
  }
  return at;
}

}  // namespace

/// A frame starts with eleven ones. AAC has those too, and no layer.
bool is_mp3(Reader& file) {
  const uint64_t start = from_big_endian(file.up_to(past_id3_tags(file), 2));
  return (start & 0xFFE0) == 0xFFE0 && (start & 6) != 0;
}

AudioHeader read_mp3(Reader& file) {
  Mp3Stream stream(file);
  AudioHeader header = stream.header();
  if (stream.scan() == header.samples) return header;
  // It is cut short, or has no Xing frame. libsndfile stops at the suggested length, and FFmpeg goes on.
  const int64_t suggested = std::exchange(header.samples, Mp3Stream(file).decode());
  if (header.samples > suggested) throw ir::InputError("it does not state its length, and loaders disagree on it");
  return header;
}

}  // namespace shapeproof::data
