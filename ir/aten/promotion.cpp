// The element types of a rule's operands and of its result, as its row states them.
#include <algorithm>

#include "op.h"

namespace shapeproof::ir::aten {
namespace {

bool is_among(Name name, std::initializer_list<Name> names) { return std::ranges::find(names, name) != names.end(); }

bool takes_part_in_promotion(const Parameter& parameter) {
  if (parameter.kind == Kind::Scalar)
    return is_among(parameter.name, {"self", "other", "exponent", "min", "max", "x", "n"});
  return (parameter.kind == Kind::Tensor || parameter.kind == Kind::Tensors) && !parameter.picks_elements();
}

DType result_type_of(Promotion promotion, DType operands, bool is_stated) {
  switch (promotion) {
    case Promotion::ToFloat: return as_float(operands);
    case Promotion::ToBool: return DType::Bool;
    case Promotion::ToReal: return as_real(operands);
    case Promotion::ToInt64: return is_integral(operands) && !is_stated ? DType::Int64 : operands;
    default: return operands;
  }
}

}  // namespace

DType Op::promoted_over(const std::vector<size_t>& inputs) {
  // Tensors with axes, tensors without, and Python's numbers. A later tier counts only if it is of a higher category.
  std::array<std::optional<DType>, 3> tiers;
  for (const size_t position : inputs) {
    const Tensor& x = input(position);
    const bool is_plain = is_number_at(position);
    const DType type = is_plain ? type_of_numbers(x.type) : x.type;
    std::optional<DType>& tier = tiers.at(is_plain ? 2 : static_cast<size_t>(x.rank() == 0));
    tier = promoted(tier.value_or(type), type);
  }
  std::optional<DType> result;
  for (const std::optional<DType>& tier : tiers) {
    if (!tier || (result && category_of(*tier) <= category_of(*result))) continue;
    const bool adds_imaginary_part = result && is_floating(*result);
    abandon_if(adds_imaginary_part && *result == DType::Float16, "complex halves are not modelled");
    result = adds_imaginary_part ? as_complex(*result) : *tier;
  }
  return result.value_or(DType::Float32);
}

DType Op::promoted_type(std::initializer_list<Name> names) {
  std::vector<size_t> inputs;
  for (size_t input = 0; input < input_count(); ++input) {
    if (has_input(input) && is_among(parameter_of_input(input).name, names)) inputs.push_back(input);
  }
  return promoted_over(inputs);
}

/// Some kernels then return before they look at the types.
void Op::abandon_if_an_operand_is_empty() {
  for (size_t position = 0; position < input_count(); ++position) {
    if (has_input(position) && takes_part_in_promotion(parameter_of_input(position)))
      abandon_if_empty(input(position).dims);
  }
}

DType Op::same_type(DType a, DType b) {
  if (a == b) return a;
  const bool needs_autocast = is_floating(a) && is_floating(b) && a != DType::Float64 && b != DType::Float64;
  if (needs_autocast && !builder().program().gaps.empty()) {
    unsure_if(true, "these float types go together only if code that is not followed has turned autocast on");
    return a;
  }
  abandon_if_an_operand_is_empty();
  return common_type(a, b);
}

void Op::refuse(DType type, TypeSet refused) {
  if (!refused.has(type)) return;
  abandon_if_an_operand_is_empty();
  const bool needs_floats = is_integral(type) && refused.has(DType::Int64) && !refused.has(DType::Float32);
  fail(Problem::TypeMismatch, needs_floats ? "the tensor must be float, but is {}" : "it does not take the type {}",
       std::string(name_of(type)));
}

void Op::doubt(DType type, TypeSet doubted) {
  if (doubted.has(type))
    builder().unsure_if(true, Problem::Unsupported, {"only some kernels take {}", {std::string(name_of(type))}});
}

void Op::check_types() {
  const Types& types = schema_.owner->row()->types;
  const bool takes_first = types.promotion == Promotion::First || types.promotion == Promotion::ToInt64;
  const bool is_promoted = !takes_first && types.promotion != Promotion::Same;
  std::vector<size_t> operands;
  for (size_t position = 0; position < input_count(); ++position) {
    const Parameter& found = parameter_of_input(position);
    if (has_input(position) && takes_part_in_promotion(found) && (is_promoted || found.kind != Kind::Scalar))
      operands.push_back(position);
  }
  if (is_promoted) {
    operand_type_ = promoted_over(operands);
  } else if (!operands.empty()) {
    operand_type_ = input(operands[0]).type;
    for (const size_t position : takes_first ? std::vector<size_t>{} : operands)
      same_type(operand_type_, input(position).type);
  }
  operand_type_ = dtype().value_or(operand_type_);
  refuse(operand_type_, types.refused);
  doubt(operand_type_, types.doubted);
  result_type_ = result_type_of(types.promotion, operand_type_, dtype().has_value());
}

}  // namespace shapeproof::ir::aten
