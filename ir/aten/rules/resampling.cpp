// Operators that resize or warp an image, or trade its pixels for channels.
#include <cmath>

#include "spatial.h"

namespace shapeproof::ir::aten {
namespace {

/// PyTorch multiplies in doubles, and rounds down.
Expr scaled_side(Expr side, const Real& factor) {
  const std::optional<double> known = factor.known();
  if (known && *known == std::floor(*known) && std::abs(*known) <= kExactInFloat)
    return side * static_cast<int64_t>(*known);
  const Real scaled = Real::from_integer(side, Precision::Double).apply(Real::Op::Multiply, factor);
  return scaled.apply(Real::Op::Floor).to_integer().with_tags(side.tags());
}

Shape resized_sides(Op& op, const Shape& sides) {
  if (op.has("output_size") == op.has("scale_factors"))
    op.fail(Problem::InvalidArgument, "it needs either an output size or scale factors");
  const Tensor& stated = op.tensor(op.has("output_size") ? "output_size" : "scale_factors");
  op.require(stated.size() == std::ssize(sides), Problem::InvalidArgument, "it got {} sizes for an input of shape {}",
             stated.size(), op.self().dims);
  if (op.has("output_size")) return op.integers("output_size");
  const std::optional<std::vector<Real>> factors = op.reals("scale_factors");
  if (!factors) throw Unmodelled{Problem::DataDependent, "the scale factors could not be followed"};
  Shape sizes;
  for (size_t axis = 0; axis < sides.size(); ++axis)
    sizes.push_back(scaled_side(sides[axis], (*factors)[axis]).also_from(stated.causes));
  return sizes;
}

void resize_sides(Op& op) {
  const Tensor& x = op.self();
  if (const int64_t rank = spatial_axes(op) + 2; x.rank() != rank)
    op.fail(Problem::RankMismatch, "the input must have rank {}, but has shape {}", rank, x.dims);
  const Shape sides = part_of(x.dims, 2);
  const Shape sizes = resized_sides(op, sides);
  Cond is_unchanged = true;
  for (size_t axis = 0; axis < sides.size(); ++axis) {
    op.require(sides[axis] > 0 && sizes[axis] > 0, Problem::InputTooSmall, "cannot resize {} to {}: a side is empty",
               sides, sizes);
    is_unchanged = is_unchanged && sides[axis] == sizes[axis];
  }
  require_nonempty_from(op, 1);
  if (!is_floating(x.type) && x.type != DType::UInt8) {
    op.abandon_if(is_unchanged, "only some kernels take this type, even if the size stays");
    op.refuse(x.type, kNotFloats);
  }
  output_from_input(op, joined(part_of(x.dims, 0, 2), sizes), Elements::Computed, Strides::Format);
}

void sample_at_grid(Op& op) {
  constexpr int64_t kBicubic = 2;
  const Tensor& x = op.self();
  const Tensor& grid = op.tensor("grid");
  const bool has_valid_rank = op.is("grid_sampler") ? x.rank() == 4 || x.rank() == 5 : x.rank() == spatial_axes(op) + 2;
  if (!has_valid_rank || grid.rank() != x.rank())
    op.fail(Problem::RankMismatch, "the grid {} does not fit the input {}", grid.dims, x.dims);
  op.require(grid.dim(0) == x.dim(0) && grid.dim(-1) == x.rank() - 2, Problem::SizeMismatch,
             "the grid {} does not fit the input {}", grid.dims, x.dims);
  require_nonempty_from(op, 2);
  for (const Name mode : {"interpolation_mode", "padding_mode"})
    op.abandon_if(op.integer(mode) < 0 || op.integer(mode) > 2, "PyTorch does not check the number of a mode");
  if (x.rank() == 5)
    op.require(op.integer("interpolation_mode") != kBicubic, Problem::InvalidArgument,
               "bicubic sampling cannot take a volume, and the input has shape {}", x.dims);
  op.output(x.type, joined(part_of(x.dims, 0, 2), part_of(grid.dims, 1, -1)), Strides::Contiguous);
}

void make_affine_grid(Op& op) {
  const Shape size = op.integers("size");
  const int64_t axes = std::ssize(size) - 2;
  if (axes != 2 && axes != 3) op.fail(Problem::InvalidArgument, "the size {} must have 4 or 5 axes", size);
  for (const Expr each : size) op.abandon_if(each < 1, "a grid for an empty tensor is not modelled");
  op.expect_shape("theta", {size[0], axes, axes + 1});
  op.output(op.type(), joined(joined({size[0]}, part_of(size, 2)), {axes}), Strides::Contiguous);
}

void output_shuffled(Op& op, Shape dims, const CoordinateMap& source_of) {
  op.output(rearranged(op, op.self(), std::move(dims), source_of, true),
            {op.self_id(), Elements::Moved, Strides::Format});
}

void channels_to_pixels(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 3);
  const Expr factor = op.integer("upscale_factor");
  op.require(factor > 0, Problem::InvalidArgument, "the factor is {}, and must be 1 or more", factor);
  op.require(floor_mod(x.dim(-3), factor * factor) == 0, Problem::SizeMismatch, "{} channels are not a multiple of {}",
             x.dim(-3), factor * factor);
  doubt_channels_last(op, 5);
  output_shuffled(
      op,
      joined(part_of(x.dims, 0, -3), {floor_div(x.dim(-3), factor * factor), x.dim(-2) * factor, x.dim(-1) * factor}),
      [&](const Coordinates& at) {
        const Coordinates pixel = part_of(at, -3);
        const Expr channel = (pixel[0] * factor + floor_mod(pixel[1], factor)) * factor + floor_mod(pixel[2], factor);
        return joined(part_of(at, 0, -3), {channel, floor_div(pixel[1], factor), floor_div(pixel[2], factor)});
      });
}

void pixels_to_channels(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 3);
  const Expr factor = op.integer("downscale_factor");
  op.require(factor > 0, Problem::InvalidArgument, "the factor is {}, and must be 1 or more", factor);
  for (const Expr side : part_of(x.dims, -2))
    op.require(floor_mod(side, factor) == 0, Problem::SizeMismatch, "a side of {} is not a multiple of {}", side,
               factor);
  if (!factor.is(1)) op.abandon_if_empty(x.dims);
  doubt_channels_last(op, 5);
  output_shuffled(op,
                  joined(part_of(x.dims, 0, -3),
                         {x.dim(-3) * factor * factor, floor_div(x.dim(-2), factor), floor_div(x.dim(-1), factor)}),
                  [&](const Coordinates& at) {
                    const Coordinates pixel = part_of(at, -3);
                    const Expr row = pixel[1] * factor + floor_mod(floor_div(pixel[0], factor), factor);
                    const Expr column = pixel[2] * factor + floor_mod(pixel[0], factor);
                    return joined(part_of(at, 0, -3), {floor_div(pixel[0], factor * factor), row, column});
                  });
}

