// The syntax of OmegaConf's `${...}`.
#include "scalar.h"
#include "shapeproof/frontends/omegaconf.h"

namespace shapeproof::config {
namespace {

using Form = Expression::Form;

constexpr size_t kMaxNesting = 32;
constexpr size_t kMaxLength = size_t{1} << 16;

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

Expression literal(Node node) { return {.literal = seal(std::move(node))}; }

/// Collects text in which interpolations may stand.
class Pieces {
 public:
  void add(std::string_view text) { pending_ += text; }
  void add(char c) { pending_ += c; }
  void add(Expression interpolation) {
    flush();
    parts_.push_back(std::move(interpolation));
  }

  Expression as(Form form) && {
    flush();
    return {.form = form, .parts = std::move(parts_)};
  }

  /// An interpolation with nothing around it keeps its type.
  Expression as_value() && {
    if (parts_.empty()) return literal(string_node(pending_));
    return parts_.size() == 1 && pending_.empty() ? std::move(parts_[0]) : std::move(*this).as(Form::Text);
  }

 private:
  void flush() {
    if (!pending_.empty()) parts_.push_back(literal(string_node(pending_)));
    pending_.clear();
  }

  std::vector<Expression> parts_;
  std::string pending_;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {
    if (text.size() > kMaxLength) throw Unresolvable("text with `${` in it is over 64 KiB long");
  }

  /// Up to a closing quote, or else to the end. Backslashes escape only before `${` and before that quote.
  Pieces text(std::string_view quote = "") {
    Pieces pieces;
    const auto at_quote = [&] { return !quote.empty() && rest_.starts_with(quote); };
    while (!rest_.empty() && !at_quote()) {
      size_t backslashes = 0;
      while (take("\\")) ++backslashes;
      const bool is_special = rest_.starts_with("${") || at_quote();
      pieces.add(std::string(is_special ? backslashes / 2 : backslashes, '\\'));
      if (!is_special || backslashes % 2 == 1) {
        if (!rest_.empty()) pieces.add(pop());
      } else if (!at_quote()) {
        pieces.add(interpolation());
      }
    }
    expect(quote);
    return pieces;
  }

  Expression argument() {
    for (const std::string_view quote : {"'", "\""}) {
      if (take(quote)) return text(quote).as(Form::Text);
    }
    if (take("[")) return {.form = Form::List, .parts = arguments("]")};
    return take("{") ? map() : unquoted(",]}");
  }

  void expect_end() const {
    if (!rest_.empty()) throw malformed();
  }

 private:
  Descent descend() {
    if (depth_ == kMaxNesting) throw Unresolvable("`${...}` is nested over 32 levels deep");
    return Descent(depth_);
  }

  Expression interpolation() {
    const Descent descent = descend();
    expect("${");
    skip_blanks();
    Pieces path;
    while (take(".")) path.add('.');
    for (bool is_first = true;; is_first = false) {
      if (take("[")) {
        path.add(is_first ? "" : ".");
        key(path);
        expect("]");
      } else if (is_first || take(".")) {
        path.add(is_first ? "" : ".");
        key(path);
      } else {
        break;
      }
    }
    skip_blanks();
    if (take("}")) return std::move(path).as(Form::Reference);
    expect(":");
    Expression call{.form = Form::Call, .parts = arguments("}")};
    call.parts.insert(call.parts.begin(), std::move(path).as(Form::Text));
    return call;
  }

  void key(Pieces& path) {
    if (rest_.starts_with("${")) return path.add(interpolation());
    const std::string_view name = rest_.substr(0, rest_.find_first_of("\\{}()[]:. \t'\""));
    if (name.empty()) throw malformed();
    path.add(name);
    rest_.remove_prefix(name.size());
  }

  std::vector<Expression> arguments(std::string_view closer) {
    const Descent descent = descend();
    std::vector<Expression> parts;
    skip_blanks();
    if (take(closer)) return parts;
    do {
      skip_blanks();
      parts.push_back(argument());
      skip_blanks();
    } while (take(","));
    expect(closer);
    return parts;
  }

  Expression map() {
    const Descent descent = descend();
    Expression map{.form = Form::Map};
    skip_blanks();
    if (take("}")) return map;
    do {
      skip_blanks();
      map.parts.push_back(unquoted(":"));
      if (map.parts.back().form != Form::Literal) throw malformed();
      skip_blanks();
      expect(":");
      skip_blanks();
      map.parts.push_back(argument());
      skip_blanks();
    } while (take(","));
    expect("}");
    return map;
  }

  /// Blanks count inside it, but not before what ends it.
  Expression unquoted(std::string_view enders) {
    const std::string_view start = rest_;
    Pieces pieces;
    while (!rest_.empty() && !is_among(rest_[0], enders)) {
      if (is_among(rest_[0], " \t")) {
        const std::string_view blanks = skip_blanks();
        if (!rest_.empty() && !is_among(rest_[0], enders)) pieces.add(blanks);
      } else if (rest_.starts_with("${")) {
        pieces.add(interpolation());
      } else if (rest_[0] == '\\' && rest_.size() > 1 && is_among(rest_[1], "\\()[]{}:=, \t")) {
        pop();
        pieces.add(pop());
      } else if (std::isalnum(static_cast<unsigned char>(rest_[0])) || is_among(rest_[0], "_/-\\+.$%*@?|:")) {
        pieces.add(pop());
      } else {
        throw malformed();
      }
    }
    const std::string written(trim(start.substr(0, start.size() - rest_.size())));
    Node scalar = argument_scalar(written);
    return scalar.kind == Kind::String ? std::move(pieces).as_value() : literal(std::move(scalar));
  }

  char pop() {
    const char c = rest_[0];
    rest_.remove_prefix(1);
    return c;
  }

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) throw malformed();
  }

  std::string_view skip_blanks() {
    const std::string_view blanks = rest_.substr(0, rest_.find_first_not_of(" \t"));
    rest_.remove_prefix(blanks.size());
    return blanks;
  }

  Malformed malformed() const {
    Malformed error(rest_.empty() ? "`${...}` ends too early" : "`${...}` is not in OmegaConf's syntax");
    return error;
  }

  std::string_view rest_;
  size_t depth_ = 0;
};

}  // namespace

Expression parse_interpolation(std::string_view text) { return Parser(text).text().as_value(); }

Expression parse_argument(std::string_view text) {
  // Outside `${...}` no bracket or comma takes up the blanks, so they are part of the text.
  if (trim(text) != text || text.empty()) throw Unresolvable("the text to decode is empty or has blanks around it");
  Parser parser(text);
  Expression argument = parser.argument();
  parser.expect_end();
  return argument;
}

}  // namespace shapeproof::config
