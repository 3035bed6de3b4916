// Puts the tensors of one call on its device. Those without data get memory, with their strides, and views of one
// tensor share it, since kernels refuse some layouts and overlaps.
#pragma once

#include <map>

#include "../machine.h"

namespace shapeproof::runner::aten {

/// Serves as a probability, a weight or a scale alike.
constexpr double kAnyProbability = 0.5;

enum class Floats : uint8_t {
  AsHeld,   ///< Those without data are zeros, or arbitrary.
  Weights,  ///< Those without data can be drawn from.
  Valid,    ///< All are replaced by probabilities that make positive-definite matrices.
};

/// A Python number. It stays on the CPU, and counts for less in type promotion.
inline bool is_number(const at::Tensor& tensor) { return tensor.unsafeGetTensorImpl()->is_wrapped_number(); }

inline bool holds_floats(const at::Tensor& tensor) {
  return !is_number(tensor) && (tensor.is_floating_point() || tensor.is_complex());
}

class Placement {
 public:
  Placement(const Call& call, Floats floats) : call_(call), floats_(floats) {}

  at::Tensor tensor(size_t input, bool is_written);

 private:
  at::Tensor in_new_memory(size_t input, bool is_written);

  const Call& call_;
  Floats floats_;
  std::map<std::pair<const c10::StorageImpl*, at::ScalarType>, at::Tensor> memories_;
};

}  // namespace shapeproof::runner::aten
