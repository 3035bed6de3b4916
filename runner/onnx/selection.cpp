// Operators that select by the values of their inputs.
#include <cmath>

#include "kernels.h"

namespace shapeproof::runner::onnx {
namespace {

/// An input whose values decide a size, so that none may be made up.
Tensor with_values(C call, size_t input) {
  abandon_if(held(call.value(input)).is_meta() && call[input].numel() > 0, call,
             "a mask that was too large to compute");
  return call[input];
}

Tensor compress(C call) {
  const Tensor x = call.has("axis") ? call[0] : call[0].flatten();
  const int64_t axis = axis_in(int_of(call, "axis", 0), x.dim());
  return x.index_select(axis, with_values(call, 1).flatten().slice(0, 0, x.size(axis)).nonzero().flatten());
}

Tensors unique(C call) {
  const Tensor x = call.has("axis") ? with_values(call, 0) : with_values(call, 0).flatten();
  abandon_if_empty(call, x);
  const auto [values, inverse, counts] = at::unique_dim(x, axis_in(int_of(call, "axis", 0), x.dim()), true, true, true);
  const Tensor positions = at::arange(inverse.numel(), inverse.options());
  return {values, counts.scatter_reduce(0, inverse, positions, "amin", false), inverse, counts};
}

/// The area that a box shares with each of the others, over the area that they cover. Each is a pair of corners.
Tensor overlaps(T box, T others) {
  const auto area = [](T low, T high) { return (high - low).clamp_min(0).prod(-1); };
  const Tensor shared = area(at::maximum(box.amin(-2), others.amin(-2)), at::minimum(box.amax(-2), others.amax(-2)));
  return shared / (area(box.amin(-2), box.amax(-2)) + area(others.amin(-2), others.amax(-2)) - shared);
}

Tensor non_max_suppression(C call) {
  const Sizes shape = of_rank(call, 1, 3, 3).sizes().vec();
  require_shape(call, 0, {shape[0], shape[2], 4}, "the boxes");
  Tensor boxes = with_values(call, 0).cpu().unflatten(2, {2, 2});
  if (flag_of(call, "center_point_box"))
    boxes = boxes.narrow(2, 0, 1) + boxes.narrow(2, 1, 1) * at::tensor({-0.5F, 0.5F}).unsqueeze(1);
  const Tensor scores = with_values(call, 1).cpu();
  const int64_t limit = call.has(2) ? call.integer(2) : 0;
  const at::Scalar most_overlap = call.has(3) ? call.scalar(3) : 0;
  const at::Scalar least_score = call.has(4) ? call.scalar(4) : -INFINITY;

  Sizes chosen;
  for (int64_t row = 0; row < shape[0] * shape[1]; ++row) {
    const int64_t image = row / shape[1];
    const auto [sorted, order] = scores[image][row % shape[1]].sort(std::optional(true), 0, true);
    Tensor left = order.masked_select(sorted > least_score);
    for (int64_t count = 0; count < limit && left.numel() > 0; ++count) {
      const auto best = left[0].item<int64_t>();
      chosen.insert(chosen.end(), {image, row % shape[1], best});
      left = left.slice(0, 1);
      left = left.masked_select(~(overlaps(boxes[image][best], boxes[image].index_select(0, left)) > most_overlap));
    }
  }
  return at::tensor(chosen, call.options(at::kLong)).view({-1, 3});
}

/// It finds no n-gram.
Tensor term_frequencies(C call) {
  const Tensor x = of_rank(call, 0, 1, 2);
  const auto places = call.attribute<Sizes>("ngram_indexes");
  require(!places.empty(), "there are no ngram_indexes");
  return at::zeros(with_size(x.sizes(), x.dim() - 1, std::ranges::max(places) + 1), call.options(at::kFloat));
}

}  // namespace

void add_selection(Table& table) {
  table.add("Compress", compress);
  table.add("NonMaxSuppression", non_max_suppression);
  table.add("NonZero", [](C call) { return at::atleast_1d(with_values(call, 0)).nonzero().t(); });
  table.add("TfIdfVectorizer", term_frequencies);
  table.add("Unique", unique);
}

}  // namespace shapeproof::runner::onnx
