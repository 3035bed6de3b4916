// Operators that work along an axis.
#include <algorithm>

#include "../trust.h"
#include "shared.h"

namespace shapeproof::ir {
namespace {

constexpr int64_t kMaxFolded = 64;

/// The source of a sum over data. An all-zero mask is no fair witness, since callers do not pass one.
Source source_of_sum(Op& op, const Tensor& x) {
  if (x.source == Source::Sizes) return x.source;
  const std::optional<Scalar> uniform = uniform_value(op.workspace(), x);
  const std::optional<Scalar> is_set = uniform ? convert(*uniform, DType::Bool) : std::nullopt;
  return is_set && std::get<Expr>(*is_set).is(0) ? Source::Data : Source::Counts;
}

Source source_of_positions(const Tensor& x) { return x.source == Source::Sizes ? x.source : Source::Counts; }

/// Whether the sum of `x` counts how many of a fixed number of thresholds, all from data, some data has passed.
/// That is a search among the thresholds, and they alone decide which bins it can give.
bool is_search(Op& op, const Tensor& x, const std::vector<bool>& is_reduced) {
  const Program& program = op.builder().program();
  const Operation& cast = program.operations[program.values[op.input_id(0)].producer];
  if (cast.call->name != "Cast") return false;
  const Operation& comparison = program.operations[program.values[cast.inputs[0]].producer];
  const auto is_computed_float = [&](ValueId id) {
    const auto& operand = std::get<Tensor>(program.values[id].value);
    const std::string& maker = program.call_of(program.values[id].producer).name;
    return precision_of(operand.type) && operand.source != Source::Sizes && maker != "Constant";
  };
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (is_reduced[axis] && !x.dim(axis).is_constant()) return false;
  }
  const std::string& name = comparison.call->name;
  return (name.starts_with("Greater") || name.starts_with("Less")) &&
         std::ranges::all_of(comparison.inputs, is_computed_float);
}

/// Assumes that masks select something, where they alone could leave a tensor empty.
bool trusts_masks(Op& op, Cond is_empty) {
  const auto is_count = [&](Symbol symbol) {
    const Call* origin = origin_of(op.builder().program(), symbol);
    return !origin || origin->name == "NonZero";
  };
  return std::ranges::all_of(symbols_of(is_empty), is_count) &&
         trust(op.builder(), !is_empty, "masks that come from data select at least one element");
}

bool keeps_dims(const Op& op) { return op.int_attribute("keepdims", 1) == 1; }

struct Reduction {
  Shape dims;
  std::vector<bool> is_reduced;
};

Reduction reduction_of(Op& op, const Tensor& x, const std::vector<int64_t>& axes) {
  Reduction result{{}, std::vector<bool>(x.dims.size(), axes.empty())};
  if (x.rank() == 0) {
    op.unsure_if(!axes.empty(), "a scalar has no axes, which ONNX Runtime notices only if it can tell at load time");
    return result;
  }
  for (const int64_t axis : axes) {
    if (axis < -x.rank() || axis >= x.rank()) op.abandon_if_empty(x.dims);
    result.is_reduced[op.axis(axis, x.rank())] = true;
  }
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    // On an empty tensor, ONNX Runtime passes over an axis that is counted from the end.
    const bool is_from_end = !axes.empty() && std::ranges::find(axes, axis) == axes.end();
    const Cond is_spared = !result.is_reduced[axis] || (is_from_end && is_empty(x.dims));
    if (result.is_reduced[axis] && !is_spared.is_false()) {
      op.builder().advise_if(
          is_spared, Problem::NonstandardShape,
          {"ONNX Runtime does not reduce axis {} of the empty tensor {}", {axis - x.rank(), x.dims}});
    }
    if (keeps_dims(op)) {
      result.dims.push_back(op.choose(is_spared, x.dim(axis), 1));
    } else if (!is_over_dims(is_spared)) {
      op.unsure_if(is_spared && !trusts_masks(op, is_spared),
                   "ONNX Runtime keeps a negative axis when the tensor is empty, as it may be here");
    } else if (op.builder().branch(is_spared)) {
      result.dims.push_back(x.dim(axis));
    }
  }
  return result;
}

