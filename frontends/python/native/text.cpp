// Primitives on str and bytes, from which _builtin_types/ builds their methods.
#include "../eval/text.h"

#include "../context/decisions.h"
#include "../eval/calls.h"
#include "../eval/classes.h"
#include "../eval/iteration.h"
#include "../eval/mistakes.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "../eval/tables.h"
#include "../flow/choices.h"
#include "../flow/likeness.h"
#include "../syntax/characters.h"
#include "../syntax/unicode.h"
#include "host.h"

namespace shapeproof::python {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// A text, and another that is sought in it. Their numbers are spelled out if that could change where it is found.
struct Search {
  Search(In in, Value whole, Value sought) : text(in, whole), part(in, operand_for(in, whole, sought)) {}

  void make_exact() {
    if (!digits_matter(text, part)) return;
    text.spell_out();
    part.spell_out();
  }

  size_t within(In in, size_t begin, size_t end, bool is_backward) const {
    if (begin > end) return kNowhere;
    const std::string_view window = text.bytes().substr(begin, end - begin);
    const size_t at = is_backward ? find_last_text(window, part.bytes()) : find_text(window, part.bytes());
    const size_t passed = is_backward ? window.size() - at : at;
    in.budget.pay_for_text(at == kNowhere ? window.size() : passed, is_backward ? Pass::Split : Pass::Read);
    return at == kNowhere ? at : begin + at;
  }

  TextView text;
  TextView part;
};

/// Not even the empty text is found there.
bool starts_past_end(In in, const TextView& text, Value start) {
  return !start.is_none() && decide(in, index_of(in, start) > text.length());
}

Value find_part(In in, Args args) {
  Search search(in, args[0], args[1]);
  search.make_exact();
  const auto [begin, end] = search.text.span(args[2], args[3]);
  const size_t at =
      starts_past_end(in, search.text, args[2]) ? kNowhere : search.within(in, begin, end, is_true(in, args[4]));
  return (at == kNowhere ? Expr(-1) : search.text.index_at(at)).also_from(args[0].tags() | args[1].tags());
}

template <bool kIsSuffix>
Value has_affix(In in, Args args) {
  Search search(in, args[0], args[1]);
  const auto matches = [&] {
    const size_t size = search.part.bytes().size();
    const size_t begin = kIsSuffix ? search.text.bytes().size() - size : 0;
    if (size > search.text.bytes().size() || search.text.bytes().substr(begin, size) != search.part.bytes())
      return false;
    in.budget.pay_for_text(size, Pass::Read);
    const auto is_same_number = [](const Text::Hole& a, const Text::Hole& b) {
      return a.offset == b.offset && a.value.is(b.value);
    };
    return search.text.is_exact() && search.part.is_exact()
               ? true
               : std::ranges::equal(search.text.cut(begin, begin + size).holes, search.part.cut(0, size).holes,
                                    is_same_number);
  };
  if (!matches()) search.make_exact();
  return Cond(matches()).with_tags(args[0].tags() | args[1].tags());
}

bool is_blank_at(const TextView& text, size_t offset) {
  const char32_t point = text.point_at(offset);
  return text.is_binary() ? point == ' ' || (point >= '\t' && point <= '\r') : is_whitespace(point);
}

/// What is left of a text, as pieces are taken from one of its ends.
struct Remainder {
  const TextView& text;
  bool is_backward;
  size_t begin = 0;
  size_t end = text.bytes().size();

