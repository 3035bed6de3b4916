// Expressions as Python source.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "node.h"

namespace shapeproof {
namespace {

// Shared subexpressions can make the text exponentially longer than the expression.
constexpr int kMaxPrintedNodes = 20'000;

/// Python's precedence levels, loosest first. A quotient is set apart because `2 * x // 3` is not `2 * (x // 3)`.
enum class Level : uint8_t { Conditional, Or, And, Comparison, Sum, Quotient, Product, Atom };

struct Text {
  std::string text;
  Level level;

  std::string at(Level needed) const { return level < needed ? "(" + text + ")" : text; }
};

/// A polynomial in which remainders, which the normal form spreads over several terms, are whole again.
struct Summands {
  std::vector<std::pair<Wide, Text>> terms;
  Wide constant = 0;
};

std::string identifier(const std::string& name) {
  std::string result;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    result += byte >= 0x80 || std::isalnum(byte) ? c : '_';
  }
  return result;
}

class Printer {
 public:
  explicit Printer(Names names) : names_(names) {}

  Text print(Expr expr) {
    if (expr.node() && is_condition(*expr.node())) return condition(*expr.node());
    return sum(summands(expr));
  }

 private:
  Summands summands(Expr expr) {
    Summands result;
    std::vector<std::pair<Wide, Text>> remainders;
    for (const Term& term : terms_of(expr)) {
      const Node* atom = term.monomial;
      if (atom->kind != Kind::FloorDiv || !atom->args[1].is_constant()) continue;
      const int64_t divisor = atom->args[1].offset();
      if (term.coefficient % divisor != 0) continue;
      const int64_t times = -term.coefficient / divisor;
      const Expr rest = expr - (atom->args[0] - as_expr(atom) * divisor) * times;
      if (terms_of(rest).size() + 2 > terms_of(expr).size()) continue;
      remainders.emplace_back(times, infix(atom->args[0], " % ", divisor));
      expr = rest;
    }
    for (const Term& term : terms_of(expr)) result.terms.emplace_back(term.coefficient, monomial(*term.monomial));
    std::ranges::move(remainders, std::back_inserter(result.terms));
    result.constant = expr.offset();
    return result;
  }

  static Text sum(Summands summands) {
    std::ranges::stable_partition(summands.terms, [](const auto& term) { return term.first > 0; });
    if (summands.constant != 0 || summands.terms.empty()) {
      const bool leads = summands.constant > 0 && !summands.terms.empty() && summands.terms[0].first < 0;
      const Text magnitude{to_string(summands.constant < 0 ? -summands.constant : summands.constant), Level::Atom};
      summands.terms.emplace(leads ? summands.terms.begin() : summands.terms.end(), summands.constant < 0 ? -1 : 1,
                             magnitude);
    }
    if (summands.terms.size() == 1 && summands.terms[0].first == 1) return summands.terms[0].second;

    std::string text;
    for (const auto& [coefficient, term] : summands.terms) {
      const Wide magnitude = coefficient < 0 ? -coefficient : coefficient;
      const bool is_exposed = magnitude != 1 || (text.empty() && coefficient < 0);
      if (!text.empty()) text += coefficient < 0 ? " - " : " + ";
      if (text.empty() && coefficient < 0) text += '-';
      if (magnitude != 1) text += to_string(magnitude) + " * ";
      text += term.at(is_exposed ? Level::Product : Level::Quotient);
    }
    return {text, summands.terms.size() == 1 && summands.terms[0].first > 0 ? Level::Product : Level::Sum};
  }

  Text infix(Expr a, const char* op, Expr b) {
    return {print(a).at(Level::Quotient) + op + print(b).at(Level::Atom), Level::Quotient};
  }

  // Our division is total, and Python's raises.
  Text division(const Node& node, const char* op, Expr at_zero) {
    Text plain = infix(node.args[0], op, node.args[1]);
    if (names_ == Names::AsWritten || !node.args[1].bounds().contains(0)) return plain;
    return {plain.text + " if " + print(node.args[1]).at(Level::Sum) + " != 0 else " + print(at_zero).text,
            Level::Conditional};
  }

  std::string joined(std::span<const Expr> parts, const char* separator, Level level) {
    std::string text;
    for (const Expr part : parts) text += (text.empty() ? "" : separator) + print(part).at(level);
    return text;
  }