Contents reduced_contents(Op& op, Binary kind, const Tensor& x, const std::vector<bool>& is_reduced,
                          const Shape& dims) {
  Workspace& workspace = op.workspace();
  const auto filled = [&](const std::optional<Scalar>& value) {
    return tabulate(workspace, dims, [&](const Coordinates&) { return value; });
  };
  Shape taken;
  for (size_t axis = 0; axis < is_reduced.size(); ++axis) {
    if (is_reduced[axis]) taken.push_back(x.dims[axis]);
  }
  const bool is_total = element_count(dims, 1) == 1;
  const bool is_integer = integer_range(x.type).has_value();
  const bool is_extreme = kind == Binary::Min || kind == Binary::Max;

  // The order in which the runtime adds floats is its own affair.
  if (const auto count = element_count(x.dims, kMaxFolded);
      count && *count > 0 && is_total && (is_integer || is_extreme)) {
    std::optional<Scalar> total = flat_element(workspace, x, 0);
    for (int64_t i = 1; i < *count && total; ++i) {
      const std::optional<Scalar> next = flat_element(workspace, x, i);
      total = next ? compute(kind, *total, *next) : std::nullopt;
    }
    if (total) return filled(total);
  }
  if (!is_integer) return {};
  if (kind == Binary::Multiply) return element_count(x.dims, 0) ? filled(Expr(1)) : Contents{};
  std::optional<Extremes> bounds = extremes_of(workspace, x);
  if (!bounds || (is_extreme && !op.holds(!is_empty(taken)))) return {};
  if (bounds->lo.is(bounds->hi)) return filled(is_extreme ? bounds->lo : bounds->lo * product(taken));
  if (!is_extreme) return {.bounds = Extremes{bounds->lo * product(taken), bounds->hi * product(taken)}};
  if (is_total && bounds->attained) return filled(kind == Binary::Min ? bounds->lo : bounds->hi);
  return {.bounds = Extremes{bounds->lo, bounds->hi}};
}

Shape reduced_along_supplied(Op& op, const Tensor& x, const Shape& axes) {
  if (keeps_dims(op)) {
    Shape dims = x.dims;
    for (Expr& size : dims) size = op.any_one_of({size, 1});
    return dims;
  }
  for (const Expr axis : axes)
    op.unsure_if(axis < 0 && is_empty(x.dims), "ONNX Runtime keeps a negative axis when the tensor is empty");
  return op.without_any(x.dims, std::ssize(axes));
}

void reduce(Op& op, std::optional<Binary> kind) {
  const Tensor& x = op.input(0);
  if (op.has_input(1)) op.input(1, 1, "axes");
  const bool counts = kind == Binary::Add && integer_range(x.type);
  if (const std::optional<Shape> supplied = op.supplied_axes(1, x.rank())) {
    return op.output({x.type, reduced_along_supplied(op, x, *supplied), {}, counts ? Source::Counts : Source::Data});
  }
  const std::vector<int64_t> axes = op.fixed_list("axes", 1).value_or(std::vector<int64_t>{});
  if (axes.empty() && op.flag("noop_with_empty_axes")) {
    op.abandon_if_empty(x.dims);
    return op.output({x.type, x.dims, kind ? x.contents : Contents{}});
  }
  const auto [dims, is_reduced] = reduction_of(op, x, axes);
  Tensor result{x.type, dims};
  if (kind) result.contents = reduced_contents(op, *kind, x, is_reduced, result.dims);
  if (counts && is_search(op, x, is_reduced))
    return op.output_as_is(Tensor{x.type, dims, result.contents, Source::Data});
  if (counts) result.source = source_of_sum(op, x);
  op.output(std::move(result));
}

void reduce_values(Op& op) { reduce(op, std::nullopt); }

template <Binary kOp>
void reduce_with(Op& op) {
  reduce(op, kOp);
}

void arg_extreme(Op& op) {
  const Tensor& x = op.input(0);
  const auto [dims, is_reduced] = reduction_of(op, x, {op.int_attribute("axis", 0)});
  Tensor result{DType::Int64, dims, {}, source_of_positions(x)};
  if (const auto axis = std::ranges::find(is_reduced, true); axis != is_reduced.end()) {
    const Expr size = x.dim(axis - is_reduced.begin());
    op.require(size > 0 || is_empty(result.dims), Problem::InputTooSmall, "an axis of size {} has no extreme", size);
    result.contents.bounds = {0, size - 1};
  }
  op.output(std::move(result));
}

void cumulate(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  Tensor result{x.type, x.dims};
  const Expr stated = op.integer(1, "the axis");
  if (stated.involves(Role::Opaque)) return op.output(std::move(result));
  const int64_t axis = op.axis(op.fixed(stated, "the axis"), x.rank());
  if (op.name() == "CumProd") return op.output(std::move(result));

  result.source = source_of_sum(op, x);
  const Expr size = x.dim(axis);
  const int64_t own = op.flag("exclusive") ? 0 : 1;
  const auto terms_at = [&](const Coordinates& at) {
    return (op.flag("reverse") ? size - 1 - at[axis] : at[axis]) + own;
  };
  const std::optional<Scalar> uniform = uniform_value(op.workspace(), x);
  if (const auto* real = uniform ? std::get_if<Real>(&*uniform) : nullptr) {
    if (real->known() == 1.0 && op.holds(size <= kExactInFloat)) {
      result.contents = tabulate(op.workspace(), x.dims, [&](const Coordinates& at) {
        return Real::from_integer(min(terms_at(at), narrow(std::min<Wide>(size.bounds().hi, kExactInFloat))),
                                  real->precision());
      });
    }
  } else if (uniform) {
    result.contents = tabulate(op.workspace(), x.dims,
                               [&](const Coordinates& at) { return std::get<Expr>(*uniform) * terms_at(at); });
  } else if (x.rank() == 1 && x.type == DType::Int64 && !x.contents.elements.empty() && !op.flag("reverse")) {
    Expr total = 0;
    for (const Scalar& element : x.contents.elements) {
      result.contents.elements.emplace_back(total + std::get<Expr>(element) * own);
      total = total + std::get<Expr>(element);
    }
  } else if (const std::optional<Extremes> bounds = extremes_of(op.workspace(), x)) {
    result.contents.bounds = product_extremes({bounds->lo, bounds->hi}, {own, size - 1 + own});
  }
  op.output(std::move(result));
}

