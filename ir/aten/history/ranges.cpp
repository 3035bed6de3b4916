#include "ranges.h"

#include <algorithm>
#include <cmath>

#include "../../trust.h"
#include "../op.h"
#include "producers.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/stand_ins.h"

namespace shapeproof::ir::aten {
namespace {

constexpr int kMaxRangesTraced = 64;
constexpr int kMaxArithmeticSteps = 2;
// A bound must be this far outside before rounding cannot be the cause.
constexpr double kRoundingMargin = 1e-4;

FloatRange either(FloatRange a, FloatRange b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }

FloatRange only(double value) { return {value, value, true}; }

std::optional<FloatRange> listed_range(Builder& builder, ValueId id) {
  const std::optional<std::vector<KnownFloat>> floats = known_floats(builder, id);
  if (!floats || floats->empty()) return std::nullopt;
  const auto [least, greatest] = std::ranges::minmax(*floats, {}, &KnownFloat::value);
  return FloatRange{least.value, greatest.value, true};
}

/// For a number that is computed from sizes.
FloatRange formula_range(const Tensor& number) {
  const Real* real =
      number.contents.elements.size() == 1 ? std::get_if<Real>(number.contents.elements.data()) : nullptr;
  if (!real || real->known()) return {};
  const Interval floors = real->apply(Real::Op::Floor).to_integer().bounds();
  // The smallest int64 also stands for NaN, and for what is too large.
  return floors.lo > INT64_MIN ? FloatRange{static_cast<double>(floors.lo), static_cast<double>(floors.hi + 1)}
                               : FloatRange{};
}

/// For an operation that is monotonic in each operand.
template <class Function>
FloatRange over_corners(FloatRange a, FloatRange b, const Function& function) {
  const std::array corners{function(a.lo, b.lo), function(a.lo, b.hi), function(a.hi, b.lo), function(a.hi, b.hi)};
  if (std::ranges::any_of(corners, [](double corner) { return std::isnan(corner); })) return {};
  return {std::ranges::min(corners), std::ranges::max(corners),
          a.is_reached && b.is_reached && a.lo == a.hi && b.lo == b.hi};
}

/// As a tensor of this type holds it.
FloatRange rounded(FloatRange range, DType type) {
  if (type == DType::Float64) return range;
  const double largest = type == DType::Float32 ? 1e38 : 256;
  const auto end = [&](double value, double beyond, double (*outwards)(double)) {
    if (std::abs(value) > largest) return beyond;
    return type == DType::Float32 ? static_cast<float>(value) : outwards(value);
  };
  const FloatRange held{end(range.lo, FloatRange{}.lo, std::floor), end(range.hi, FloatRange{}.hi, std::ceil)};
  const auto is_kept = [](double before, double after) {
    return before == after || std::abs(before - after) < kRoundingMargin;
  };
  return {held.lo, held.hi, range.is_reached && is_kept(range.lo, held.lo) && is_kept(range.hi, held.hi)};
}

class RangeTracer {
 public:
  explicit RangeTracer(Builder& builder) : builder_(builder) {}

  FloatRange range_of(ValueId id, int steps) {
    if (++traced_ > kMaxRangesTraced) return {};
    const Made value = made(builder_, id);
    if (is_integral(value.tensor.type)) return of_integers(value.tensor);
    if (value.op == "Constant") return listed_range(builder_, id).value_or(formula_range(value.tensor));
    if (!is_floating(value.tensor.type)) return {};
    if (value.op == "eye") return {0, 1};
    if (value.is_by({"arange", "linspace", "range", "tensor"})) {
      if (const std::optional<FloatRange> listed = listed_range(builder_, id)) return *listed;
      if (value.op != "linspace") return {};
      return rounded(either(range_of(value.argument("start"), steps), range_of(value.argument("end"), steps)),
                     value.tensor.type);
    }
    return rounded(computed(value, steps), value.tensor.type);
  }

 private:
  using RangeOf = std::function<FloatRange(ValueId)>;

