#include "overloads.h"

#include <algorithm>

#include "../context/decisions.h"
#include "../eval/calls.h"
#include "../eval/classes.h"
#include "../eval/numbers.h"
#include "shapeproof/ir/aten/types.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

namespace aten = ir::aten;
using Takes = aten::Kind;

/// From best to worst, so that `max` combines them.
enum class Fit : uint8_t {
  Yes,
  Unknown,
  Undecided,
  Fractional,  ///< A float for an integer. The operator refuses it, since it knows the size that is spoilt.
  No,
};

Fit fit_if(bool fits) { return fits ? Fit::Yes : Fit::No; }

/// These predate the overloads for numbers, and take one wherever they take a tensor.
bool takes_numbers_as_tensors(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"add", "copy", "div", "divide", "floor_divide", "mul", "multiply", "sub", "subtract", "true_divide", "write"});
  return std::ranges::binary_search(kNames, name.substr(0, name.size() - static_cast<size_t>(name.ends_with('_'))));
}

bool is_spelt(const aten::Parameter& parameter, aten::Space space, std::string_view keyword) {
  const bool is_input = parameter.name == "input" ||
                        (parameter.name == "self" && parameter.kind == Takes::Tensor && space != aten::Space::Internal);
  if (is_input) return keyword == "input" || keyword == "x" || keyword == "a" || keyword == "x1";
  // NumPy's names.
  return keyword == parameter.name || (parameter.name == "dim" && keyword == "axis") ||
         (parameter.name == "keepdim" && keyword == "keepdims") || (parameter.name == "other" && keyword == "x2");
}

const char* described(const aten::Parameter& parameter) {
  switch (parameter.kind) {
    case Takes::Tensor:
    case Takes::Out: return "a tensor";
    case Takes::Tensors: return "a list of tensors";
    case Takes::Scalar:
    case Takes::Float: return "a number";
    case Takes::Scalars:
    case Takes::Floats: return "a list of numbers";
    case Takes::Integer:
    case Takes::Size:
    case Takes::AxisName: return "an integer";
    case Takes::Integers:
    case Takes::AxisNames: return "a tuple of integers";
    case Takes::Flag: return "a bool";
    case Takes::Text: return "a string";
    case Takes::ElementType: return "a dtype";
    case Takes::MemoryFormat: return "a memory format";
    case Takes::Layout: return "a layout";
    case Takes::Device: return "a device";
    case Takes::Generator: return "a generator";
    case Takes::Other: break;
  }
  return "of another type";
}

/// Python's `bool`, `int` and `float` serve as dtypes.
std::optional<ir::DType> type_of_class(In in, Value value) {
  if (value.object() == in.types().boolean) return ir::DType::Bool;
  if (value.object() == in.types().integer) return ir::DType::Int64;
  return value.object() == in.types().real ? std::optional(ir::DType::Float64) : std::nullopt;
}

bool is_numpy_boolean(Value value) { return value.is_numpy() && value.boolean(); }

/// PyTorch takes NumPy's scalars for numbers, also in a list, and its booleans for floats.
Value as_argument(In in, Value value, bool may_be_list) {
  if (value.unknown()) return value;
  if (is_numpy_boolean(value)) return in.heap.make_float(real_of(in, value), value.tags());
  if (value.as<Object>()) return call_special(in, value, "_as_argument"_n).value_or(value);
  const auto* list = may_be_list ? value.as<Sequence>() : nullptr;
  if (!list || std::ranges::none_of(list->items, &Value::as<Object>)) return value;
  std::vector<Value> items = items_of(in, *list);
  for (Value& item : items) item = as_argument(in, item, false);
  return in.heap.make_sequence(in.types().tuple, std::move(items));
}

class Matcher {
 public:
  Matcher(In in, const aten::Overloads& overloads, aten::Space space, Args args)
      : in_(in), overloads_(overloads), space_(space), args_(args) {}

