// The layers of networks: convolution, pooling, normalisation, resampling, recurrence, attention and quantisation.
#include <cmath>

#include "kernels.h"

namespace shapeproof::runner::onnx {
namespace {

using T = const Tensor&;

/// How a kernel slides along each spatial axis.
struct Windows {
  Windows(C call, at::IntArrayRef sizes)
      : kernel(sizes.vec()),
        strides(call.attribute<Sizes>("strides", Sizes(sizes.size(), 1))),
        dilations(call.attribute<Sizes>("dilations", Sizes(sizes.size(), 1))),
        mode(text_of(call, "auto_pad", "NOTSET")) {
    Sizes pads(2 * rank(), 0);
    if (mode == "NOTSET" || mode.empty()) pads = call.attribute<Sizes>("pads", pads);
    require(strides.size() == rank() && dilations.size() == rank() && pads.size() == 2 * rank(),
            "strides, dilations or pads do not fit the kernel ", sizes);
    for (size_t i = 0; i < rank(); ++i)
      require(kernel[i] > 0 && strides[i] > 0 && dilations[i] > 0, "a kernel, stride or dilation is not positive");
    before.assign(pads.begin(), pads.begin() + std::ssize(kernel));
    after.assign(pads.begin() + std::ssize(kernel), pads.end());
  }

  size_t rank() const { return kernel.size(); }
  int64_t extent(size_t i) const { return (kernel[i] - 1) * dilations[i] + 1; }
  bool pads_itself() const { return mode.starts_with("SAME"); }
  /// ONNX Runtime leaves dilation out of automatic padding.
  int64_t automatic_padding(size_t i, int64_t size) const {
    return (ceil_div(size, strides[i]) - 1) * strides[i] + kernel[i] - size;
  }
  void spread_padding(size_t i, int64_t total) {
    before[i] = mode == "SAME_LOWER" ? (total + 1) / 2 : total / 2;
    after[i] = total - before[i];
  }

