// The values of small float tensors, from which models take their widths, drop rates and relative positions.
// They are computed only when a program reads them or makes integers of them.
#include <algorithm>
#include <cmath>
#include <map>

#include "../op.h"
#include "producers.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::ir {
namespace {

using aten::Elements;
using aten::Made;
using aten::Strides;

constexpr int64_t kMaxKnownFloats = 16384;
constexpr int kMaxEvaluated = 48;
constexpr double kRelativeError = 1e-5;

using Floats = std::vector<KnownFloat>;

/// `value` as a tensor of this type stores it. Only what needed no rounding is the same in every kernel.
KnownFloat stored(double value, bool is_exact, DType type) {
  const double single = std::abs(value) < 1e38 ? static_cast<float>(value) : NAN;
  return {type == DType::Float32 ? single : value, is_exact && single == value};
}

std::optional<KnownFloat> function_of(std::string_view name, KnownFloat x, DType type) {
  static const std::map<std::string_view, double (*)(double)> roundings{
      {"ceil", std::ceil}, {"floor", std::floor}, {"round", std::nearbyint}, {"trunc", std::trunc}};
  static const std::map<std::string_view, double (*)(double)> smooth{
      {"exp", std::exp}, {"log", std::log}, {"log2", std::log2}, {"sqrt", std::sqrt}};
  if (name == "neg") return KnownFloat{-x.value, x.is_exact};
  if (name == "reciprocal") return stored(1 / x.value, x.is_exact, type);
  if (name == "square") return stored(x.value * x.value, x.is_exact, type);
  if (const auto found = roundings.find(name); found != roundings.end()) {
    const double boundary = name == "round" ? std::floor(x.value) + 0.5 : std::nearbyint(x.value);
    return x.may_straddle(boundary) ? std::nullopt : std::optional(stored(found->second(x.value), true, type));
  }
  const auto found = smooth.find(name);
  if (found == smooth.end()) return std::nullopt;
  return stored(found->second(x.value), x.is_exact && (x.value == 0 || x.value == 1), type);
}

std::optional<KnownFloat> arithmetic_of(std::string_view name, KnownFloat a, KnownFloat b, DType type) {
  const bool is_exact = a.is_exact && b.is_exact;
  const bool has_zero = (a.is_exact && a.value == 0) || (b.is_exact && b.value == 0);
  if (name == "mul") return stored(a.value * b.value, is_exact || has_zero, type);
  if (name == "div") return stored(a.value / b.value, is_exact || has_zero, type);
  if (name == "pow" && b.is_exact && b.value == 1) return stored(a.value, a.is_exact, type);
  if (name == "pow") return stored(std::pow(a.value, b.value), has_zero, type);
  if (name == "rsub") return arithmetic_of("sub", b, a, type);
  if (name != "add" && name != "sub") return std::nullopt;
  const double sum = name == "add" ? a.value + b.value : a.value - b.value;
  // Cancellation would magnify the error beyond what is allowed for.
  if (!is_exact && std::abs(sum) < std::abs(a.value) / 16) return std::nullopt;
  return stored(sum, is_exact, type);
}

/// The position in `inner` of an element of `outer`, to which it broadcasts.
size_t broadcast_position(int64_t position, const Shape& outer, const Shape& inner) {
  int64_t result = 0;
  int64_t stride = 1;
  for (size_t back = 1; back <= inner.size(); ++back) {
    const int64_t extent = outer[outer.size() - back].known().value_or(1);
    if (inner[inner.size() - back].known() != 1) {
      result += position % extent * stride;
      stride *= extent;
    }
    position /= extent;
  }
  return static_cast<size_t>(result);
}

class FloatEvaluator {
 public:
  explicit FloatEvaluator(Builder& builder) : builder_(builder) {}

  std::optional<Floats> elements(ValueId id) {
    const Tensor& x = tensor(id);
    const std::optional<int64_t> count = element_count(x.dims, kMaxKnownFloats);
    if (!count || x.source != Source::Sizes || ++evaluated_ > kMaxEvaluated) return std::nullopt;
    const Made value = aten::made(builder_, id);
    if (integer_range(x.type) || value.op == "Constant") return listed(x, *count);
    if (!precision_of(x.type)) return std::nullopt;
    std::optional<Floats> values = computed(value, *count);
    const auto is_finite = [](KnownFloat element) { return std::isfinite(element.value); };
    return values && std::ranges::all_of(*values, is_finite) ? values : std::nullopt;
  }

 private:
  const Tensor& tensor(ValueId id) const { return std::get<Tensor>(builder_.value(id)); }

