#include "formatting.h"

#include <fmt/format.h>

#include <cmath>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "calls.h"

namespace shapeproof::python {
namespace {

/// Nothing where Python would need Unicode's tables, or an escape that we leave out.
std::optional<std::string> quoted(const std::string& text) {
  const char quote = text.find('\'') != std::string::npos && text.find('"') == std::string::npos ? '"' : '\'';
  std::string result(1, quote);
  for (const char letter : text) {
    const size_t special = std::string_view("\n\t\r").find(letter);
    if (special == std::string_view::npos && (letter < ' ' || letter > '~')) return std::nullopt;
    if (letter == quote || letter == '\\' || special != std::string_view::npos) result += '\\';
    result += special != std::string_view::npos ? std::string_view("ntr")[special] : letter;
  }
  return result + quote;
}

std::string float_text(double value) {
  const std::string text = fmt::format("{}", std::isnan(value) ? std::abs(value) : value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

/// fmt's mini-language is Python's, apart from a few options and the default for floats.
template <class Argument>
std::optional<std::string> with_spec(const std::string& spec, const Argument& argument) {
  if (spec.size() > 6 || spec.find_first_not_of("0123456789<>^+ .dfesx") != std::string::npos) return std::nullopt;
  try {
    return fmt::format(fmt::runtime("{:" + spec + "}"), argument);
  } catch (const fmt::format_error&) {
    return std::nullopt;
  }
}

/// The class of exception, if the letter that ends a format certainly does not fit the value.
const char* error_for_spec(const std::string& spec, Value value) {
  const auto ends_in = [&](std::string_view letters) { return letters.find(spec.back()) != std::string_view::npos; };
  if (value.unknown()) return nullptr;
  if (value.is_none() || ((value.as<Sequence>() || value.as<Dict>()) && value.object()->type->is_builtin))
    return "TypeError";
  const bool is_wrong = (value.is_number() && ends_in("s")) || (value.real() && ends_in("bcdoxX")) ||
                        (value.as<Str>() && ends_in("bcdoxXeEfFgGn%"));
  return is_wrong ? "ValueError" : nullptr;
}

}  // namespace

Value to_text(Context& in, Value value, bool is_repr) {
  // Text is mostly for people, so it is no gap until something depends on it.
  const auto unknown_text = [&] {
    return in.heap.make_unknown("the text of a " + in.heap.class_of(value)->name + " is not modelled");
  };
  const auto tagged = [&](Text text) { return in.heap.make_str(std::move(text), value.tags()); };
  if (value.unknown()) return value.as<Unknown>() && !value.unknown()->is_float ? value : unknown_text();
  if (value.is_none()) return in.heap.make_str("None");
  if (value.is_numpy() && is_repr) return unknown_text();
  if (const Cond* truth = value.boolean()) return tagged({decide(in, *truth) ? "True" : "False"});
  if (const Expr* integer = value.integer())
    return tagged(integer->is_constant() ? Text{std::to_string(integer->offset())} : Text{"", {{0, *integer}}});
  if (const Float* real = value.real())
    return real->formula ? Value(unknown_text()) : tagged({float_text(real->constant)});
  if (const auto* str = value.as<Str>()) {
    if (str->type != in.types().str) {
      if (const std::optional<Value> text = call_special(in, value, is_repr ? "__repr__"_n : "__str__"_n)) return *text;
    }
    if (!is_repr) return str->type == in.types().str ? value : tagged(str->text);
    in.budget.pay_for_text(str->text.bytes.size(), Pass::Quote);
    in.budget.limit_text(str->text);
    const std::optional<std::string> text = str->text.holes.empty() ? quoted(str->text.bytes) : std::nullopt;
    return text ? Value(tagged({*text})) : unknown_text();
  }
  if (const auto text = is_repr ? std::nullopt : call_special(in, value, "__str__"_n)) return *text;
  const std::optional<Value> text = call_special(in, value, "__repr__"_n);
  return text ? *text : unknown_text();
}

Value formatted(Context& in, Value value, const std::string& spec) {
  if (!value.unknown() && !in.heap.class_of(value)->is_builtin) {
    if (const std::optional<Value> text = call_special(in, value, "__format__"_n, {in.heap.make_str(spec)}))
      return *text;
  }
  if (spec.empty()) return to_text(in, value, false);
  if (const char* error = error_for_spec(spec, value))
    in.exceptions.fail(error,
                       "the format '" + spec + "' does not fit a value of type '" + in.heap.class_of(value)->name + "'",
                       value.tags());
  std::optional<std::string> text;
  const std::optional<int64_t> whole = value.integer() ? value.integer()->known() : std::nullopt;
  const bool is_float_spec = spec.back() == 'f' || spec.back() == 'e';
  if (whole) text = is_float_spec ? with_spec(spec, static_cast<double>(*whole)) : with_spec(spec, *whole);
  if (value.real() && !value.real()->formula && is_float_spec) text = with_spec(spec, value.real()->constant);
  if (const auto* str = value.as<Str>(); str && str->text.holes.empty() && quoted(bytes_of(in, value)))
    text = with_spec(spec, str->text.bytes);
  return text ? Value(in.heap.make_str(std::move(*text)))
              : in.heap.make_unknown("the format '" + spec + "' is not modelled for this value");
}

}  // namespace shapeproof::python