  FloatRange of_integers(const Tensor& x) {
    const std::optional<Extremes> bounds = extremes_of(builder_.workspace(), x);
    if (!bounds && x.type == DType::UInt8) return {0, UINT8_MAX};
    if (!bounds) return x.type == DType::Bool ? FloatRange{0, 1} : FloatRange{};
    return {static_cast<double>(bounds->lo.bounds().lo), static_cast<double>(bounds->hi.bounds().hi),
            bounds->attained && bounds->lo.is_constant() && bounds->hi.is_constant()};
  }

  FloatRange computed(const Made& value, int steps) {
    const auto of = [&](ValueId id) { return range_of(id, steps); };
    const Elements elements = value.derivation.elements;
    if (elements == Elements::Drawn) return drawn(value, of);
    if (elements == Elements::Filled) return filled(value, of);
    if (value.op == "copy_") return of(value.argument("src"));
    if (value.takes_all() || elements == Elements::Converted) return of(value.derivation.source);
    if (value.takes_some()) {
      // Any part of a constant or of a draw is like the whole.
      const FloatRange whole = of(value.derivation.source);
      return {whole.lo, whole.hi, whole.is_reached && (whole.lo == whole.hi || std::isinf(whole.lo))};
    }
    const std::string_view second = value.op == "pow" ? "exponent" : "other";
    if (value.is_by({"add", "div", "mul", "pow", "rsub", "sub"}) && value.has_only({"self", second})) {
      if (steps == kMaxArithmeticSteps) return {};
      const FloatRange a = range_of(value.argument("self"), steps + 1);
      const FloatRange b = range_of(value.argument(second), steps + 1);
      return value.op == "rsub" ? arithmetic_range("sub", b, a) : arithmetic_range(value.op, a, b);
    }
    const FloatRange range = elements == Elements::Computed ? of_function(value, of) : handed_on(value, of);
    return {range.lo, range.hi};
  }

  static FloatRange filled(const Made& value, const RangeOf& of) {
    for (const std::string_view name : {"fill_value", "s", "value"}) {
      if (value.has(name)) return of(value.argument(name));
    }
    return only(value.op.find("ones") != std::string_view::npos ? 1 : 0);
  }

  static FloatRange drawn(const Made& value, const RangeOf& of) {
    const auto bound = [&](std::string_view name, double fallback) {
      return value.has(name) ? of(value.argument(name)) : only(fallback);
    };
    if (value.is_by({"randn", "randn_like"})) return {.is_reached = true};
    if (value.is_by({"rand", "rand_like"}))
      return {0, value.tensor.type == DType::Float32 ? std::nextafter(1.0F, 0.0F) : 1};
    if (value.is_by({"randint", "randint_like"})) return {bound("low", 0).lo, bound("high", 0).hi - 1};
    if (value.op == "uniform_") return {bound("from", 0).lo, bound("to", 1).hi};
    if (value.op == "random_") return {bound("from", 0).lo, bound("to", HUGE_VAL).hi - 1};
    if (value.is_by({"bernoulli", "_sample_dirichlet"})) return {0, 1};
    const bool is_positive = value.is_by(
        {"_standard_gamma", "binomial", "exponential_", "geometric_", "log_normal_", "poisson", "randperm"});
    return is_positive ? FloatRange{.lo = 0} : FloatRange{};
  }

  /// For the operators that pick among their operands' elements, or average them.
  static FloatRange handed_on(const Made& value, const RangeOf& of) {
    const Elements elements = value.derivation.elements;
    if (elements == Elements::Picked || elements == Elements::Within) return of(value.derivation.source);
    if (elements == Elements::WithinOrZero) return either(of(value.derivation.source), only(0));
    if (elements != Elements::Joined && elements != Elements::Blended) return {};
    std::optional<FloatRange> all;
    for (const ValueId operand : value.operands()) all = all ? either(*all, of(operand)) : of(operand);
    return all.value_or(FloatRange{});
  }

