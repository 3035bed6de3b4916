// Primitives that turn text into bytes and numbers, and bytes into text.
#include <charconv>
#include <cmath>

#include "../context/decisions.h"
#include "../eval/big_integers.h"
#include "../eval/calls.h"
#include "../eval/numbers.h"
#include "../eval/text.h"
#include "../syntax/unicode.h"
#include "host.h"

namespace shapeproof::python {
namespace {

constexpr char32_t kAllOfUnicode = 0x110000;

/// The bytes at the start of `text` that are one character of UTF-8, or else the most that could begin one.
std::pair<size_t, bool> utf8_sequence(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0xC2 || lead > 0xF4) return {1, lead < 0x80};
  const size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  // The second byte rules out overlong forms, surrogates and what lies beyond Unicode.
  const auto fits_second = [&](unsigned char byte) {
    return !((lead == 0xE0 && byte < 0xA0) || (lead == 0xED && byte > 0x9F) || (lead == 0xF0 && byte < 0x90) ||
             (lead == 0xF4 && byte > 0x8F));
  };
  size_t size = 1;
  while (size < std::min(length, text.size()) && is_continuation(text[size]) && (size > 1 || fits_second(text[1])))
    ++size;
  return {size, size == length};
}

/// Each of these converts the start of `text`, and says how much it took, and whether that was valid.
std::pair<size_t, bool> decode_one(std::string_view text, char32_t limit, std::string& out) {
  const auto byte = static_cast<unsigned char>(text[0]);
  const auto [size, is_valid] = limit == kAllOfUnicode ? utf8_sequence(text) : std::pair<size_t, bool>(1, byte < limit);
  if (is_valid) limit == kAllOfUnicode ? out += text.substr(0, size) : out += encoded(byte);
  return {size, is_valid};
}

std::pair<size_t, bool> encode_one(std::string_view text, char32_t limit, std::string& out) {
  size_t size = 1;
  while (size < text.size() && is_continuation(text[size])) ++size;
  const char32_t point = decoded(text.substr(0, size));
  const bool is_valid = point < limit && (point < 0xD800 || point > 0xDFFF);
  if (is_valid) limit == kAllOfUnicode ? out += text.substr(0, size) : out += static_cast<char>(point);
  return {size, is_valid};
}

Value transcode(In in, Args args) {
  const Textual* whole = text_of(args[0]);
  if (!whole) in.exceptions.refuse(args[0], "is the wrong kind of argument");
  const bool is_decoding = whole->kind == Kind::Bytes;
  const auto make = [&](Text text, bool is_binary) -> Value {
    in.budget.limit_text(text);
    if (is_binary) return in.heap.make_bytes(std::move(text), whole->tags);
    return in.heap.make_str(std::move(text), whole->tags);
  };
  if (is_ascii(whole->text.bytes)) return make(whole->text, !is_decoding);
  const auto limit = static_cast<char32_t>(fix(in, index_of(in, args[1])));
  in.budget.pay_for_text(whole->text.bytes.size(), Pass::Split);
  int64_t position = 0;
  const auto convert = [&](std::string_view piece, std::string& out) {
    while (!piece.empty()) {
      const auto [size, is_valid] = (is_decoding ? decode_one : encode_one)(piece, limit, out);
      if (!is_valid) {
        const Value faulty = make({std::string(piece.substr(0, size))}, is_decoding);
        out += TextView(in, call(in, args[2], {faulty, Expr(position)})).bytes();
      }
      position += is_decoding ? static_cast<int64_t>(size) : 1;
      piece.remove_prefix(size);
    }
  };
  return make(whole->text.rewritten(convert), !is_decoding);
}

/// Takes a sign off the front, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative;
}

/// In lower case. Nothing unless each underscore stands between two digits.
std::optional<std::string> without_underscores(std::string_view text, std::string_view digits) {
  std::string plain(text);
  std::ranges::transform(plain, plain.begin(), [](unsigned char byte) { return std::tolower(byte); });
  const auto is_digit_at = [&](size_t at) {
    return at < plain.size() && digits.find(plain[at]) != std::string_view::npos;
  };
  for (size_t at = 0; at < plain.size(); ++at) {
    if (plain[at] == '_' && !(is_digit_at(at - 1) && is_digit_at(at + 1))) return std::nullopt;
  }
  std::erase(plain, '_');
  return plain;
}

