#include "numbers.h"

#include <algorithm>
#include <format>

namespace shapeproof::ir::aten {

void require_coefficient(Op& op, Name number) {
  const DType type = op.operand_type();
  if (!op.is_given(number) || op.kind(number) != Kind::Scalar) return;
  require_fits(op, number, kHalves.has(type) ? DType::Float32 : type);
  const double size = type == DType::Float16 ? std::abs(op.number(number).value_or(0)) : 0;
  op.unsure_if(std::isfinite(size) && size > 65504, "only some kernels take a number that does not fit float16");
}

void require_coefficients(Op& op) {
  for (const Parameter& parameter : op.schema().parameters) require_coefficient(op, parameter.name);
}

void require_above_zero(Op& op, Name number) {
  require_within(op, number, 0);
  const std::optional<Real> value = op.real(number);
  if (!value) return;
  const Cond is_positive = value->known() ? Cond(*value->known() > 0) : less(Real(0.0, Precision::Double), *value);
  op.require(is_positive.with_tags(is_positive.tags() | op.tensor(number).causes), Problem::InvalidArgument,
             "{} is 0, and must be positive", role_of(number));
}

void require_ordered(Op& op, Name lower, Name upper) {
  const std::optional<Real> low = op.real(lower);
  const std::optional<Real> high = op.real(upper);
  if (!low || !high) return;
  const Cond is_reversed = low->known() && high->known() ? Cond(*high->known() < *low->known()) : less(*high, *low);
  const Tags causes = is_reversed.tags() | op.tensor(lower).causes | op.tensor(upper).causes;
  const auto shown = [](const Real& bound) { return bound.known() ? std::format(" {}", *bound.known()) : ""; };
  op.require((!is_reversed).with_tags(causes), Problem::InvalidArgument, "the lower bound{} is above the upper bound{}",
             shown(*low), shown(*high));
}

void require_word(Op& op, Name name, std::initializer_list<std::string_view> words) {
  const std::string word = op.text(name);
  if (!op.is_given(name) || std::ranges::find(words, word) != words.end()) return;
  std::string listed;
  for (const std::string_view each : words) listed += std::format("{}'{}'", listed.empty() ? "" : ", ", each);
  op.fail(Problem::InvalidArgument, "{} is '{}', and must be one of [{}]", std::string(name), word, listed);
}

void require_exact_outs(Op& op) {
  size_t next = 0;
  for (size_t input = 0; input < op.input_count(); ++input) {
    if (op.parameter_of_input(input).kind != Kind::Out) continue;
    const DType type = op.results().at(next++).tensor.type;
    if (op.input(input).type != type)
      op.fail(Problem::TypeMismatch, "out= must have the result's type {}, but is {}", std::string(name_of(type)),
              std::string(name_of(op.input(input).type)));
  }
}

}  // namespace shapeproof::ir::aten
