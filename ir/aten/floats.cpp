// The values of small float tensors, from which models take their widths, drop rates and relative positions.
// They are computed only when a program reads them or makes integers of them.
#include <algorithm>
#include <cmath>
#include <map>

#include "../op.h"
#include "shapeproof/ir/history.h"

namespace shapeproof::ir {
namespace {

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
  if (name == "to") return stored(x.value, x.is_exact, type);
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
  if (name == "pow") return stored(std::pow(a.value, b.value), has_zero, type);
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
    const Operation& operation = builder_.program().operations[builder_.program().values[id].producer];
    if (integer_range(x.type) || operation.call->name == "Constant") return listed(x, *count);
    if (!precision_of(x.type) || !operation.call->name.starts_with("aten.")) return std::nullopt;
    std::optional<Floats> values = computed(operation, id, *count);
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

  std::optional<int64_t> argument(ValueId id, int64_t fallback) {
    if (id == kAbsent) return fallback;
    const std::optional<Floats> values = listed(tensor(id), 1);
    const bool is_small = values && std::abs(values->at(0).value) <= kMaxKnownFloats;
    return is_small ? std::optional(static_cast<int64_t>(values->at(0).value)) : std::nullopt;
  }

  std::optional<Floats> computed(const Operation& operation, ValueId id, int64_t count) {
    std::string_view name = std::string_view(operation.call->name).substr(5);
    if (name.ends_with('_')) name.remove_suffix(1);
    const std::vector<ValueId>& inputs = operation.inputs;
    if (inputs.empty() || inputs[0] == kAbsent) return std::nullopt;
    if (name == "tensor") return inputs.size() > 1 && inputs[1] != kAbsent ? literal(inputs[1], id) : std::nullopt;
    std::optional<Floats> first = elements(inputs[0]);
    if (!first) return std::nullopt;
    for (const char* same : {"alias", "clone", "contiguous", "flatten", "reshape", "squeeze", "unsqueeze", "view"}) {
      if (name == same) return first;
    }
    if (name == "select" || name == "slice" || name == "split_with_sizes") return part(operation, id, *first, count);
    if ((name == "max" || name == "min") && inputs.size() == 1) return extreme(*first, name == "max");
    if (name == "median" && inputs.size() == 1) return middle(*first);
    const Tensor& result = tensor(id);
    const std::optional<Floats> second = inputs.size() > 1 && inputs[1] != kAbsent ? elements(inputs[1]) : std::nullopt;
    if (name == "linspace") return second ? spaced(first->at(0), second->at(0), count, result.type) : second;
    const bool is_binary = name == "add" || name == "sub" || name == "mul" || name == "div" || name == "pow";
    if (is_binary ? !second : inputs.size() > 1 || std::ssize(*first) != count) return std::nullopt;
    Floats values;
    for (int64_t position = 0; position < count; ++position) {
      const auto at = [&](const Floats& all, ValueId input) {
        return all.at(broadcast_position(position, result.dims, tensor(input).dims));
      };
      const std::optional<KnownFloat> value =
          is_binary && second ? arithmetic_of(name, at(*first, inputs[0]), at(*second, inputs[1]), result.type)
                              : function_of(name, first->at(position), result.type);
      if (!value) return std::nullopt;
      values.push_back(*value);
    }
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

  std::optional<Floats> literal(ValueId numbers, ValueId id) {
    std::optional<Floats> values = elements(numbers);
    if (!values) return std::nullopt;
    for (KnownFloat& element : *values) element = stored(element.value, element.is_exact, tensor(id).type);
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
  std::optional<Floats> part(const Operation& operation, ValueId id, const Floats& whole, int64_t count) {
    const std::vector<ValueId>& inputs = operation.inputs;
    if (tensor(inputs[0]).rank() != 1) return std::nullopt;
    std::optional<int64_t> start = 0;
    std::optional<int64_t> step = 1;
    if (operation.call->name == "aten.split_with_sizes") {
      Expr before = 0;
      for (size_t output = 0; operation.outputs[output] != id; ++output)
        before = before + tensor(operation.outputs[output]).dim(0);
      start = before.known();
    } else {
      start = argument(inputs[2], 0);
      if (inputs.size() > 4) step = argument(inputs[4], 1);
    }
    if (!start || !step) return std::nullopt;
    const int64_t first = *start < 0 ? std::max<int64_t>(*start + std::ssize(whole), 0) : *start;
    Floats values;
    for (int64_t position = 0; position < count; ++position) values.push_back(whole.at(first + position * *step));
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
