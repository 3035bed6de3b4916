#include "regex_syntax.h"

#include <fmt/ranges.h>

#include <charconv>

#include "../syntax/errors.h"
#include "../syntax/unicode.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::python {
namespace {

enum RegexFlag : uint16_t {
  kIgnoreCase = 2,
  kMultiline = 8,
  kDotAll = 16,
  kUnicode = 32,
  kVerbose = 64,
  kAscii = 256,
};

constexpr std::string_view kDecimal = "0123456789";
constexpr std::string_view kOctal = "01234567";

[[noreturn]] void leave_out(const std::string& what) {
  throw ir::Unmodelled{ir::Problem::Unsupported, what + " in a regular expression is not modelled"};
}

bool is_among(char32_t letter, std::string_view letters) {
  return letter < 0x80 && letters.find(static_cast<char>(letter)) != std::string_view::npos;
}

bool is_ascii_letter(char32_t letter) { return letter < 0x80 && std::isalpha(static_cast<int>(letter)) != 0; }

size_t number_in(const std::string& digits, int base = 10) {
  uint32_t number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ec != std::errc())
    leave_out("so large a number");
  return number;
}

/// What `\d`, `\s` or `\w` takes, and what its opposite leaves.
std::string_view members_of(char32_t letter, unsigned flags) {
  const bool is_ascii_only = (flags & kAscii) != 0;
  if (is_among(letter, "dD")) return is_ascii_only ? "0-9" : R"(\p{Nd})";
  if (is_among(letter, "sS")) return is_ascii_only ? R"(\t-\r\x20)" : R"(\t-\r\x1c-\x1f\x85\p{Z})";
  return is_ascii_only ? "A-Za-z0-9_" : R"(\p{L}\p{N}_)";
}

std::string category(char32_t letter, unsigned flags) {
  return fmt::format("[{}{}]", is_among(letter, "DSW") ? "^" : "", members_of(letter, flags));
}

/// PCRE2 can nest classes, but then fails to measure a look-behind.
std::string class_of(const std::string& members, std::vector<std::string> opposites, bool is_negated) {
  if (opposites.empty()) return (is_negated ? "[^" : "[") + members + "]";
  if (!members.empty()) opposites.push_back("[" + members + "]");
  const std::string any = fmt::format("(?>{})", fmt::join(opposites, "|"));
  return is_negated ? "(?:(?!" + any + ")(?s:.))" : any;
}

class RegexTranslator {
 public:
  RegexTranslator(std::string_view pattern, unsigned flags) : flags_(flags) {
    for (const std::string_view character : characters_of(pattern)) pattern_ += decoded(character);
  }

  Regex whole() {
    if ((flags_ & ~unsigned{kIgnoreCase | kMultiline | kDotAll | kUnicode | kVerbose | kAscii}) != 0)
      leave_out("this flag");
    const std::string body = alternatives(0);
    if (!is_over()) fail("unbalanced parenthesis", at_);
    if (greatest_condition_ > regex_.groups) fail(fmt::format("invalid group reference {}", greatest_condition_), 0);
    if ((flags_ & kAscii) != 0 && (flags_ & kUnicode) != 0) leave_out("both ASCII and UNICODE");
    regex_.flags = flags_ | ((flags_ & kAscii) != 0 ? 0U : unsigned{kUnicode});
    regex_.pcre = "(*LF)" + under_flags(body) + "(?C)";
    return std::move(regex_);
  }

 private:
  /// What a repeat would apply to.
  enum class Last : uint8_t { Nothing, Atom, Repeat };

  [[noreturn]] static void fail(std::string message, size_t position) {
    throw RegexError{std::move(message), position};
  }

  bool is_over() const { return at_ == pattern_.size(); }
  bool sees(std::string_view letters) const { return !is_over() && is_among(pattern_[at_], letters); }
  bool takes(char letter) {
    if (!sees({&letter, 1})) return false;
    ++at_;
    return true;
  }
  char32_t next(const char* if_over) {
    if (is_over()) fail(if_over, at_);
    return pattern_[at_++];
  }
  std::string take_run(std::string_view letters, size_t most = SIZE_MAX) {
    std::string run;
    while (run.size() < most && sees(letters)) run += static_cast<char>(pattern_[at_++]);
    return run;
  }
  std::string text_since(size_t start) const {
    std::string text;
    for (const char32_t letter : pattern_.substr(start, at_ - start)) text += encoded(letter);
    return text;
  }