/// At load time ONNX Runtime 1.24 takes an entry gathered from a fixed shape for a scalar. Release 1.32 does not.
bool is_entry_of_fixed_shape(const Program& program, ValueId id) {
  const Operation& gather = program.operations[program.values[id].producer];
  if (gather.call->name != "Gather") return false;
  const Operation& shape = program.operations[program.values[gather.inputs[0]].producer];
  return shape.call->name == "Shape" &&
         std::ranges::all_of(std::get<Tensor>(program.values[shape.inputs[0]].value).dims, &Expr::is_constant);
}

void top_k(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t axis = op.axis(op.int_attribute("axis", -1), x.rank());
  if (!op.has_attribute("k")) op.expect_shape(1, {1}, "k");
  const Expr k = op.has_attribute("k") ? op.int_attribute("k") : op.integer(1, "k");
  op.unsure_if(op.has_input(1) && is_entry_of_fixed_shape(op.builder().program(), op.input_id(1)),
               "some releases of ONNX Runtime refuse a k that is gathered from a fixed shape");
  op.require(k >= 0, Problem::InvalidArgument, "k is {}", k);
  op.require(k <= x.dim(axis), Problem::InputTooSmall, "cannot take the top {} of {}", k, x.dim(axis));
  op.unsure_if(k > 0 && is_empty(x.dims), "ONNX Runtime's TopK can crash on an empty tensor");
  op.output(x.type, with_dim(x.dims, axis, k));
  // A full sort gives every position, whatever the data.
  const Extremes positions{0, x.dim(axis) - 1, op.holds(k == x.dim(axis))};
  op.output({DType::Int64, with_dim(x.dims, axis, k), {.bounds = positions}, source_of_positions(x)});
}

void softmax(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t axis = op.int_attribute("axis", op.version() >= 13 ? -1 : 1);
  if (axis < -x.rank() || axis >= x.rank()) op.abandon_if_empty(x.dims);
  op.axis(axis, x.rank());
  same_shape(op);
}

void loss(Op& op) {
  const Tensor& scores = op.input_of_least_rank(0, 2, "the scores");
  op.abandon_if_empty(scores.dims);
  const Shape samples = joined({scores.dim(0)}, part_of(scores.dims, 2));
  const Tensor& labels = op.input(1, std::ssize(samples), "the labels");
  // The runtime expands this into a GatherElements, which takes fewer labels than scores.
  for (int64_t axis = 0; axis < labels.rank(); ++axis) {
    op.require(labels.dim(axis) <= samples[axis], Problem::SizeMismatch, "there are {} labels for {} scores",
               labels.dim(axis), samples[axis]);
    op.tolerate(labels.dim(axis) < samples[axis], "there are {} labels for {} scores", labels.dim(axis), samples[axis]);
  }
  if (!op.has_attribute("ignore_index")) require_indices(op, labels, scores.dim(1), -scores.dim(1));
  op.unsure_if(op.has_attribute("ignore_index") && labels.source == Source::Sizes,
               "labels beside an ignore_index are not followed");
  if (op.has_input(2))
    op.unsure_if(op.input(2, 1, "the weights").dim(0) != scores.dim(1), "the weights are not one for each class");
  op.output(scores.type, op.text_attribute("reduction", "mean") == "none" ? labels.dims : Shape{});
  op.output(scores.type, scores.dims);
}

constexpr auto kReductionRules = std::to_array<ShapeRule>({
    {"ArgMax", arg_extreme},
    {"ArgMin", arg_extreme},
    {"CumProd", cumulate},
    {"CumSum", cumulate},
    {"Hardmax", softmax},
    {"LogSoftmax", softmax},
    {"NegativeLogLikelihoodLoss", loss},
    {"ReduceL1", reduce_values},
    {"ReduceL2", reduce_values},
    {"ReduceLogSum", reduce_values},
    {"ReduceLogSumExp", reduce_values},
    {"ReduceMax", reduce_with<Binary::Max>},
    {"ReduceMean", reduce_values},
    {"ReduceMin", reduce_with<Binary::Min>},
    {"ReduceProd", reduce_with<Binary::Multiply>},
    {"ReduceSum", reduce_with<Binary::Add>},
    {"ReduceSumSquare", reduce_values},
    {"Softmax", softmax},
    {"SoftmaxCrossEntropyLoss", loss},
    {"TopK", top_k},
});

}  // namespace

std::span<const ShapeRule> reduction_rules() { return kReductionRules; }

}  // namespace shapeproof::ir
