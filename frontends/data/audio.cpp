// libsndfile would bring six codec libraries into every start of the program, for the sake of these few fields.
#include "formats.h"

namespace shapeproof::data {
namespace {

AudioHeader read_wav(Reader& file) {
  enum Encoding : uint16_t { Pcm = 1, Float = 3, ALaw = 6, MuLaw = 7, Extensible = 0xFFFE };
  // What is written to a pipe states the largest length that its writer knows.
  constexpr uint64_t kLeastPlaceholder = 0x7FFF0000;

  const std::optional<Chunk> format = find_riff_chunk(file, "fmt ");
  const std::optional<Chunk> data = find_riff_chunk(file, "data");
  if (!format || !data || format->size < 16) throw ir::InputError("its WAV header is damaged or cut short");
  const auto field = [&](uint64_t at, size_t bytes) {
    return static_cast<int64_t>(file.little_endian(format->offset + at, bytes));
  };
  const int64_t encoding = field(0, 2) == Extensible ? field(24, 2) : field(0, 2);
  if (encoding != Pcm && encoding != Float && encoding != ALaw && encoding != MuLaw)
    throw ir::InputError("it is a compressed WAV file");
  const int64_t channels = field(2, 2);
  const int64_t frame_bytes = channels * ((field(14, 2) + 7) / 8);
  if (frame_bytes == 0 || frame_bytes != field(12, 2)) throw ir::InputError("its WAV header is damaged");
  const uint64_t present = file.size() - data->offset;
  if (data->size > present && data->size < kLeastPlaceholder) throw cut_short();
  if (data->size == 0 && present > 0) throw ir::InputError("its header does not give its length");
  return {static_cast<int64_t>(std::min(data->size, present)) / frame_bytes, channels, field(4, 4)};
}

/// The first block is STREAMINFO, with 20 bits of rate, 3 of channels, 5 of depth and 36 of length.
AudioHeader read_flac(Reader& file, uint64_t start) {
  if ((file.big_endian(start + 4, 4) & 0x7FFFFFFF) != 34) throw ir::InputError("its FLAC header is damaged");
  const uint64_t bits = file.big_endian(start + 18, 8);
  const auto part = [&](int shift, int width) { return static_cast<int64_t>(bits >> shift & ((1ULL << width) - 1)); };
  if (part(0, 36) == 0) throw ir::InputError("its header does not give its length");
  return {part(0, 36), part(41, 3) + 1, part(44, 20)};
}

uint64_t past_id3_tag(Reader& file) {
  if (file.up_to(0, 3) != "ID3") return 0;
  uint64_t size = 0;
  for (const char byte : file.exactly(6, 4)) size = size << 7 | (byte & 0x7F);
  return 10 + size;
}

}  // namespace

AudioHeader read_audio_header(Reader& file) {
  const uint64_t start = past_id3_tag(file);
  const bool is_flac = file.up_to(start, 4) == "fLaC";
  if (const std::string form(file.up_to(0, 4)); form == "RF64" || form == "RIFX")
    throw ir::InputError("it is a WAV file in the " + form + " form, which is not read");
  if (!is_flac && !is_riff(file, "WAVE"))
    throw ir::InputError(file.size() == 0 ? "it is empty" : "it is not a WAV or FLAC file");
  const AudioHeader header = is_flac ? read_flac(file, start) : read_wav(file);
  if (header.rate == 0) throw ir::InputError("its sample rate is 0");
  return header;
}

}  // namespace shapeproof::data