  std::string under_flags(const std::string& body) {
    const auto option = [&](RegexFlag flag, const char* letter) { return (flags_ & flag) != 0 ? letter : ""; };
    regex_.ignores_case |= (flags_ & kIgnoreCase) != 0;
    return fmt::format("(?^{}{}{}{}:{})", option(kIgnoreCase, "i"), option(kMultiline, "m"), option(kDotAll, "s"),
                       option(kAscii, "r"), body);
  }

  std::string literal(char32_t letter) const {
    if (is_ascii_letter(letter)) return encoded(letter);
    if (letter >= 0x80 && (flags_ & kAscii) != 0 && (flags_ & kIgnoreCase) != 0)
      leave_out("ignoring only ASCII's case");
    return fmt::format("\\x{{{:x}}}", static_cast<uint32_t>(letter));
  }

  void note_range(char32_t first, char32_t last) {
    regex_.tells_digits_apart |= first <= '9' && last >= '0' && (first > '0' || last < '9');
  }

  std::string single(char32_t letter) {
    note_range(letter, letter);
    return literal(letter);
  }

  std::string alternatives(size_t depth) {
    if (depth > kMaxNesting) leave_out("such deep nesting");
    std::string pcre = sequence(depth, depth == 0);
    while (takes('|')) pcre += "|" + sequence(depth, false);
    return pcre;
  }

  std::string sequence(size_t depth, bool is_first) {
    std::string pcre;
    Last last = Last::Nothing;
    while (!is_over() && !sees("|)")) {
      const size_t start = at_;
      if (takes_aside(is_first && pcre.empty())) continue;
      if (const std::optional<std::string> count = take_repeat()) {
        if (last != Last::Atom) fail(last == Last::Repeat ? "multiple repeat" : "nothing to repeat", start);
        pcre += *count + take_run("?+", 1) + "(?C)";
        last = Last::Repeat;
      } else if (const std::optional<std::string> place = take_anchor()) {
        pcre += *place;
        last = Last::Nothing;
      } else {
        pcre += atom(depth);
        last = Last::Atom;
      }
    }
    return "(?C)" + pcre;
  }

  /// Passes over a comment, a verbose pattern's space, or the flags of the whole pattern.
  bool takes_aside(bool is_at_start) {
    const size_t start = at_;
    const auto skip_to = [&](char end) {
      while (!is_over() && !sees({&end, 1})) at_ = std::min(at_ + (sees("\\") ? 2 : 1), pattern_.size());
      return takes(end);
    };
    if ((flags_ & kVerbose) != 0 && sees(" \t\n\r\v\f#")) return pattern_[at_++] != '#' || skip_to('\n') || is_over();
    if (takes('(') && takes('?')) {
      if (takes('#')) {
        if (!skip_to(')')) fail("missing ), unterminated comment", start);
        return true;
      }
      if (const unsigned added = take_flags(); added != 0 && takes(')')) {
        if (!is_at_start) fail("global flags not at the start of the expression", start);
        flags_ |= added;
        return true;
      }
    }
    at_ = start;
    return false;
  }

  unsigned take_flags() {
    constexpr std::string_view kLetters = "imsuxa";
    constexpr std::array kFlags{kIgnoreCase, kMultiline, kDotAll, kUnicode, kVerbose, kAscii};
    unsigned flags = 0;
    for (const char letter : take_run(kLetters)) flags |= kFlags.at(kLetters.find(letter));
    if (sees("Lt")) leave_out("this flag");
    return flags;
  }

  std::optional<std::string> take_repeat() {
    if (sees("*+?")) return take_run("*+?", 1);
    const size_t start = at_;
    if (takes('{') && !sees("}")) {
      const std::string least = take_run(kDecimal);
      const std::string most = takes(',') ? take_run(kDecimal) : least;
      if (takes('}')) {
        if (!least.empty() && !most.empty() && number_in(least) > number_in(most))
          fail("min repeat greater than max repeat", start + 1);
        return "{" + (least.empty() ? "0" : least) + "," + most + "}";
      }
    }
    at_ = start;
    return std::nullopt;
  }

  std::optional<std::string> take_anchor() {
    if (sees("^$")) return take_run("^$", 1);
    const size_t start = at_;
    if (takes('\\')) {
      const std::string word = category('w', flags_);
      if (takes('A')) return "\\A";
      if (takes('Z')) return "\\z";
      if (takes('b')) return fmt::format("(?:(?<={0})(?!{0})|(?<!{0})(?={0}))", word);
      if (takes('B')) return fmt::format(R"((?:(?<={0})(?={0})|(?<!{0})(?!{0})(?!\A\z)))", word);
    }
    at_ = start;
    return std::nullopt;
  }

