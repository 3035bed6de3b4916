#include "shell_syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "shapeproof/ir/program.h"
#include "shell_tokens.h"

namespace shapeproof::launch {
namespace {

using Kind = Statement::Kind;

constexpr size_t kMaxDepth = 100;
constexpr auto kEndsOfBlock = std::to_array<std::string_view>({"then", "elif", "else", "fi", "do", "done", "}", ")"});
constexpr auto kUnfollowed = std::to_array<std::string_view>({"while", "until", "case", "function", "select", "eval"});

class Parser {
 public:
  explicit Parser(std::span<const Token> tokens) : rest_(tokens) {}

  Statement script() {
    Statement all = block();
    if (!rest_.empty()) refuse(fmt::format("'{}' is out of place", next()));
    return all;
  }

 private:
  std::string_view next() const {
    if (rest_.empty()) return "";
    return rest_[0].symbol.empty() ? rest_[0].word.plain() : rest_[0].symbol;
  }
  bool is_at_word() const { return !rest_.empty() && rest_[0].symbol.empty(); }

  const Spelling& advance() {
    last_ = &rest_[0].word;
    rest_ = rest_.subspan(1);
    return *last_;
  }

  bool take(std::string_view text) {
    const bool is_next = next() == text;
    if (is_next) advance();
    return is_next;
  }

  void skip_line_ends() {
    while (take(";")) continue;
  }

  void expect(std::string_view text) {
    if (!take(text)) refuse(fmt::format("expected '{}'", text));
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    refuse_at(rest_.empty() ? last_->place : rest_[0].word.place, cause);
  }

  void descend() {
    if (++depth_ > kMaxDepth) refuse("it is nested too deeply");
  }

  Statement block() {
    descend();
    Statement all;
    for (skip_line_ends(); !rest_.empty() && std::ranges::count(kEndsOfBlock, next()) == 0; skip_line_ends()) {
      all.parts.push_back(chain());
      take("&");
    }
    --depth_;
    return all;
  }

  Statement chain() {
    const size_t depth = depth_;
    Statement left = pipeline();
    while (next() == "&&" || next() == "||") {
      descend();
      Statement both{next() == "&&" ? Kind::And : Kind::Or};
      advance();
      skip_line_ends();
      both.parts.push_back(std::move(left));
      both.parts.push_back(pipeline());
      left = std::move(both);
    }
    depth_ = depth;
    return left;
  }

  Statement pipeline() {
    Statement first = command();
    if (next() != "|") return first;
    Statement all{Kind::Pipeline};
    all.parts.push_back(std::move(first));
    while (take("|")) {
      skip_line_ends();
      all.parts.push_back(command());
    }
    return all;
  }

  Statement command() {
    if (std::ranges::count(kUnfollowed, next()) > 0) refuse(fmt::format("'{}' is not followed", next()));
    Statement compound;
    if (take("if")) {
      compound = conditional();
    } else if (take("for")) {
      compound = loop();
    } else if (take("{")) {
      compound = block();
      expect("}");
    } else if (take("(")) {
      compound = {Kind::Subshell, {}, {block()}};
      expect(")");
    } else {
      return simple();
    }
    while (take_redirection()) continue;
    return compound;
  }

  bool take_redirection() {
    if (!take(">")) return false;
    if (!is_at_word()) refuse("expected a file to redirect to");
    advance();
    return true;
  }

  Statement conditional() {
    Statement all{Kind::If};
    do {
      all.parts.push_back(block());
      expect("then");
      all.parts.push_back(block());
    } while (take("elif"));
    if (take("else")) all.parts.push_back(block());
    expect("fi");
    return all;
  }

  Statement loop() {
    Statement each{Kind::For};
    if (!is_at_word()) refuse("this kind of 'for' is not followed");
    each.words.push_back(advance());
    expect("in");
    while (is_at_word()) each.words.push_back(advance());
    skip_line_ends();
    expect("do");
    each.parts.push_back(block());
    expect("done");
    return each;
  }

  Statement simple() {
    Statement line{Kind::Simple};
    const size_t before = rest_.size();
    // Between double brackets, operators are words.
    for (bool is_in_test = next() == "[["; !rest_.empty();) {
      is_in_test = is_in_test && next() != "]]";
      if (!is_in_test && take_redirection()) continue;
      if (!is_in_test && !is_at_word()) break;
      line.words.push_back(advance());
      if (!is_in_test && take("(")) line.words.back().items = array_items(line.words.back());
    }
    if (rest_.size() == before) refuse("expected a command");
    return line;
  }

  std::vector<Spelling> array_items(const Spelling& name) {
    if (!name.plain().ends_with('=')) refuse("a shell function is not followed");
    std::vector<Spelling> items;
    for (skip_line_ends(); is_at_word(); skip_line_ends()) items.push_back(advance());
    expect(")");
    return items;
  }

  std::span<const Token> rest_;
  const Spelling* last_ = nullptr;
  size_t depth_ = 0;
};

}  // namespace

std::string_view Spelling::plain() const {
  const bool is_plain = pieces.size() == 1 && pieces[0].kind == Piece::Kind::Text && !pieces[0].is_quoted;
  return is_plain ? std::string_view(pieces[0].text) : "";
}

Statement parse_shell(std::string_view text, const Place& start) {
  const std::vector<Token> tokens = shell_tokens(text, start);
  return Parser(tokens).script();
}

size_t length_of_name(std::string_view text) {
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text[0]))) return 0;
  return std::ranges::find_if(text, [](unsigned char letter) { return !std::isalnum(letter) && letter != '_'; }) -
         text.begin();
}

void refuse_at(const Place& place, const std::string& cause) {
  throw ir::InputError(place.path.empty() ? cause : fmt::format("{}: line {}: {}", place.path, place.line, cause));
}

}  // namespace shapeproof::launch
