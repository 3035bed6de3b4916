// Operators that scale a tensor by its own statistics, or by running ones.
#include <algorithm>

#include "spatial.h"

namespace shapeproof::ir::aten {
namespace {

constexpr std::array<Name, 4> kPerChannel{"weight", "bias", "running_mean", "running_var"};

/// How many elements one channel of one sample has.
Expr area_of(const Tensor& x) { return x.rank() > 2 ? product(part_of(x.dims, 2)) : 1; }

const Tensor& input_with_channels(Op& op) {
  op.abandon_if(op.self().rank() < 2, "an input without channels is not modelled");
  return op.self();
}

void require_several_values(Op& op, Expr count) {
  op.require(count != 1, Problem::InputTooSmall,
             "training needs more than 1 value for each channel, but the input has shape {}", op.self().dims);
}

// The next three are what torch.nn.functional checks, and the operators do not.

void check_values_of_batch(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("input", 1);
  require_several_values(op, area_of(x) * x.dim(0));
}

void check_values_of_instance(Op& op) { require_several_values(op, area_of(op.self())); }

void check_values_of_group(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("input", 2);
  const Expr groups = op.integer("num_groups");
  op.require(groups > 0, Problem::InvalidArgument, "the number of groups is {}", groups);
  op.require(floor_div(x.dim(0) * x.dim(1), groups) * area_of(x) != 1, Problem::InputTooSmall,
             "each group needs more than 1 value, but the input has shape {}", x.dims);
}

void doubt_mixed_types(Op& op, Name name) {
  op.unsure_if(op.has(name) && op.tensor(name).type != op.type(), "only some kernels normalize mixed types");
}

/// Mixed precision leaves a batch norm so, and each of its kernels takes that.
bool keeps_statistics_in_single_precision(Op& op) {
  const auto is_single = [&](Name name) { return !op.has(name) || op.tensor(name).type == DType::Float32; };
  return (op.is("batch_norm") || op.is("instance_norm")) && kHalves.has(op.type()) &&
         std::ranges::all_of(kPerChannel, is_single);
}

/// `is_unchecked` says when PyTorch does not compare the arguments with the channels.
void require_per_channel(Op& op, Cond is_unchecked) {
  const Tensor& x = op.self();
  for (const Name name : kPerChannel) {
    if (!op.has(name)) continue;
    op.abandon_if(op.tensor(name).rank() != 1, "only some kernels take weights or statistics that are no vector");
    const Expr expected = op.tensor(name).size();
    op.abandon_if(is_unchecked && x.dim(1) != expected, "PyTorch does not check the number of channels here");
    op.require(x.dim(1) == expected, Problem::SizeMismatch, "the input {} gives {} channels to a layer that takes {}",
               x.dims, x.dim(1), expected);
    if (!keeps_statistics_in_single_precision(op)) doubt_mixed_types(op, name);
  }
}

/// Returns whether the statistics are the input's own.
bool check_statistics(Op& op, Name uses_input) {
  op.abandon_if(op.has("running_mean") != op.has("running_var"), "only some kernels take one running statistic alone");
  if (op.flag(uses_input)) return true;
  if (!op.has("running_mean")) {
    op.abandon_if_empty(op.self().dims);
    op.fail(Problem::InvalidArgument, "it needs running statistics unless it uses those of the input");
  }
  return false;
}

void output_normalized(Op& op) { output_from_input(op, op.self().dims, Elements::Computed, Strides::FormatOrDense); }

/// The native forms also give the mean and the inverse deviation.
void output_statistics(Op& op, const Shape& dims) {
  if (op.schema().results.size() == 1) return;
  op.abandon_if(kHalves.has(op.type()), "the type of the statistics of halves depends on the device");
  for (int count = 0; count < 2; ++count) op.output(op.type(), dims, Strides::Contiguous);
}

void normalize_batch(Op& op) {
  // An empty tensor is copied, and its statistics are not read.
  const bool only_copies = is_empty(op.self().dims).is_true() && !op.has("weight") && !op.has("bias");
  if (only_copies && op.has("running_mean") == op.has("running_var")) return output_normalized(op);
  const Tensor& x = input_with_channels(op);
  op.abandon_if_empty({x.dim(1)});
  check_statistics(op, "training");
  require_per_channel(op, is_empty(x.dims));
  output_normalized(op);
}

void normalize_batch_natively(Op& op) {
  const Tensor& x = input_with_channels(op);
  op.abandon_if_empty(x.dims);
  const bool is_training = check_statistics(op, "training");
  require_per_channel(op, true);
  output_normalized(op);
  // Outside training, the CPU leaves them empty.
  output_statistics(op, {is_training ? x.dim(1) : op.data_dependent_size(0, x.dim(1))});
}

void normalize_instances(Op& op) {
  op.abandon_if_empty(input_with_channels(op).dims);
  check_statistics(op, "use_input_stats");
  require_per_channel(op, false);
  output_normalized(op);
}

void normalize_groups(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("input", 2);
  const bool is_native = op.has("group");
  const Expr groups = op.integer(is_native ? "group" : "num_groups");
  if (is_native) {
    const Cond is_as_stated =
        op.integer("N") == x.dim(0) && op.integer("C") == x.dim(1) && op.integer("HxW") == area_of(x);
    op.abandon_if(!is_as_stated || x.may_be_strided, "it is modelled only for a contiguous input of the sizes stated");
  }
  op.require(groups > 0, Problem::InvalidArgument, "the number of groups is {}", groups);
  op.require(floor_mod(x.dim(1), groups) == 0, Problem::SizeMismatch, "{} channels do not divide into {} groups",
             x.dim(1), groups);
  require_per_channel(op, false);
  output_normalized(op);
  output_statistics(op, {x.dim(0), groups});
}

/// Returns how many axes are normalized.
int64_t check_normalized_shape(Op& op) {
  const Shape tail = op.integers("normalized_shape");
  if (tail.empty()) op.fail(Problem::InvalidArgument, "the normalized shape is empty");
  const Tensor& x = op.tensor_of_least_rank("input", std::ssize(tail));
  for (int64_t back = 1; back <= std::ssize(tail); ++back) {
    op.require(x.dim(-back) == tail[tail.size() - back], Problem::SizeMismatch,
               "expects a shape that ends in {}, but gets {}", tail, x.dims);
  }
  op.expect_shape("weight", tail);
  op.expect_shape("bias", tail);
  return std::ssize(tail);
}

void normalize_last_axes(Op& op) {
  const int64_t count = check_normalized_shape(op);
  for (const Name name : {"weight", "bias"}) doubt_mixed_types(op, name);
  op.output(op.type(), op.self().dims, Strides::Contiguous);
  output_statistics(op, joined(part_of(op.self().dims, 0, -count), Shape(count, 1)));
}

/// Only the fused kernel makes a strided input contiguous.
void normalize_root_mean_square(Op& op) {
  check_normalized_shape(op);
  op.output(op.type(), op.self().dims, Strides::Plain);
}

/// The shape of the norms over all axes but `dim`, where -1 spares none.
Shape weight_norm_shape(Op& op) {
  const Tensor& v = op.tensor("v");
  if (op.builder().fix(op.integer("dim")) == -1) return {};
  op.abandon_if_empty(op.tensor_of_least_rank("v", 1).dims);
  const int64_t axis = op.axis("dim", v.rank());
  return with_dim(Shape(v.rank(), 1), axis, v.dim(axis));
}

void normalize_weight(Op& op) {
  const Shape expected = weight_norm_shape(op);
  const Tensor& g = op.tensor("g");
  constexpr const char* kUnchecked = "only some kernels check the shape of the magnitudes";
  op.abandon_if(g.rank() != std::ssize(expected), kUnchecked);
  for (int64_t axis = 0; axis < g.rank(); ++axis) op.abandon_if(g.dim(axis) != expected[axis], kUnchecked);
  op.abandon_if(g.type != op.type(), "only some kernels normalize mixed types");
  op.output(op.type(), op.tensor("v").dims, Strides::Plain);
}

constexpr auto kNormalization = std::to_array<Operator>({
    {"F.batch_norm", check_values_of_batch},
    {"F.group_norm", check_values_of_group},
    {"F.instance_norm", check_values_of_instance},
    {"_weight_norm", normalize_weight, {First, kIntegral, kComplex}},
    {"batch_norm", normalize_batch, {First, kNotFloats}},
    {"group_norm", normalize_groups, {First, kNotFloats}},
    {"instance_norm", normalize_instances, {First, kNotFloats}},
    {"layer_norm", normalize_last_axes, {First, kNotFloats}},
    {"native_batch_norm", normalize_batch_natively, {First, kNotFloats}},
    {"native_group_norm", normalize_groups, {First, kNotFloats}},
    {"native_layer_norm", normalize_last_axes, {First, kNotFloats}},
    {"rms_norm", normalize_root_mean_square, {First, kIntegral}},
});

}  // namespace

std::span<const Operator> normalization_operators() { return kNormalization; }

}  // namespace shapeproof::ir::aten
