#include "text.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/likeness.h"
#include "attributes.h"
#include "calls.h"
#include "mistakes.h"
#include "numbers.h"

namespace shapeproof::python {
namespace {

/// `of(power)`, for the greatest power of ten that the number reaches.
template <class Function>
Expr by_magnitude(Expr number, const Function& of) {
  Expr result = of(1);
  for (Wide power = 10; power <= std::min<Wide>(number.bounds().hi, INT64_MAX); power *= 10)
    result = select(number >= static_cast<int64_t>(power), of(static_cast<int64_t>(power)), result);
  return result;
}

Expr length_of_digits(const Text& digits) {
  Expr length = std::ssize(digits.bytes);
  for (const Text::Hole& hole : digits.holes) length = length + digit_count(hole.value);
  return length;
}

Cond equal_digits(const Text& a, const Text& b) {
  if (a.holes.empty() && b.holes.empty()) return a.bytes == b.bytes;
  const auto lacks_leading_zeros = [](const Text& digits) {
    return digits.holes.empty() ? digits.bytes.size() == 1 || digits.bytes[0] != '0'
                                : digits.bytes.empty() && digits.holes.size() == 1;
  };
  const Cond fits =
      lacks_leading_zeros(a) && lacks_leading_zeros(b) ? Cond(true) : length_of_digits(a) == length_of_digits(b);
  return fits.is_false() ? fits : fits && number_in(a) == number_in(b);
}

Cond equal_text(const TextView& a, const TextView& b) {
  if (a.is_exact() && b.is_exact()) return a.bytes() == b.bytes();
  if (skeleton_of(a.bytes()) != skeleton_of(b.bytes())) return false;
  const auto take_digits = [](const TextView& text, size_t& offset) {
    const size_t begin = text.bytes().find_first_of(kDigits, offset);
    offset = std::min(text.bytes().find_first_not_of(kDigits, begin), text.bytes().size());
    return text.cut(begin, offset);
  };
  Cond all = true;
  for (size_t left = 0, right = 0; !all.is_false() && a.bytes().find_first_of(kDigits, left) != std::string::npos;)
    all = all && equal_digits(take_digits(a, left), take_digits(b, right));
  return all;
}

bool is_one_character(const TextView& text) {
  return !text.bytes().empty() && text.after(0) == text.bytes().size() && text.length().is(1);
}

/// Negative, 0 or positive.
Expr order_of(TextView& a, TextView& b) {
  if (!a.is_exact() || !b.is_exact()) {
    if (is_one_character(a) && is_one_character(b)) return code_at(a, 0) - code_at(b, 0);
    const auto differing = std::ranges::mismatch(a.bytes(), b.bytes()).in1 - a.bytes().begin();
    const auto is_plain_up_to_there = [&](const TextView& text) { return text.cut(0, differing + 1).holes.empty(); };
    if (!is_plain_up_to_there(a) || !is_plain_up_to_there(b)) {
      a.spell_out();
      b.spell_out();
    }
  }
  return a.bytes().compare(b.bytes());
}

Value item_at(const TextView& text, size_t offset, Tags tags) {
  return text.is_binary() ? Value(code_at(text, offset).also_from(tags)) : text.part(offset, text.after(offset));
}

Value item_for_digit(const TextView& text, Expr digit, Tags tags) {
  return text.is_binary() ? Value((digit + '0').also_from(tags)) : text.make({"", {{0, digit}}});
}

Expr leading_digit(Expr number) {
  return floor_mod(by_magnitude(number, [&](int64_t power) { return floor_div(number, power); }), 10);
}

}  // namespace

Value unknown_text(Context& in, const Unknown& cause, Tags tags) {
  if (cause.is_unreadable || (cause.is_text && cause.tags.includes(tags) && !description_of(&cause))) return &cause;
  const Unknown* text = in.heap.make_unknown(
      cause.reason,
      {.problem = cause.problem, .is_harmless = cause.is_harmless, .is_reported = cause.is_reported, .is_text = true});
  in.heap.set(*text, &Object::tags, cause.tags | tags);
  return text;
}

Value unknown_text(Context& in, std::string reason, Tags tags) {
  return unknown_text(in, *in.heap.make_unknown(std::move(reason), {.is_text = true}), tags);
}

Value ask_description(Context& in, Value text, const char* method, Value operand) {
  return call(in, get_attribute(in, text, Name(method)), {operand});
}

Value concatenated(Context& in, std::span<const Value> pieces, Tags tags) {
  if (const auto named = std::ranges::find_if(pieces, description_of); named != pieces.end())
    return ask_description(in, *named, "_among",
                           in.heap.make_sequence(in.types().list, {pieces.begin(), pieces.end()}));
  Text text;
  const Unknown* unknown = nullptr;
  for (const Value& piece : pieces) {
    tags |= piece.tags();
    if (piece.unknown()) unknown = piece.unknown();
    if (!unknown) text += text_of(piece)->text;
    in.budget.limit_text(text);
  }
  const bool is_binary = std::ranges::any_of(pieces, &Value::as<Bytes>);
  if (unknown) return is_binary ? in.gaps.use(unknown) : unknown_text(in, *unknown, tags);
  if (is_binary) return in.heap.make_bytes(std::move(text), tags);
  return in.heap.make_str(std::move(text), tags);
}

Value repeated_text(Context& in, Value text, Expr times) {
  if (text.unknown()) return text;
  if (text.as<Str>() && is_beyond_dims(times))
    return unknown_text(in, "data or a loop decides the length of this text", text.tags());
  const Text& once = text_of(text)->text;
  Text all;
  const int64_t copies = once.footprint() > 0 ? fix(in, max(times, 0)) : 0;
  for (int64_t copy = 0; copy < copies; ++copy) {
    all += once;
    in.budget.limit_text(all);
  }
  in.budget.spend(copies / 8);
  in.budget.pay_for_copy(all);
  if (text.as<Bytes>()) return in.heap.make_bytes(std::move(all), text.tags());
  return in.heap.make_str(std::move(all), text.tags());
}

std::optional<Cond> compare_text(Context& in, Operator op, Value a, Value b) {
  if (!text_of(a) || !text_of(b) || a.object()->kind != b.object()->kind) return std::nullopt;
  TextView left(in, a);
  TextView right(in, b);
  in.budget.pay_for_text(std::min(left.bytes().size(), right.bytes().size()), Pass::Read);
  const Cond outcome =
      op == Operator::Equal ? equal_text(left, right) : compare_numbers(in, op, order_of(left, right), Expr(0));
  return outcome.with_tags(a.tags() | b.tags());
}

Value operand_for(Context& in, Value text, Value argument) {
  const Value* buffer =
      in.gaps.known(argument).as<Object>() ? argument.object()->attributes.find("_buffer"_n) : nullptr;
  const Value operand = buffer ? in.gaps.known(*buffer) : argument;
  if (!text_of(operand) || operand.object()->kind != text.object()->kind)
    reject_type(in, argument, text.as<Str>() ? "is not a str" : "is not bytes");
  return operand;
}

Cond contains_text(Context& in, Value text, Value part) {
  TextView whole(in, text);
  in.budget.pay_for_text(whole.bytes().size(), Pass::Read);
  const auto has_code = [&](Expr code) {
    whole.split_digits();
    Cond found = false;
    for (size_t offset = 0; offset < whole.bytes().size(); offset = whole.after(offset))
      found = found || code_at(whole, offset) == code;
    return found.with_tags(text.tags() | part.tags());
  };
  if (const std::optional<Expr> byte = whole.is_binary() ? part.whole() : std::nullopt) return has_code(*byte);
  TextView sought(in, operand_for(in, text, part));
  if (digits_matter(whole, sought)) {
    if (is_one_character(sought)) return has_code(code_at(sought, 0));
    whole.spell_out();
    sought.spell_out();
  }
  return Cond(find_text(whole.bytes(), sought.bytes()) != std::string::npos).with_tags(text.tags() | part.tags());
}

Value character_at(Context& in, Value text, Expr index) {
  TextView view(in, text);
  const Expr length = view.length();
  if (!decide(in, index >= -length && index < length))
    reject(in, "IndexError", std::string(view.is_binary() ? "bytes" : "string") + " index out of range", text.tags());
  const Expr* last = index.is(-1) ? view.number_at(view.bytes().size() - 1) : nullptr;
  if (last) return item_for_digit(view, floor_mod(*last, 10), text.tags());
  const size_t offset = view.span(index, {}).first;
  const Expr* number = view.number_at(offset);
  return number ? item_for_digit(view, leading_digit(*number), text.tags()) : item_at(view, offset, text.tags());
}

Value text_slice(Context& in, Value text, Value start, Value stop) {
  TextView view(in, text);
  const Expr* first = start.is_none() && stop.integer() && stop.integer()->is(1) ? view.number_at(0) : nullptr;
  if (first) return view.make({"", {{0, leading_digit(*first)}}});
  const auto [begin, end] = view.span(start, stop);
  return view.part(begin, end);
}

std::vector<Value> characters_in(Context& in, Value text) {
  TextView view(in, text);
  view.split_digits();
  in.budget.spend(std::ssize(view.bytes()));
  // A corpus has a million characters, and few different ones.
  std::unordered_map<char32_t, Value> made;
  std::vector<Value> characters;
  for (size_t offset = 0; offset < view.bytes().size(); offset = view.after(offset)) {
    if (view.is_binary() || view.number_at(offset)) {
      characters.push_back(item_at(view, offset, text.tags()));
      continue;
    }
    const auto [entry, is_new] = made.try_emplace(view.point_at(offset));
    if (is_new) entry->second = item_at(view, offset, text.tags());
    characters.push_back(entry->second);
  }
  return characters;
}

Expr code_at(const TextView& text, size_t offset) {
  const Expr* digit = text.number_at(offset);
  return digit ? *digit + '0' : Expr(text.point_at(offset));
}

Expr number_in(const Text& digits) {
  Expr value = 0;
  auto hole = digits.holes.begin();
  for (size_t offset = 0;; ++offset) {
    for (; hole != digits.holes.end() && hole->offset == offset; ++hole)
      value = value.is(0) ? hole->value
                          : by_magnitude(hole->value, [&](int64_t power) { return value * power * 10; }) + hole->value;
    if (offset == digits.bytes.size()) return value;
    value = value * 10 + (digits.bytes[offset] - '0');
  }
}

}  // namespace shapeproof::python
