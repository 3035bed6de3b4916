// What the kernels of ONNX's operators share.
//
// They mean what ONNX Runtime means. ATen goes first wherever it can raise an error itself, and our own checks follow:
// for what ATen lets pass, and for meta tensors, where it often cannot be asked. Values are exact where sizes are
// computed from them. The layers of a network, whose weights a replay lacks, are exact only in their shapes.
#pragma once

#include <algorithm>
#include <numeric>

#include "../machine.h"
#include "../trouble.h"

namespace shapeproof::runner::onnx {

using at::Tensor;
using C = const Call&;
using T = const Tensor&;
using Sizes = std::vector<int64_t>;
using Mode = Kernel::Mode;

class Table {
 public:
  explicit Table(Kernels& kernels) : kernels_(kernels) {}

  /// `run` gives a tensor, or a list with an entry for each output.
  template <class Run>
  void add(const std::string& name, Run run, Mode mode = Mode::Usual) {
    const auto kernel = [run = std::move(run)](C call) {
      try {
        return values_of(run(call));
      } catch (const c10::NotImplementedError& error) {
        // ATen lacks a kernel for the element type, which is no fault of the graph's.
        throw Unavailable(error.what_without_backtrace());
      } catch (const c10::Error& error) {
        if (lacks_kernel(error.what_without_backtrace())) throw Unavailable(error.what_without_backtrace());
        throw;
      }
    };
    kernels_[name] = {kernel, mode};
  }

 private:
  static Values values_of(const Tensor& tensor) { return {tensor}; }
  static Values values_of(const Tensors& tensors) { return {tensors.begin(), tensors.end()}; }
  static Values values_of(Values values) { return values; }

  Kernels& kernels_;
};

void add_arithmetic(Table& table);
void add_attention(Table& table);
void add_control_flow(Table& table);
void add_convolutions(Table& table);
void add_fused_attention(Table& table);
void add_fused_layers(Table& table);
void add_indexing(Table& table);
void add_layout(Table& table);
void add_normalizations(Table& table);
void add_pooling(Table& table);
void add_quantization(Table& table);
void add_recurrent(Table& table);
void add_resampling(Table& table);
void add_selection(Table& table);

template <class... Words>
void require(bool condition, const Words&... words) {
  if (!condition) throw OwnCheck(c10::str(words...));
}

/// For the corners in which ONNX Runtime may run, fail or crash.
inline void abandon_if(bool condition, C call, const std::string& corner) {
  if (condition) throw Unavailable("the runner does not replay " + call.op() + " with " + corner);
}

inline void abandon_if_empty(C call, const Tensor& x) { abandon_if(x.numel() == 0, call, "an empty tensor"); }

inline int64_t int_of(C call, std::string_view name, std::optional<int64_t> fallback = {}) {
  return call.attribute<int64_t>(name, fallback);
}

inline bool flag_of(C call, std::string_view name, bool fallback = false) { return int_of(call, name, fallback) != 0; }

inline double real_of(C call, std::string_view name, double fallback) { return call.attribute<double>(name, fallback); }

inline std::string text_of(C call, std::string_view name, const char* fallback) {
  return call.attribute<std::string>(name, fallback);
}

inline int64_t count_of(C call, std::string_view name, std::optional<int64_t> fallback = {}) {
  const int64_t count = int_of(call, name, fallback);
  require(count > 0, name, " is ", count, ", and must be positive");
  return count;
}

inline at::ScalarType type_of(C call, std::string_view name, at::ScalarType fallback) {
  return int_of(call, name, 0) != 0 ? type_numbered(int_of(call, name)) : fallback;
}

/// A list that older opsets have as an attribute, and newer ones as an input.
inline Sizes list_of(C call, std::string_view name, size_t input, const Sizes& fallback = {}) {
  return call.has(input) ? call.integers(input) : call.attribute<Sizes>(name, fallback);
}

/// A tensor where it is held: with its values even in a call on meta tensors, or without them even in a real one.
inline const Tensor& held(const Value& value) {
  const auto* tensor = std::get_if<Tensor>(&value);
  if (!tensor) throw BadReplay("an operator needs a tensor where it has none");
  return *tensor;
}

inline Values inputs_between(C call, size_t first, size_t end) {
  Values values;
  for (size_t input = first; input < end; ++input) values.push_back(call.value(input));
  return values;
}

inline Tensor of_rank(C call, size_t input, int64_t least, int64_t most = INT64_MAX) {
  const Tensor x = call[input];
  require(x.dim() >= least && x.dim() <= most, "input ", input, " has shape ", x.sizes(), ", and needs ",
          x.dim() < least ? "at least " : "at most ", x.dim() < least ? least : most, " axes");
  return x;
}

inline Sizes vector_of(C call, size_t input) {
  of_rank(call, input, 1, 1);
  return call.integers(input);
}

/// Passes if the input is left out.
inline void require_shape(C call, size_t input, at::IntArrayRef shape, const char* role) {
  if (!call.has(input)) return;
  const at::IntArrayRef given = held(call.value(input)).sizes();
  require(given == shape, "expected ", role, " to have shape ", shape, ", but got ", given);
}

/// ATen would promote one of them.
inline void require_same_type(const Tensor& a, const Tensor& b) {
  require(a.scalar_type() == b.scalar_type(), "the operands have the types ", a.scalar_type(), " and ",
          b.scalar_type());
}

/// `indices` are as held. Those without values pass, unless none could.
inline void require_indices(const Tensor& indices, int64_t lowest, int64_t size) {
  if (indices.numel() == 0) return;
  require(size > 0, "no index is valid for an axis of size ", size);
  if (indices.is_meta()) return;
  for (const int64_t index : {indices.max().item<int64_t>(), indices.min().item<int64_t>()})
    require(index >= lowest && index < size, "index ", index, " is out of range for an axis of size ", size);
}

/// Counted from the front. Unlike PyTorch, ONNX gives a scalar no axis.
inline int64_t axis_in(int64_t axis, int64_t rank) { return c10::maybe_wrap_dim(axis, rank, false); }

inline Sizes first_axes(size_t count) {
  Sizes axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

inline Sizes with_size(at::IntArrayRef shape, int64_t axis, int64_t size) {
  Sizes changed = shape.vec();
  changed.at(axis) = size;
  return changed;
}

inline Sizes joined(at::IntArrayRef front, at::IntArrayRef back) {
  Sizes all = front.vec();
  all.insert(all.end(), back.begin(), back.end());
  return all;
}

inline int64_t ceil_div(int64_t a, int64_t b) { return a / b + (a % b != 0 && (a < 0) == (b < 0) ? 1 : 0); }

inline Tensor as_matrix(const Tensor& x, int64_t axis) {
  return x.reshape({c10::multiply_integers(x.sizes().slice(0, axis)), c10::multiply_integers(x.sizes().slice(axis))});
}

inline bool has_work(const Tensor& x) { return !x.is_meta() && x.numel() > 0; }

inline Tensor flipped(const Tensor& x, int64_t axis) { return x.is_meta() ? x : x.flip(axis); }

/// A negative amount crops, and may crop into the padding on the other side.
Tensor padded(const Tensor& x, int64_t axis, int64_t before, int64_t after, const at::Scalar& value = 0);
Tensor concatenated(C call, Tensors parts, int64_t axis);
/// The first input at the indices of the second.
Tensor gathered(C call, int64_t stated_axis);
Tensor matrix_product(C call, const Tensor& a, const Tensor& b);

}  // namespace shapeproof::runner::onnx
