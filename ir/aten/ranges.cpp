#include "ranges.h"

#include <algorithm>
#include <cmath>

#include "arguments.h"
#include "producers.h"
#include "shapeproof/ir/history.h"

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

/// For an operation that is monotonic in each operand.
template <class Function>
FloatRange over_corners(FloatRange a, FloatRange b, const Function& function) {
  const std::array corners{function(a.lo, b.lo), function(a.lo, b.hi), function(a.hi, b.lo), function(a.hi, b.hi)};
  if (std::ranges::any_of(corners, [](double corner) { return std::isnan(corner); })) return {};
  return {std::ranges::min(corners), std::ranges::max(corners),
          a.is_reached && b.is_reached && a.lo == a.hi && b.lo == b.hi};
}

FloatRange arithmetic_range(std::string_view op, FloatRange a, FloatRange b) {
  if (op == "add") return over_corners(a, b, std::plus{});
  if (op == "sub") return over_corners(a, b, std::minus{});
  if (op == "mul") return over_corners(a, b, [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; });
  if (op == "div" && b.lo > 0 && std::isfinite(b.hi)) return over_corners(a, b, std::divides{});
  if (op == "pow" && a.lo >= 0 && a.hi <= 1 && b.lo >= 0) return {0, 1};
  return a.lo >= 0 && (op == "pow" || b.lo >= 0) ? FloatRange{.lo = 0} : FloatRange{};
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
    Made value = made(builder_, id);
    if (is_integral(value.tensor.type)) return of_integers(value.tensor);
    if (value.op == "Constant") return listed_range(builder_, id).value_or(FloatRange{});
    if (!is_floating(value.tensor.type)) return {};
    if (value.is_by(" linspace tensor ")) return listed_range(builder_, id).value_or(FloatRange{});
    if (value.op.ends_with('_')) value.op.remove_suffix(1);
    return rounded(computed(value, steps), value.tensor.type);
  }

 private:
  FloatRange of_integers(const Tensor& x) {
    const std::optional<Extremes> bounds = extremes_of(builder_.workspace(), x);
    if (!bounds) return x.type == DType::Bool ? FloatRange{0, 1} : FloatRange{};
    return {static_cast<double>(bounds->lo.bounds().lo), static_cast<double>(bounds->hi.bounds().hi),
            bounds->attained && bounds->lo.is_constant() && bounds->hi.is_constant()};
  }

  FloatRange computed(const Made& value, int steps) {
    const auto of = [&](size_t input) { return range_of(value.input(input), steps); };
    if (value.op == "randn") return {.is_reached = true};
    if (value.op == "rand") return {0, value.tensor.type == DType::Float32 ? std::nextafter(1.0F, 0.0F) : 1};
    if (value.op == "randint") return {of(0).lo, of(1).hi - 1};
    if (value.is_by(" bernoulli hardsigmoid sigmoid softmax ")) return {0, 1};
    if (value.is_by(" cos sin tanh ")) return {-1, 1};
    if (value.op == "log_softmax") return {.hi = 0};
    if (value.is_by(" copy full ")) return of(1);
    if (value.takes_all() || value.op == "to") return of(0);
    if (value.takes_some()) {
      // Any part of a constant or of a draw is like the whole.
      const FloatRange whole = of(0);
      return {whole.lo, whole.hi, whole.is_reached && (whole.lo == whole.hi || std::isinf(whole.lo))};
    }
    if (value.is_by(" add div mul pow sub ")) {
      if (steps == kMaxArithmeticSteps) return {};
      return arithmetic_range(value.op, range_of(value.input(0), steps + 1), range_of(value.input(1), steps + 1));
    }
    const FloatRange range = bounded(value, of);
    return {range.lo, range.hi};
  }

  /// For the operators that pick among their inputs' elements, average them or bound them.
  static FloatRange bounded(const Made& value, const std::function<FloatRange(size_t)>& of) {
    if (value.is_by(" amax amin embedding gather index index_select max mean median min pixel_shuffle sort topk ") ||
        value.op.starts_with("adaptive_") || value.op.starts_with("max_pool"))
      return of(0);
    if (value.op == "upsample")
      return std::get<std::string>(value.operation.call->attributes.at(0).second) == "bicubic" ? FloatRange{} : of(0);
    if (value.is_by(" tril triu ") || value.op.starts_with("avg_pool")) return either(of(0), only(0));
    if (value.op == "pad") return either(of(0), value.has(2) ? of(2) : only(0));
    if (value.op == "write") return value.has(1) ? either(of(0), of(1)) : FloatRange{};
    if (value.op == "masked_fill") return either(of(0), of(2));
    if (value.op == "scatter") return either(of(0), of(3));
    if (value.is_by(" cat stack where ")) {
      FloatRange all = of(1);
      for (size_t input = 2; value.has(input); ++input) all = either(all, of(input));
      return all;
    }
    const auto greater = [](double x, double y) { return std::max(x, y); };
    const auto lesser = [](double x, double y) { return std::min(x, y); };
    if (value.op == "maximum") return over_corners(of(0), of(1), greater);
    if (value.op == "minimum") return over_corners(of(0), of(1), lesser);
    if (value.op == "relu") return over_corners(of(0), only(0), greater);
    if (value.op == "clamp") {
      const FloatRange raised = value.has(1) ? over_corners(of(0), of(1), greater) : of(0);
      return value.has(2) ? over_corners(raised, of(2), lesser) : raised;
    }
    if (!value.is_by(" abs exp sqrt sum ")) return {};
    const FloatRange x = of(0);
    if (value.op == "abs") return {0, std::max(x.hi, -x.lo)};
    if (value.op == "exp") return x.hi <= 0 ? FloatRange{0, 1} : FloatRange{.lo = 0};
    if (x.lo < 0) return {};
    return value.op == "sqrt" && x.hi <= 1 ? FloatRange{0, 1} : FloatRange{.lo = 0};
  }

  Builder& builder_;
  int traced_ = 0;
};

}  // namespace

FloatRange traced_range(Builder& builder, ValueId id) { return RangeTracer(builder).range_of(id, 0); }

FloatRange float_range(Builder& builder, ValueId id) {
  const std::optional<FloatRange> listed = listed_range(builder, id);
  return listed ? *listed : traced_range(builder, id);
}

void require_weights(Op& op, size_t input, double most, const char* role) {
  const FloatRange range = float_range(op.builder(), op.input_id(input));
  if ((range.lo >= 0 && range.hi <= most) || is_given(op.builder(), op.input_id(input))) return;
  const Cond is_unused = is_empty(op.input(input).dims).with_tags({});
  const std::string fault = std::string(role) + (std::isinf(most) ? " below 0" : " outside 0 to 1");
  if (range.is_reached && (range.lo < -kRoundingMargin || range.hi > most + kRoundingMargin)) {
    op.require(is_unused, Problem::InvalidArgument, "it gets {}", fault);
  } else {
    op.builder().unsure_if(!is_unused, Problem::DataDependent, {"it fails if it gets {}", {fault}});
  }
}

}  // namespace shapeproof::ir::aten