  std::optional<Floats> listed(const Tensor& x, int64_t count) {
    Floats values;
    for (int64_t position = 0; position < count; ++position) {
      const std::optional<Scalar> element = flat_element(builder_.workspace(), x, position);
      const std::optional<Scalar> real = element ? convert(*element, DType::Float64) : std::nullopt;
      const std::optional<double> value = real ? std::get<Real>(*real).known() : std::nullopt;
      if (!value) return std::nullopt;
      values.push_back(stored(*value, true, DType::Float64));
    }
    return values;
  }

  std::optional<Floats> computed(const Made& value, int64_t count) {
    const DType type = value.tensor.type;
    const aten::Derivation& step = value.derivation;
    if (step.elements == Elements::InOrder) return elements(step.source);
    if (step.elements == Elements::Converted) return stored_as(step.source, type);
    if (step.elements == Elements::Part) return part(step, count);
    if (value.op == "tensor") return value.has("values") ? stored_as(value.argument("values"), type) : std::nullopt;
    if (value.is_by({"arange", "linspace", "range"})) return sequence(value, count);
    if (value.op == "logspace") return powers(value, count);
    if (value.op == "eye") return identity(value.tensor.dim(1).known().value_or(1), count);
    if (value.is_by({"addcdiv", "addcmul", "lerp"})) return of_three(value, count);
    if (!value.has("self")) return std::nullopt;
    const std::optional<Floats> first = elements(value.argument("self"));
    if (!first) return std::nullopt;
    if (value.is_by({"amax", "amin", "max", "median", "min"}) && value.has_only({"self"}) && !first->empty())
      return value.op == "median" ? middle(*first) : extreme(*first, value.op.ends_with("max"));
    if (value.op == "_unique2") return distinct(*first, value);
    return elementwise(value, *first, count);
  }

  std::optional<Floats> elementwise(const Made& value, const Floats& first, int64_t count) {
    const std::string_view other = value.op == "pow" ? "exponent" : "other";
    const bool is_binary = value.is_by({"add", "div", "mul", "pow", "rsub", "sub"}) && value.has_only({"self", other});
    const std::optional<Floats> second = is_binary ? elements(value.argument(other)) : std::nullopt;
    if (!second && (!value.has_only({"self"}) || std::ssize(first) != count)) return std::nullopt;
    Floats values;
    for (int64_t position = 0; position < count; ++position) {
      const auto at = [&](const Floats& all, std::string_view name) {
        return all.at(broadcast_position(position, value.tensor.dims, tensor(value.argument(name)).dims));
      };
      const std::optional<KnownFloat> element =
          second ? arithmetic_of(value.op, at(first, "self"), at(*second, other), value.tensor.type)
                 : function_of(value.op, first.at(position), value.tensor.type);
      if (!element) return std::nullopt;
      values.push_back(*element);
    }
    return values;
  }

  /// Each is the input plus a term.
  std::optional<Floats> of_three(const Made& value, int64_t count) {
    const auto operand = [&](std::string_view name) -> std::optional<Floats> {
      if (!value.has(name)) return Floats(count, {1});
      const std::optional<Floats> own = elements(value.argument(name));
      if (!own) return std::nullopt;
      Floats all;
      for (int64_t position = 0; position < count; ++position)
        all.push_back(own->at(broadcast_position(position, value.tensor.dims, tensor(value.argument(name)).dims)));
      return all;
    };
    const auto step = [&](std::string_view name, std::optional<Floats> a, const std::optional<Floats>& b) {
      for (int64_t position = 0; a && b && position < count; ++position) {
        const std::optional<KnownFloat> element =
            arithmetic_of(name, a->at(position), b->at(position), value.tensor.type);
        if (!element) return std::optional<Floats>();
        a->at(position) = *element;
      }
      return b ? a : std::nullopt;
    };
    const std::optional<Floats> input = value.has("out") ? std::nullopt : operand("self");
    if (value.op == "lerp")
      return step("add", input, step("mul", operand("weight"), step("sub", operand("end"), input)));
    return step("add", input,
                step(value.op.substr(4), step("mul", operand("tensor1"), operand("value")), operand("tensor2")));
  }