  Resolution resolve() {
    std::optional<Match> fractional;
    for (const aten::Schema& schema : overloads_.schemas()) {
      if (!schema.is_in(space_)) continue;
      Match match{&schema, std::vector<Value>(schema.parameters.size())};
      const Fit fit = bind(match);
      if (fit == Fit::Yes) return match;
      if (fit == Fit::Unknown) return unknown_;
      if (fit == Fit::Undecided)
        return Undecided{"a " + in_.heap.class_of(doubtful_)->name + " is not modelled as an argument of " + name() +
                         "()"};
      if (fit == Fit::Fractional && !fractional) fractional = std::move(match);
    }
    if (fractional) return *fractional;
    return Mismatch{name() + "() " + complaint_(), causes_};
  }

 private:
  std::string name() const { return std::string(overloads_.name()); }

  /// Of the overloads that do not fit, the one that got furthest says why. Most calls never need the words.
  Fit refuse(size_t progress, std::function<std::string()> complaint, Tags causes = {}) {
    if (complaint_ && progress <= progress_) return Fit::No;
    progress_ = progress;
    complaint_ = std::move(complaint);
    causes_ = causes;
    return Fit::No;
  }

  Fit bind(Match& match) {
    const std::vector<aten::Parameter>& parameters = match.schema->parameters;
    std::vector<bool> is_bound(parameters.size());
    if (bind_positional(match, is_bound) == Fit::No || bind_keywords(match, is_bound) == Fit::No) return Fit::No;
    for (size_t at = 0; at < parameters.size(); ++at) {
      // PyTorch's parser misreads this one default, a mean, as 0 for no reduction.
      if (!is_bound[at] && parameters[at].name == "reduction") match.values[at] = Expr(0);
      if (!is_bound[at] && !parameters[at].is_optional)
        return refuse(2, [&missing = parameters[at]] {
          return "is missing the argument '" + std::string(missing.name == "self" ? "input" : missing.name) + "'";
        });
    }
    Fit all = Fit::Yes;
    for (size_t at = 0; at < parameters.size(); ++at) {
      const aten::Parameter& parameter = parameters[at];
      const Value value = match.values[at];
      if (!is_bound[at] || (value.is_none() && parameter.takes_none)) continue;
      const bool is_list_of_outs = parameter.kind == Takes::Out && match.schema->results[0].kind == Takes::Tensors;
      if (is_list_of_outs) doubtful_ = value;
      all = std::max(all, is_list_of_outs ? Fit::Undecided : fit(parameter, value));
      if (all != Fit::No) continue;
      const bool is_by_name = parameter.kind == Takes::AxisName || parameter.kind == Takes::AxisNames;
      return refuse(
          is_by_name ? 3 : 4 + at,
          [this, &parameter, value] {
            return "needs " + std::string(described(parameter)) + " as '" +
                   std::string(parameter.name == "self" ? "input" : parameter.name) + "', and got a value of type '" +
                   in_.heap.class_of(value)->name + "'";
          },
          value.tags());
    }
    return all;
  }

  Fit bind_positional(Match& match, std::vector<bool>& is_bound) {
    const std::vector<aten::Parameter>& parameters = match.schema->parameters;
    std::span<const Value> rest = args_.positional;
    std::vector<size_t> open;
    for (size_t at = 0; at < parameters.size() && !parameters[at].is_keyword_only; ++at) {
      if (space_ != aten::Space::Tensor || parameters[at].name != "self" || rest.empty()) {
        open.push_back(at);
        continue;
      }
      match.values[at] = rest[0];
      is_bound[at] = true;
      rest = rest.subspan(1);
    }
    // `view(2, 3)` means `view((2, 3))`.
    if (open.size() == 1 && parameters[open[0]].kind == Takes::Integers && !rest.empty() && !rest[0].as<Sequence>() &&
        (rest.size() > 1 || (!rest[0].is_none() && fit_of_item(Takes::Size, rest[0]) != Fit::No))) {
      match.values[open[0]] = in_.heap.make_sequence(in_.types().tuple, {rest.begin(), rest.end()});
      is_bound[open[0]] = true;
      return Fit::Yes;
    }
    if (rest.size() > open.size())
      return refuse(
          0, [count = rest.size()] { return "does not take " + std::to_string(count) + " positional arguments"; });
    for (size_t next = 0; next < rest.size(); ++next) {
      match.values[open[next]] = rest[next];
      is_bound[open[next]] = true;
    }
    return Fit::Yes;
  }

