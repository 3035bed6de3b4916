// Operators that read or write elements at given indices.
#include "kernels.h"

namespace shapeproof::runner::onnx {
namespace {

using Indices = c10::List<std::optional<Tensor>>;

Tensor indices_of(C call) {
  const at::ScalarType type = call[1].scalar_type();
  require(type == at::kLong || type == at::kInt, "indices must be integers, but are ", type);
  return call[1].to(at::kLong);
}

Tensor combined(C call, T old, T updates) {
  const std::string reduction = text_of(call, "reduction", "none");
  if (reduction == "none") return updates;
  if (reduction == "add" || reduction == "mul") return reduction == "add" ? old + updates : old * updates;
  return reduction == "max" ? at::maximum(old, updates) : at::minimum(old, updates);
}

/// GatherElements, or with updates ScatterElements.
Tensor by_element(C call) {
  const Tensor data = of_rank(call, 0, 1);
  Tensor indices = indices_of(call);
  const int64_t axis = axis_in(int_of(call, "axis", 0), data.dim());
  const int64_t size = data.size(axis);
  // ATen takes no negative indices here. One that is out of range stays as it is, for the message.
  indices = indices + ((indices < 0) & (indices >= -size)) * size;
  Tensor picked = data.gather(axis, indices);
  of_rank(call, 1, data.dim(), data.dim());
  for (const int64_t other : first_axes(data.dim())) {
    require(other == axis || indices.size(other) <= data.size(other), "the indices ", indices.sizes(),
            " outgrow the data ", data.sizes());
  }
  require_indices(held(call.value(1)), -size, size);
  if (!call.has(2)) return picked;
  require_shape(call, 2, indices.sizes(), "the updates");
  require_same_type(data, call[2]);
  return data.contiguous().scatter(axis, indices, combined(call, picked, call[2]));
}

/// GatherND, or with updates ScatterND.
Tensor by_tuple(C call) {
  const Tensor data = of_rank(call, 0, 1);
  const int64_t batch_axes = int_of(call, "batch_dims", 0);
  require(batch_axes >= 0, "batch_dims is ", batch_axes);
  const int64_t depth = of_rank(call, 1, batch_axes + 1).size(-1);
  require(batch_axes + depth <= data.dim(), "tuples of ", depth, " indices do not fit the shape ", data.sizes());
  const Tensor tuples = indices_of(call);
  if (!call.has(2)) abandon_if_empty(call, data);
  abandon_if(depth == 0 || tuples.sizes().slice(0, batch_axes) != data.sizes().slice(0, batch_axes), call,
             "empty tuples, or batches that differ");

  Indices by_axis;
  for (const int64_t axis : first_axes(batch_axes))
    by_axis.push_back(
        at::arange(data.size(axis), tuples.options()).view(with_size(Sizes(tuples.dim() - 1, 1), axis, -1)));
  for (const Tensor& column : tuples.unbind(-1)) by_axis.push_back(column);
  const Sizes sizes = joined(tuples.sizes().slice(0, tuples.dim() - 1), data.sizes().slice(batch_axes + depth));
  const bool is_idle = call.is_meta() || tuples.numel() == 0;
  Tensor picked = is_idle ? at::empty(sizes, data.options()) : at::index(data, by_axis);
  for (const int64_t column : first_axes(depth)) {
    const int64_t size = data.size(batch_axes + column);
    require_indices(held(call.value(1)).select(-1, column), -size, size);
  }
  if (!call.has(2)) return picked;
  require_shape(call, 2, sizes, "the updates");
  require_same_type(data, call[2]);
  return is_idle ? data : at::index_put(data.contiguous(), by_axis, combined(call, picked, call[2]));
}

Tensor one_hot(C call) {
  const int64_t depth = call.integer(1);
  require(depth > 0, "the depth is ", depth, ", and must be positive");
  require_shape(call, 2, {2}, "the values");
  const int64_t axis = axis_in(int_of(call, "axis", -1), call[0].dim() + 1);
  abandon_if(c10::multiply_integers(call[0].sizes().slice(0, axis)) == 0, call, "an empty tensor");
  // An index that is out of range sets nothing.
  const Tensor indices = call[0].to(at::kLong).unsqueeze(-1);
  const Tensor is_hot = indices + (indices < 0) * depth == at::arange(depth, indices.options());
  return at::where(is_hot, call[2][1], call[2][0]).movedim(-1, axis);
}

Tensor tensor_scatter(C call) {
  const Tensor cache = of_rank(call, 0, 2);
  const int64_t axis = axis_in(int_of(call, "axis", -2), cache.dim());
  const int64_t length = of_rank(call, 1, cache.dim(), cache.dim()).size(axis);
  require_shape(call, 1, cache.narrow(axis, 0, length).sizes(), "the update");
  require_shape(call, 2, {cache.size(0)}, "the write indices");
  if (call.has(2) && text_of(call, "mode", "linear") == "linear")
    require_indices(held(call.value(2)), 0, cache.size(axis) - length + 1);
  return cache;
}

}  // namespace

Tensor gathered(C call, int64_t stated_axis) {
  const Tensor data = call[0];
  const Tensor indices = indices_of(call);
  const int64_t axis = axis_in(stated_axis, data.dim());
  const Sizes sizes = joined(joined(data.sizes().slice(0, axis), indices.sizes()), data.sizes().slice(axis + 1));
  Indices by_axis;
  by_axis.resize(axis);
  by_axis.push_back(indices);
  const Tensor result =
      call.is_meta() || indices.numel() == 0 ? at::empty(sizes, data.options()) : at::index(data, by_axis);
  require_indices(held(call.value(1)), -data.size(axis), data.size(axis));
  return result;
}

void add_indexing(Table& table) {
  table.add("Gather", [](C call) { return gathered(call, int_of(call, "axis", 0)); }, Mode::Indexing);
  for (const char* name : {"GatherElements", "Scatter", "ScatterElements"}) table.add(name, by_element, Mode::Indexing);
  for (const char* name : {"GatherND", "ScatterND"}) table.add(name, by_tuple, Mode::Indexing);
  table.add("OneHot", one_hot);
  table.add("TensorScatter", tensor_scatter, Mode::Indexing);
}

}  // namespace shapeproof::runner::onnx
