#include "tokens.h"

#include <algorithm>
#include <array>

#include "errors.h"
#include "identifiers.h"

namespace shapeproof::python {
namespace {

using Kind = Token::Kind;

constexpr size_t kMaxTokens = 1'000'000;

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
     "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
     "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
     "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});
static_assert(std::ranges::is_sorted(kKeywords));

/// Each comes before any that it starts with.
constexpr auto kLongSymbols =
    std::to_array<std::string_view>({"**=", "//=", ">>=", "<<=", "...", "==", "!=", "<=", ">=", "->", "**", "//",
                                     "<<",  ">>",  "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "@=", ":="});
constexpr std::string_view kShortSymbols = "=.,:+-*/%&|^~<>@;!";
constexpr std::string_view kOpening = "([{";
constexpr std::string_view kClosing = ")]}";
constexpr std::string_view kDecimal = "0123456789";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return static_cast<unsigned>((byte | 0x20) - 'a') < 26 || letter == '_' || is_digit(letter) || byte >= 0x80;
}

bool is_string_prefix(std::string word) {
  constexpr auto kPrefixes = std::to_array<std::string_view>({"", "b", "br", "f", "fr", "r", "rt", "t", "u"});
  for (char& letter : word) letter |= 0x20;
  std::ranges::sort(word);
  return std::ranges::count(kPrefixes, word) > 0;
}

/// Python wants lines to agree both when a tab reaches the next multiple of 8, and when it counts as 1.
struct Indentation {
  size_t columns = 0;
  size_t characters = 0;
};

struct Quoting {
  Token start;
  std::string_view quote;
  bool is_raw;
  bool has_fields;
};

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view source) : source_(source) { tokens_.reserve(source.size() / 6); }

  std::vector<Token> run() && {
    while (start_line()) {
      for (skip_blanks(); !is_done() && next() != '\n'; skip_blanks()) read_token();
      require_closed();
      add(Kind::Newline, here());
    }
    for (size_t open = 1; open < indents_.size(); ++open) add(Kind::Dedent, here());
    add(Kind::End, here());
    return std::move(tokens_);
  }

