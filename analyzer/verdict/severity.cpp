#include "severity.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "shapeproof/ir/provenance.h"

namespace shapeproof {
namespace {

constexpr int kMaxRefinements = 24;

Point restricted(Analysis& analysis, const Point& point, bool to_declared) {
  Point part;
  for (const ir::Dim& dim : analysis.dims()) {
    const auto found = point.find(dim.symbol);
    if (dim.is_declared == to_declared)
      part.emplace(dim.symbol, found != point.end() ? found->second : dim.symbol.lo());
  }
  return part;
}

/// An escape that follows the declared sizes: each other dim keeps its distance from the nearest of them.
/// One such escape covers a whole range where dims must be equal.
Substitution following(const Point& declared, const Point& escape) {
  Substitution moved;
  for (const Symbol symbol : std::views::keys(escape)) {
    const int64_t value = escape.at(symbol);
    const auto nearest =
        std::ranges::min_element(declared, {}, [&](const auto& entry) { return std::abs(entry.second - value); });
    const Expr tracked = nearest == declared.end() ? value : Expr(nearest->first) + (value - nearest->second);
    moved.emplace(symbol, clamp(tracked, symbol.lo(), symbol.hi()));
  }
  return moved;
}

/// A point in `candidates` whose declared sizes make `fails` hold whatever the other dims are.
/// Each choice of the others that escapes is used to rule out more candidates.
std::optional<Point> inescapable(Analysis& analysis, Cond candidates, Cond fails) try {
  Solver& solver = analysis.solver();
  const Point typical = analysis.typical_sizes();
  fails = substitute(fails, typical);
  candidates = substitute(candidates, typical);
  for (const auto& [symbol, value] : typical) candidates = candidates && symbol == value;
  Point largest = analysis.smallest_sizes();
  for (auto& [symbol, value] : largest) value = symbol.hi();

  for (int round = 0; round < kMaxRefinements; ++round) {
    // Limits bite at the top of a range, which working up from the bottom may never reach.
    const bool is_last = round == kMaxRefinements - 1;
    std::optional<Point> point = solver.nearest(candidates, is_last ? largest : analysis.smallest_sizes());
    if (!point) break;
    Point declared = restricted(analysis, *point, true);
    // This needs no substitution, whose products may not fit 64 bits.
    const auto is_declared = [&](Symbol symbol) { return declared.contains(symbol); };
    if (std::ranges::all_of(symbols_of(fails), is_declared) && evaluate(fails, declared)) return point;
    const Answer escape = solver.satisfy(!substitute(fails, declared));
    if (escape.is_unsatisfiable()) return point;
    if (!escape.is_satisfiable()) break;
    const Point others = restricted(analysis, escape.model, false);
    std::erase_if(declared, [&](const auto& entry) { return !mentions(fails, entry.first); });
    candidates = candidates && substitute(fails, others) && substitute(fails, following(declared, others));
  }
  return std::nullopt;
} catch (const Overflow&) {
  return std::nullopt;
}

bool is_in_graph(const Issue& issue) {
  const ir::Call& call = issue.instances.front().call();
  return call.dialect == ir::Dialect::Onnx && call.site.path.empty();
}

/// Whether the break is a clash with the shape of a weight, and not the late effect of a Reshape that has the size.
bool is_due_to_weight(const Issue& issue, const ir::Dim& dim, int64_t size) {
  if (holder_of(issue.instances.front(), dim.symbol, size) == "Reshape") return false;
  const ir::Program& program = *issue.instances.front().program;
  const ir::Operation& operation = program.operations[issue.first().operation];
  const auto is_a = [&](std::string_view kind) { return operation.call->name.find(kind) != std::string::npos; };
  // A recurrent layer's stored state is no weight, and it has a batch axis.
  if (is_a("LSTM") || is_a("GRU") || is_a("RNN"))
    return issue.first().message.format.find("features") != std::string::npos;
  // Elsewhere than in these, a stored tensor that meets the batch axis was not expanded along it.
  const bool is_layer = std::ranges::any_of(std::array{"Conv", "Einsum", "Gemm", "MatMul", "Norm"}, is_a);
  // Nor is a batch that was flattened into the features a matter of channels.
  const bool has_own_axis = std::ranges::any_of(operation.inputs, [&](ir::ValueId id) {
    const auto* tensor = id == ir::kAbsent ? nullptr : std::get_if<ir::Tensor>(&program.values[id].value);
    return tensor && std::ranges::any_of(tensor->dims, [&](Expr axis) { return axis.is(dim.symbol); });
  });
  return (!dim.is_batch || (is_layer && has_own_axis)) &&
         std::ranges::any_of(operation.inputs, [&](ir::ValueId id) { return ir::is_weight(program, id); });
}

/// The one size at which an undeclared dim works, unless the weights alone would hold it to that.
std::optional<int64_t> baked_value(Analysis& analysis, const ir::Dim& dim) {
  if (dim.is_declared) return std::nullopt;
  const std::optional<int64_t> only = only_value(analysis.solver(), analysis.passes(), dim.symbol);
  if (!only) return std::nullopt;
  Cond fits_weights = true;
  for (const Issue& issue : analysis.breaks()) {
    if (is_due_to_weight(issue, dim, *only)) fits_weights = fits_weights && !issue.when;
  }
  return only_value(analysis.solver(), fits_weights, dim.symbol) ? std::nullopt : only;
}

}  // namespace

std::optional<int64_t> only_value(Solver& solver, Cond condition, Symbol dim) {
  if (!mentions(condition, dim) || dim.lo() == dim.hi()) return std::nullopt;
  const Answer answer = solver.satisfy(condition);
  if (!answer.is_satisfiable()) return std::nullopt;
  const int64_t value = answer.model.at(dim);
  return solver.satisfy(condition && dim != value).is_unsatisfiable() ? std::optional(value) : std::nullopt;
}

const std::string& holder_of(Issue::Instance instance, Expr dim, int64_t value) {
  const ir::Program& program = *instance.program;
  for (const ir::ValueId id : ir::trace_origins(program, *instance.finding)) {
    const ir::Operation& producer = program.operations[program.values[id].producer];
    const auto* after = producer.call->name == "Reshape" ? std::get_if<ir::Tensor>(&program.values[id].value) : nullptr;
    if (!after) continue;
    const auto& before = std::get<ir::Tensor>(program.values[producer.inputs[0]].value);
    for (int64_t axis = 0; axis < std::min(before.rank(), after->rank()); ++axis) {
      if (before.dim(axis).is(dim) && after->dim(axis).is(value)) return producer.call->name;
    }
  }
  return program.call_of(instance.finding->operation).name;
}

std::vector<Judgement> judge_breaks(Analysis& analysis, const std::vector<Issue>& breaks) {
  Solver& solver = analysis.solver();
  std::vector<Judgement> judgements(breaks.size());
  const auto convict = [&](const std::function<std::optional<Point>(const Issue&)>& find_error) {
    for (size_t i = 0; i < breaks.size(); ++i) {
      const std::optional<Point> point = judgements[i].is_error ? std::nullopt : find_error(breaks[i]);
      if (point) judgements[i] = {true, *point};
    }
  };

  convict([&](const Issue& issue) { return inescapable(analysis, issue.occurs_in_data(), issue.when); });
  // Breaks that each leave a way out may leave none together.
  if (analysis.breaks().size() > 1 && std::ranges::none_of(judgements, &Judgement::is_error)) {
    convict([&](const Issue& issue) { return inescapable(analysis, issue.occurs_in_data(), !analysis.passes()); });
  }
  const bool has_graph = std::ranges::any_of(analysis.breaks(), is_in_graph);
  for (const ir::Dim& dim : analysis.dims()) {
    const auto only = dim.is_batch || has_graph ? baked_value(analysis, dim) : std::nullopt;
    if (!only) continue;
    // The culprits are the breaks that a change of this dim alone brings on.
    const Cond otherwise_works = substitute(analysis.passes(), Point{{dim.symbol, *only}});
    convict([&](const Issue& issue) {
      return solver.nearest(issue.occurs_in_data() && otherwise_works, analysis.smallest_sizes());
    });
  }
  for (size_t i = 0; i < breaks.size(); ++i) {
    if (!judgements[i].is_error)
      judgements[i].counterexample =
          solver.nearest(breaks[i].occurs_in_data(), analysis.smallest_sizes()).value_or(Point{});
  }
  return judgements;
}

}  // namespace shapeproof
