// Operators that interpolate.
#include <numeric>
#include <set>

#include "shared.h"

namespace shapeproof::ir {
namespace {

Real as_float(Expr size) { return Real::from_integer(size, Precision::Single); }

/// The new shape, and for each axis whether its scale is 1.
struct Scaling {
  Shape dims;
  std::vector<Cond> is_kept;
};

void apply_scales(Op& op, Scaling& scaling, const std::vector<int64_t>& axes, const std::vector<Real>& scales) {
  op.tolerate(scales.size() != axes.size(), "{} scales do not fit the shape {}", std::ssize(scales), scaling.dims);
  op.abandon_if(scales.size() != axes.size(),
                "ONNX Runtime checks the number of scales only if it can see the rank at load time");
  const Real one(1, Precision::Single);
  for (size_t i = 0; i < axes.size(); ++i) {
    op.require(op.name() == "Upsample" ? !less(scales[i], one) : less({0, Precision::Single}, scales[i]),
               Problem::InvalidArgument, "a scale is too small");
    Expr& size = scaling.dims[axes[i]];
    scaling.is_kept[axes[i]] = !less(scales[i], one) && !less(one, scales[i]);
    const std::optional<double> known = scales[i].known();
    const bool is_whole = known && *known <= 64 && known == scales[i].apply(Real::Op::Floor).known();
    if (is_whole && op.holds(size * scales[i].to_integer() <= kExactInFloat)) {
      size = size * scales[i].to_integer();
    } else if (known != 1.0) {
      size = as_float(size).apply(Real::Op::Multiply, scales[i]).to_integer();
      // A float that is beyond int64 casts to its least value.
      if (known && !(*known < 0x1p15) && size.bounds().lo < 0) throw Overflow();
    }
  }
}

void apply_sizes(Op& op, Scaling& scaling, const std::vector<int64_t>& axes, Shape sizes) {
  Shape& dims = scaling.dims;
  if (sizes.size() != axes.size()) op.fail(Problem::RankMismatch, "the sizes {} do not fit the shape {}", sizes, dims);
  for (size_t i = 0; i < axes.size(); ++i) {
    const Expr size = dims[axes[i]];
    op.require((size > 0 && sizes[i] > 0) || (size == 0 && sizes[i] == 0), Problem::InputTooSmall,
               "cannot resize an axis of {} to {}", size, sizes[i]);
  }
  const std::string policy = op.text_attribute("keep_aspect_ratio_policy", "stretch");
  if (policy != "stretch" && !axes.empty()) {
    op.abandon_if_empty(dims);
    const auto ratio = [&](size_t i) { return as_float(sizes[i]).apply(Real::Op::Divide, as_float(dims[axes[i]])); };
    Real scale = ratio(0);
    for (size_t i = 1; i < axes.size(); ++i)
      scale = scale.apply(policy == "not_larger" ? Real::Op::Min : Real::Op::Max, ratio(i));
    for (size_t i = 0; i < axes.size(); ++i) {
      // Halves round up, which adding in double precision does exactly.
      const Real scaled = scale.apply(Real::Op::Multiply, as_float(dims[axes[i]])).converted(Precision::Double);
      sizes[i] = scaled.apply(Real::Op::Add, {0.5, Precision::Double}).to_integer();
    }
  }
  for (size_t i = 0; i < axes.size(); ++i) {
    scaling.is_kept[axes[i]] = dims[axes[i]] == sizes[i];
    dims[axes[i]] = sizes[i];
  }
}

/// ONNX Runtime interpolates over at most the last three axes, or the middle two of four.
void require_supported_axes(Op& op, const Shape& from, const Scaling& scaling) {
  const std::string mode = op.text_attribute("mode", "nearest");
  if (mode == "nearest") return;
  const std::vector<Cond>& kept = scaling.is_kept;
  Cond is_supported = kept.size() == 2 || (kept.size() == 3 && mode != "cubic");
  if (kept.size() == 4) is_supported = kept[0] && (kept[1] || kept[3]);
  if (kept.size() == 5 && mode != "cubic") is_supported = kept[0] && kept[1];
  op.require(is_supported, Problem::SizeMismatch,
             "{} interpolation cannot turn {} into {}: it must keep the batch and the channels", mode, from,
             scaling.dims);
  if (kept.size() == 4 && mode == "cubic")
    op.unsure_if(!kept[1], "cubic interpolation of channels-last images is not modelled");
}

void resize(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  std::vector<int64_t> axes(x.dims.size());
  std::iota(axes.begin(), axes.end(), 0);
  axes = op.ints_attribute("axes", axes);
  for (int64_t& axis : axes) axis = op.axis(axis, x.rank());
  if (std::set(axes.begin(), axes.end()).size() < axes.size())
    op.fail(Problem::InvalidArgument, "an axis is named twice");

  Scaling scaling{x.dims, std::vector<Cond>(x.dims.size(), true)};
  const size_t scales = op.name() == "Resize" && op.version() >= 11 ? 2 : 1;
  if (op.has_attribute("scales")) {
    std::vector<Real> stated;
    for (const double scale : op.reals_attribute("scales")) stated.emplace_back(scale, Precision::Single);
    apply_scales(op, scaling, axes, stated);
  } else if (op.has_input(3) && !is_empty(op.input(3).dims).is_true()) {
    apply_sizes(op, scaling, axes, op.integers(3));
  } else if (const std::optional<std::vector<Real>> stated = op.reals(scales)) {
    apply_scales(op, scaling, axes, *stated);
  } else {
    // Scales of 1 are valid for any input.
    const bool is_trusted = is_same(op.input(scales).dims, {std::ssize(axes)}) && op.trusts_input(scales);
    op.builder().unsure_if(!is_trusted, Problem::DataDependent, {"the scales are not known"});
    for (const int64_t axis : axes) scaling.dims[axis] = op.data_dependent_size();
  }
  require_supported_axes(op, x.dims, scaling);
  op.output(x.type, scaling.dims);
}

void grid_sample(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 4, "the input");
  const Tensor& grid = op.input(1, x.rank(), "the grid");
  const Shape points = part_of(grid.dims, 1, -1);
  op.expect_shape(1, joined(joined({x.dim(0)}, points), {x.rank() - 2}), "the grid");
  op.unsure_if(x.rank() > 5 || is_empty(part_of(x.dims, 2)),
               "an empty image, or one of more than three axes, is not modelled");
  op.output(x.type, joined(part_of(x.dims, 0, 2), points));
}

void affine_grid(Op& op) {
  const Shape image = op.integer_list(1, "the size");
  const int64_t axes = std::ssize(image) - 2;
  if (axes != 2 && axes != 3) op.fail(Problem::RankMismatch, "the size {} must have 4 or 5 entries", image);
  for (const Expr size : image) op.require(size >= 0, Problem::InvalidArgument, "the size {} is negative", size);
  const Tensor& theta = op.input(0, 3, "theta");
  op.unchecked(theta.dim(0) != image[0] || theta.dim(1) != axes || theta.dim(2) != axes + 1,
               "theta {} does not fit the size {}", theta.dims, image);
  op.output(theta.type, channels_last(with_dim(image, 1, axes)));
}

constexpr auto kResamplingRules = std::to_array<ShapeRule>({
    {"AffineGrid", affine_grid},
    {"GridSample", grid_sample},
    {"Resize", resize},
    {"Upsample", resize},
});

}  // namespace

std::span<const ShapeRule> resampling_rules() { return kResamplingRules; }

}  // namespace shapeproof::ir
