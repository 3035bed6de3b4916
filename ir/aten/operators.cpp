#include "shapeproof/ir/aten/operators.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "history/overlap.h"
#include "history/producers.h"
#include "op.h"
#include "rules/families.h"

namespace shapeproof::ir::aten {
namespace {

/// Fails on what the bindings let through so that the failure has an operator, and the sizes that led to it.
void check_arguments(Op& op) {
  for (const Parameter& parameter : op.schema().parameters) {
    const Kind kind = parameter.kind;
    if (kind == Kind::AxisName || kind == Kind::AxisNames) {
      op.abandon_if(op.is_given(parameter.name) && parameter.name == "names", "named tensors are not modelled");
      if (parameter.name != "names")
        op.fail(Problem::InvalidArgument, "an axis is given by a name or as None, and must be an integer");
    }
  }
  for (size_t input = 0; input < op.input_count(); ++input) {
    const Kind kind = op.parameter_of_input(input).kind;
    if ((kind == Kind::Integer || kind == Kind::Size || kind == Kind::Integers) && !is_integral(op.input(input).type))
      op.fail(Problem::TypeMismatch, "a size or an axis is a {}, and must be an integer",
              op.input(input).type == DType::String ? "string" : "float");
  }
}

void require_castable(Op& op, DType from, DType to) {
  if (!can_cast(from, to))
    op.fail(Problem::TypeMismatch, "a result of type {} cannot be written into {}", std::string(name_of(from)),
            std::string(name_of(to)));
}

/// An elementwise kernel may read each element just before it writes it. The others differ in what they check.
void check_overlaps(Op& op, ValueId target, bool is_elementwise) {
  for (size_t input = 0; input < op.input_count(); ++input) {
    const Parameter& parameter = op.parameter_of_input(input);
    const bool is_read = parameter.kind == Kind::Tensor || parameter.kind == Kind::Tensors;
    if (!is_read || !op.has_input(input) || parameter.name == "value" || (op.is_in_place() && parameter.name == "self"))
      continue;
    if (is_elementwise) {
      require_no_overlap(op, target, op.input_id(input));
    } else {
      op.unsure_if(may_overlap(op.builder(), target, op.input_id(input)), kMayOverlap);
    }
  }
}

/// Makes a result the new value of a tensor that it was written into.
void store_in(Op& op, Op::Result& result, ValueId target_id) {
  const Tensor& target = op.tensor_at(target_id);
  const bool keeps_shape = op.is_in_place() || is_same(result.tensor.dims, target.dims);
  result.tensor = cast_to(op, result.tensor, target.type);
  if (!is_integral(target.type)) result.tensor.contents = {};
  if (op.is_in_place() && !is_same(result.tensor.dims, target.dims))
    result.tensor = {
        target.type, target.dims, {.bounds = extremes_of(op.workspace(), result.tensor)}, result.tensor.source};
  result.tensor.may_be_strided = target.may_be_strided || !keeps_shape;
  const ValueId source = result.derivation.source;
  result.derivation = {
      .source = target_id,
      .elements = source == kAbsent || source == target_id ? result.derivation.elements : Elements::Computed,
      .strides = keeps_shape ? Strides::Kept : Strides::Unknown,
      .draw = result.derivation.draw,
      .shares_memory = true};
}

void write_in_place(Op& op) {
  Op::Result& result = op.results().at(0);
  if (result.derivation.is_source) return;
  const ValueId target = op.id("self");
  op.require_broadcasts_to(result.tensor.dims, op.tensor_at(target).dims, "what is written in place");
  require_castable(op, result.tensor.type, op.tensor_at(target).type);
  const bool is_elementwise = result.derivation.strides == Strides::Elementwise;
  if ((is_elementwise && !op.is("masked_fill") && !op.is("fill") && !op.is("zero_")) || op.is("copy_"))
    require_distinct_elements(op, target);
  check_overlaps(op, target, is_elementwise);
  store_in(op, result, target);
}

void write_to_outs(Op& op) {
  size_t next = 0;
  for (size_t input = 0; input < op.input_count(); ++input) {
    if (op.parameter_of_input(input).kind != Kind::Out) continue;
    Op::Result& result = op.results().at(next++);
    const bool is_elementwise = result.derivation.strides == Strides::Elementwise;
    if (is_elementwise) require_castable(op, result.tensor.type, op.input(input).type);
    op.abandon_if(result.tensor.type != op.input(input).type, "only some operators take an out= of another type");
    op.abandon_if(!is_elementwise && op.input(input).may_be_strided, "only some operators take an out= with gaps");
    // An operand cannot be resized.
    const bool fits = is_same(result.tensor.dims, op.input(input).dims);
    check_overlaps(op, op.input_id(input), is_elementwise && fits);
    store_in(op, result, op.input_id(input));
  }
}

void settle_memory(Op& op) {
  const Overloads& called = *op.schema().owner;
  const bool is_view = called.row()->memory == Memory::View;
  for (auto& [tensor, derivation] : op.results()) {
    // The rule must say which of a list it views, if any.
    if (is_view && derivation.source == kAbsent && op.kind("tensors") != Kind::Tensors)
      derivation.source = op.self_id();
    derivation.shares_memory |= (is_view && derivation.source != kAbsent) || derivation.is_source;
    if (called.form() != Form::Copy) continue;
    derivation.shares_memory = derivation.is_source = tensor.may_be_strided = false;
    derivation.strides = Strides::Contiguous;
  }
  if (op.is_in_place() && !is_view) write_in_place(op);
  write_to_outs(op);
}

/// Only data is taken to be no larger than a size. Other elements of which nothing is known may be any int64.
void name_unbounded_elements(Op& op, Op::Result& result) {
  constexpr int64_t kMostNamed = 16;
  Contents& contents = result.tensor.contents;
  const bool is_unknown = contents.elements.empty() && !contents.formula && !contents.bounds;
  const int64_t count = element_count(result.tensor.dims, kMostNamed).value_or(0);
  if (result.tensor.type != DType::Int64 || !is_unknown || count == 0) return;
  const Elements elements = result.derivation.elements;
  const auto is_data = [&](ValueId id) { return id != kAbsent && is_given(op.builder(), id); };
  const std::vector<ValueId>& inputs = op.builder().program().operations.back().inputs;
  if (elements == Elements::Unset || (elements != Elements::Drawn && std::ranges::any_of(inputs, is_data))) return;
  for (int64_t named = 0; named < count; ++named)
    contents.elements.emplace_back(op.builder().opaque(-INT64_MAX, INT64_MAX, result.tensor.source));
}

}  // namespace

const Operator* find_operator(std::string_view name) {
  static const auto index = [] {
    std::unordered_map<std::string_view, const Operator*> by_name;
    for (const OperatorFamily& family : operator_families()) {
      for (const Operator& row : family.operators) {
        for (const auto alias : std::views::split(row.names, ' '))
          by_name.emplace(std::string_view(alias.begin(), alias.end()), &row);
      }
    }
    return by_name;
  }();
  const auto found = index.find(name);
  return found != index.end() ? found->second : nullptr;
}

std::vector<ValueId> apply(Builder& builder, std::shared_ptr<const Call> call, std::vector<ValueId> inputs) {
  const Operator& row = *call->schema->owner->row();
  std::vector<Op::Result> results;
  const std::vector<ValueId> outputs = builder.define(std::move(call), std::move(inputs), std::nullopt, [&] {
    Op op(builder, builder.program().operations.back());
    check_arguments(op);
    op.check_types();
    row.infer(op);
    settle_memory(op);
    results = std::move(op.results());
    std::vector<Value> values;
    for (Op::Result& result : results) {
      name_unbounded_elements(op, result);
      result.tensor.causes |= builder.operand_causes(false);
      values.emplace_back(std::move(result.tensor));
    }
    return values;
  });
  for (size_t output = 0; output < std::min(outputs.size(), results.size()); ++output)
    builder.program().values[outputs[output]].derivation =
        std::make_shared<Derivation>(std::move(results[output].derivation));
  return outputs;
}

}  // namespace shapeproof::ir::aten