  Sizes kernel, strides, dilations;
  std::string mode;
  Sizes before, after;
};

int64_t spatial_axis(size_t i) { return static_cast<int64_t>(i) + 2; }

Windows windows_of(C call, T weights) {
  require(weights.dim() >= 3, "the weights ", weights.sizes(), " have no kernel");
  abandon_if(weights.dim() > 5 || weights.numel() == 0, call, "empty weights, or over three spatial axes");
  const at::IntArrayRef kernel = weights.sizes().slice(2);
  require(call.attribute<Sizes>("kernel_shape", kernel.vec()) == kernel.vec(), "kernel_shape does not fit the weights ",
          weights.sizes());
  return {call, kernel};
}

/// In floats, which quantised operands are converted to.
Tensor convolved(C call, Tensor x, T weights) {
  Windows windows = windows_of(call, weights);
  for (size_t i = 0; i < windows.rank() && x.dim() == weights.dim(); ++i) {
    const int64_t size = x.size(spatial_axis(i));
    if (windows.pads_itself()) {
      require(windows.dilations[i] == 1, "ONNX Runtime has no automatic padding with dilation");
      require(size > 0, "the input ", x.sizes(), " has an empty axis");
      windows.spread_padding(i, std::max<int64_t>(windows.automatic_padding(i, size), 0));
    }
    // ATen pads both sides alike, and no empty axis.
    if (windows.before[i] != windows.after[i] || size == 0)
      x = padded(x, spatial_axis(i), std::exchange(windows.before[i], 0), windows.after[i]);
  }
  return at::convolution(x.to(at::kFloat), weights.to(at::kFloat), {}, windows.strides, windows.before,
                         windows.dilations, false, Sizes(windows.rank(), 0), count_of(call, "group", 1));
}

Tensor transpose_convolved(C call, T x, T weights) {
  const Windows windows = windows_of(call, weights);
  const Sizes none(windows.rank(), 0);
  Tensor y = at::convolution(x.to(at::kFloat), weights.to(at::kFloat), {}, windows.strides, none, windows.dilations,
                             true, none, count_of(call, "group", 1));
  const auto extra = call.attribute<Sizes>("output_padding", none);
  const auto stated = call.attribute<Sizes>("output_shape", Sizes{});
  require(extra.size() == windows.rank() && (stated.empty() || stated.size() >= windows.rank()),
          "output_padding or output_shape does not fit the input ", x.sizes());
  for (size_t i = 0; i < windows.rank(); ++i) {
    const int64_t axis = spatial_axis(i);
    require(x.size(axis) > 0, "the input ", x.sizes(), " has an empty axis");
    int64_t size = y.size(axis) + extra[i] - windows.before[i] - windows.after[i];
    if (windows.pads_itself()) size = std::min(size, x.size(axis) * windows.strides[i]);
    if (!stated.empty()) size = stated[stated.size() - windows.rank() + i];
    require(size > 0, "an input of size ", x.size(axis), " gives an output of size ", size);
    y = padded(y, axis, -windows.before[i], size - y.size(axis) + windows.before[i]);
  }
  return y;
}

/// `weights` and `bias` are positions among the inputs.
Tensor convolution(C call, size_t weights, size_t bias) {
  Tensor y = call.by_sample(call[0], [weights](C real, T x) {
    return real.op() == "ConvTranspose" ? transpose_convolved(real, x, real[weights])
                                        : convolved(real, x, real[weights]);
  });
  if (!call.has(bias)) return y;
  abandon_if(call[bias].numel() != y.size(1), call, "biases that are not one for each channel");
  return y + call[bias].reshape(with_size(Sizes(y.dim(), 1), 1, y.size(1)));
}

Tensor conv(C call) {
  require_same_type(call[0], call[1]);
  return convolution(call, 1, 2).to(call[0].scalar_type());
}

Tensor poolable(C call) {
  const Tensor x = of_rank(call, 0, 3, 5);
  require(x.size(0) == 0 || x.numel() > 0, "cannot pool the empty tensor ", x.sizes());
  return x;
}

/// Negative where the window does not fit.
int64_t window_count(C call, const Windows& windows, size_t i, int64_t size) {
  const int64_t slack = size + windows.before[i] + windows.after[i] - windows.extent(i);
  // ONNX Runtime rounds toward zero, so a window that is a little too large still gives one element, or none.
  if (!flag_of(call, "ceil_mode")) return slack / windows.strides[i] + 1;
  const int64_t count = ceil_div(slack, windows.strides[i]) + 1;
  // The last window is dropped if it would start in the trailing padding.
  return (count - 1) * windows.strides[i] >= size + windows.before[i] ? count - 1 : count;
}

Tensor pooled(C call, T x, int64_t axis) {
  if (call.op().ends_with("MaxPool")) return x.amax(axis);
  return call.op().ends_with("AveragePool") ? x.mean(axis) : at::linalg_vector_norm(x, int_of(call, "p", 2), axis);
}

/// One axis at a time, since ATen's pooling operators have neither uneven padding nor this rounding.
Tensors pool(C call) {
  Tensor x = poolable(call).to(at::kFloat);
  Windows windows(call, call.attribute<Sizes>("kernel_shape"));
  require(x.dim() == spatial_axis(windows.rank()), "the kernel does not fit the input ", x.sizes());
  const float filler = call.op() == "MaxPool" ? -INFINITY : 0.0F;
  for (size_t i = 0; i < windows.rank(); ++i) {
    const int64_t axis = spatial_axis(i);
    const int64_t size = x.size(axis);
    const int64_t extent = windows.extent(i);
    require(std::max(windows.before[i], windows.after[i]) < windows.kernel[i], "the padding is as large as the window");
    if (windows.pads_itself()) windows.spread_padding(i, windows.automatic_padding(i, size));
    const int64_t count = window_count(call, windows, i, size);
    if (count == 0) {
      x = x.narrow(axis, 0, 0);
      continue;
    }
    const int64_t covered = (count - 1) * windows.strides[i] + extent;
    x = padded(x, axis, windows.before[i], count > 0 ? covered - size - windows.before[i] : windows.after[i], filler);
    x = pooled(call, x.unfold(axis, extent, windows.strides[i]).slice(-1, 0, extent, windows.dilations[i]), -1);
  }
  return {x.to(call[0].scalar_type()), at::zeros({}, call.options(at::kLong)).expand(x.sizes())};
}

Tensor global_pool(C call) {
  const Tensor x = poolable(call);
  const Sizes shape = joined(x.sizes().slice(0, 2), Sizes(x.dim() - 2, 1));
  return x.numel() == 0 ? at::empty(shape, x.options()) : pooled(call, x.flatten(2), 2).reshape(shape);
}

Tensors batch_normalization(C call) {
  abandon_if(!flag_of(call, "spatial", true), call, "spatial=0");
  const Tensor x = of_rank(call, 0, 1).dim() == 1 ? call[0].unsqueeze(1) : call[0];
  const auto statistic = [&](size_t input) { return call[input].to(x.scalar_type()); };
  const Tensor y = has_work(x) ? at::batch_norm(x, statistic(1), statistic(2), statistic(3), statistic(4), false, 0,
                                                real_of(call, "epsilon", 1e-5), false)
                               : x;
  for (size_t input = 0; const char* role : {"the scale", "the bias", "the mean", "the variance"})
    require_shape(call, ++input, {x.size(1)}, role);
  return {y.reshape(call[0].sizes()), call[3], call[4], call[3], call[4]};
}

Tensor instance_normalization(C call) {
  const Tensor x = of_rank(call, 0, 3);
  const Tensor y = has_work(x) ? at::group_norm(x, x.size(1), call[1], call[2], real_of(call, "epsilon", 1e-5)) : x;
  require_shape(call, 1, {x.size(1)}, "the scale");
  require_shape(call, 2, {x.size(1)}, "the bias");
  return y;
}

Tensor group_normalization(C call) {
  const Tensor x = of_rank(call, 0, 2);
  const int64_t groups = count_of(call, "num_groups");
  abandon_if(x.numel() == 0 || x.size(1) % groups != 0, call, "an empty tensor, or channels that make no groups");
  const int64_t count = call.opset() >= 21 ? x.size(1) : groups;
  const auto by_channel = [&](size_t input) {
    return call[input].flatten().expand({count}).unsqueeze(1).expand({count, x.size(1) / count}).flatten();
  };
  const Tensor scale = by_channel(1);
  const Tensor bias = by_channel(2);
  return has_work(x) ? at::group_norm(x, groups, scale, bias, real_of(call, "epsilon", 1e-5)) : x;
}

/// Spelled out, since ATen's does not broadcast its scale and bias.
Tensors layer_normalization(C call) {
  const Tensor x = call[0];
  const int64_t axis = axis_in(int_of(call, "axis", -1), x.dim());
  const Tensor rows = as_matrix(x, axis).to(at::kFloat);
  require(rows.size(1) > 0, "the normalised axes of ", x.sizes(), " are empty");
  const bool is_centred = call.op() == "LayerNormalization";
  const Tensor mean = rows.mean(1, true);
  const Tensor centred = is_centred ? rows - mean : rows;
  const Tensor inverse_deviation = ((centred * centred).mean(1, true) + real_of(call, "epsilon", 1e-5)).rsqrt();
  Tensor y = (centred * inverse_deviation).reshape(x.sizes()) * call[1].expand(x.sizes());
  if (call.has(2)) y = y + call[2].expand(x.sizes());
  const Sizes statistics = joined(x.sizes().slice(0, axis), Sizes(x.dim() - axis, 1));
  return {y.to(call[is_centred ? 0 : 1].scalar_type()), mean.reshape(statistics),
          inverse_deviation.reshape(statistics)};
}

Tensor lp_normalization(C call) {
  const Tensor x = call[0];
  const int64_t axis = axis_in(int_of(call, "axis", -1), x.dim());
  abandon_if_empty(call, x);
  return x / at::linalg_vector_norm(x, int_of(call, "p", 2), axis, true);
}

Tensor mean_variance_normalization(C call) {
  const auto axes = call.attribute<Sizes>("axes", Sizes{0, 2, 3});
  const Tensor centred = call[0] - call[0].mean(axes, true);
  return centred / ((centred * centred).mean(axes, true).sqrt() + 1e-9);
}

Tensor local_response_normalization(C call) {
  Tensor x = of_rank(call, 0, 4, 4);
  if (!has_work(x)) return x;
  const int64_t size = count_of(call, "size");
  const Tensor energy = padded(x * x, 1, (size - 1) / 2, size / 2).unfold(1, size, 1).mean(-1);
  return x / (energy * real_of(call, "alpha", 1e-4) + real_of(call, "bias", 1)).pow(real_of(call, "beta", 0.75));
}

/// The new shape, and for each axis whether its scale is 1.
struct Scaling {
  Sizes shape;
  std::vector<bool> is_kept;
};

void apply_scales(C call, Scaling& scaling, const Sizes& axes) {
  const std::vector<double> scales = call.has("scales")
                                         ? call.attribute<std::vector<double>>("scales")
                                         : call.reals(call.op() == "Resize" && call.opset() >= 11 ? 2 : 1);
  abandon_if(scales.size() != axes.size(), call, "scales that are not one for each axis");
  for (size_t i = 0; i < axes.size(); ++i) {
    require(call.op() == "Upsample" ? scales[i] >= 1 : scales[i] > 0, "the scale ", scales[i], " is too small");
    int64_t& size = scaling.shape[axes[i]];
    scaling.is_kept[axes[i]] = scales[i] == 1;
    if (scales[i] != 1) size = at::Scalar(static_cast<float>(size) * static_cast<float>(scales[i])).toLong();
  }
}

void apply_sizes(C call, Scaling& scaling, const Sizes& axes) {
  Sizes sizes = call.integers(3);
  require(sizes.size() == axes.size(), "the sizes ", at::IntArrayRef(sizes), " do not fit the shape ", call[0].sizes());
  std::vector<float> scales;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t size = scaling.shape[axes[i]];
    require(size > 0 ? sizes[i] > 0 : sizes[i] == 0, "cannot resize an axis of size ", size, " to ", sizes[i]);
    scales.push_back(static_cast<float>(sizes[i]) / static_cast<float>(size));
  }
  const std::string policy = text_of(call, "keep_aspect_ratio_policy", "stretch");
  for (size_t i = 0; i < axes.size(); ++i) {
    int64_t& size = scaling.shape[axes[i]];
    if (policy != "stretch") {
      abandon_if_empty(call, call[0]);
      const float scale = policy == "not_larger" ? std::ranges::min(scales) : std::ranges::max(scales);
      sizes[i] = std::llround(scale * static_cast<float>(size));
    }
    scaling.is_kept[axes[i]] = size == sizes[i];
    size = sizes[i];
  }
}

/// ONNX Runtime interpolates over at most the last three axes, or the middle two of four.
bool can_interpolate(const std::string& mode, const std::vector<bool>& is_kept) {
  if (mode == "nearest" || is_kept.size() == 2) return true;
  if (is_kept.size() == 4) return is_kept[0] && (is_kept[1] || is_kept[3]);
  return mode != "cubic" && (is_kept.size() == 3 || (is_kept.size() == 5 && is_kept[0] && is_kept[1]));
}

/// Takes the nearest elements, whatever the mode.
Tensor resize(C call) {
  Tensor x = of_rank(call, 0, 1);
  auto axes = call.attribute<Sizes>("axes", first_axes(x.dim()));
  for (int64_t& axis : axes) axis = axis_in(axis, x.dim());
  Scaling scaling{x.sizes().vec(), std::vector<bool>(x.dim(), true)};
  (call.has(3) && call[3].numel() > 0 ? apply_sizes : apply_scales)(call, scaling, axes);
  const std::string mode = text_of(call, "mode", "nearest");
  require(can_interpolate(mode, scaling.is_kept), mode, " interpolation cannot turn ", x.sizes(), " into ",
          at::IntArrayRef(scaling.shape), ": it must keep the batch and the channels");
  if (!has_work(x)) return at::zeros(scaling.shape, x.options());
  for (const int64_t axis : axes) {
    const int64_t size = scaling.shape[axis];
    x = x.index_select(axis, (at::arange(size, call.options(at::kLong)) * x.size(axis)).floor_divide(size));
  }
  return x;
}

Tensor grid_sample(C call) {
  const Tensor x = of_rank(call, 0, 4);
  const Tensor grid = of_rank(call, 1, x.dim(), x.dim());
  abandon_if(x.dim() > 5 || c10::multiply_integers(x.sizes().slice(2)) == 0, call,
             "an empty image, or over three axes");
  const at::IntArrayRef points = grid.sizes().slice(1, x.dim() - 2);
  const Tensor y = call.is_meta() ? at::empty(joined(x.sizes().slice(0, 2), points), x.options())
                                  : at::grid_sampler(x.to(at::kFloat), grid.to(at::kFloat), 0, 0, false);
  require_shape(call, 1, joined(joined({x.size(0)}, points), {x.dim() - 2}), "the grid");
  return y.to(x.scalar_type());
}

Tensor affine_grid(C call) {
  const Sizes image = vector_of(call, 1);
  const int64_t axes = std::ssize(image) - 2;
  require(axes == 2 || axes == 3, "the size ", at::IntArrayRef(image), " must have 4 or 5 entries");
  abandon_if(of_rank(call, 0, 3, 3).sizes() != at::IntArrayRef{image[0], axes, axes + 1}, call,
             "a theta that does not fit");
  abandon_if(c10::multiply_integers(image) == 0, call, "an empty image");
  return at::affine_grid_generator(call[0], image, flag_of(call, "align_corners"));
}

/// The outputs of all steps, in one direction. The order of the gates, which differs in ATen, decides no size.
Tensor recurred(C call, T x, T weights, T recurrence) {
  const Tensor state = at::zeros({1, x.size(1), recurrence.size(1)}, x.options());
  const Tensors parameters{weights.contiguous(), recurrence.contiguous()};
  if (call.op() == "LSTM")
    return std::get<0>(at::lstm(x, {state, state}, parameters, false, 1, 0, false, false, false));
  if (call.op() == "GRU") return std::get<0>(at::gru(x, state, parameters, false, 1, 0, false, false, false));
  return std::get<0>(at::rnn_tanh(x, state, parameters, false, 1, 0, false, false, false));
}

Tensors recurrent(C call, int64_t gates) {
  const bool is_batch_first = flag_of(call, "layout");
  const Tensor x = of_rank(call, 0, 3, 3).transpose(0, is_batch_first ? 1 : 0);
  const Tensor weights = of_rank(call, 1, 3, 3);
  const int64_t hidden = count_of(call, "hidden_size", of_rank(call, 2, 3, 3).size(2));
  const int64_t directions = text_of(call, "direction", "forward") == "bidirectional" ? 2 : 1;
  const int64_t batch = x.size(1);
  abandon_if(call.op() == "LSTM" && x.size(2) != weights.size(2), call, "an input of the wrong width");
  require_shape(call, 1, {directions, gates * hidden, weights.size(2)}, "the weights");
  // ATen's recurrent operators leave this check to Python.
  at::linear(x.slice(0, 0, 1), weights[0]);
  require_shape(call, 2, {directions, gates * hidden, hidden}, "the recurrence");
  require_shape(call, 3, {directions, 2 * gates * hidden}, "the bias");
  require_shape(call, 4, {batch}, "the sequence lengths");
  if (call.has(4)) require_indices(held(call.value(4)), 0, x.size(0) + 1);
  const Sizes state = is_batch_first ? Sizes{batch, directions, hidden} : Sizes{directions, batch, hidden};
  require_shape(call, 5, state, "the initial state");
  require_shape(call, 6, state, "the initial cell");
  require_shape(call, 7, {directions, 3 * hidden}, "the peepholes");
  abandon_if_empty(call, x);

  const Tensor steps = at::empty({x.size(0), directions, batch, hidden}, x.options());
  for (int64_t direction = 0; direction < directions && has_work(x); ++direction)
    steps.select(1, direction).copy_(recurred(call, x, weights[direction], call[2][direction]));
  const Tensor last = at::zeros(state, x.options());
  return {is_batch_first ? steps.permute({2, 0, 1, 3}) : steps, last, last};
}

/// An operand as [batch, heads, length, head size], whether or not its heads are packed.
Tensor by_head(C call, size_t input, const char* heads_attribute) {
  const int64_t rank = of_rank(call, 0, 3, 4).dim();
  Tensor x = of_rank(call, input, rank, rank);
  if (rank == 4) return x;
  const int64_t heads = count_of(call, heads_attribute);
  return x.unflatten(2, {heads, x.size(2) / heads}).transpose(1, 2);
}

Tensor as_the_input(C call, T heads) { return call[0].dim() == 4 ? heads : heads.transpose(1, 2).flatten(2); }

Tensor masked(C call, T scores) {
  const Tensor mask = of_rank(call, 3, 2, 4);
  // The standard lets these two axes broadcast or be padded, which runtimes follow only in part.
  abandon_if(call.opset() >= 24 && mask.size(-1) < scores.size(3), call, "a mask that is to be padded");
  abandon_if(mask.size(-2) != scores.size(2) && (mask.size(-2) == 1 || call[0].dim() == 3), call,
             "a mask that lacks a row for each query");
  const Tensor full = mask.expand(scores.sizes());
  require(mask.size(-1) == scores.size(3), "the mask has ", mask.size(-1), " columns for ", scores.size(3), " keys");
  return scores + (full.scalar_type() == at::kBool ? full.log() : full);
}

Tensors attention(C call) {
  const Tensor query = by_head(call, 0, "q_num_heads");
  Tensor key = by_head(call, 1, "kv_num_heads");
  Tensor value = by_head(call, 2, "kv_num_heads");
  require(query.size(0) == key.size(0) && key.sizes().slice(0, 2) == value.sizes().slice(0, 2), "the query ",
          query.sizes(), ", key ", key.sizes(), " and value ", value.sizes(), " differ in batch or heads");
  abandon_if(call[0].dim() == 3 && (query.size(3) != key.size(3) || key.size(2) != value.size(2)), call,
             "packed heads that do not fit");
  abandon_if(query.numel() == 0 || value.numel() == 0, call, "an empty tensor");
  require(query.size(1) % key.size(1) == 0, query.size(1), " query heads are not a multiple of ", key.size(1),
          " key heads");
  require(key.size(2) == value.size(2), "there are ", key.size(2), " keys and ", value.size(2), " values");
  if (call.has(4)) key = at::cat({of_rank(call, 4, 4, 4), key}, 2);
  if (call.has(5)) value = at::cat({of_rank(call, 5, 4, 4), value}, 2);
  require_shape(call, 6, {query.size(0)}, "the unpadded lengths");

  const auto for_each_query_head = [&](T x) {
    return x.to(at::kFloat).unsqueeze(2).expand({-1, -1, query.size(1) / x.size(1), -1, -1}).flatten(1, 2);
  };
  const double scale = real_of(call, "scale", 1 / std::sqrt(static_cast<double>(query.size(3))));
  Tensor scores = at::matmul(query.to(at::kFloat), for_each_query_head(key).transpose(2, 3)) * scale;
  if (call.has(3)) scores = masked(call, scores).to(at::kFloat);
  const Tensor y = at::matmul(scores.softmax(3), for_each_query_head(value)).to(query.scalar_type());
  Tensors outputs{as_the_input(call, y), key, value, scores.to(query.scalar_type())};
  outputs.resize(call.output_count());
  return outputs;
}

Tensor rotary_embedding(C call) {
  const Tensor x = by_head(call, 0, "num_heads");
  const int64_t stated = int_of(call, "rotary_embedding_dim", 0);
  const int64_t half = x.narrow(3, 0, stated > 0 ? stated : x.size(3)).size(3) / 2;
  require_shape(call, 3, {x.size(0), x.size(2)}, "the position ids");
  // ATen would broadcast tables that were made for one sample.
  const Sizes table = call.has(3) ? Sizes{of_rank(call, 1, 2, 2).size(0), half} : Sizes{x.size(0), x.size(2), half};
  require_shape(call, 1, table, "the cosine table");
  require_shape(call, 2, table, "the sine table");
  if (call.has(3)) {
    require_indices(held(call.value(3)), 0, table[0]);
    require(x.size(2) <= table[0], "a length of ", x.size(2), " outgrows a table of ", table[0], " positions");
  }
  if (!has_work(x)) return call[0];
  const auto rows = [&](size_t input) {
    return (call.has(3) ? at::embedding(call[input], call[3]) : call[input]).unsqueeze(1);
  };
  const Tensor first = x.narrow(3, 0, half);
  const Tensor second = x.narrow(3, half, half);
  return as_the_input(
      call, at::cat({first * rows(1) - second * rows(2), first * rows(2) + second * rows(1), x.slice(3, 2 * half)}, 3));
}

/// Passes a scale or zero point that is one value, or one for each of `count` channels.
void require_per_channel(C call, size_t input, int64_t count) {
  if (!call.has(input) || call[input].dim() > 1) return;
  const int64_t given = call[input].numel();
  require(given == 1 || given == count, "there are ", given, " scales or zero points for ", count, " channels");
}

/// The scale or the zero point of QuantizeLinear or DequantizeLinear, ready to broadcast.
Tensor quantization_parameter(C call, size_t input) {
  if (!call.has(input)) return at::zeros({}, call.options(at::kFloat));
  const Tensor x = call[0];
  const Tensor parameter = call[input].to(at::kFloat);
  const int64_t block = int_of(call, "block_size", 0);
  if (block == 0 && call[1].dim() <= 1 && call[1].numel() == 1) return parameter.reshape({});
  const int64_t axis = axis_in(int_of(call, "axis", 1), x.dim());
  const char* role = input == 1 ? "the scale" : "the zero point";
  if (block == 0) {
    require_shape(call, input, {x.size(axis)}, role);
    return parameter.reshape(with_size(Sizes(x.dim(), 1), axis, x.size(axis)));
  }
  abandon_if_empty(call, x);
  require_shape(call, input, with_size(x.sizes(), axis, ceil_div(x.size(axis), block)), role);
  return parameter.repeat_interleave(block, axis).narrow(axis, 0, x.size(axis));
}

Tensor quantize(C call) {
  const at::ScalarType type = call.has(2) ? call[2].scalar_type() : type_of(call, "output_dtype", at::kByte);
  const Tensor scale = quantization_parameter(call, 1);
  return ((call[0] / scale).round() + quantization_parameter(call, 2)).to(type);
}

Tensor dequantize(C call) {
  const Tensor scale = quantization_parameter(call, 1);
  return ((call[0] - quantization_parameter(call, 2)) * scale).to(type_of(call, "output_dtype", call[1].scalar_type()));
}

Tensors dynamic_quantize(C call) {
  return {call[0].to(at::kByte), at::ones({}, call.options(at::kFloat)), at::zeros({}, call.options(at::kByte))};
}

/// `per_column` are the inputs that hold the second operand's scales and zero points.
Tensor quantized_product(C call, size_t second, std::initializer_list<size_t> per_column) {
  const Tensor b = call[second];
  const Tensor y = matrix_product(call, call[0].to(at::kFloat), b.to(at::kFloat));
  for (const size_t input : per_column) require_per_channel(call, input, b.dim() > 1 ? b.size(-1) : 1);
  return y;
}

Tensor quantized_conv(C call) {
  const Tensor y = convolution(call, 3, 8);
  for (const size_t input : {4U, 5U}) require_per_channel(call, input, y.size(1));
  return y.to(call[7].scalar_type());
}

/// The weights are packed bits; attributes give their shape.
Tensor packed_matmul(C call) {
  const Tensor weights = at::zeros({}, call[0].options()).expand({count_of(call, "K"), count_of(call, "N")});
  const Tensor y = matrix_product(call, call[0], flag_of(call, "transB", true) ? weights : weights.t());
  require_shape(call, 5, {y.size(-1)}, "the bias");
  return y;
}

void add_quantization(Table& table) {
  table.add("ConvInteger", [](C call) { return convolution(call, 1, call.input_count()).to(at::kInt); });
  table.add("DynamicQuantizeLinear", dynamic_quantize);
  table.add("MatMulInteger", [](C call) { return quantized_product(call, 1, {3}).to(at::kInt); });
  table.add("QLinearConv", quantized_conv);
  table.add("QLinearMatMul", [](C call) { return quantized_product(call, 3, {4, 5}).to(call[7].scalar_type()); });
  table.add("com.microsoft.DynamicQuantizeMatMul", [](C call) { return quantized_product(call, 1, {2, 3, 4}); });
  table.add("com.microsoft.MatMulIntegerToFloat",
            [](C call) { return quantized_product(call, 1, {3, 5, 6}).to(call[2].scalar_type()); });
  for (const char* name : {"com.microsoft.MatMulBnb4", "com.microsoft.MatMulNBits"}) table.add(name, packed_matmul);
  for (const std::string domain : {"", "com.microsoft."}) {
    table.add(domain + "DequantizeLinear", dequantize);
    table.add(domain + "QuantizeLinear", quantize);
  }
}

Tensor bias_gelu(C call) {
  const Tensor x = of_rank(call, 0, 1);
  const Tensor sum = call.has(1) ? x + call[1] : x;
  require_shape(call, 1, {x.size(-1)}, "the bias");
  abandon_if(x.size(-1) == 0, call, "an empty last axis");
  return at::gelu(sum);
}

Tensor fused_conv(C call) {
  const Tensor y = conv(call);
  require_shape(call, 3, y.sizes(), "the addend");
  return y;
}

Tensors skip_layer_normalization(C call) {
  const Tensor x = of_rank(call, 0, 2, 3);
  const Tensor skip = of_rank(call, 1, 2, x.dim());
  abandon_if(x.numel() == 0 || (skip.dim() == 3 && skip.size(0) != x.size(0) && skip.size(0) != 1), call,
             "an empty tensor, or batches that differ");
  const Tensor sum = x + skip;
  require_shape(call, 1, joined(skip.sizes().slice(0, skip.dim() - 2), {x.size(-2), x.size(-1)}), "the skip");
  for (size_t input = 2; input < call.input_count(); ++input)
    require_shape(call, input, {x.size(-1)}, "a scale or bias");
  const Tensor statistic = sum.mean(-1, true, at::kFloat);
  return {has_work(x) ? at::layer_norm(sum, {x.size(-1)}) : sum, statistic, statistic, sum};
}

/// What ONNX Runtime's optimiser makes of several operators.
void add_fusions(Table& table) {
  table.add("com.microsoft.BiasGelu", bias_gelu);
  table.add("com.microsoft.FastGelu", bias_gelu);
  table.add("com.microsoft.FusedConv", fused_conv);
  table.add("com.microsoft.SkipLayerNormalization", skip_layer_normalization);
  table.add("com.microsoft.SkipSimplifiedLayerNormalization", skip_layer_normalization);
}

}  // namespace

