#include "formatting.h"

#include <fmt/format.h>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../flow/likeness.h"
#include "../syntax/characters.h"
#include "../syntax/unicode.h"
#include "big_integers.h"
#include "calls.h"
#include "format_specs.h"
#include "mistakes.h"
#include "text.h"

namespace shapeproof::python {
namespace {

std::string escape_for(char32_t point) {
  const auto number = static_cast<uint32_t>(point);
  if (point < 0x100) return fmt::format("\\x{:02x}", number);
  return point < 0x10000 ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

Text quoted(const Textual& whole) {
  const std::string& bytes = whole.text.bytes;
  const bool is_binary = whole.kind == Kind::Bytes;
  const char quote = bytes.find('\'') != std::string::npos && bytes.find('"') == std::string::npos ? '"' : '\'';
  const auto append = [&](std::string_view character, std::string& out) {
    const char32_t point = decoded(character);
    if (const size_t special = std::string_view("\n\t\r").find(character[0]); special != std::string_view::npos) {
      out += {'\\', std::string_view("ntr")[special]};
    } else if (!is_printable(point) || (is_binary && point >= 0x80)) {
      out += escape_for(point);
    } else {
      if (character[0] == quote || character[0] == '\\') out += '\\';
      out += character;
    }
  };
  Text text{is_binary ? std::string{'b', quote} : std::string{quote}};
  text += whole.text.rewritten([&](std::string_view piece, std::string& out) {
    for (size_t at = 0; is_binary && at < piece.size(); ++at) append(piece.substr(at, 1), out);
    for (const std::string_view character : characters_of(is_binary ? "" : piece)) append(character, out);
  });
  text.bytes += quote;
  return text;
}

/// What `__str__`, `__repr__` or `__format__` gave.
Value checked_text(Context& in, Value text, Value of) {
  if (const Unknown* cause = text.unknown()) return description_of(text) ? text : unknown_text(in, *cause);
  if (!text.as<Str>())
    in.exceptions.fail("TypeError",
                       "a method that gives the text of a " + in.heap.class_of(of)->name + " must return a str");
  return text;
}

Value text_not_modelled(Context& in, Value value) {
  const bool is_float = value.as<Unknown>() && value.unknown()->is_float;
  return unknown_text(in, "the text of a " + (is_float ? "float" : in.heap.class_of(value)->name) + " is not modelled",
                      value.tags());
}

Value number_text(Context& in, Value number) {
  const auto tagged = [&](Text text) { return in.heap.make_str(std::move(text), number.tags()); };
  if (const Cond* truth = number.boolean()) {
    if (!is_over_dims(*truth)) return text_not_modelled(in, number);
    return tagged({decide(in, *truth) ? "True" : "False"});
  }
  if (const Expr* integer = number.integer())
    return tagged(integer->is_constant() ? Text{std::to_string(integer->offset())} : Text{"", {{0, *integer}}});
  if (const Float* real = number.real())
    return real->formula ? text_not_modelled(in, number) : tagged({float_text(real->constant)});
  return tagged({digits_of(in, number, 10)});
}

}  // namespace

Value to_text(Context& in, Value value, bool is_repr) {
  if (description_of(value) && !is_repr) return value;
  if (const auto* unknown = value.as<Unknown>(); unknown && !unknown->is_float) return unknown_text(in, *unknown);
  if (value.unknown() || (value.is_numpy() && is_repr)) return text_not_modelled(in, value);
  if (value.is_none()) return in.heap.make_str("None");
  if (value.is_number() || value.as<BigInt>()) return number_text(in, value);
  if (const Textual* whole = text_of(value); whole && whole->type->is_builtin) {
    if (!is_repr && value.as<Str>()) return value;
    in.budget.pay_for_text(whole->text.bytes.size(), Pass::Split);
    in.budget.limit_text(whole->text);
    return in.heap.make_str(quoted(*whole), whole->tags);
  }
  in.budget.check_stack();
  std::optional<Value> text = is_repr ? std::nullopt : call_special(in, value, "__str__"_n);
  if (!text) text = call_special(in, value, "__repr__"_n);
  return text ? checked_text(in, *text, value) : text_not_modelled(in, value);
}

Value converted(Context& in, Value value, std::string_view conversion) {
  if (conversion.empty()) return value;
  const Value text = to_text(in, value, conversion != "!s");
  if (conversion != "!a" || text.unknown()) return text;
  const auto escape = [](std::string_view piece, std::string& out) {
    for (const std::string_view character : characters_of(piece))
      out += character.size() == 1 ? std::string(character) : escape_for(decoded(character));
  };
  return in.heap.make_str(text.as<Str>()->text.rewritten(escape), text.tags());
}

Value formatted(Context& in, Value value, Value spec) {
  const Tags tags = value.tags() | spec.tags();
  if (const Unknown* cause = spec.unknown()) return unknown_text(in, *cause, tags);
  if (!spec.as<Str>()) reject_type(in, spec, "is no format");
  if (!value.unknown() && !in.heap.class_of(value)->is_builtin) {
    if (const std::optional<Value> text = call_special(in, value, "__format__"_n, {spec}))
      return checked_text(in, *text, value);
  }
  const Text& stated = spec.as<Str>()->text;
  if (stated.footprint() == 0) return to_text(in, value, false);
  const auto* unknown = value.as<Unknown>();
  if (value.is_number() || value.as<BigInt>() || value.as<Str>() ||
      (unknown && (unknown->is_float || unknown->is_text))) {
    if (stated.holes.empty()) return with_spec(in, value, stated.bytes, tags);
    if (const Value digits = value.integer() ? to_text(in, value, false) : Value();
        digits.as<Str>() && stated.holes.size() == 1 && stated.bytes == "d" && stated.holes[0].offset == 0) {
      // A meter pads its counts to the width of the greatest.
      if (TextView(in, digits).length().is(stated.holes[0].value)) return digits;
    }
    // A width or a precision that depends on the sizes changes only the text, as long as it is not negative.
    const TextView view(in, spec);
    with_spec(in, value, std::string(view.bytes()), tags);
    return unknown_text(in, "the sizes decide the format of this text", tags);
  }
  const Class* type = in.heap.class_of(value);
  const bool is_certain = type->is_builtin || std::ranges::none_of(type->mro, [](const Class* base) {
                            return base->is_modelled && !base->is_builtin;
                          });
  if (!value.unknown() && is_certain)
    reject(in, "TypeError", "the format '" + stated.bytes + "' does not fit a value of type '" + type->name + "'",
           tags);
  return unknown ? unknown_text(in, *unknown, tags) : text_not_modelled(in, value);
}

}  // namespace shapeproof::python