  /// The end if no parameter has the keyword.
  size_t position_of(const std::vector<aten::Parameter>& parameters, Name keyword) const {
    const auto found = std::ranges::find_if(parameters, [&](const aten::Parameter& parameter) {
      return parameter.kind == Takes::Out ? keyword == "out"_n && space_ != aten::Space::Tensor
                                          : is_spelt(parameter, space_, keyword.text());
    });
    return static_cast<size_t>(found - parameters.begin());
  }

  Fit bind_keywords(Match& match, std::vector<bool>& is_bound) {
    const std::vector<aten::Parameter>& parameters = match.schema->parameters;
    for (const auto& [keyword, value] : args_.keywords) {
      const size_t at = position_of(parameters, keyword);
      if (at == parameters.size() || is_bound[at]) {
        return refuse(1, [name = keyword, is_known = at < parameters.size()] {
          return is_known ? "got two values for '" + name.text() + "'"
                          : "takes no argument '" + name.text() + "' beside the others";
        });
      }
      // Several results go into a tuple of tensors.
      const size_t count =
          parameters[at].kind == Takes::Out && !value.is_none() && !value.unknown() ? parameters.size() - at : 1;
      const auto* several = count > 1 ? value.as<Sequence>() : nullptr;
      if (count > 1 && (!several || items_of(in_, *several).size() != count))
        return refuse(1, [count] { return "needs a tuple of " + std::to_string(count) + " tensors as 'out'"; });
      for (size_t part = 0; part < count; ++part) {
        match.values[at + part] = several ? several->items[part] : value;
        is_bound[at + part] = true;
      }
    }
    return Fit::Yes;
  }

  Fit fit(const aten::Parameter& parameter, Value value) {
    const auto* list = value.unknown() ? nullptr : value.as<Sequence>();
    switch (parameter.kind) {
      case Takes::Tensors:
        return list
                   ? fit_of_items(Takes::Tensor, *list, parameter.takes_none_as_item && space_ == aten::Space::Internal)
                   : fit_of_other(value);
      case Takes::Scalars: return list ? fit_of_numbers(*list) : fit_of_other(value);
      case Takes::Floats: return list ? fit_of_items(Takes::Float, *list) : fit_of_other(value);
      case Takes::Integers:
        if (list) return fit_of_integers(*list);
        return parameter.length > 0 ? fit_of_item(Takes::Size, value) : fit_of_other(value);
      case Takes::AxisNames:
        if (list) return list->items.empty() ? Fit::Yes : fit_of_item(Takes::AxisName, list->items[0]);
        return parameter.length > 0 ? fit_of_item(Takes::AxisName, value) : fit_of_other(value);
      case Takes::Tensor:
        if (is_number(value) && takes_numbers_as_tensors(overloads_.name())) return Fit::Yes;
        [[fallthrough]];
      default: return fit_of_item(parameter.kind, value);
    }
  }

  Fit fit_of_items(Takes kind, const Sequence& list, bool takes_none = false) {
    Fit all = Fit::Yes;
    for (const Value& item : list.items)
      all = std::max(all, takes_none && item.is_none() ? Fit::Yes : fit_of_item(kind, item));
    return all;
  }

  /// In a list, a tensor does not pass for a number.
  Fit fit_of_numbers(const Sequence& list) {
    const bool has_tensor =
        std::ranges::any_of(list.items, [](const Value& item) { return item.as<Tensor>() != nullptr; });
    return has_tensor && space_ != aten::Space::Internal ? Fit::No : fit_of_items(Takes::Scalar, list);
  }

  /// Only the first decides between overloads, and only there is a bool refused.
  Fit fit_of_integers(const Sequence& list) {
    Fit all = Fit::Yes;
    for (const Value& item : list.items) {
      if (!item.boolean() || &item == list.items.data())
        all = std::max(all, item.as<Str>() ? Fit::Fractional : fit_of_item(Takes::Size, item));
    }
    return all;
  }

  static bool is_number(Value value) { return value.is_number() || (value.as<Unknown>() && value.unknown()->is_float); }

