#include "dim_expression.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace shapeproof::onnx {
namespace {

// Also bounds the parser's recursion.
constexpr size_t kMaxLength = 1000;

struct NotAnExpression {};

bool is_in_word(unsigned char letter) { return std::isalnum(letter) || letter == '_'; }

struct Fraction {
  Expr top;
  Expr bottom = 1;

  Expr whole() const {
    if (!bottom.is(1)) throw NotAnExpression{};
    return top;
  }
};

class Parser {
 public:
  Parser(std::string_view text, const DimLookup& lookup) : rest_(text), lookup_(lookup) {}

  Expr parse() {
    const Expr result = sum().whole();
    if (!accept("") || !rest_.empty()) throw NotAnExpression{};
    return result;
  }

 private:
  bool accept(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  Fraction before(std::string_view closer) {
    const Fraction inner = sum();
    if (!accept(closer)) throw NotAnExpression{};
    return inner;
  }

  Fraction sum() {
    Fraction a = term();
    while (true) {
      const bool adds = accept("+");
      if (!adds && !accept("-")) return a;
      const Fraction b = term();
      a = {a.top * b.bottom + b.top * a.bottom * (adds ? 1 : -1), a.bottom * b.bottom};
    }
  }

  Fraction term() {
    Fraction a = factor();
    while (true) {
      if (accept("//")) {
        a = {floor_div(a.whole(), factor().whole())};
      } else if (accept("%")) {
        a = {floor_mod(a.whole(), factor().whole())};
      } else if (accept("/")) {
        a.bottom = a.bottom * factor().whole();
      } else if (accept("*")) {
        const Fraction b = factor();
        a = {a.top * b.top, a.bottom * b.bottom};
      } else {
        return a;
      }
    }
  }

  Fraction factor() {
    if (accept("(")) return before(")");
    if (accept("-")) {
      const Fraction inner = factor();
      return {-inner.top, inner.bottom};
    }
    const size_t length = std::ranges::find_if_not(rest_, is_in_word) - rest_.begin();
    const std::string word(rest_.substr(0, length));
    rest_.remove_prefix(length);
    if (word.empty()) throw NotAnExpression{};

    int64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + length, number);
    if (error == std::errc() && end == word.data() + length) return {number};
    if (accept("(")) return call(word);
    const std::optional<Expr> dim = lookup_(word);
    if (!dim) throw NotAnExpression{};
    return {*dim};
  }

  Fraction call(const std::string& function) {
    if (function == "floor" || function == "ceiling") {
      const Fraction inner = before(")");
      return {function == "floor" ? floor_div(inner.top, inner.bottom) : ceil_div(inner.top, inner.bottom)};
    }
    const Expr a = before(",").whole();
    const Expr b = before(")").whole();
    if (function == "Min" || function == "min") return {min(a, b)};
    if (function == "Max" || function == "max") return {max(a, b)};
    if (function == "Mod" || function == "PythonMod") return {floor_mod(a, b)};
    throw NotAnExpression{};
  }

  std::string_view rest_;
  const DimLookup& lookup_;
};

}  // namespace

std::optional<Expr> parse_dim_expression(std::string_view text, const DimLookup& lookup) {
  if (text.empty() || text.size() > kMaxLength) return std::nullopt;
  // A graph may have thousands of names such as `unk__12` or `present.0.key_dim_2`, and an exception for each is slow.
  if (text.find('.') != std::string_view::npos) return std::nullopt;
  if (!std::isdigit(static_cast<unsigned char>(text.front())) && std::ranges::all_of(text, is_in_word))
    return lookup(std::string(text));
  try {
    return Parser(text, lookup).parse();
  } catch (const NotAnExpression&) {
    return std::nullopt;
  } catch (const Overflow&) {
    return std::nullopt;
  }
}

}  // namespace shapeproof::onnx
