// Audio as libsndfile reads it, which is what soundfile, librosa and NeMo load with.
#include <sndfile.h>

#include "../shared_library.h"
#include "mp3.h"

namespace shapeproof::data {
namespace {

struct Libsndfile : SharedLibrary {
  Libsndfile() : SharedLibrary("libsndfile.so.1") {}
  SHAPEPROOF_IMPORT(sf_open_virtual);
  SHAPEPROOF_IMPORT(sf_close);
  SHAPEPROOF_IMPORT(sf_error);
  SHAPEPROOF_IMPORT(sf_strerror);
  SHAPEPROOF_IMPORT(sf_seek);
  SHAPEPROOF_IMPORT(sf_readf_short);
};

const Libsndfile& libsndfile() {
  static const Libsndfile kLibrary;
  return kLibrary;
}

class Sound {
 public:
  explicit Sound(Reader& file) : cursor_{file} {
    if (sound_) return;
    // Loaders hand the formats and codecs that libsndfile lacks to FFmpeg.
    const std::string reason = libsndfile().sf_strerror(nullptr);
    if (libsndfile().sf_error(nullptr) == SF_ERR_UNRECOGNISED_FORMAT ||
        reason.find("unimplemented") != std::string::npos)
      throw ir::InputError("its format is not one that is read");
    if (cursor_.has_run_out) throw cut_short();
    throw ir::InputError("its header is not one that is read: " + reason);
  }

  const SF_INFO& info() const { return info_; }

  bool has_last_sample() { return libsndfile().sf_seek(sound_.get(), -1, SEEK_END) >= 0 && read(1) == 1; }

  /// How many samples there really are.
  int64_t decode() {
    constexpr int64_t kStep = 4096;
    constexpr int64_t kMostValues = int64_t{1} << 28;
    int64_t samples = 0;
    for (int64_t count = kStep; count == kStep; samples += count) {
      if (samples * info_.channels > kMostValues)
        throw ir::InputError("its end is damaged, and it is too long to decode");
      count = read(kStep);
      if (libsndfile().sf_error(sound_.get()) != SF_ERR_NO_ERROR) throw Refused("it is cut short, or damaged");
    }
    return samples;
  }

 private:
  int64_t read(int64_t samples) {
    std::vector<short> discarded(samples * info_.channels);
    return libsndfile().sf_readf_short(sound_.get(), discarded.data(), samples);
  }

  static Cursor& cursor_of(void* handle) { return *static_cast<Cursor*>(handle); }

  Cursor cursor_;
  SF_VIRTUAL_IO io_{
      .get_filelen = [](void* handle) { return static_cast<sf_count_t>(cursor_of(handle).file.size()); },
      .seek = [](sf_count_t distance, int whence, void* handle) { return cursor_of(handle).seek(distance, whence); },
      .read = [](void* into, sf_count_t count,
                 void* handle) { return static_cast<sf_count_t>(cursor_of(handle).read(into, count)); },
      .write = nullptr,
      .tell = [](void* handle) { return static_cast<sf_count_t>(cursor_of(handle).offset); }};
  SF_INFO info_{};
  std::unique_ptr<SNDFILE, decltype(&sf_close)> sound_{libsndfile().sf_open_virtual(&io_, SFM_READ, &info_, &cursor_),
                                                       libsndfile().sf_close};
};

}  // namespace

AudioHeader read_audio_header(Reader& file) {
  // More than any header takes, with a tag or two.
  constexpr uint64_t kLargestWithoutSamples = 256;
  reject_placeholder(file);
  if (is_mp3(file)) return read_mp3(file);
  Sound sound(file);
  const SF_INFO& info = sound.info();
  // What was written to a pipe states a length of 0, or none.
  if (info.frames < 0 || info.frames > ir::kLargestSize || (info.frames == 0 && file.size() > kLargestWithoutSamples))
    throw ir::InputError("its header does not give its length");
  if ((info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_MPEG_LAYER_III)
    throw ir::InputError("it is MP3 inside another format, which is not read");
  // The length of the other formats is taken from the file's end, and so is right for one that is cut short.
  const bool may_be_cut = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC && !sound.has_last_sample();
  return {may_be_cut ? Sound(file).decode() : info.frames, info.channels, info.samplerate};
}

}  // namespace shapeproof::data
