#include "shell_tokens.h"

#include <algorithm>
#include <array>

namespace shapeproof::launch {
namespace {

constexpr size_t kMaxNesting = 64;
constexpr std::string_view kEndsOfWord = " \t\n;&|()<>";

class Tokenizer {
 public:
  Tokenizer(std::string_view text, Place start) : rest_(text), place_(std::move(start)) {}

  std::vector<Token> all() {
    std::vector<Token> tokens;
    while (skip_blanks()) {
      const Place start = place_;
      if (rest_.starts_with("<<")) refuse_at(place_, "a here-document is not followed");
      if (const std::string_view symbol = take_symbol(); !symbol.empty()) {
        tokens.push_back({{.place = start}, symbol});
        continue;
      }
      Spelling word{pieces_until(kEndsOfWord, false, 0), start};
      word.place.end_column = place_.line == start.line ? place_.column : 0;
      tokens.push_back({std::move(word)});
    }
    return tokens;
  }

 private:
  std::string_view advance(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    for (const char letter : taken) {
      place_.line += letter == '\n' ? 1 : 0;
      place_.column = letter == '\n' ? 1 : place_.column + 1;
    }
    return taken;
  }

  bool take(std::string_view start) { return rest_.starts_with(start) && !advance(start.size()).empty(); }

  bool skip_blanks() {
    while (take(" ") || take("\t") || take("\\\n")) continue;
    if (rest_.starts_with('#')) advance(rest_.find('\n'));
    return !rest_.empty();
  }

  std::string_view take_symbol() {
    const size_t descriptor = rest_.size() > 1 && std::string_view("012&").find(rest_[0]) != std::string::npos ? 1 : 0;
    if (rest_[descriptor] == '>' || rest_[0] == '<') {
      advance(rest_[0] == '<' ? 1 : descriptor + 1);
      if (!take(">")) take("&");
      return ">";
    }
    if (take("\n")) return ";";
    if (take("|&")) return "|";
    constexpr auto kSymbols = std::to_array<std::string_view>({"&&", "||", ";", "&", "|", "(", ")"});
    const auto* found = std::ranges::find_if(kSymbols, [&](std::string_view symbol) { return take(symbol); });
    return found != kSymbols.end() ? *found : "";
  }

  std::string_view until(char end, const char* what) {
    const size_t length = rest_.find(end);
    if (length == std::string::npos) refuse_at(place_, std::string(what) + " is never closed");
    return advance(length + 1).substr(0, length);
  }

  /// What stands before the bracket that closes one just taken.
  std::string_view bracketed() {
    size_t depth = 1;
    for (size_t at = 0; at < rest_.size(); ++at) {
      depth += rest_[at] == '(' ? 1 : 0;
      if (rest_[at] == ')' && --depth == 0) return advance(at + 1).substr(0, at);
    }
    refuse_at(place_, "a bracket is never closed");
  }

  static void append(std::vector<Piece>& pieces, std::string_view text, bool is_quoted) {
    if (pieces.empty() || pieces.back().kind != Piece::Kind::Text || pieces.back().is_quoted != is_quoted)
      pieces.push_back({.is_quoted = is_quoted});
    pieces.back().text += text;
  }

  std::vector<Piece> pieces_until(std::string_view ends, bool is_quoted, size_t depth) {
    if (depth > kMaxNesting) refuse_at(place_, "it is nested too deeply");
    std::vector<Piece> pieces;
    while (!rest_.empty() && ends.find(rest_[0]) == std::string::npos) {
      if (take("\\\n")) continue;
      if (rest_.size() > 1 && rest_[0] == '\\' &&
          (!is_quoted || std::string_view("$`\"\\").find(rest_[1]) != std::string::npos)) {
        append(pieces, advance(2).substr(1), true);
      } else if (!is_quoted && take("'")) {
        append(pieces, until('\'', "a quote"), true);
      } else if (take("\"")) {
        const Place opening = place_;
        const std::vector<Piece> inner = pieces_until("\"", true, depth + 1);
        if (!take("\"")) refuse_at(opening, "a quote is never closed");
        if (inner.empty()) append(pieces, "", true);
        pieces.insert(pieces.end(), inner.begin(), inner.end());
      } else if (std::optional<Piece> piece = expansion(is_quoted, depth)) {
        pieces.push_back(std::move(*piece));
      } else {
        append(pieces, advance(1), is_quoted);
      }
    }
    return pieces;
  }

  std::optional<Piece> expansion(bool is_quoted, size_t depth) {
    using enum Piece::Kind;
    if (take("`")) return Piece{Output, std::string(until('`', "a quote")), is_quoted};
    if (rest_.starts_with("$((") && take("$(")) return Piece{Arithmetic, std::string(bracketed()), is_quoted};
    if (take("$(")) return Piece{Output, std::string(bracketed()), is_quoted};
    if (take("${")) return braced_variable(is_quoted, depth);
    if (!is_quoted && rest_.starts_with("$'")) refuse_at(place_, "$'...' is not followed");
    if (rest_.size() < 2 || rest_[0] != '$') return std::nullopt;
    const bool is_special = std::string_view("0123456789@*#?$!").find(rest_[1]) != std::string::npos;
    const size_t length = is_special ? 1 : length_of_name(rest_.substr(1));
    if (length == 0) return std::nullopt;
    return Piece{Variable, std::string(advance(length + 1).substr(1)), is_quoted};
  }

  Piece braced_variable(bool is_quoted, size_t depth) {
    const Place opening = place_;
    const size_t digits = rest_.find_first_not_of("0123456789");
    Piece piece{Piece::Kind::Variable, std::string(advance(std::max({length_of_name(rest_), digits, size_t{1}}))),
                is_quoted};
    if (take("[")) piece.index = until(']', "a bracket");
    if (!rest_.starts_with('}')) piece.operation = advance(rest_.starts_with(':') ? 2 : 1);
    if (piece.operation.ends_with('}')) refuse_at(opening, "this expansion is not followed");
    piece.operand = pieces_until("}", is_quoted, depth + 1);
    if (!take("}")) refuse_at(opening, "a brace is never closed");
    return piece;
  }

  std::string_view rest_;
  Place place_;
};

}  // namespace

std::vector<Token> shell_tokens(std::string_view text, const Place& start) { return Tokenizer(text, start).all(); }

}  // namespace shapeproof::launch
