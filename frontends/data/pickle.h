// Reads the pickle that `torch.save` writes for tensors in dicts, lists and tuples.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shapeproof::data {

struct PickledTensor {
  std::string key;           ///< The top-level key or index that it lies under. Empty for a tensor by itself.
  std::string storage;       ///< Its file in the archive's `data` folder.
  std::string storage_type;  ///< Such as `LongStorage`, or for a newer type its name, such as `float8_e5m2`.
  int64_t offset;
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
};

/// Throws ir::InputError.
std::vector<PickledTensor> unpickle_tensors(std::string_view pickle);

}  // namespace shapeproof::data
