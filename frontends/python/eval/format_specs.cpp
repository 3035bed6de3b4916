#include "format_specs.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "../context/gaps.h"
#include "../syntax/unicode.h"
#include "big_integers.h"
#include "mistakes.h"
#include "shapeproof/frontends/text.h"
#include "text.h"

namespace shapeproof::python {
namespace {

/// `[[fill]align][sign][z][#][0][width][grouping][.precision][type]`. A letter that is absent is 0.
struct Spec {
  std::string fill;
  char align = 0;
  char sign = 0;
  bool drops_negative_zero = false;
  bool is_alternate = false;
  bool pads_with_zeros = false;
  size_t width = 0;
  char grouping = 0;
  std::optional<size_t> precision;
  char type = 0;

  bool has_type(std::string_view letters) const { return type != 0 && letters.find(type) != std::string_view::npos; }
};

constexpr std::string_view kFloatTypes = "eEfFgG%";
constexpr size_t kMaxWidth = 100'000;

std::optional<Spec> parse_spec(std::string_view text) {
  const auto take = [&](std::string_view letters) {
    const char letter = !text.empty() && letters.find(text[0]) != std::string_view::npos ? text[0] : '\0';
    text.remove_prefix(letter != 0 ? 1 : 0);
    return letter;
  };
  const auto take_number = [&]() -> std::optional<size_t> {
    size_t number = SIZE_MAX;
    const auto length =
        static_cast<size_t>(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
    text.remove_prefix(length);
    return length > 0 ? std::optional(number) : std::nullopt;
  };
  Spec spec;
  if (const size_t first = text.empty() ? 0 : characters_of(text)[0].size();
      text.find_first_of("<>=^", first) == first) {
    spec.fill = text.substr(0, first);
    text.remove_prefix(first);
  }
  spec.align = take("<>=^");
  spec.sign = take("+- ");
  spec.drops_negative_zero = take("z") != 0;
  spec.is_alternate = take("#") != 0;
  spec.pads_with_zeros = spec.fill.empty() && take("0") != 0;
  if (spec.fill.empty()) spec.fill = spec.pads_with_zeros ? "0" : " ";
  spec.width = take_number().value_or(0);
  spec.grouping = take(",_");
  if (take(".") != 0) {
    spec.precision = take_number();
    if (!spec.precision) return std::nullopt;
  }
  spec.type = take("bcdeEfFgGnosxX%");
  return text.empty() ? std::optional(spec) : std::nullopt;
}

bool fits_value(const Spec& spec, Value value) {
  if (value.as<Str>() || is_unknown_text(value))
    return (spec.type == 0 || spec.type == 's') && spec.align != '=' && spec.sign == 0 && spec.grouping == 0 &&
           !spec.is_alternate && !spec.drops_negative_zero;
  if (spec.type == 's' || (spec.grouping != 0 && spec.has_type(spec.grouping == ',' ? "bcnoxX" : "cn"))) return false;
  if (value.real() || value.unknown()) return !spec.has_type("bcdoxX");
  return spec.has_type(kFloatTypes) ||
         (!spec.precision && !spec.drops_negative_zero && (spec.type != 'c' || (spec.sign == 0 && !spec.is_alternate)));
}

/// `=` puts the padding between the two parts.
std::string padded(const Spec& spec, char usual_align, const std::string& prefix, const std::string& body) {
  const size_t room = spec.width - std::min(spec.width, prefix.size() + config::count_code_points(body));
  const auto filling = [&](size_t count) {
    std::string fill;
    while (count-- > 0) fill += spec.fill;
    return fill;
  };
  switch (spec.align != 0 ? spec.align : usual_align) {
    case '<': return prefix + body + filling(room);
    case '^': return filling(room / 2) + prefix + body + filling(room - room / 2);
    case '=': return prefix + filling(room) + body;
    default: return filling(room) + prefix + body;
  }
}

/// `digits` are those that may be grouped, and `rest` is what follows them.
std::string laid_out(const Spec& spec, bool is_negative, std::string digits, const std::string& rest) {
  std::string prefix = is_negative ? "-" : std::string(spec.sign == '+' || spec.sign == ' ' ? 1 : 0, spec.sign);
  if (spec.is_alternate && spec.has_type("boxX")) prefix += {'0', spec.type};
  const char align = spec.pads_with_zeros ? '=' : '>';
  std::string body;
  if (spec.grouping != 0 && !digits.empty()) {
    const size_t group = spec.has_type("boxX") ? 4 : 3;
    // Zeros that pad are grouped too.
    size_t count = digits.size();
    while (spec.fill == "0" && (spec.align != 0 ? spec.align : align) == '=' &&
           prefix.size() + count + (count - 1) / group + rest.size() < spec.width)
      ++count;
    digits.insert(0, count - digits.size(), '0');
    for (const char digit : digits) {
      body += digit;
      --count;
      if (count > 0 && count % group == 0) body += spec.grouping;
    }
  }
  body = (body.empty() ? digits : body) + rest;
  if (spec.has_type("XEFG"))
    std::ranges::transform(body, body.begin(), [](unsigned char byte) { return std::toupper(byte); });
  return padded(spec, align, prefix, body);
}

std::string magnitude_text(const Spec& spec, double magnitude) {
  const size_t precision = spec.precision.value_or(6);
  const auto printed = [&](char type, size_t places) {
    return fmt::format(fmt::runtime(fmt::format("{{:{}.{}{}}}", spec.is_alternate ? "#" : "", places, type)),
                       magnitude);
  };
  if (spec.has_type("fF%")) return printed('f', precision);
  if (spec.has_type("eE")) return printed('e', precision);
  const size_t digits = std::max<size_t>(precision, 1);
  if (spec.type != 0 || !std::isfinite(magnitude)) return printed('g', digits);
  if (!spec.precision) return float_text(magnitude);
  // Like `g`, but a digit must follow the point, and so the exponent comes one place sooner.
  std::string general = printed('g', digits);
  if (general.find('e') != std::string::npos) return general;
  if (general.starts_with("0.") || std::min(general.find('.'), general.size()) < digits)
    return general.find('.') == std::string::npos ? general + ".0" : general;
  std::string scientific = printed('e', digits - 1);
  const size_t exponent = scientific.find('e');
  size_t end = exponent;
  if (!spec.is_alternate && digits > 1) end = scientific.find_last_not_of('0', exponent - 1) + 1;
  if (!spec.is_alternate && scientific[end - 1] == '.') --end;
  return scientific.erase(end, exponent - end);
}

std::string float_with_spec(const Spec& spec, double value) {
  const std::string text = magnitude_text(spec, std::abs(spec.type == '%' ? value * 100 : value));
  const bool is_zero = text.find_first_not_of("0.") == text.find('e');
  const size_t whole = std::min(text.find_first_not_of(kDigits), text.size());
  return laid_out(spec, std::signbit(value) && !std::isnan(value) && !(is_zero && spec.drops_negative_zero),
                  text.substr(0, whole), text.substr(whole) + (spec.type == '%' ? "%" : ""));
}

std::string int_with_spec(Context& in, const Spec& spec, Value value) {
  if (spec.has_type(kFloatTypes)) return float_with_spec(spec, nearest_float(in, value));
  if (spec.type == 'c') {
    const int64_t point = value.whole().value_or(-1).known().value_or(-1);
    if (point < 0 || point > 0x10FFFF) reject(in, "OverflowError", "no character has this number", value.tags());
    return padded(spec, '>', "", encoded(static_cast<char32_t>(point)));
  }
  int base = spec.has_type("xX") ? 16 : 10;
  if (spec.has_type("bo")) base = spec.type == 'b' ? 2 : 8;
  const std::string digits = digits_of(in, value, base);
  return laid_out(spec, digits[0] == '-', digits.substr(digits[0] == '-' ? 1 : 0), "");
}

/// Only decimal digits can stay symbolic. Zeros before them are digits too.
std::optional<Text> symbolic_with_spec(const Spec& spec, Expr number) {
  constexpr size_t kMaxDigits = 18;
  if ((spec.type != 0 && spec.type != 'd') || spec.sign != 0 || spec.grouping != 0) return std::nullopt;
  if (spec.width <= 1) return Text{"", {{0, number}}};
  if (!spec.pads_with_zeros || spec.align != 0 || spec.width > kMaxDigits || number.bounds().lo < 0)
    return std::nullopt;
  int64_t place = 1;
  for (size_t digits = 1; digits < spec.width; ++digits) place *= 10;
  Text text{"", {{0, floor_div(number, place)}}};
  while ((place /= 10) > 0) text.holes.push_back({0, floor_mod(floor_div(number, place), 10)});
  return text;
}

std::optional<Text> text_with_spec(Context& in, const Spec& spec, Value value) {
  if (const auto* str = value.as<Str>()) {
    if (!str->text.holes.empty()) return spec.width == 0 && !spec.precision ? std::optional(str->text) : std::nullopt;
    const Value stop = spec.precision ? Value(Expr(static_cast<int64_t>(*spec.precision))) : Value();
    return Text{padded(spec, '<', "", text_slice(in, value, {}, stop).as<Str>()->text.bytes)};
  }
  if (is_constant_int(value)) return Text{int_with_spec(in, spec, value)};
  if (const std::optional<Expr> whole = value.whole()) return symbolic_with_spec(spec, *whole);
  if (value.real() && !value.real()->formula) return Text{float_with_spec(spec, value.real()->constant)};
  return std::nullopt;
}

}  // namespace

std::string float_text(double value) {
  const std::string text = fmt::format("{}", std::isnan(value) ? std::abs(value) : value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

Value with_spec(Context& in, Value value, const std::string& spec, Tags tags) {
  const std::optional<Spec> parsed = parse_spec(spec);
  if (!parsed || !fits_value(*parsed, value)) {
    const std::string type = is_unknown_text(value) ? "str" : in.heap.class_of(value)->name;
    reject(in, "ValueError",
           "the format '" + spec + "' does not fit a value of type '" +
               (value.as<Unknown>() && type != "str" ? "float" : type) + "'",
           tags);
  }
  const bool is_short = std::max(parsed->width, parsed->precision.value_or(0)) <= kMaxWidth;
  std::optional<Text> text = is_short ? text_with_spec(in, *parsed, value) : std::nullopt;
  if (!text) return unknown_text(in, "the format '" + spec + "' is not modelled for this value", tags);
  return in.heap.make_str(std::move(*text), tags);
}

}  // namespace shapeproof::python