  std::string atom(size_t depth) {
    if (takes('.')) return ".";
    if (takes('[')) return character_class();
    if (takes('(')) return group(depth);
    if (!takes('\\')) return single(pattern_[at_++]);
    if (sees("dDsSwW")) return category(pattern_[at_++], flags_);
    const size_t start = at_;
    if (sees("123456789") && take_run(kOctal, 3).size() < 3) {
      at_ = start;
      return reference(number_in(take_run(kDecimal, 2)), start);
    }
    at_ = start;
    return single(escaped());
  }

  std::string reference(size_t number, size_t start) {
    regex_.tells_digits_apart = true;
    if (number > regex_.groups) fail(fmt::format("invalid group reference {}", number), start);
    if (std::ranges::count(open_groups_, number) > 0) fail("cannot refer to an open group", start);
    if (is_behind_) leave_out("a reference in a look-behind");
    return fmt::format("\\g{{{}}}", number);
  }

  /// The character that an escape stands for, after its backslash.
  char32_t escaped() {
    const size_t start = at_ - 1;
    if (sees(kOctal)) {
      const size_t code = number_in(take_run(kOctal, 3), 8);
      if (code > 0377) fail("octal escape value " + text_since(start) + " outside of range 0-0o377", start);
      return static_cast<char32_t>(code);
    }
    if (is_over()) fail("bad escape (end of pattern)", start);
    const char32_t letter = pattern_[at_++];
    if (constexpr std::string_view kNamed = "abfnrtv"; is_among(letter, kNamed))
      return static_cast<char32_t>(std::string_view("\a\b\f\n\r\t\v")[kNamed.find(static_cast<char>(letter))]);
    if (constexpr std::string_view kHex = "xuU"; is_among(letter, kHex)) {
      const size_t length = size_t{2} << kHex.find(static_cast<char>(letter));
      const std::string digits = take_run("0123456789abcdefABCDEF", length);
      if (digits.size() < length) fail("incomplete escape " + text_since(start), start);
      return static_cast<char32_t>(number_in(digits, 16));
    }
    if (letter == 'N') leave_out("a character's name");
    if (is_ascii_letter(letter) || is_among(letter, kDecimal)) fail("bad escape " + text_since(start), start);
    return letter;
  }

  std::string character_class() {
    const size_t start = at_ - 1;
    std::string members;
    std::vector<std::string> opposites;
    const bool is_negated = takes('^');
    // A category has no character.
    const auto take_member = [&]() -> std::optional<char32_t> {
      if (is_over()) fail("unterminated character set", start);
      const bool is_escape = takes('\\');
      if (is_escape && sees("dDsSwW")) {
        if (sees("DSW")) {
          opposites.push_back(category(pattern_[at_++], flags_));
        } else {
          members += members_of(pattern_[at_++], flags_);
        }
        return std::nullopt;
      }
      const char32_t letter = is_escape ? escaped() : pattern_[at_++];
      members += literal(letter);
      return letter;
    };
    while ((members.empty() && opposites.empty()) || !takes(']')) {
      const size_t range_start = at_;
      const std::optional<char32_t> first = take_member();
      const bool has_dash = takes('-');
      if (!has_dash || sees("]")) {
        if (first) note_range(*first, *first);
        if (has_dash) members += literal('-');
        continue;
      }
      members += '-';
      const std::optional<char32_t> last = take_member();
      if (!first || !last || *last < *first) fail("bad character range " + text_since(range_start), range_start);
      note_range(*first, *last);
    }
    return class_of(members, std::move(opposites), is_negated);
  }

  std::string take_name(char end) {
    const size_t start = at_;
    while (!is_over() && !sees({&end, 1})) ++at_;
    std::string name = text_since(start);
    if (name.empty()) fail("missing group name", start);
    if (!takes(end)) fail(fmt::format("missing {}, unterminated name", end), start);
    if (!is_ascii(name)) leave_out("a name beyond ASCII");
    return name;
  }

  /// 0 if no group has it.
  size_t group_named(const std::string& name) const {
    const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    if (is_among(name[0], kDecimal) || !std::ranges::all_of(name, is_in_name))
      fail("bad character in group name '" + name + "'", at_ - name.size() - 1);
    const auto found = std::ranges::find(regex_.names, name, &std::pair<std::string, size_t>::first);
    return found != regex_.names.end() ? found->second : 0;
  }

