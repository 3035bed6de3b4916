#include "placement.h"

namespace shapeproof::runner::aten {
namespace {

/// Symmetric, with a diagonal that outweighs the rest of its row.
void fill_validly(const at::Tensor& tensor) {
  if (tensor.dim() >= 2) tensor.fill_(kAnyProbability / static_cast<double>(std::max<int64_t>(tensor.size(-1), 1)));
  (tensor.dim() >= 2 ? tensor.diagonal(0, -2, -1) : tensor).fill_(1);
}

}  // namespace

at::Tensor Placement::tensor(size_t input, bool is_written) {
  const at::Tensor& held = call_.held(input);
  const bool is_replaced = floats_ == Floats::Valid && holds_floats(held) && held.numel() <= kAffordable;
  if (call_.is_meta() || (!held.is_meta() && !is_replaced)) {
    // An operator that changes the shape in place must leave the earlier value its own.
    return is_written ? call_[input].alias() : call_[input];
  }
  if (floats_ == Floats::Weights && holds_floats(held) && !is_written)
    return at::full({}, kAnyProbability, call_.options(held.scalar_type())).expand(held.sizes());
  at::Tensor placed = in_new_memory(input, is_written);
  if (is_replaced) fill_validly(placed);
  return placed;
}

at::Tensor Placement::in_new_memory(size_t input, bool is_written) {
  const at::Tensor& held = call_.held(input);
  const at::TensorOptions options = call_.options(held.scalar_type());
  const auto count = static_cast<int64_t>(held.storage().nbytes()) / held.element_size();
  if (count > kAllocatable) return is_written ? at::empty_like(held, options) : call_[input];

  at::Tensor& memory = memories_[{held.storage().unsafeGetStorageImpl(), held.scalar_type()}];
  if (!memory.defined()) memory = at::empty({count}, options);
  at::Tensor view = memory.as_strided(held.sizes(), held.strides(), held.storage_offset());
  // Pages that are never written cost nothing, and a kernel checks its arguments before it reads them.
  const at::Tensor& smaller = count < view.numel() ? memory : view;
  if (smaller.numel() <= kSmall || !holds_floats(held)) smaller.zero_();
  return view;
}

}  // namespace shapeproof::runner::aten
