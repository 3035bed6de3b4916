#include "tape.h"

#include <algorithm>

namespace shapeproof {
namespace {

// Keeping products this small leaves room to add up every term of a sum.
Wide checked_product(Wide a, Wide b) {
  if (a == static_cast<int32_t>(a) && b == static_cast<int64_t>(b)) return a * b;
  Wide result = 0;
  if (__builtin_mul_overflow(a, b, &result) || result >= Interval::kInfinity || result <= -Interval::kInfinity) {
    throw Overflow();
  }
  return result;
}

}  // namespace

Tape::Tape(Expr root) : root_(root), slots_{{nullptr, 0}} {
  const auto allot = [&](const Node* node) { slots_.emplace(node, static_cast<uint32_t>(slots_.size())); };
  for (const Symbol symbol : symbols()) allot(symbol.node());
  for (const Node* node : nodes_under(root)) {
    if (node->kind == Kind::Symbol) continue;
    Instruction& instruction = instructions_.emplace_back(node);
    for (const Expr arg : node->args) instruction.operands.push_back({slots_.at(arg.node()), arg.offset()});
    for (const Term& term : node->terms) instruction.operands.push_back({slots_.at(term.monomial), term.coefficient});
    operands_ += std::ssize(instruction.operands);
    allot(node);
  }
  values_.resize(slots_.size());
  ranges_.resize(slots_.size(), Interval::point(0));
}

inline Wide Tape::execute(const Instruction& instruction) const {
  const std::vector<Operand>& operands = instruction.operands;
  const auto value = [&](const Operand& operand) { return values_[operand.slot] + operand.number; };
  const auto arg = [&](size_t i) { return value(operands[i]); };
  switch (instruction.node->kind) {
    case Kind::Sum: {
      Wide sum = 0;
      for (const Operand& term : operands) sum += checked_product(term.number, values_[term.slot]);
      return sum;
    }
    case Kind::Product: {
      Wide result = 1;
      for (const Operand& factor : operands) result = checked_product(value(factor), result);
      return result;
    }
    case Kind::FloorDiv: return floor_quotient(arg(0), arg(1));
    case Kind::Mod: return floor_remainder(arg(0), arg(1));
    case Kind::Min: return std::min(arg(0), arg(1));
    case Kind::Max: return std::max(arg(0), arg(1));
    case Kind::Select: return arg(arg(0) ? 1 : 2);
    case Kind::Rounded: {
      std::vector<Wide> leaves(operands.size());
      std::ranges::transform(operands, leaves.begin(), value);
      return cast_to_integer(run_recipe(instruction.node->recipe, leaves));
    }
    case Kind::Lookup: return instruction.node->entries->at(arg(0));
    case Kind::Zero: return arg(0) == 0;
    case Kind::NonZero: return arg(0) != 0;
    case Kind::NonNegative: return arg(0) >= 0;
    case Kind::All: return std::ranges::all_of(operands, value);
    case Kind::Any: return std::ranges::any_of(operands, value);
    case Kind::Symbol: break;
  }
  return 0;
}

Wide Tape::at(std::span<const int64_t> point) {
  ++passes_;
  auto slot = std::ranges::copy(point, values_.begin() + 1).out;
  for (const Instruction& instruction : instructions_) *slot++ = execute(instruction);
  return values_.back() + root_.offset();
}

Interval Tape::over(std::span<const Interval> box) {
  passes_ += kBoxCost;
  const std::function<Interval(const Node*)> range_of = [this](const Node* node) { return ranges_[slots_.at(node)]; };
  auto slot = std::ranges::copy(box, ranges_.begin() + 1).out;
  for (const Instruction& instruction : instructions_) {
    *slot++ = intersect(combine_ranges(*instruction.node, range_of), as_expr(instruction.node).bounds());
  }
  return ranges_.back() + Interval::point(root_.offset());
}

Wide evaluate(Expr expr, const Point& point) {
  if (expr.is_constant()) return expr.offset();
  std::vector<int64_t> values;
  for (const Symbol symbol : symbols_of(expr)) {
    const auto found = point.find(symbol);
    values.push_back(found != point.end() ? found->second : std::clamp<int64_t>(0, symbol.lo(), symbol.hi()));
  }
  return Tape(expr).at(values);
}

bool evaluate(Cond condition, const Point& point) { return evaluate(as_expr(condition), point) != 0; }

}  // namespace shapeproof