  std::optional<Floats> sequence(const Made& value, int64_t count) {
    const auto number = [&](std::string_view name, double fallback) {
      return value.has(name) ? elements(value.argument(name)) : Floats{{fallback}};
    };
    const std::optional<Floats> start = number("start", 0);
    const std::optional<Floats> second = number(value.has("steps") ? "end" : "step", 1);
    if (!start || !second) return std::nullopt;
    if (value.has("steps")) return spaced(start->at(0), second->at(0), count, value.tensor.type);
    const auto is_short = [](KnownFloat x) { return stored(x.value, x.is_exact, DType::Float32).is_exact; };
    const bool is_exact = is_short(start->at(0)) && is_short(second->at(0));
    Floats values;
    for (int64_t position = 0; position < count; ++position)
      values.push_back(stored(start->at(0).value + second->at(0).value * static_cast<double>(position),
                              is_exact || (position == 0 && is_short(start->at(0))), value.tensor.type));
    return values;
  }

  std::optional<Floats> powers(const Made& value, int64_t count) {
    const std::optional<Floats> base = value.has("base") ? elements(value.argument("base")) : Floats{{10}};
    std::optional<Floats> values = sequence(value, count);
    if (!base || !values) return std::nullopt;
    for (KnownFloat& x : *values)
      x = stored(std::pow(base->at(0).value, x.value), x.is_exact && x.value == 0, value.tensor.type);
    return values;
  }

  static Floats identity(int64_t columns, int64_t count) {
    Floats values;
    for (int64_t position = 0; position < count; ++position)
      values.push_back({position / columns == position % columns ? 1.0 : 0.0});
    return values;
  }

  static Floats extreme(const Floats& values, bool is_max) {
    const auto [least, greatest] = std::ranges::minmax(values, {}, &KnownFloat::value);
    return {{is_max ? greatest.value : least.value, std::ranges::all_of(values, &KnownFloat::is_exact)}};
  }

  static Floats middle(Floats values) {
    std::ranges::sort(values, {}, &KnownFloat::value);
    return {{values.at((values.size() - 1) / 2).value, std::ranges::all_of(values, &KnownFloat::is_exact)}};
  }

  std::optional<Floats> distinct(Floats values, const Made& call) {
    const std::optional<Floats> sorts = call.has("sorted") ? elements(call.argument("sorted")) : Floats{{1}};
    if (!sorts || sorts->at(0).value == 0 || !std::ranges::all_of(values, &KnownFloat::is_exact)) return std::nullopt;
    std::ranges::sort(values, {}, &KnownFloat::value);
    values.erase(std::ranges::unique(values, {}, &KnownFloat::value).begin(), values.end());
    return values;
  }

  std::optional<Floats> stored_as(ValueId numbers, DType type) {
    std::optional<Floats> values = elements(numbers);
    if (!values) return std::nullopt;
    for (KnownFloat& element : *values) element = stored(element.value, element.is_exact, type);
    return values;
  }

  static Floats spaced(KnownFloat start, KnownFloat end, int64_t count, DType type) {
    start = stored(start.value, start.is_exact, type);
    end = stored(end.value, end.is_exact, type);
    const KnownFloat step = stored((end.value - start.value) / static_cast<double>(std::max<int64_t>(count - 1, 1)),
                                   start.is_exact && end.is_exact, type);
    Floats values;
    for (int64_t position = 0; position < count; ++position) {
      // PyTorch counts the second half from the end.
      const bool is_early = position < count / 2 || count == 1;
      const auto steps = static_cast<double>(is_early ? position : position + 1 - count);
      const KnownFloat base = is_early ? start : end;
      values.push_back(steps == 0 ? base : stored(base.value + step.value * steps, step.is_exact, type));
    }
    return values;
  }

  /// Some elements of a vector.
  std::optional<Floats> part(const aten::Derivation& view, int64_t count) {
    const std::optional<int64_t> start = view.start.known();
    const std::optional<int64_t> step = view.step.known();
    const bool is_cut = view.strides == Strides::Sliced || view.strides == Strides::Selected;
    const std::optional<Floats> whole =
        is_cut && tensor(view.source).rank() == 1 ? elements(view.source) : std::nullopt;
    if (!whole || !start || !step) return std::nullopt;
    const int64_t first = *start < 0 ? std::max<int64_t>(*start + std::ssize(*whole), 0) : *start;
    Floats values;
    for (int64_t position = 0; position < count; ++position) values.push_back(whole->at(first + position * *step));
    return values;
  }

  Builder& builder_;
  int evaluated_ = 0;
};

}  // namespace

bool KnownFloat::may_straddle(double boundary) const {
  return !is_exact && std::abs(value - boundary) <= kRelativeError * std::max(std::abs(value), 0.1);
}

std::optional<std::vector<KnownFloat>> known_floats(Builder& builder, ValueId id) {
  return FloatEvaluator(builder).elements(id);
}

}  // namespace shapeproof::ir
