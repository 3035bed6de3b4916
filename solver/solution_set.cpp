// Simplifies a condition by guessing a shorter one and proving it equivalent, so a bad guess costs only time.
#include "shapeproof/solver/solution_set.h"

#include <algorithm>
#include <array>

#include "pattern.h"
#include "tape.h"

namespace shapeproof {
namespace {

constexpr int64_t kEnumerationWork = 100'000'000;
constexpr int kMaxGuesses = 150;
// Each symbol takes a few proofs about the whole condition.
constexpr size_t kMaxSymbolsTimesNodes = 100'000;

size_t size_of(Cond condition) { return nodes_under(as_expr(condition)).size(); }

/// Drops the symbols that are pinned, or that make no difference.
Cond without_idle_symbols(Solver& solver, Cond condition) {
  const std::vector<Symbol> symbols(symbols_of(condition).begin(), symbols_of(condition).end());
  for (const Symbol symbol : symbols) {
    const Cond without = substitute(condition, Point{{symbol, symbol.lo()}});
    const bool is_alone = symbols_of(condition).size() == 1;
    if (symbol.lo() == symbol.hi() || (!is_alone && solver.are_equivalent(condition, without))) condition = without;
  }
  return condition;
}

/// Splits off each symbol whose working values do not depend on the others.
std::vector<Cond> factored(Solver& solver, Cond condition) {
  std::vector<Cond> factors;
  const Answer working = solver.satisfy(condition);
  for (const auto& [symbol, value] : working.model) {
    if (symbols_of(condition).size() <= 1) break;
    Point others = working.model;
    others.erase(symbol);
    const Cond own = substitute(condition, others);
    const Cond rest = substitute(condition, Point{{symbol, value}});
    if (!solver.are_equivalent(condition, own && rest)) continue;
    factors.push_back(own);
    condition = rest;
  }
  factors.push_back(condition);
  return factors;
}

/// Conditions that together say the same, each over as few symbols as we can manage.
std::vector<Cond> separate(Solver& solver, Cond condition) {
  std::vector<Cond> reduced;
  for (const Cond part : conjuncts(condition)) reduced.push_back(without_idle_symbols(solver, part));
  std::vector<Cond> factors;
  for (const Cond group : independent_parts(all_of(reduced))) {
    std::ranges::copy(factored(solver, without_idle_symbols(solver, group)), std::back_inserter(factors));
  }
  return factors;
}

/// What might stand in for a node: a truth for a condition, an operand for a choice.
std::vector<Expr> stand_ins(const Node& node) {
  if (is_condition(node)) return {1, 0};
  if (node.kind != Kind::Min && node.kind != Kind::Max && node.kind != Kind::Select) return {};
  return {node.args.end() - 2, node.args.end()};
}

Cond pruned(Solver& solver, Cond condition) {
  int guesses = 0;
  std::unordered_set<const Node*> tried;
  const auto improve = [&] {
    const std::vector<const Node*> nodes = nodes_under(as_expr(condition));
    for (auto node = nodes.rbegin() + 1; node < nodes.rend() && guesses < kMaxGuesses; ++node) {
      if (!tried.insert(*node).second) continue;
      for (const Expr stand_in : stand_ins(**node)) {
        const Replacer replace = [&](const Node* at) { return at == *node ? std::optional(stand_in) : std::nullopt; };
        const Cond guess = as_cond(rewrite(as_expr(condition), replace));
        ++guesses;
        if (size_of(guess) >= nodes.size() || !solver.are_equivalent(condition, guess)) continue;
        condition = guess;
        return true;
      }
    }
    return false;
  };
  while (condition.node() && improve()) {
  }
  return condition;
}

Description verbatim(Cond condition) {
  Description description{condition, to_string(condition), std::nullopt};
  try {
    description.python = to_string(condition, Names::Identifiers);
  } catch (const Overflow&) {
    description.python.reset();
  }
  return description;
}

Description describe_factor(Solver& solver, Cond factor) {
  std::optional<Description> pattern;
  if (symbols_of(factor).size() == 1) {
    const Symbol symbol = symbols_of(factor)[0];
    if (const auto runs = satisfying_runs(factor, symbol)) pattern = describe_runs(symbol, *runs);
    if (pattern && pattern->text.size() <= kShortEnough) return *pattern;
  }
  Description formula = verbatim(pruned(solver, factor));
  return pattern && (!formula.python || pattern->text.size() <= formula.text.size()) ? *pattern : formula;
}

Description joined(std::vector<Description> parts, bool is_conjunction) {
  std::erase_if(parts, [&](const Description& part) { return part.condition.is(is_conjunction); });
  if (parts.size() <= 1) return parts.empty() ? verbatim(is_conjunction) : parts[0];
  std::ranges::stable_sort(parts, {}, [](const Description& part) {
    return part.condition.node() ? symbols_of(part.condition)[0].node()->id : 0;
  });
  Description whole{is_conjunction, "", ""};
  const char* word = is_conjunction ? " and " : " or ";
  for (const Description& part : parts) {
    const bool needs_brackets = part.text.find(is_conjunction ? " or " : " and ") != std::string::npos;
    const auto add = [&](std::string& to, const std::string& text) {
      to += (to.empty() ? "" : word) + (needs_brackets ? "(" + text + ")" : text);
    };
    whole.condition = is_conjunction ? whole.condition && part.condition : whole.condition || part.condition;
    add(whole.text, part.text);
    if (!part.python) whole.python.reset();
    if (whole.python && part.python) add(*whole.python, *part.python);
  }
  return whole;
}

/// A condition over several symbols may still be a choice among conditions over one.
Description describe_alternatives(Solver& solver, Cond condition) {
  Description formula = verbatim(condition);
  if (!condition.node() || condition.node()->kind != Kind::Any) return formula;
  std::vector<Description> parts;
  for (const Cond factor : separate(solver, !condition)) parts.push_back(describe_factor(solver, !factor));
  Description alternatives = joined(std::move(parts), false);
  return alternatives.text.size() <= formula.text.size() ? alternatives : formula;
}

/// Describes apart the conjuncts that concern one symbol, since a pattern reads better than its formula.
std::vector<Description> describe_linked(Solver& solver, Cond condition) {
  if (symbols_of(condition).size() <= 1) return {describe_factor(solver, condition)};
  std::map<Symbol, Cond, SymbolOrder> own;
  std::vector<Description> linked;
  for (const Cond part : conjuncts(pruned(solver, condition))) {
    if (symbols_of(part).size() == 1) {
      Cond& so_far = own[symbols_of(part)[0]];
      so_far = so_far && part;
    } else {
      linked.push_back(describe_alternatives(solver, part));
    }
  }
  std::vector<Description> parts;
  parts.reserve(own.size());
  for (const auto& [symbol, part] : own) parts.push_back(describe_factor(solver, part));
  std::ranges::move(linked, std::back_inserter(parts));
  return parts;
}

}  // namespace

std::optional<std::vector<Interval>> satisfying_runs(Cond condition, Symbol symbol) {
  constexpr Wide kLeaf = 512;
  std::vector<Interval> runs;
  const auto add = [&](Interval run) {
    if (!runs.empty() && runs.back().hi + 1 == run.lo) {
      runs.back().hi = run.hi;
    } else {
      runs.push_back(run);
    }
  };
  Tape tape(condition);
  int64_t work = kEnumerationWork;
  std::vector<Interval> pending{{symbol.lo(), symbol.hi()}};
  try {
    while (!pending.empty()) {
      const Interval part = pending.back();
      pending.pop_back();
      const Interval truth = condition.node() ? tape.over(std::array{part}) : as_expr(condition).bounds();
      if (truth.is_point()) {
        if (truth.lo == 1) add(part);
      } else if (part.hi - part.lo >= kLeaf) {
        const Wide middle = part.lo + (part.hi - part.lo) / 2;
        pending.push_back({middle + 1, part.hi});
        pending.push_back({part.lo, middle});
      } else {
        work -= static_cast<int64_t>(kLeaf * (tape.length() + 16));
        if (work < 0) return std::nullopt;
        for (Wide value = part.lo; value <= part.hi; ++value) {
          if (tape.at(std::array{static_cast<int64_t>(value)})) add(Interval::point(value));
        }
      }
    }
  } catch (const Overflow&) {
    return std::nullopt;
  }
  return runs;
}

Description describe(Solver& solver, Cond condition) {
  if (solver.satisfy(condition).is_unsatisfiable()) return verbatim(false);
  if (solver.is_valid(condition)) return verbatim(true);
  if (symbols_of(condition).size() * size_of(condition) > kMaxSymbolsTimesNodes) return verbatim(condition);
  try {
    std::vector<Description> parts;
    for (const Cond factor : separate(solver, condition))
      std::ranges::move(describe_linked(solver, factor), std::back_inserter(parts));
    return joined(std::move(parts), true);
  } catch (const Overflow&) {
    return {condition, to_string(condition), std::nullopt};
  }
}

}  // namespace shapeproof