/// The value of a sign and digits, among which are symbolic numbers.
std::optional<Expr> symbolic_int(const TextView& text) {
  std::string_view digits = text.bytes();
  const bool is_negative = take_sign(digits);
  if (text.is_exact() || digits.find_first_not_of(kDigits) != std::string_view::npos) return std::nullopt;
  const Expr magnitude = number_in(text.cut(text.bytes().size() - digits.size(), text.bytes().size()));
  return is_negative ? -magnitude : magnitude;
}

void require_ascii(In in, const TextView& text) {
  in.budget.pay_for_text(text.bytes().size(), Pass::Split);
  if (!text.is_binary() && !is_ascii(text.bytes())) in.gaps.give_up("reading a number is modelled only for ASCII");
}

/// Takes `0x` or the like off the front if the base allows it, and gives the base that holds.
int take_base(std::string_view& digits, int base) {
  const size_t radix =
      digits.size() > 2 && digits[0] == '0' ? std::string_view("bBoOxX").find(digits[1]) : std::string_view::npos;
  const int stated = radix == std::string_view::npos ? 0 : std::array{2, 8, 16}.at(radix / 2);
  if (stated == 0 || (base != 0 && base != stated)) return base;
  digits.remove_prefix(digits[2] == '_' ? 3 : 2);
  return stated;
}

Value parse_int(In in, Args args) {
  TextView text(in, args[0]);
  require_ascii(in, text);
  int base = static_cast<int>(fix(in, index_of(in, args[1])));
  if (const std::optional<Expr> number = base == 10 ? symbolic_int(text) : std::nullopt)
    return number->also_from(args[0].tags());
  if (base != 10 || text.bytes().find('_') != std::string_view::npos) text.spell_out();
  std::string_view rest = text.bytes();
  const bool is_negative = take_sign(rest);
  base = take_base(rest, base);
  if (base == 0 && rest.starts_with('0') && rest.find_first_not_of("0_") != std::string_view::npos) return {};
  if (base == 0) base = 10;
  const std::string_view allowed = std::string_view("0123456789abcdefghijklmnopqrstuvwxyz").substr(0, base);
  const std::optional<std::string> digits = without_underscores(rest, allowed);
  if (!digits || digits->empty() || digits->find_first_not_of(allowed) != std::string::npos) return {};
  return int_from_digits(in, (is_negative ? "-" : "") + *digits, base, args[0].tags());
}

std::optional<double> float_in(std::string_view text) {
  const bool is_negative = take_sign(text);
  const std::optional<std::string> plain = without_underscores(text, kDigits);
  if (!plain || plain->starts_with('-') || plain->ends_with(')')) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(plain->data(), plain->data() + plain->size(), value);
  if (error == std::errc::invalid_argument || end != plain->data() + plain->size()) return std::nullopt;
  if (error == std::errc::result_out_of_range) value = std::strtod(plain->c_str(), nullptr);
  return is_negative ? -value : value;
}

Value to_float(In in, Args args) {
  if (args[0].as<Unknown>() && args[0].unknown()->is_float)
    return args[0].unknown()->is_numpy ? in.heap.make_unknown_float(args[0].unknown()->bounds) : args[0];
  if (!text_of(args[0])) return in.heap.make_float(real_of(in, args[0]), args[0].tags());
  TextView text(in, args[0]);
  require_ascii(in, text);
  if (const std::optional<Expr> number = symbolic_int(text))
    return in.heap.make_float(real_of(in, *number), args[0].tags());
  if (!float_in(text.bytes())) return {};
  text.spell_out();
  return Float{float_in(text.bytes()).value_or(0), nullptr, args[0].tags()};
}

constexpr auto kConversionPrimitives = std::to_array<Primitive>({
    {"float", 1, to_float, kAny},
    {"parse_int", 2, parse_int},
    {"transcode", 3, transcode},
});

}  // namespace

std::span<const Primitive> conversion_primitives() { return kConversionPrimitives; }

}  // namespace shapeproof::python
