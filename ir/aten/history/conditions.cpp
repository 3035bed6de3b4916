#include "conditions.h"

#include <cmath>
#include <map>

#include "producers.h"
#include "ranges.h"

namespace shapeproof::ir::aten {
namespace {

constexpr int kMaxPointwiseSteps = 24;

/// A tensor that a mask compares with one number, and its bounds on one side of that.
struct Restriction {
  ValueId id;
  Extremes bounds;
};

std::optional<Restriction> restriction_by(Builder& builder, ValueId mask, bool is_set) {
  const Made test = made(builder, mask);
  if (!test.is_by({"eq", "ge", "gt", "le", "lt", "ne"}) || !test.has_only({"self", "other"})) return std::nullopt;
  const Tensor& tested = made(builder, test.argument("self")).tensor;
  const Tensor& other = made(builder, test.argument("other")).tensor;
  if (tested.type != DType::Int64 || !is_integral(other.type)) return std::nullopt;
  const std::optional<Extremes> all = extremes_of(builder.workspace(), tested);
  const std::optional<Scalar> number = uniform_value(builder.workspace(), other);
  if (!all || !number) return std::nullopt;

  const Expr limit = std::get<Expr>(*number);
  Extremes kept{all->lo, all->hi};
  if (test.is_by({"eq", "ne"})) {
    const Extremes others{all->lo.is(limit) ? limit + 1 : all->lo, all->hi.is(limit) ? limit - 1 : all->hi};
    kept = (test.op == "eq") == is_set ? Extremes{limit, limit} : others;
  } else {
    const Expr first_above = test.is_by({"ge", "lt"}) ? limit : limit + 1;
    const bool is_below = test.is_by({"le", "lt"}) == is_set;
    kept = is_below ? Extremes{all->lo, min(all->hi, first_above - 1)} : Extremes{max(all->lo, first_above), all->hi};
  }
  return Restriction{test.argument("self"), kept};
}

/// Follows only operators that leave each element in its place, since the restriction holds only at some places.
class PointwiseTracer {
 public:
  PointwiseTracer(Builder& builder, Restriction restriction) : builder_(builder), restriction_(restriction) {}

  std::optional<Extremes> integers(ValueId id) {
    static const std::map<std::string_view, Binary> kinds{{"add", Binary::Add},     {"max", Binary::Max},
                                                          {"maximum", Binary::Max}, {"min", Binary::Min},
                                                          {"minimum", Binary::Min}, {"sub", Binary::Subtract}};
    if (id == restriction_.id) return restriction_.bounds;
    const Made value = made(builder_, id);
    if (!is_integral(value.tensor.type)) return std::nullopt;
    std::optional<Extremes> traced;
    if (value.tensor.type == DType::Int64 && ++steps_ <= kMaxPointwiseSteps) {
      if (kinds.contains(value.op) && value.has_only({"self", "other"})) {
        traced = compute(kinds.at(value.op), integers(value.argument("self")), integers(value.argument("other")));
      } else if (value.derivation.elements == Elements::Converted) {
        traced = truncated(floats(value.derivation.source));
      }
    }
    return traced ? traced : extremes_of(builder_.workspace(), value.tensor);
  }

 private:
  static std::optional<Extremes> truncated(FloatRange range) {
    constexpr double kSlack = 1e-4;
    if (!(range.lo >= -kExactInFloat && range.hi <= kExactInFloat)) return std::nullopt;
    const auto slack = [](double end) { return kSlack * std::max(std::abs(end), 1.0); };
    return Extremes{static_cast<int64_t>(range.lo - slack(range.lo)), static_cast<int64_t>(range.hi + slack(range.hi))};
  }

  FloatRange floats(ValueId id) {
    const Made value = made(builder_, id);
    if (const std::optional<Extremes> bounds = is_integral(value.tensor.type) ? integers(id) : std::nullopt)
      return {static_cast<double>(bounds->lo.bounds().lo), static_cast<double>(bounds->hi.bounds().hi)};
    if (precision_of(value.tensor.type) && ++steps_ <= kMaxPointwiseSteps) {
      if (value.derivation.elements == Elements::Converted) return floats(value.derivation.source);
      if (value.is_by({"add", "div", "mul", "sub"}) && value.has_only({"self", "other"}))
        return arithmetic_range(value.op, floats(value.argument("self")), floats(value.argument("other")));
      const FloatRange x = value.op == "log" ? floats(value.argument("self")) : FloatRange{};
      if (x.lo > 0) return {std::log(x.lo), std::log(x.hi)};
    }
    return traced_range(builder_, id);
  }

  Builder& builder_;
  Restriction restriction_;
  int steps_ = 0;
};

}  // namespace

std::optional<Extremes> extremes_where(Builder& builder, ValueId id, ValueId mask, bool is_set) {
  const std::optional<Extremes> all = extremes_of(builder.workspace(), made(builder, id).tensor);
  try {
    const std::optional<Restriction> restriction = restriction_by(builder, mask, is_set);
    const std::optional<Extremes> kept =
        restriction ? PointwiseTracer(builder, *restriction).integers(id) : std::nullopt;
    if (!kept) return all;
    return all ? Extremes{max(all->lo, kept->lo), min(all->hi, kept->hi)} : *kept;
  } catch (const Overflow&) {
    return all;
  }
}

}  // namespace shapeproof::ir::aten