  static FloatRange of_function(const Made& value, const RangeOf& range_of) {
    const auto of = [&](std::string_view name) { return range_of(value.argument(name)); };
    if (value.is_by({"hardsigmoid", "sigmoid", "softmax"})) return {0, 1};
    if (value.is_by({"cos", "erf", "sign", "sin", "tanh"})) return {-1, 1};
    if (value.is_by({"log_sigmoid", "log_softmax"})) return {.hi = 0};
    if (value.is_by({"exp2", "hypot", "linalg_vector_norm", "norm", "std", "std_mean", "var", "var_mean"}))
      return {.lo = 0};
    const auto is_positive = [&](std::string_view name) { return !value.has(name) || of(name).lo > 0; };
    if (value.op == "softplus" && is_positive("beta") && is_positive("threshold")) return {.lo = 0};
    const auto greater = [](double x, double y) { return std::max(x, y); };
    const auto lesser = [](double x, double y) { return std::min(x, y); };
    if (value.is_by({"max", "maximum"}) && value.has("other")) return over_corners(of("self"), of("other"), greater);
    if (value.is_by({"min", "minimum"}) && value.has("other")) return over_corners(of("self"), of("other"), lesser);
    if (value.op == "relu") return over_corners(of("self"), only(0), greater);
    if (value.op == "relu6") return {0, 6};
    if (value.op == "hardtanh")
      return either(value.has("min_val") ? of("min_val") : only(-1), value.has("max_val") ? of("max_val") : only(1));
    if (value.is_by({"clamp", "clamp_max", "clamp_min"})) {
      const FloatRange raised = value.has("min") ? over_corners(of("self"), of("min"), greater) : of("self");
      return value.has("max") ? over_corners(raised, of("max"), lesser) : raised;
    }
    if (!value.is_by({"abs", "cumprod", "cumsum", "exp", "prod", "reciprocal", "rsqrt", "sqrt", "square", "sum"}))
      return {};
    return by_sign(value, of("self"));
  }

  /// For the functions that are never negative, or not where their input `x` is not.
  static FloatRange by_sign(const Made& value, FloatRange x) {
    if (value.op == "abs") return {0, std::max(x.hi, -x.lo)};
    if (value.op == "exp") return x.hi <= 0 ? FloatRange{0, 1} : FloatRange{.lo = 0};
    if (value.op == "square") return x.lo >= -1 && x.hi <= 1 ? FloatRange{0, 1} : FloatRange{.lo = 0};
    if (value.op == "reciprocal") return arithmetic_range("div", only(1), x);
    if (x.lo < 0) return {};
    return value.is_by({"cumprod", "prod", "sqrt"}) && x.hi <= 1 ? FloatRange{0, 1} : FloatRange{.lo = 0};
  }