void add_layers(Table& table) {
  for (const char* name : {"Conv", "ConvTranspose"}) table.add(name, conv);
  for (const std::string name : {"AveragePool", "LpPool", "MaxPool"}) {
    table.add(name, pool);
    table.add("Global" + name, global_pool);
  }

  table.add("BatchNormalization", batch_normalization);
  table.add("GroupNormalization", group_normalization);
  table.add("InstanceNormalization", instance_normalization);
  table.add("LRN", local_response_normalization);
  for (const char* name : {"LayerNormalization", "RMSNormalization", "SimplifiedLayerNormalization"})
    table.add(name, layer_normalization);
  table.add("LpNormalization", lp_normalization);
  table.add("MeanVarianceNormalization", mean_variance_normalization);

  table.add("AffineGrid", affine_grid);
  table.add("GridSample", grid_sample);
  for (const char* name : {"Resize", "Upsample"}) table.add(name, resize);

  table.add("GRU", [](C call) { return recurrent(call, 3); });
  table.add("LSTM", [](C call) { return recurrent(call, 4); });
  table.add("RNN", [](C call) { return recurrent(call, 1); });
  table.add("Attention", attention);
  table.add("RotaryEmbedding", rotary_embedding);
  add_quantization(table);
  add_fusions(table);
}

}  // namespace shapeproof::runner::onnx
