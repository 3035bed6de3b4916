#include "shared.h"

namespace shapeproof::ir {
namespace {

void batch_normalization(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  const Shape statistics = x.rank() == 1 ? Shape{1} : part_of(x.dims, 1, op.flag("spatial", true) ? 2 : x.rank());
  if (op.version() >= 14 && op.flag("training_mode") != (op.output_count() > 1))
    op.fail(Problem::InvalidArgument, "it has three outputs in training mode, and otherwise one");
  size_t index = 0;
  for (const char* role : {"the scale", "the bias", "the mean", "the variance"})
    op.expect_shape(++index, statistics, role);
  same_shape(op);
  for (size_t output = 1; output < op.output_count(); ++output) op.output(op.input(3).type, statistics);
}

void instance_normalization(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 3, "the input");
  op.expect_shape(1, {x.dim(1)}, "the scale");
  op.expect_shape(2, {x.dim(1)}, "the bias");
  same_shape(op);
}

void group_normalization(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 2, "the input");
  const int64_t groups = op.count_attribute("num_groups");
  op.abandon_if_empty(x.dims);
  op.unsure_if(floor_mod(x.dim(1), groups) != 0,
               "the channels may not divide into groups, which ONNX Runtime notices at some sizes only");
  for (const size_t index : {1U, 2U}) {
    op.require_broadcasts_to({op.input(index).size()}, {op.version() >= 21 ? x.dim(1) : groups},
                             index == 1 ? "the scale" : "the bias");
  }
  same_shape(op);
}

void layer_normalization(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t axis = op.axis(op.int_attribute("axis", -1), x.rank());
  op.require(!is_empty(part_of(x.dims, axis)), Problem::InputTooSmall, "the normalised axes of {} are empty", x.dims);
  op.require_broadcasts_to(op.input(1).dims, x.dims, "the scale");
  if (op.has_input(2)) op.require_broadcasts_to(op.input(2).dims, x.dims, "the bias");
  op.output(op.name() == "LayerNormalization" ? x.type : op.input(1).type, x.dims);
  const Shape statistics = joined(part_of(x.dims, 0, axis), Shape(x.dims.size() - axis, 1));
  op.output(op.type_attribute("stash_type", DType::Float32), statistics);
  op.output(op.type_attribute("stash_type", DType::Float32), statistics);
}

void lp_normalization(Op& op) {
  op.axis(op.int_attribute("axis", -1), op.input(0).rank());
  op.abandon_if_empty(op.input(0).dims);
  same_shape(op);
}

void mean_variance_normalization(Op& op) {
  for (const int64_t axis : op.ints_attribute("axes", {{0, 2, 3}})) op.axis(axis, op.input(0).rank());
  same_shape(op);
}

void local_response_normalization(Op& op) {
  op.input(0, 4, "the input");
  same_shape(op);
}

constexpr auto kNormalizationRules = std::to_array<ShapeRule>({
    {"BatchNormalization", batch_normalization},
    {"GroupNormalization", group_normalization},
    {"InstanceNormalization", instance_normalization},
    {"LRN", local_response_normalization},
    {"LayerNormalization", layer_normalization},
    {"LpNormalization", lp_normalization},
    {"MeanVarianceNormalization", mean_variance_normalization},
    {"RMSNormalization", layer_normalization},
    {"SimplifiedLayerNormalization", layer_normalization},
});

}  // namespace

std::span<const ShapeRule> normalization_rules() { return kNormalizationRules; }

}  // namespace shapeproof::ir