  Builder& builder_;
  int traced_ = 0;
};

}  // namespace

FloatRange arithmetic_range(std::string_view op, FloatRange a, FloatRange b) {
  if (op == "add") return over_corners(a, b, std::plus{});
  if (op == "sub") return over_corners(a, b, std::minus{});
  if (op == "mul") return over_corners(a, b, [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; });
  if (op == "div" && b.lo > 0 && std::isfinite(b.hi)) return over_corners(a, b, std::divides{});
  if (op == "pow" && a.lo >= 0 && a.hi <= 1 && b.lo >= 0) return {0, 1};
  return a.lo >= 0 && (op == "pow" || b.lo >= 0) ? FloatRange{.lo = 0} : FloatRange{};
}

FloatRange sure_range(Builder& builder, ValueId id) {
  const FloatRange range = float_range(builder, id);
  const auto margin = [](double end) { return kRoundingMargin * std::clamp(std::abs(end), 0.1, 1e300); };
  const FloatRange wide{range.lo - margin(range.lo), range.hi + margin(range.hi)};
  const std::vector<KnownFloat> floats = known_floats(builder, id).value_or(std::vector<KnownFloat>{});
  if (!std::ranges::all_of(floats, &KnownFloat::is_exact)) return wide;
  // Rounding takes an exact number past no integer.
  constexpr double kLargestWhole = 1 << 24;
  return {std::abs(range.lo) < kLargestWhole ? std::max(wide.lo, std::floor(range.lo)) : wide.lo,
          std::abs(range.hi) < kLargestWhole ? std::min(wide.hi, std::ceil(range.hi)) : wide.hi};
}

bool is_never_nan(Builder& builder, ValueId id) {
  std::vector pending{id};
  for (int step = 0; step < kMaxRangesTraced && !pending.empty(); ++step) {
    const ValueId next = pending.back();
    pending.pop_back();
    const Made value = made(builder, next);
    if (value.is_by({"rand", "rand_like", "uniform_"}) || is_integral(value.tensor.type) || known_floats(builder, next))
      continue;
    const bool picks = value.takes_all() || value.takes_some() || value.is_by({"amax", "amin", "max", "min"});
    if (value.op == "linspace" || value.derivation.elements == Elements::Filled) {
      const FloatRange range = traced_range(builder, next);
      if (!std::isfinite(range.hi - range.lo)) return false;
    } else if (value.op == kStandIn && value.operation.inputs.size() > 1) {
      // That of a join has all its originals, and that of a loop only the first.
      std::ranges::copy(value.operation.inputs, std::back_inserter(pending));
    } else if (picks && value.derivation.source != kAbsent && !value.has("other")) {
      pending.push_back(value.derivation.source);
    } else {
      return false;
    }
  }
  return pending.empty();
}

std::optional<bool> are_all_less(Builder& builder, ValueId first, ValueId second, bool or_equal) {
  const FloatRange a = sure_range(builder, first);
  const FloatRange b = sure_range(builder, second);
  if (or_equal ? a.lo > b.hi : a.lo >= b.hi) return false;
  const bool is_less = or_equal ? a.hi <= b.lo : a.hi < b.lo;
  return is_less && is_never_nan(builder, first) && is_never_nan(builder, second) ? std::optional(true) : std::nullopt;
}

FloatRange traced_range(Builder& builder, ValueId id) { return RangeTracer(builder).range_of(id, 0); }

FloatRange float_range(Builder& builder, ValueId id) {
  const std::optional<FloatRange> listed = listed_range(builder, id);
  return listed ? *listed : traced_range(builder, id);
}

std::optional<int64_t> sole_integer(Builder& builder, ValueId id) {
  constexpr int64_t kMaxListed = 16;
  constexpr double kExactInHalves = 256;
  const Made value = made(builder, id);
  FloatRange range;
  if (value.derivation.elements == Elements::Filled) {
    range = traced_range(builder, id);
  } else if (element_count(value.tensor.dims, kMaxListed)) {
    const std::vector<KnownFloat> floats = known_floats(builder, id).value_or(std::vector<KnownFloat>{});
    if (std::ranges::all_of(floats, &KnownFloat::is_exact)) range = listed_range(builder, id).value_or(range);
  }
  const bool is_sole = range.lo == range.hi && std::abs(range.lo) <= kExactInHalves && range.lo == std::trunc(range.lo);
  return is_sole ? std::optional(static_cast<int64_t>(range.lo)) : std::nullopt;
}

void require_weights(Op& op, Name name, double most, const char* role) {
  const FloatRange range = float_range(op.builder(), op.id(name));
  if (range.lo >= 0 && range.hi <= most) return;
  if (is_given(op.builder(), op.id(name)))
    return state_assumption(op.builder(), "probabilities that come from data are valid");
  const Cond is_unused = is_empty(op.tensor(name).dims).with_tags({});
  const std::string fault = std::string(role) + (std::isinf(most) ? " below 0" : " outside 0 to 1");
  if (range.is_reached && (range.lo < -kRoundingMargin || range.hi > most + kRoundingMargin)) {
    op.require(is_unused, Problem::InvalidArgument, "it gets {}", fault);
  } else {
    op.builder().unsure_if(!is_unused, Problem::DataDependent, {"it fails if it gets {}", {fault}});
  }
}

}  // namespace shapeproof::ir::aten
