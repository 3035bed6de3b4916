#include "elementwise.h"

#include <format>
#include <limits>

namespace shapeproof::ir::aten {

void elementwise(Op& op) { op.output(op.type(), op.broadcast_operands(), Strides::Elementwise); }

void composed_elementwise(Op& op) { op.output(op.type(), op.broadcast_operands(), Strides::Plain); }

void require_fits(Op& op, Name number, DType type) {
  const std::string type_name(name_of(type));
  if (!op.is_given(number) || type == DType::Bool || !op.is_number(number)) return;
  const std::optional<Interval> range = integer_range(type);
  if (range && is_integral(op.tensor(number).type)) {
    // A small negative integer wraps around in an unsigned type.
    const Expr value = op.integer(number);
    const int64_t least = type == DType::UInt8 ? -255 : narrow(range->lo);
    if (type != DType::Int64 && !value.involves(Role::Opaque))
      op.require(value >= least && value <= narrow(range->hi), Problem::InvalidArgument, "{} does not fit the type {}",
                 value, type_name);
    return;
  }
  const std::optional<double> value = op.number(number);
  if (!value) return;
  double largest = as_real(type) == DType::Float64 ? HUGE_VAL : std::numeric_limits<float>::max();
  if (kHalves.has(type)) largest = type == DType::Float16 ? 65504 : 0x1.FEp127;
  const bool fits = range ? *value >= static_cast<double>(range->lo) && *value <= static_cast<double>(range->hi)
                          : !std::isfinite(*value) || std::abs(*value) <= largest;
  if (!fits) op.fail(Problem::InvalidArgument, "{} does not fit the type {}", std::format("{}", *value), type_name);
}

void require_within(Op& op, Name number, double least, double most) {
  const std::optional<Real> value = op.has(number) ? op.real(number) : std::nullopt;
  if (!value) return;
  const auto is_below = [](const Real& a, const Real& b) {
    return a.known() && b.known() ? Cond(*a.known() < *b.known()) : less(a, b);
  };
  const Cond is_too_small = std::isinf(least) ? false : is_below(*value, Real(least, Precision::Double));
  const Cond is_too_large = std::isinf(most) ? false : is_below(Real(most, Precision::Double), *value);
  const std::string shown = value->known() ? std::format("{}", *value->known()) : "out of range";
  const Tags causes = op.tensor(number).causes;
  op.require((!is_too_small).with_tags(is_too_small.tags() | causes), Problem::InvalidArgument,
             "{} is {}, and must be {} or more", role_of(number), shown, std::format("{}", least));
  op.require((!is_too_large).with_tags(is_too_large.tags() | causes), Problem::InvalidArgument,
             "{} is {}, and must be {} or less", role_of(number), shown, std::format("{}", most));
}

}  // namespace shapeproof::ir::aten
