// Normalization, losses and recurrent layers.
#include "arguments.h"
#include "positions.h"
#include "ranges.h"

namespace shapeproof::ir::aten {
namespace {

const Tensor& normalized_input(Op& op, int64_t least_rank) {
  const Tensor& x = op.input_of_least_rank(0, least_rank, "the input");
  abandon_if_empty(op, x.dims);
  require_floating(op, x);
  op.unsure_if(is_complex(x.type), "few kernels take complex numbers");
  return x;
}

/// Checks the per-channel inputs `first .. last`.
void require_channels(Op& op, size_t first, size_t last) {
  const Tensor& x = op.input(0);
  for (size_t input = first; input <= last; ++input) {
    if (!op.has_input(input)) continue;
    const Expr expected = op.input(input).size();
    op.require(x.dim(1) == expected, Problem::SizeMismatch, "the input {} gives {} channels to a layer that takes {}",
               x.dims, x.dim(1), expected);
    op.unsure_if(op.input(input).type != x.type, "only some kernels normalize mixed types");
  }
}

void batch_norm(Op& op) {
  op.abandon_if(op.input(0).rank() < 2, "an input without channels is not modelled");
  const Tensor& x = normalized_input(op, 2);
  const bool is_instance = op.name() == "aten.instance_norm";
  if (flag_at(op, 5)) {
    const Expr count = product(part_of(x.dims, 2)) * (is_instance ? 1 : x.dim(0));
    op.require(count != 1, Problem::InputTooSmall,
               "training needs more than 1 value for each channel, but the input has shape {}", x.dims);
  }
  require_channels(op, 1, 4);
  same_shape(op);
}

void group_norm(Op& op) {
  const Tensor& x = normalized_input(op, 2);
  const Expr groups = op.integer(1, "the number of groups");
  op.require(groups > 0, Problem::InvalidArgument, "the number of groups is {}", groups);
  op.require(floor_div(x.dim(0) * x.dim(1), groups) * product(part_of(x.dims, 2)) != 1, Problem::InputTooSmall,
             "each group needs more than 1 value, but the input has shape {}", x.dims);
  op.require(floor_mod(x.dim(1), groups) == 0, Problem::SizeMismatch, "{} channels do not divide into {} groups",
             x.dim(1), groups);
  require_channels(op, 2, 3);
  same_shape(op);
}

void layer_norm(Op& op) {
  const Shape tail = op.integers(1);
  if (tail.empty()) op.fail(Problem::InvalidArgument, "the normalized shape is empty");
  const Tensor& x = normalized_input(op, std::ssize(tail));
  for (int64_t back = 1; back <= std::ssize(tail); ++back) {
    op.require(x.dim(-back) == tail[tail.size() - back], Problem::SizeMismatch,
               "expects a shape that ends in {}, but gets {}", tail, x.dims);
  }
  op.expect_shape(2, tail, "the weight");
  op.expect_shape(3, tail, "the bias");
  for (const size_t input : {2U, 3U})
    op.unsure_if(op.has_input(input) && op.input(input).type != x.type, "only some kernels normalize mixed types");
  output_contiguous(op, {x.type, x.dims});
}

void glu(Op& op) {
  const Tensor& x = normalized_input(op, 1);
  const int64_t axis = axis_at(op, 1, x.rank());
  op.require(floor_mod(x.dim(axis), 2) == 0, Problem::SizeMismatch, "an axis of size {} cannot be halved", x.dim(axis));
  op.output(x.type, with_dim(x.dims, axis, floor_div(x.dim(axis), 2)));
}

void output_loss(Op& op, DType type, Shape dims) {
  op.output(type, op.text_attribute("reduction") == "none" ? std::move(dims) : Shape{});
}

void distance_loss(Op& op) {
  const DType type = promoted(op.input(0).type, op.input(1).type);
  const Shape dims = op.broadcast(op.input(0).dims, op.input(1).dims);
  op.abandon_if(!is_floating(op.input(0).type) || !is_floating(op.input(1).type), "few kernels take these types");
  output_loss(op, type, dims);
}

void binary_loss(Op& op) {
  if (is_floating(op.input(0).type) && is_integral(op.input(1).type))
    op.fail(Problem::TypeMismatch, "the target must be float, but is {}", std::string(name_of(op.input(1).type)));
  op.abandon_if(!is_floating(op.input(0).type) || op.input(0).type != op.input(1).type, "few kernels take these types");
  op.expect_shape(1, op.input(0).dims, "the target");
  if (op.name() == "aten.binary_cross_entropy") {
    require_weights(op, 0, 1, "a probability");
    require_weights(op, 1, 1, "a target");
  }
  output_loss(op, op.input(0).type, op.input(0).dims);
}

void class_loss(Op& op) {
  const Tensor& scores = normalized_input(op, 1);
  const Tensor& target = op.input(1);
  const int64_t axis = scores.rank() == 1 ? 0 : 1;
  const Shape rest = joined(part_of(scores.dims, 0, axis), part_of(scores.dims, axis + 1));
  op.expect_shape(2, {scores.dim(axis)}, "the weight");
  if (is_floating(target.type) && op.name() == "aten.cross_entropy_loss") {
    op.expect_shape(1, scores.dims, "the target");
    op.require(op.integer(3, "the ignored index") < 0, Problem::InvalidArgument,
               "no class can be ignored if the target holds probabilities");
    return output_loss(op, promoted(scores.type, target.type), rest);
  }
  op.abandon_if(target.type == DType::UInt8 || (scores.rank() == 1 && target.rank() == 1),
                "this kind of target is not modelled");
  op.common_type(target.type, DType::Int64);
  op.expect_shape(1, rest, "the target");
  if (op.has_input(2)) same_type(op, scores.type, op.input(2).type);
  require_labels(op, 1, scores.dim(axis), op.integer(3, "the ignored index"));
  output_loss(op, scores.type, rest);
}

/// The input, the first layer's input weights and the sizes of the final state, then any initial states.
void recurrent(Op& op) {
  const Tensor& x = op.input(0, 3, "the input");
  const Tensor& weight = op.input(1);
  const Shape layout = op.integers(2);
  const Expr layers = layout.at(0);
  const Expr directions = layout.at(1);
  const Expr hidden = layout.at(2);
  const bool is_batch_first = flag_at(op, 3);
  op.require(x.dim(2) == weight.dim(1), Problem::SizeMismatch,
             "the input {} gives {} features to a layer that takes {}", x.dims, x.dim(2), weight.dim(1));
  op.require(x.dim(is_batch_first ? 1 : 0) > 0, Problem::InputTooSmall, "the sequence in {} is empty", x.dims);
  const Shape state{layers * directions, x.dim(is_batch_first ? 0 : 1), hidden};
  for (size_t input = 4; input < op.input_count(); ++input) op.expect_shape(input, state, "the initial state");
  const DType type = same_type(op, x.type, weight.type);
  op.output_as_is(Tensor{type, with_dim(x.dims, 2, hidden * directions), {}, Source::Data, is_batch_first});
  for (size_t output = 1; output < op.output_count(); ++output) output_contiguous(op, {type, state});
}

constexpr auto kLayersRules = std::to_array<ShapeRule>({
    {"aten.batch_norm", batch_norm},
    {"aten.binary_cross_entropy", binary_loss},
    {"aten.binary_cross_entropy_with_logits", binary_loss},
    {"aten.cross_entropy_loss", class_loss},
    {"aten.glu", glu},
    {"aten.group_norm", group_norm},
    {"aten.gru", recurrent},
    {"aten.instance_norm", batch_norm},
    {"aten.l1_loss", distance_loss},
    {"aten.layer_norm", layer_norm},
    {"aten.lstm", recurrent},
    {"aten.mse_loss", distance_loss},
    {"aten.nll_loss", class_loss},
    {"aten.smooth_l1_loss", distance_loss},
});

}  // namespace

std::span<const ShapeRule> layers_rules() { return kLayersRules; }

}  // namespace shapeproof::ir::aten
