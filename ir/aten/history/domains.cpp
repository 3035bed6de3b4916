// The functions that give NaN for some numbers, and whether a program keeps its operands clear of those.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "producers.h"
#include "ranges.h"

namespace shapeproof::ir::aten {
namespace {

struct Domain {
  std::string_view op;
  double lo;
  double hi = HUGE_VAL;
};

constexpr auto kDomains = std::to_array<Domain>({
    {"acos", -1, 1},
    {"acosh", 1},
    {"asin", -1, 1},
    {"atanh", -1, 1},
    {"log", 0},
    {"log10", 0},
    {"log1p", -1},
    {"log2", 0},
    {"pow", 0},
    {"rsqrt", 0},
    {"sqrt", 0},
});

bool is_whole_power(Builder& builder, const Made& value) {
  if (!value.has("exponent")) return false;
  const ValueId exponent = value.argument("exponent");
  return is_integral(made(builder, exponent).tensor.type) || sole_integer(builder, exponent).has_value();
}

bool may_be_undefined(Builder& builder, const Made& value) {
  if (value.op == "div" && value.has("other")) return sole_integer(builder, value.argument("other")) == 0;
  const auto* domain = std::ranges::find(kDomains, value.op, &Domain::op);
  if (domain == kDomains.end() || !value.has("self") || is_whole_power(builder, value)) return false;
  const FloatRange range = float_range(builder, value.argument("self"));
  return range.lo < domain->lo || range.hi > domain->hi;
}

/// It and the floats that it was computed from, in the order in which they were made.
std::set<ValueId> floats_behind(Builder& builder, ValueId id) {
  std::set<ValueId> found;
  for (std::vector pending{id}; !pending.empty();) {
    const ValueId next = pending.back();
    pending.pop_back();
    if (next == kAbsent || !std::holds_alternative<Tensor>(builder.program().values[next].value)) continue;
    const Made value = made(builder, next);
    if (!is_floating(value.tensor.type) || !found.insert(next).second) continue;
    const Elements elements = value.derivation.elements;
    if (elements != Elements::Unset && elements != Elements::Drawn && elements != Elements::Filled)
      std::ranges::copy(value.operation.inputs, std::back_inserter(pending));
  }
  return found;
}

}  // namespace

bool may_make_nan(Builder& builder, ValueId id) {
  std::set<ValueId> from_outside;
  for (const ValueId step : floats_behind(builder, id)) {
    const Made value = made(builder, step);
    const bool is_outside =
        value.derivation.elements == Elements::Unset || value.is_by({"empty", "write"}) ||
        std::ranges::any_of(value.operation.inputs, [&](ValueId input) { return from_outside.contains(input); });
    if (is_outside) from_outside.insert(step);
    if (!is_outside && may_be_undefined(builder, value)) return true;
  }
  return false;
}

}  // namespace shapeproof::ir::aten