  Text monomial(const Node& node) {
    if (++printed_ > kMaxPrintedNodes) {
      if (names_ == Names::Identifiers) throw Overflow();
      return {"...", Level::Atom};
    }
    switch (node.kind) {
      case Kind::Product: return {joined(node.args, " * ", Level::Atom), Level::Product};
      case Kind::FloorDiv: return division(node, " // ", 0);
      case Kind::Mod: return division(node, " % ", node.args[0]);
      case Kind::Min: return {"min(" + joined(node.args, ", ", Level::Conditional) + ")", Level::Atom};
      case Kind::Max: return {"max(" + joined(node.args, ", ", Level::Conditional) + ")", Level::Atom};
      case Kind::Select:
        return {
            print(node.args[1]).at(Level::Or) + " if " + print(node.args[0]).text + " else " + print(node.args[2]).text,
            Level::Conditional};
      case Kind::Rounded: return recipe(node);
      case Kind::Lookup: return entry(node);
      default: break;
    }
    if (names_ == Names::Identifiers && Symbol(&node).role() == Role::Dim) return {identifier(node.name), Level::Atom};
    const bool is_compound = node.name.find_first_of(" +-*/%") != std::string::npos;
    return {node.name, is_compound ? Level::Sum : Level::Atom};
  }

  Text entry(const Node& node) {
    // A table may have any length, and formulas have no spelling for one.
    if (names_ == Names::Identifiers) throw Overflow();
    return {"[...][" + print(node.args[0]).text + "]", Level::Atom};
  }

  Text recipe(const Node& node) {
    // Single-precision rounding has no spelling in integer Python.
    if (names_ == Names::Identifiers) throw Overflow();
    static constexpr std::array kSpellings{"",     "",    "float", "-",   "floor", "ceil", "int", "round",
                                           "sqrt", "log", " + ",   " - ", " * ",   " / ",  "min", "max"};
    std::vector<Text> stack;
    auto leaf = node.args.begin();
    for (const Real::Step& step : node.recipe) {
      const std::string spelling = kSpellings.at(static_cast<size_t>(step.op));
      if (step.op == Real::Op::Constant) {
        std::array<char, 32> digits{};
        char* end = std::to_chars(digits.begin(), digits.end(), static_cast<float>(step.constant)).ptr;
        stack.push_back({{digits.data(), end}, Level::Atom});
      } else if (step.op == Real::Op::Integer) {
        stack.push_back(print(*leaf++));
      } else if (step.op < Real::Op::Add) {
        stack.back() = {spelling + "(" + stack.back().text + ")", Level::Atom};
      } else {
        const Text b = stack.back();
        stack.pop_back();
        Text& a = stack.back();
        a = step.op >= Real::Op::Min ? Text{spelling + "(" + a.text + ", " + b.text + ")", Level::Atom}
                                     : Text{a.at(Level::Atom) + spelling + b.at(Level::Atom), Level::Sum};
      }
    }
    return {"int(" + stack[0].text + ")", Level::Atom};
  }

  /// Moves negative terms across, so that `512 - seq >= 0` reads `seq <= 512`.
  Text comparison(Expr expr, const char* op, const char* mirrored) {
    Summands all = summands(expr);
    Summands left;
    Summands right;
    for (auto& [coefficient, term] : all.terms) {
      (coefficient > 0 ? left : right)
          .terms.emplace_back(coefficient > 0 ? coefficient : -coefficient, std::move(term));
    }
    right.constant = -all.constant;
    if (left.terms.empty()) {
      std::swap(left.terms, right.terms);
      right.constant = all.constant;
      op = mirrored;
    }
    return {sum(left).at(Level::Sum) + op + sum(right).at(Level::Sum), Level::Comparison};
  }

  Text condition(const Node& node) {
    switch (node.kind) {
      case Kind::Zero: return comparison(node.args[0], " == ", " == ");
      case Kind::NonZero: return comparison(node.args[0], " != ", " != ");
      case Kind::NonNegative: return comparison(node.args[0], " >= ", " <= ");
      case Kind::All: return {joined(node.args, " and ", Level::Comparison), Level::And};
      default: return {joined(node.args, " or ", Level::Comparison), Level::Or};
    }
  }

  Names names_;
  int printed_ = 0;
};

}  // namespace

std::string to_string(Wide value) {
  if (value >= INT64_MIN && value <= INT64_MAX) return std::to_string(static_cast<int64_t>(value));
  const auto digit = static_cast<int>(value % 10);
  return to_string(value / 10) + static_cast<char>('0' + (digit < 0 ? -digit : digit));
}

std::string to_string(Expr expr, Names names) { return Printer(names).print(expr).text; }

std::string to_string(Cond condition, Names names) {
  if (!condition.node()) return condition.is_true() ? "True" : "False";
  return to_string(as_expr(condition), names);
}

}  // namespace shapeproof