  Fit fit_of_item(Takes kind, Value value) {
    // Where a tensor lives, how it is drawn and a rate or an epsilon have no bearing on its shape.
    if (value.unknown() && !is_number(value))
      return kind == Takes::Device || kind == Takes::Generator || kind == Takes::Float ? Fit::Yes : fit_of_other(value);
    if (value.as<Tensor>()) return fit_of_tensor(kind, value);
    switch (kind) {
      case Takes::Scalar:
      case Takes::Float: return is_number(value) ? Fit::Yes : fit_of_other(value);
      case Takes::Integer:
      case Takes::Size:
        if (is_number(value) && !value.boolean()) return value.integer() ? Fit::Yes : Fit::Fractional;
        break;
      case Takes::Flag: return value.boolean() ? fit_if(!value.is_numpy()) : fit_of_other(value);
      case Takes::Text: return value.as<Str>() ? Fit::Yes : fit_of_other(value);
      case Takes::AxisName: return value.as<Str>() || value.is_none() ? Fit::Yes : fit_of_other(value);
      case Takes::ElementType:
        return type_of_class(in_, value) || is_option(value, "ScalarType") ? Fit::Yes : fit_of_other(value);
      case Takes::MemoryFormat: return is_option(value, "MemoryFormat") ? Fit::Yes : fit_of_other(value);
      case Takes::Layout: return is_option(value, "Layout") ? Fit::Yes : fit_of_other(value);
      case Takes::Generator: return is_option(value, "Generator") ? Fit::Yes : fit_of_other(value);
      case Takes::Device:
        return value.as<Str>() || value.integer() || is_option(value, "Device") ? Fit::Yes : fit_of_other(value);
      default: break;
    }
    return fit_of_other(value);
  }

  /// A tensor without axes passes for a number.
  Fit fit_of_tensor(Takes kind, Value value) {
    if (kind == Takes::Tensor || kind == Takes::Out) return Fit::Yes;
    const ir::Tensor& x = described_tensor(in_, value);
    if (kind == Takes::Scalar || kind == Takes::Float) return fit_if(x.rank() == 0);
    if (kind == Takes::Integer) return fit_if(x.rank() == 0 && aten::kIntegers.has(x.type));
    return fit_if(kind == Takes::Size && aten::is_integral(x.type) && decide(in_, x.size() == 1));
  }

  /// For a value that is not plainly of the kind.
  Fit fit_of_other(Value value) {
    if (value.unknown() && !is_number(value)) {
      unknown_ = value.unknown();
      return Fit::Unknown;
    }
    if (!value.as<Object>() || find_in_class(in_, value.object()->type, "_schema_type"_n)) return Fit::No;
    doubtful_ = value;
    return Fit::Undecided;
  }

  /// The models of dtypes, devices and the like say which type of the schemas they are.
  bool is_option(Value value, std::string_view type) {
    const std::optional<Value> stated =
        value.as<Object>() ? find_in_class(in_, value.object()->type, "_schema_type"_n) : std::nullopt;
    return stated && bytes_of(in_, *stated) == type;
  }

  In in_;
  const aten::Overloads& overloads_;
  aten::Space space_;
  Args args_;
  const Unknown* unknown_ = nullptr;
  Value doubtful_;
  std::function<std::string()> complaint_;
  size_t progress_ = 0;
  Tags causes_;
};

}  // namespace

Resolution resolve(In in, const aten::Overloads& overloads, aten::Space space, Args args) {
  if (std::ranges::none_of(args.positional, is_numpy_boolean)) {
    Resolution found = Matcher(in, overloads, space, args).resolve();
    if (std::holds_alternative<Match>(found) || std::holds_alternative<const Unknown*>(found)) return found;
  }
  Arguments plain = args;
  for (Value& value : plain.positional) value = as_argument(in, value, true);
  for (auto& [keyword, value] : plain.keywords) value = as_argument(in, value, true);
  return Matcher(in, overloads, space, plain).resolve();
}

ir::Attribute attribute_of(In in, Value option) {
  if (const std::optional<ir::DType> type = type_of_class(in, option)) return static_cast<int64_t>(*type);
  if (option.as<Str>()) return bytes_of(in, option);
  const Value* number = option.object()->attributes.find("number"_n);
  return number ? ir::Attribute(fix(in, *in.gaps.known(*number).integer()))
                : bytes_of(in, *option.object()->attributes.find("_name"_n));
}

}  // namespace shapeproof::python