void interleave_channels(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 3);
  const Expr groups = op.integer("groups");
  op.require(groups > 0, Problem::InvalidArgument, "groups is {}, and must be positive", groups);
  op.require(floor_mod(x.dim(1), groups) == 0, Problem::SizeMismatch, "{} channels do not divide into {} groups",
             x.dim(1), groups);
  if (op.is("native_channel_shuffle")) op.abandon_if_empty(x.dims);
  output_shuffled(op, x.dims, [&](const Coordinates& at) {
    return with_dim(at, 1, floor_mod(at[1], groups) * floor_div(x.dim(1), groups) + floor_div(at[1], groups));
  });
}

constexpr auto kResampling = std::to_array<Operator>({
    {"_upsample_bicubic2d_aa", resize_sides, {First, kNone, kHalves | DType::UInt8}},
    {"_upsample_bilinear2d_aa", resize_sides, {First, kNone, kHalves | DType::UInt8}},
    {"_upsample_nearest_exact1d", resize_sides},
    {"_upsample_nearest_exact2d", resize_sides},
    {"_upsample_nearest_exact3d", resize_sides},
    {"affine_grid_generator", make_affine_grid, {First, kBool, kIntegers}},
    {"channel_shuffle", interleave_channels},
    {"grid_sampler", sample_at_grid, {Same, kNotFloats}},
    {"grid_sampler_2d", sample_at_grid, {Same, kNotFloats}},
    {"grid_sampler_3d", sample_at_grid, {Same, kNotFloats}},
    {"native_channel_shuffle", interleave_channels},
    {"pixel_shuffle", channels_to_pixels},
    {"pixel_unshuffle", pixels_to_channels},
    {"upsample_bicubic2d", resize_sides, {First, kNone, DType::UInt8}},
    {"upsample_bilinear2d", resize_sides, {First, kNone, DType::UInt8}},
    {"upsample_linear1d", resize_sides, {First, DType::UInt8}},
    {"upsample_nearest1d", resize_sides},
    {"upsample_nearest2d", resize_sides},
    {"upsample_nearest3d", resize_sides},
    {"upsample_trilinear3d", resize_sides, {First, DType::UInt8}},
});

}  // namespace

std::span<const Operator> resampling_operators() { return kResampling; }

}  // namespace shapeproof::ir::aten
