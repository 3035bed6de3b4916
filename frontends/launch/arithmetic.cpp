#include "arithmetic.h"

#include <algorithm>

namespace shapeproof::launch {
namespace {

using Number = std::optional<int64_t>;

constexpr size_t kMaxFormula = 500;

Number apply(char operation, Number left, Number right) {
  // Operands that fit in 32 bits cannot overflow.
  const auto is_small = [](int64_t number) { return number == static_cast<int32_t>(number); };
  if (!left || !right || !is_small(*left) || !is_small(*right)) return std::nullopt;
  if (operation == '+') return *left + *right;
  if (operation == '-') return *left - *right;
  if (operation == '*') return *left * *right;
  if (*right == 0) return std::nullopt;
  return operation == '/' ? *left / *right : *left % *right;
}

class Calculator {
 public:
  Calculator(std::string_view formula, const Scope& scope) : rest_(formula), scope_(scope) {}

  Number all() {
    const Number result = sum();
    return rest_.empty() ? result : std::nullopt;
  }

 private:
  /// The next letter if it is one of these, and else 0.
  char take(std::string_view letters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (rest_.empty() || letters.find(rest_[0]) == std::string::npos) return 0;
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    return letter;
  }

  Number sum() {
    Number result = product();
    while (const char operation = take("+-")) result = apply(operation, result, product());
    return result;
  }

  Number product() {
    Number result = operand();
    while (const char operation = take("*/%")) result = apply(operation, result, operand());
    return result;
  }

  Number operand() {
    if (take("(")) {
      const Number inner = sum();
      return take(")") ? inner : std::nullopt;
    }
    const bool is_variable = take("$") || length_of_name(rest_) > 0;
    const bool is_braced = take("{");
    const std::string_view text =
        rest_.substr(0, is_variable ? length_of_name(rest_) : rest_.find_first_not_of("0123456789"));
    rest_.remove_prefix(text.size());
    if (is_braced && !take("}")) return std::nullopt;
    if (!is_variable) return integer_in(text);
    const auto found = scope_.variables.find(std::string(text));
    if (found == scope_.variables.end() || found->second.items.empty()) return std::nullopt;
    const Expanded& value = found->second.items.front();
    return value.doubt.empty() ? integer_in(value.word.text) : std::nullopt;
  }

  std::string_view rest_;
  const Scope& scope_;
};

}  // namespace

std::optional<int64_t> evaluate(std::string_view formula, const Scope& scope) {
  return formula.size() > kMaxFormula ? std::nullopt : Calculator(formula, scope).all();
}

}  // namespace shapeproof::launch