  template <class Predicate>
  void skip_while(const Predicate& holds_at) {
    while (begin < end && holds_at(is_backward ? text.before(end) : begin))
      is_backward ? end = text.before(end) : begin = text.after(begin);
  }
};

Value list_of_pieces(In in, std::vector<Value> pieces, bool is_backward) {
  if (is_backward) std::ranges::reverse(pieces);
  return in.heap.make_sequence(in.types().list, std::move(pieces));
}

Value split_at_blanks(In in, Value whole, int64_t most, bool is_backward) {
  const TextView text(in, whole);
  in.budget.pay_for_text(text.bytes().size(), Pass::Quote);
  Remainder rest{text, is_backward};
  std::vector<Value> words;
  while (true) {
    rest.skip_while([&](size_t offset) { return is_blank_at(text, offset); });
    if (rest.begin == rest.end) return list_of_pieces(in, std::move(words), is_backward);
    const Remainder start = rest;
    const bool is_last = std::ssize(words) == most;
    rest.skip_while([&](size_t offset) { return is_last || !is_blank_at(text, offset); });
    words.push_back(is_backward ? text.part(rest.end, start.end) : text.part(start.begin, rest.begin));
  }
}

Value split_text(In in, Args args) {
  const int64_t most = fix(in, index_of(in, args[2]));
  const bool is_backward = is_true(in, args[3]);
  if (args[1].is_none()) return split_at_blanks(in, args[0], most, is_backward);
  Search search(in, args[0], args[1]);
  search.make_exact();
  const size_t gap = search.part.bytes().size();
  if (gap == 0) reject(in, "ValueError", "empty separator");
  Remainder rest{search.text, is_backward};
  std::vector<Value> pieces;
  while (std::ssize(pieces) != most) {
    const size_t at = search.within(in, rest.begin, rest.end, is_backward);
    if (at == kNowhere) break;
    pieces.push_back(is_backward ? search.text.part(at + gap, std::exchange(rest.end, at))
                                 : search.text.part(std::exchange(rest.begin, at + gap), at));
  }
  pieces.push_back(search.text.part(rest.begin, rest.end));
  return list_of_pieces(in, std::move(pieces), is_backward);
}

Value split_lines(In in, Args args) {
  const TextView text(in, args[0]);
  const bool keeps_ends = is_true(in, args[1]);
  const std::u32string_view breaks = text.is_binary() ? U"\n\r" : U"\n\r\v\f\x1C\x1D\x1E\x85\u2028\u2029";
  in.budget.pay_for_text(text.bytes().size(), Pass::Quote);
  std::vector<Value> lines;
  for (Remainder rest{text, false}; rest.begin < rest.end;) {
    const size_t start = rest.begin;
    rest.skip_while([&](size_t offset) { return breaks.find(text.point_at(offset)) == kNowhere; });
    const size_t end = rest.begin;
    if (end < rest.end) rest.begin = text.bytes().substr(end).starts_with("\r\n") ? end + 2 : text.after(end);
    lines.push_back(text.part(start, keeps_ends ? rest.begin : end));
  }
  return list_of_pieces(in, std::move(lines), false);
}

Value strip_text(In in, Args args) {
  TextView text(in, args[0]);
  std::u32string unwanted;
  if (!args[1].is_none()) {
    TextView letters(in, operand_for(in, args[0], args[1]));
    letters.spell_out();
    for (size_t offset = 0; offset < letters.bytes().size(); offset = letters.after(offset))
      unwanted += letters.point_at(offset);
    in.budget.spend(std::ssize(unwanted));
    std::ranges::sort(unwanted);
    const auto digits =
        std::ranges::count_if(kDigits, [&](char32_t digit) { return std::ranges::binary_search(unwanted, digit); });
    if (digits > 0 && digits < 10) text.spell_out();
  }
  const auto goes = [&](size_t offset) {
    return args[1].is_none() ? is_blank_at(text, offset) : std::ranges::binary_search(unwanted, text.point_at(offset));
  };
  Remainder rest{text, false};
  if (is_true(in, args[2])) rest.skip_while(goes);
  rest.is_backward = true;
  if (is_true(in, args[3])) rest.skip_while(goes);
  in.budget.pay_for_text(text.bytes().size(), Pass::Read);
  return text.part(rest.begin, rest.end);
}

/// Whether it is a list of strs whose number or choice is decided by data or a loop.
bool are_varying_texts(Value parts) {
  const auto* list = parts.as<Sequence>();
  const auto is_always_str = [](Value item) {
    return std::ranges::all_of(alternatives_of(item), [](const auto& one) { return one.value && is_str(*one.value); });
  };
  return list && !list->lost && std::ranges::any_of(list->repeats, is_variable) &&
         std::ranges::all_of(list->items, is_always_str);
}

Value join_text(In in, Args args) {
  if (args[0].as<Str>() && are_varying_texts(args[1]))
    return unknown_text(in, "data or a loop decides how many texts are joined", args[1].tags());
  std::vector<Value> pieces;
  for (const Value& piece : collect(in, args[1])) {
    if (!pieces.empty()) pieces.push_back(args[0]);
    pieces.push_back(piece.unknown() ? piece : operand_for(in, args[0], piece));
  }
  if (pieces.empty()) return TextView(in, args[0]).part(0, 0);
  in.budget.spend(std::ssize(pieces));
  return concatenated(in, pieces);
}

template <Case kCase>
Value change_case(In in, Args args) {
  const Textual& whole = *text_of(args[0]);
  const bool is_binary = args[0].as<Bytes>() != nullptr;
  const auto change_byte = [](char byte) {
    const char first = kCase == Case::Upper || kCase == Case::Title ? 'a' : 'A';
    return byte >= first && byte < first + 26 ? static_cast<char>(byte ^ ('a' - 'A')) : byte;
  };
  bool is_known = true;
  in.budget.pay_for_text(whole.text.bytes.size(), Pass::Quote);
  Text text = whole.text.rewritten([&](std::string_view piece, std::string& out) {
    if (is_binary || is_ascii(piece)) return void(std::ranges::transform(piece, std::back_inserter(out), change_byte));
    for (const std::string_view character : characters_of(piece)) {
      const std::optional<std::string> changed = in_case(decoded(character), kCase);
      is_known &= changed.has_value();
      out += changed.value_or("");
    }
  });
  if (!is_known) return unknown_text(in, "the other case of a letter in this text is not modelled", whole.tags);
  if (is_binary) return in.heap.make_bytes(std::move(text), whole.tags);
  return in.heap.make_str(std::move(text), whole.tags);
}

Value consists_of(In in, Args args) {
  const TextView text(in, args[0]);
  const std::string& allowed = bytes_of(in, args[1]);
  const auto is_allowed = [&](size_t offset) {
    if (text.is_binary() && text.point_at(offset) >= 0x80) return false;
    const std::string_view category = category_of(text.point_at(offset));
    return allowed.find(category) != kNowhere || allowed.find(std::string{category[0], '*'}) != kNowhere;
  };
  Remainder rest{text, false};
  rest.skip_while(is_allowed);
  in.budget.pay_for_text(rest.begin, Pass::Split);
  return Cond(rest.end > 0 && rest.begin == rest.end).with_tags(args[0].tags());
}

Value code_of_character(In in, Args args) {
  if (!text_of(args[0])) reject_type(in, args[0], "is no character");
  TextView text(in, args[0]);
  if (!decide(in, text.length() == 1)) reject(in, "TypeError", "ord() needs one character", args[0].tags());
  return code_at(text, 0).also_from(args[0].tags());
}

Value character_with_code(In in, Args args) {
  const Expr code = index_of(in, args[0]);
  if (!decide(in, code >= 0 && code <= 0x10FFFF)) reject(in, "ValueError", "no character has this number", code.tags());
  if (is_beyond_dims(code)) return unknown_text(in, "data or a loop decides this character", code.tags());
  return in.heap.make_str(encoded(static_cast<char32_t>(fix(in, code))), code.tags());
}

Value bytes_with_codes(In in, Args args) {
  std::string bytes;
  Tags tags = args[0].tags();
  for (const Value& item : collect(in, args[0])) {
    if (item.real() || item.is_none() || text_of(item)) reject_type(in, item, "cannot be used as an integer");
    const Expr code = index_of(in, item);
    if (!decide(in, code >= 0 && code < 0x100)) reject(in, "ValueError", "bytes must be in range(0, 256)", code.tags());
    bytes += static_cast<char>(fix(in, code));
    tags |= code.tags();
  }
  return in.heap.make_bytes({std::move(bytes)}, tags);
}

/// An instance of a subclass of str or bytes.
Value new_text(In in, Args args) {
  const Textual* source = text_of(args[1]);
  const Textual* text = text_of(allocate(in, &expect<Class>(in, args[0])));
  if (!source || !text) in.exceptions.refuse(args[1], "is the wrong kind of argument");
  in.budget.pay_for_copy(source->text);
  in.heap.set(*text, &Textual::text, source->text);
  in.heap.set(*text, &Object::tags, source->tags);
  return text;
}

Value is_this_text(In in, Args args) {
  const auto* str = args[0].as<Str>();
  return Cond(str && str->text.holes.empty() && str->text.bytes == bytes_of(in, args[1]));
}

Value text_made_of(In in, Args args) {
  Tags tags;
  for (const Value& source : args.positional) tags |= source.tags();
  const Unknown* cause = args[0].unknown();
  return cause ? unknown_text(in, *cause, tags) : unknown_text(in, bytes_of(in, args[0]) + " is not modelled", tags);
}

Value described_text(In in, Args args) {
  const Value text = unknown_text(in, bytes_of(in, args[1]), {});
  in.heap.store(*text.object(), "(description)"_n, &expect<Str>(in, args[0]));
  return text;
}

constexpr auto kTextPrimitives = std::to_array<Primitive>({
    {"bytes_with_codes", 1, bytes_with_codes},
    {"casefold", 1, change_case<Case::Folded>},
    {"chr", 1, character_with_code},
    {"consists_of", 2, consists_of},
    {"described_text", 2, described_text},
    {"description_of", 1,
     [](In /*in*/, Args args) { return description_of(args[0]) ? *description_of(args[0]) : Value(); }, kAny},
    {"find", 5, find_part},
    {"has_prefix", 2, has_affix<false>},
    {"has_suffix", 2, has_affix<true>},
    {"is_text", 2, is_this_text, kAny},
    {"is_unknown_text", 1, [](In /*in*/, Args args) -> Value { return Cond(is_unknown_text(args[0])); }, kAny},
    {"join", 2, join_text},
    {"lower", 1, change_case<Case::Lower>},
    {"new_str", 2, new_text},
    {"ord", 1, code_of_character},
    {"split", 4, split_text},
    {"split_lines", 2, split_lines},
    {"strip", 4, strip_text},
    {"titlecase", 1, change_case<Case::Title>},
    {"unknown_text", 1, text_made_of, kAny},
    {"upper", 1, change_case<Case::Upper>},
});

}  // namespace

std::span<const Primitive> text_primitives() { return kTextPrimitives; }

}  // namespace shapeproof::python
