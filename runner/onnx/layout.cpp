// Operators that make tensors, or move their elements about: reshaping and slicing.
#include <ATen/ExpandUtils.h>

#include <cmath>
#include <set>

#include "kernels.h"

namespace shapeproof::runner::onnx {
namespace {

Tensor shape(C call) {
  const Tensor sizes = at::tensor(held(call.value(0)).sizes(), call.options(at::kLong));
  return sizes.slice(0, int_of(call, "start", 0), int_of(call, "end", INT64_MAX));
}

Tensor constant_of_shape(C call) {
  const auto filler = call.attribute<TensorSpec>("value", TensorSpec{"float32"});
  at::Scalar value = 0;
  if (!filler.integers.empty()) value = filler.integers[0];
  if (!filler.reals.empty()) value = filler.reals[0];
  return at::full(vector_of(call, 0), value, call.options(type_named(filler.type)));
}

/// ATen refuses a step that leads away from the limit, where ONNX gives no elements.
Tensor range(C call) {
  const at::ScalarType type = call[0].scalar_type();
  for (const Tensor& operand : call.from(1)) require_same_type(call[0], operand);
  const at::Scalar start = call.scalar(0);
  const at::Scalar limit = call.scalar(1);
  const at::Scalar step = call.scalar(2);
  if (step.toDouble() == 0) return at::arange(start, limit, step, call.options(type));
  int64_t count = 0;
  if (at::isFloatingType(type)) {
    // ONNX Runtime subtracts in the operands' precision, and divides in double.
    const Tensor span = at::scalar_tensor(limit, type) - at::scalar_tensor(start, type);
    count = at::Scalar(std::ceil(span.item<double>() / step.toDouble())).toLong();
  } else {
    count = ceil_div(limit.toLong() - start.toLong(), step.toLong());
  }
  return at::arange(std::max<int64_t>(count, 0), call.options(type)) * step + start;
}

Tensor eye_like(C call) {
  const Tensor x = of_rank(call, 0, 2, 2);
  const int64_t diagonal = int_of(call, "k", 0);
  return at::ones(x.sizes(), call.options(type_of(call, "dtype", x.scalar_type()))).triu(diagonal).tril(diagonal);
}

/// Any draw will do, and this one is the same in every run.
Tensor random(C call) {
  if (call.input_count() == 0)
    return at::zeros(call.attribute<Sizes>("shape"), call.options(type_of(call, "dtype", at::kFloat)));
  return at::zeros(call[0].sizes(), call.options(type_of(call, "dtype", call[0].scalar_type())));
}

Tensor multinomial(C call) {
  const Tensor x = of_rank(call, 0, 2, 2);
  require(x.numel() > 0, "cannot sample from the empty tensor ", x.sizes());
  return at::zeros({x.size(0), count_of(call, "sample_size", 1)}, call.options(type_of(call, "dtype", at::kInt)));
}

void add_creation(Table& table) {
  table.add("ConstantOfShape", constant_of_shape);
  table.add("EyeLike", eye_like);
  table.add("Multinomial", multinomial);
  for (const char* name : {"Bernoulli", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"})
    table.add(name, random);
  table.add("Range", range);
  table.add("Shape", shape, Mode::Once);
  table.add(
      "Size", [](C call) { return at::full({}, held(call.value(0)).numel(), call.options(at::kLong)); }, Mode::Once);
}

Tensor reshape(C call) {
  const Tensor x = call[0];
  Sizes target = vector_of(call, 1);
  for (int64_t axis = 0; axis < std::ssize(target) && !flag_of(call, "allowzero"); ++axis) {
    if (target[axis] != 0) continue;
    require(axis < x.dim(), "the 0 in the target ", at::IntArrayRef(target), " has no axis of ", x.sizes(), " to copy");
    target[axis] = x.size(axis);
  }
  return x.reshape(target);
}

Tensor flatten(C call) {
  const Tensor x = call[0];
  const int64_t axis = int_of(call, "axis", 1);
  return as_matrix(x, axis == x.dim() ? axis : axis_in(axis, x.dim()));
}

Tensor squeeze(C call) {
  const Tensor x = call[0];
  std::set<int64_t> axes;
  for (const int64_t axis : call.has(1) ? vector_of(call, 1) : list_of(call, "axes", 1)) {
    axes.insert(axis_in(axis, x.dim()));
    require(x.size(axis) == 1, "cannot squeeze axis ", axis, " of ", x.sizes(), ": its size is not 1");
  }
  return axes.empty() ? x.squeeze() : x.squeeze(Sizes(axes.begin(), axes.end()));
}

std::set<int64_t> distinct_axes(const Sizes& stated, int64_t rank) {
  std::set<int64_t> axes;
  for (const int64_t axis : stated) require(axes.insert(axis_in(axis, rank)).second, "axis ", axis, " is named twice");
  return axes;
}

Tensor unsqueeze(C call) {
  Tensor x = call[0];
  const Sizes axes = list_of(call, "axes", 1);
  for (const int64_t axis : distinct_axes(axes, x.dim() + std::ssize(axes))) x = x.unsqueeze(axis);
  return x;
}

Tensor transpose(C call) {
  Sizes reversed = first_axes(call[0].dim());
  std::ranges::reverse(reversed);
  const auto order = call.attribute<Sizes>("perm", reversed);
  for (const int64_t axis : order) require(axis >= 0, "the permutation has the negative axis ", axis);
  return call[0].permute(order);
}

/// Unlike PyTorch's, it broadcasts both ways.
Tensor expand(C call) {
  const Sizes target = call.integers(1);
  for (const int64_t size : target) require(size >= 0, "the target has the negative size ", size);
  return call[0].expand(at::infer_size(call[0].sizes(), target));
}

Tensor tile(C call) {
  const Tensor x = call[0];
  const Sizes repeats = vector_of(call, 1);
  require(std::ssize(repeats) <= x.dim(), "the repeats ", at::IntArrayRef(repeats), " do not fit the shape ",
          x.sizes());
  return x.repeat(repeats);
}

Tensor depth_to_space(C call) {
  const Tensor x = of_rank(call, 0, 4, 4);
  const int64_t block = count_of(call, "blocksize");
  const bool is_depth_last = text_of(call, "mode", "DCR") == "DCR" && x.size(1) > 0 && x.size(1) % (block * block) == 0;
  return at::pixel_shuffle(is_depth_last ? x.unflatten(1, {block * block, -1}).transpose(1, 2).flatten(1, 2) : x,
                           block);
}

Tensor space_to_depth(C call) {
  const Tensor x = of_rank(call, 0, 4, 4);
  const int64_t block = count_of(call, "blocksize");
  // ATen's kernel for the CPU hands an empty tensor back as it is.
  const Tensor y = x.numel() > 0 ? at::pixel_unshuffle(x, block) : at::native::math_pixel_unshuffle(x, block);
  return y.unflatten(1, {x.size(1), block * block}).transpose(1, 2).flatten(1, 2);
}

void add_reshaping(Table& table) {
  table.add("DepthToSpace", depth_to_space);
  table.add("Expand", expand);
  table.add("Flatten", flatten);
  table.add("Reshape", reshape);
  table.add("SpaceToDepth", space_to_depth);
  table.add("Squeeze", squeeze);
  table.add("Tile", tile);
  table.add("Transpose", transpose);
  table.add("Unsqueeze", unsqueeze);
}

Tensor sliced(T x, int64_t axis, int64_t start, int64_t end, int64_t step) {
  const int64_t size = x.size(axis);
  // ONNX Runtime reads either largest integer as "to the end", whichever way the slice runs.
  const bool is_open = end == INT64_MAX || end == INT32_MAX;
  step = std::clamp(step, -size - 1, size + 1);
  if (step >= 0) return x.slice(axis, start, is_open ? size : end, step);
  start = std::min(start < 0 ? std::max<int64_t>(start + size, 0) : start, size - 1);
  end = is_open ? -1 : std::clamp<int64_t>(end < 0 ? end + size : end, -1, size);
  return flipped(x.slice(axis, end + 1, start + 1), axis).slice(axis, 0, size, -step);
}

Tensor slice(C call) {
  Tensor x = of_rank(call, 0, 1);
  const Sizes starts = call.has(1) ? vector_of(call, 1) : call.attribute<Sizes>("starts");
  const Sizes ends = call.has(2) ? vector_of(call, 2) : call.attribute<Sizes>("ends");
  const Sizes axes = list_of(call, "axes", 3, first_axes(starts.size()));
  const Sizes steps = list_of(call, "steps", 4, Sizes(starts.size(), 1));
  require(ends.size() == starts.size() && axes.size() == starts.size() && steps.size() == starts.size(),
          "starts, ends, axes and steps differ in length");
  distinct_axes(axes, x.dim());
  for (size_t i = 0; i < axes.size(); ++i) x = sliced(x, axes[i], starts[i], ends[i], steps[i]);
  return x;
}

Tensors split(C call) {
  const Tensor x = call[0];
  const int64_t axis = axis_in(int_of(call, "axis", 0), x.dim());
  const int64_t size = x.size(axis);
  const auto count = static_cast<int64_t>(call.output_count());
  Sizes sizes = call.has(1) ? vector_of(call, 1) : list_of(call, "split", 1);
  if (sizes.empty() && call.has("num_outputs")) {
    sizes.assign(count, ceil_div(size, count));
    sizes.back() = size - sizes[0] * (count - 1);
    require(sizes.back() > 0, "an axis of size ", size, " does not split into ", count, " parts");
  } else if (sizes.empty()) {
    sizes.assign(count, size / count);
  }
  require(std::ssize(sizes) == count, "the parts ", at::IntArrayRef(sizes), " do not match the ", count, " outputs");
  return x.split_with_sizes(sizes, axis);
}

/// Pads with copies of the elements that cropping leaves. ONNX Runtime reflects as often as it takes.
Tensor padded_with_copies(T x, int64_t axis, int64_t before, int64_t after, const std::string& mode) {
  const int64_t kept = x.size(axis) + std::min<int64_t>(before, 0) + std::min<int64_t>(after, 0);
  require(kept >= 1, "cropping leaves ", kept, " elements to pad from, in ", mode, " mode");
  if (before <= 0 && after <= 0) return padded(x, axis, before, after);
  require(mode != "reflect" || kept >= 2, "cannot reflect an axis of size ", kept);
  if (x.is_meta()) return padded(x, axis, before, after);
  Tensor sources =
      at::arange(std::min<int64_t>(-before, 0), kept + std::max<int64_t>(after, 0), x.options().dtype(at::kLong));
  if (mode == "edge") sources = sources.clamp(0, kept - 1);
  if (mode == "wrap") sources = sources.remainder(kept);
  if (mode == "reflect") sources = kept - 1 - (sources.remainder(2 * kept - 2) - (kept - 1)).abs();
  return x.index_select(axis, sources + std::max<int64_t>(-before, 0));
}

Tensor pad(C call) {
  Tensor x = of_rank(call, 0, 1);
  const Sizes pads = list_of(call, "pads", 1);
  const Sizes axes = list_of(call, "axes", 3, first_axes(x.dim()));
  require(pads.size() == 2 * axes.size(), "the pads ", at::IntArrayRef(pads), " do not fit the shape ", x.sizes());
  const std::string mode = text_of(call, "mode", "constant");
  const bool has_value = call.has(2) && !held(call.value(2)).is_meta() && call[2].numel() == 1;
  const at::Scalar value = has_value ? call.scalar(2) : real_of(call, "value", 0);
  const bool is_empty = x.numel() == 0;
  require(mode != "wrap" || !is_empty, "cannot wrap the empty tensor ", x.sizes());
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t axis = axis_in(axes[i], x.dim());
    const int64_t before = pads[i];
    const int64_t after = pads[i + axes.size()];
    require(mode == "constant" || x.size(axis) > 0 || before + after <= 0, "cannot pad the empty axis ", axis, " in ",
            mode, " mode");
    x = mode == "constant" || is_empty ? padded(x, axis, before, after, value)
                                       : padded_with_copies(x, axis, before, after, mode);
  }
  return x;
}

Tensor center_crop_pad(C call) {
  Tensor x = call[0];
  const Sizes sizes = vector_of(call, 1);
  const auto axes = call.attribute<Sizes>("axes", first_axes(x.dim()));
  require(sizes.size() == axes.size(), "the target ", at::IntArrayRef(sizes), " does not fit the shape ", x.sizes());
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t growth = sizes[i] - x.size(axes[i]);
    x = padded(x, axis_in(axes[i], x.dim()), growth / 2, growth - growth / 2);
  }
  return x;
}

Tensor trilu(C call) {
  const int64_t diagonal = call.has(1) ? call.integer(1) : 0;
  return flag_of(call, "upper", true) ? call[0].triu(diagonal) : call[0].tril(diagonal);
}

Tensor reverse_sequence(C call) {
  const int64_t time_axis = axis_in(int_of(call, "time_axis", 0), 2);
  const Tensor x = of_rank(call, 0, 2).movedim(time_axis, 1);
  require_shape(call, 1, {x.size(0)}, "the lengths");
  require_indices(held(call.value(1)), 0, x.size(1) + 1);
  if (call.is_meta()) return call[0];
  const Tensor steps = at::arange(x.size(1), call.options(at::kLong));
  const Tensor mirrored = call[1].unsqueeze(1) - 1 - steps;
  const Tensor samples = at::arange(x.size(0), call.options(at::kLong)).unsqueeze(1);
  return x.index({samples, at::where(mirrored < 0, steps, mirrored)}).movedim(1, time_axis);
}

void add_slicing(Table& table) {
  table.add("CenterCropPad", center_crop_pad);
  table.add("Concat", [](C call) { return concatenated(call, call.from(0), int_of(call, "axis")); });
  table.add("Pad", pad);
  table.add("ReverseSequence", reverse_sequence);
  table.add("Slice", slice);
  table.add("Split", split);
  table.add("Trilu", trilu);
}

}  // namespace

Tensor padded(const Tensor& x, int64_t axis, int64_t before, int64_t after, const at::Scalar& value) {
  const int64_t size = x.size(axis) + before + after;
  require(size >= 0, "padding an axis of size ", x.size(axis), " by ", before, " and ", after,
          " leaves less than nothing");
  if (x.is_meta()) return at::empty(with_size(x.sizes(), axis, size), x.options());
  const auto margin = [&](int64_t width) {
    return at::full(with_size(x.sizes(), axis, std::max<int64_t>(width, 0)), value, x.options());
  };
  const Tensor widened = before > 0 || after > 0 ? at::cat({margin(before), x, margin(after)}, axis) : x;
  return widened.narrow(axis, std::max<int64_t>(-before, 0), size);
}

Tensor concatenated(C call, Tensors parts, int64_t axis) {
  const auto filled = std::ranges::find_if(parts, [](T part) { return part.numel() > 0; });
  const Tensor model = filled != parts.end() ? *filled : parts.at(0);
  for (Tensor& part : parts) {
    require_same_type(model, part);
    if (part.numel() > 0) continue;
    abandon_if(part.dim() != model.dim(), call, "an empty tensor of another rank");
    // ONNX Runtime does not look at the other axes of an empty part.
    part = at::zeros(with_size(model.sizes(), axis_in(axis, model.dim()), part.size(axis)), model.options());
  }
  return at::cat(parts, axis);
}

void add_layout(Table& table) {
  add_creation(table);
  add_reshaping(table);
  add_slicing(table);
}

}  // namespace shapeproof::runner::onnx
