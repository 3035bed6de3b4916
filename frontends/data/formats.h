// What the headers of images, audio and tensor files say. A file's content decides its format, as in Pillow and
// libsndfile. Everything may throw ir::InputError, or Refused.
#pragma once

#include "reader.h"
#include "shapeproof/frontends/images.h"

namespace shapeproof::data {

/// EXIF may lie at the file's end, so it is read only on request.
ImageHeader read_image_header(Reader& file, bool with_orientation);

struct AudioHeader {
  int64_t samples;  ///< In each channel.
  int64_t channels;
  int64_t rate;
};

AudioHeader read_audio_header(Reader& file);

struct StoredTensor {
  std::string name;
  std::string dtype;  ///< A float type as safetensors spells it, such as `BF16`.
  std::vector<int64_t> shape;
};

struct WeightsHeader {
  std::vector<StoredTensor> tensors{};
  bool is_cut_short = false;  ///< The file ends before its last tensor does.
};

WeightsHeader read_safetensors_header(Reader& file);
/// A state dict that `torch.save` wrote, in either of its formats.
WeightsHeader read_torch_weights(const Bytes& bytes);

/// The files that a checkpoint's `.index.json` names, each once and in order.
std::set<std::string> read_shard_index(Reader& file);

struct TensorHeader {
  std::vector<int64_t> shape;
  /// Reads the elements, which must be integers. Empty if the format's reader cannot.
  std::function<int64_t()> sum{};
  std::string numpy_type{};
  bool is_column_major = false;
};

/// The tensors under each top-level key. A file that holds a tensor by itself has the one key "".
using TensorFile = std::map<std::string, std::vector<TensorHeader>, std::less<>>;

/// `.npy`, `.npz`, `.safetensors`, or what `torch.save` writes.
TensorFile read_tensor_file(const Bytes& bytes);

/// At most ir::kLargestSize.
int64_t count_elements(const std::vector<int64_t>& shape);

}  // namespace shapeproof::data