  size_t earlier_group(const std::string& name) const {
    const size_t number = group_named(name);
    if (number == 0) fail("unknown group name '" + name + "'", at_ - name.size() - 1);
    return number;
  }

  /// The rest of a group, with its end.
  std::string inside(size_t depth, size_t start) {
    std::string pcre = alternatives(depth + 1);
    if (!takes(')')) fail("missing ), unterminated subpattern", start);
    return pcre;
  }

  std::string capture(size_t depth, size_t start) {
    open_groups_.push_back(++regex_.groups);
    const std::string pcre = inside(depth, start);
    open_groups_.pop_back();
    return "(" + pcre + ")";
  }

  std::string named_group(size_t depth, size_t start) {
    if (takes('=')) return reference(earlier_group(take_name(')')), start + 4);
    if (!takes('<')) fail("unknown extension ?P" + encoded(next("unexpected end of pattern")), start + 1);
    const std::string name = take_name('>');
    if (const size_t earlier = group_named(name); earlier != 0)
      fail(fmt::format("redefinition of group name '{}' as group {}; was group {}", name, regex_.groups + 1, earlier),
           start + 4);
    regex_.names.emplace_back(name, regex_.groups + 1);
    return capture(depth, start);
  }

  std::string conditional(size_t depth, size_t start) {
    if (depth > kMaxNesting || is_behind_) leave_out("this condition");
    const std::string name = take_name(')');
    const size_t number = name.find_first_not_of(kDecimal) == std::string::npos ? number_in(name) : earlier_group(name);
    if (number == 0) fail("bad group number", start + 3);
    if (std::ranges::count(open_groups_, number) > 0) leave_out("a condition on an open group");
    greatest_condition_ = std::max(greatest_condition_, number);
    std::string pcre = sequence(depth + 1, false);
    if (takes('|')) pcre += "|" + sequence(depth + 1, false);
    if (sees("|")) fail("conditional backref with more than two branches", at_);
    if (!takes(')')) fail("missing ), unterminated subpattern", start);
    return fmt::format("(?({}){})", number, pcre);
  }

  std::string look_behind(size_t depth, size_t start) {
    const std::string sign = take_run("=!", 1);
    if (sign.empty()) fail("unknown extension ?<" + encoded(next("unexpected end of pattern")), start + 1);
    const bool was_behind = std::exchange(is_behind_, true);
    // The inner group makes PCRE2 insist on one length for all alternatives, as Python does.
    const std::string pcre = "(?<" + sign + "(?:" + inside(depth, start) + "))";
    is_behind_ = was_behind;
    return "(?:" + pcre + ")";
  }

  std::string with_flags(size_t depth, size_t start) {
    constexpr unsigned kAlphabets = kAscii | kUnicode;
    const unsigned added = take_flags();
    const bool removes = takes('-');
    const unsigned removed = removes ? take_flags() : 0;
    if (!takes(':') || (removes && removed == 0) || (removed & (added | kAlphabets)) != 0 ||
        (added & kAlphabets) == kAlphabets)
      fail("bad inline flags", at_);
    const unsigned outer = flags_;
    flags_ = ((flags_ & ((added & kAlphabets) != 0 ? ~kAlphabets : ~0U)) | added) & ~removed;
    const std::string pcre = under_flags(inside(depth, start));
    flags_ = outer;
    return pcre;
  }

  std::string group(size_t depth) {
    const size_t start = at_ - 1;
    if (!takes('?')) return capture(depth, start);
    if (takes('P')) return named_group(depth, start);
    if (takes('(')) return conditional(depth, start);
    if (takes('<')) return look_behind(depth, start);
    if (sees("imsuxa-")) return with_flags(depth, start);
    const char32_t kind = next("unexpected end of pattern");
    if (!is_among(kind, ":>=!")) fail("unknown extension ?" + encoded(kind), start + 1);
    const std::string pcre = "(?" + encoded(kind) + inside(depth, start) + ")";
    return is_among(kind, "=!") ? "(?:" + pcre + ")" : pcre;
  }

  std::u32string pattern_;
  size_t at_ = 0;
  unsigned flags_;
  Regex regex_;
  std::vector<size_t> open_groups_;
  size_t greatest_condition_ = 0;
  bool is_behind_ = false;
};

}  // namespace

Regex translate_regex(std::string_view pattern, unsigned flags) { return RegexTranslator(pattern, flags).whole(); }

}  // namespace shapeproof::python