 private:
  bool is_done() const { return at_ >= source_.size(); }
  char next(size_t ahead = 0) const { return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0'; }
  bool is_next_among(std::string_view letters) const { return letters.find(next()) != std::string_view::npos; }
  std::string_view rest() const { return source_.substr(at_); }
  [[noreturn]] void fail(const std::string& cause) const { throw SyntaxError(line_, cause); }

  void advance() {
    if (source_[at_++] != '\n') return;
    ++line_;
    line_start_ = at_;
  }

  /// A token that starts here.
  Token here() const { return {Kind::End, line_, static_cast<uint32_t>(at_ - line_start_), source_.substr(at_, 0)}; }

  /// Adds a token that ends here.
  const Token& add(Kind kind, Token token) {
    if (tokens_.size() == kMaxTokens) throw beyond_limit(line_, "it has over a million tokens");
    token.kind = kind;
    token.text = std::string_view(token.text.begin(), rest().begin());
    return tokens_.emplace_back(token);
  }

  const Token& add_symbol(size_t length) {
    const Token start = here();
    at_ += length;
    return add(Kind::Symbol, start);
  }

  void skip_comment() { at_ = std::min(source_.find('\n', at_), source_.size()); }

  void join_lines() {
    if (next(1) != '\n') fail("something follows the backslash that continues the line");
    if (at_ + 2 == source_.size()) fail("the last line ends in a backslash");
    advance();
    advance();
  }

  void skip_blanks() {
    for (char letter = next();; letter = next()) {
      if (letter == ' ' || letter == '\t' || letter == '\f' || (letter == '\n' && !brackets_.empty())) {
        advance();
      } else if (letter == '#') {
        skip_comment();
      } else if (letter == '\\') {
        join_lines();
      } else {
        return;
      }
    }
  }

  Indentation read_indentation() {
    Indentation found;
    size_t before_backslash = 0;
    for (char blank = next(); is_next_among(" \t\f\\"); blank = next()) {
      if (blank == '\\') {
        if (before_backslash == 0) before_backslash = found.columns;
        join_lines();
        continue;
      }
      const size_t columns = blank == '\t' ? (found.columns / 8 + 1) * 8 : found.columns + 1;
      found = blank == '\f' ? Indentation{} : Indentation{columns, found.characters + 1};
      ++at_;
    }
    return before_backslash > 0 ? Indentation{before_backslash, before_backslash} : found;
  }

  /// Goes to the next line that has code. False if there is none.
  bool start_line() {
    while (!is_done()) {
      const Indentation found = read_indentation();
      if (next() == '#') skip_comment();
      if (is_done()) break;
      if (next() != '\n') {
        indent_to(found);
        return true;
      }
      advance();
    }
    return false;
  }

  void indent_to(Indentation found) {
    const bool is_deeper = found.columns > indents_.back().columns;
    for (; found.columns < indents_.back().columns; indents_.pop_back()) add(Kind::Dedent, here());
    const Indentation open = indents_.back();
    if (!is_deeper && found.columns != open.columns) fail("its indentation matches no block around it");
    if (is_deeper ? found.characters <= open.characters : found.characters != open.characters)
      fail("its indentation mixes tabs and spaces in another way than its block");
    if (!is_deeper) return;
    indents_.push_back(found);
    add(Kind::Indent, here());
  }

  void read_token() {
    if (is_digit(next()) || (next() == '.' && is_digit(next(1)))) return read_number();
    if (is_in_word(next()) || next() == '"' || next() == '\'') return read_word();
    if (is_next_among(kOpening)) return open_bracket();
    if (is_next_among(kClosing)) return close_bracket();
    if (!is_next_among(kShortSymbols)) fail(std::string("the character ") + next() + " has no meaning in Python");
    const auto* symbol =
        std::ranges::find_if(kLongSymbols, [&](std::string_view one) { return rest().starts_with(one); });
    add_symbol(symbol != kLongSymbols.end() ? symbol->size() : 1);
  }

  void open_bracket() {
    if (brackets_.size() == kMaxNesting) throw nested_too_deeply(line_);
    brackets_.push_back(add_symbol(1));
  }

  void close_bracket() {
    const char closing = next();
    if (brackets_.empty()) fail(std::string("the ") + closing + " closes nothing");
    const Token& open = brackets_.back();
    if (kOpening.find(open.text) != kClosing.find(closing))
      fail(std::string("the ") + closing + " does not match the " + open.text[0] + " of line " +
           std::to_string(open.line));
    brackets_.pop_back();
    add_symbol(1);
  }

  void require_closed() const {
    if (brackets_.empty()) return;
    throw SyntaxError(brackets_.back().line, "the " + std::string(brackets_.back().text) + " is never closed");
  }

  /// A name, a keyword, or a string with its prefix.
  void read_word() {
    const Token start = here();
    while (is_in_word(next())) ++at_;
    const std::string_view word(start.text.begin(), rest().begin());
    if ((next() == '"' || next() == '\'') && is_string_prefix(std::string(word))) return read_string(start);
    if (const std::string fault = fault_in_identifier(word); !fault.empty()) fail(fault);
    add(std::ranges::binary_search(kKeywords, word) ? Kind::Symbol : Kind::Name, start);
  }

  /// At least one, with single underscores between them.
  void read_digits(std::string_view digits) {
    for (bool is_due = true; is_due; at_ += size_t{is_due}) {
      if (!is_next_among(digits)) fail("this is no valid number");
      while (is_next_among(digits)) ++at_;
      is_due = next() == '_';
    }
  }

  void read_decimal() {
    const size_t start = at_;
    if (next() != '.') read_digits(kDecimal);
    const std::string_view whole = source_.substr(start, at_ - start);
    if (next() == '.') {
      ++at_;
      if (is_digit(next())) read_digits(kDecimal);
    }
    const bool has_sign = next(1) == '+' || next(1) == '-';
    if (is_next_among("eE") && (has_sign || is_digit(next(1)))) {
      at_ += has_sign ? 2 : 1;
      read_digits(kDecimal);
    }
    if (is_next_among("jJ")) ++at_;
    if (at_ == start + whole.size() && whole.starts_with('0') && whole.find_first_not_of("0_") != std::string::npos)
      fail("an integer cannot start with 0; an octal one starts with 0o");
  }

  void read_number() {
    constexpr auto kDigits = std::to_array<std::string_view>({"01", "01234567", "0123456789abcdefABCDEF"});
    // Python still takes these without a space before them.
    constexpr auto kMayFollow = std::to_array<std::string_view>({"and", "else", "for", "if", "in", "is", "not", "or"});
    const Token start = here();
    const size_t radix = std::string_view("box").find(static_cast<char>(next(1) | 0x20));
    if (next() == '0' && radix < kDigits.size()) {
      at_ += next(2) == '_' ? 3 : 2;
      read_digits(kDigits[radix]);
    } else {
      read_decimal();
    }
    if (is_in_word(next()) && std::ranges::none_of(kMayFollow, [&](auto word) { return rest().starts_with(word); }))
      fail("this is no valid number");
    add(Kind::Number, start);
  }

  void read_string(const Token& prefix) {
    const std::string_view quote = rest().substr(0, next(1) == next() && next(2) == next() ? 3 : 1);
    at_ += quote.size();
    const Token start = add(Kind::StringStart, prefix);
    read_text({start, quote, start.has_prefix("rR"), start.has_prefix("fFtT")}, false);
    const Token end = here();
    at_ += quote.size();
    add(Kind::StringEnd, end);
  }

  void skip_escape(const Quoting& string) {
    const bool names_a_character = string.has_fields && !string.is_raw && rest().starts_with("\\N{");
    ++at_;
    if (names_a_character) {
      at_ = std::min(source_.find_first_of("}\n\"'", at_), source_.size());
      if (next() == '}') ++at_;
    } else if (!is_done() && !(string.has_fields && is_next_among("{}"))) {
      advance();
    }
  }

  /// Up to the closing quote or, in a format spec, up to the end of its field.
  void read_text(const Quoting& string, bool is_spec) {
    Token start = here();
    while (next() != string.quote[0] || !rest().starts_with(string.quote)) {
      const char letter = next();
      const bool ends_line = is_done() || (letter == '\n' && string.quote.size() == 1);
      if (is_spec && (ends_line || letter == '}')) break;
      if (ends_line) throw SyntaxError(string.start.line, "the string is never closed");
      if (letter == '\\') {
        skip_escape(string);
      } else if (!string.has_fields || (letter != '{' && letter != '}')) {
        advance();
      } else if (next(1) == letter && !is_spec) {
        at_ += 2;
      } else {
        if (letter == '}') fail("a single } in an f-string must be doubled");
        add(Kind::StringText, start);
        read_field(string);
        start = here();
      }
    }
    add(Kind::StringText, start);
  }

  void read_field(const Quoting& string) {
    open_bracket();
    const size_t depth = brackets_.size();
    for (skip_blanks(); brackets_.size() > depth || !is_next_among(":}"); skip_blanks()) {
      if (is_done()) require_closed();
      read_token();
    }
    if (next() == ':') {
      add_symbol(1);
      read_text(string, true);
      skip_blanks();
    }
    if (next() != '}') fail("a field of the f-string is never closed");
    close_bracket();
  }

  std::string_view source_;
  size_t at_ = 0;
  uint32_t line_ = 1;
  size_t line_start_ = 0;
  std::vector<Indentation> indents_{1};
  std::vector<Token> brackets_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) { return Tokenizer(source).run(); }

}  // namespace shapeproof::python
