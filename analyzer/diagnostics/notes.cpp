#include "notes.h"

#include <fmt/format.h>

#include <set>

#include "locations.h"
#include "shapeproof/solver/solution_set.h"
#include "wording.h"

namespace shapeproof {
namespace {

std::vector<std::string> unknowns_in_graph(const ir::Program& program, const ir::Message& message) {
  std::set<Symbol, SymbolOrder> unknowns;
  for (const ir::Message::Argument& argument : message.arguments) {
    if (const auto* size = std::get_if<Expr>(&argument))
      unknowns.insert(symbols_of(*size).begin(), symbols_of(*size).end());
  }
  std::vector<std::string> lines;
  for (const Symbol symbol : unknowns) {
    const auto origin = program.opaque_origins.find(symbol);
    if (origin == program.opaque_origins.end()) continue;
    const ir::Call& call = program.call_of(origin->second.operation);
    lines.push_back(fmt::format("{} arises at {} '{}'", symbol.name(), location_of(call).op, call.site.node));
  }
  return lines;
}

Diagnostic for_gap(const Input& input, Analysis& analysis, const Issue& issue) {
  const auto [program, finding] = issue.instances.front();
  UnknownNames names;
  Diagnostic diagnostic{std::string(rule_name(finding->problem)), Severity::Note,
                        render(finding->message, input.is_graph() ? formula_of : names.around(formula_of)),
                        location_of(program->call_of(finding->operation))};
  if (!issue.when.is_true()) diagnostic.when = if_readable(describe(analysis.solver(), issue.when).text);
  diagnostic.help = input.is_graph() ? unknowns_in_graph(*program, finding->message) : explain(names, *program);
  point_at_causes(diagnostic, input, analysis, issue.instances.front());
  return diagnostic;
}

}  // namespace

std::vector<Diagnostic> notes_for_undecided(const Input& input, Analysis& analysis) {
  std::vector<Diagnostic> notes;
  for (const Issue& issue : analysis.undecided()) {
    Diagnostic& note = notes.emplace_back(for_gap(input, analysis, issue));
    note.rule = rule_name(ir::Problem::AnalysisLimit);
    note.message = "the solver could not tell whether this ever happens: " + note.message;
  }
  return notes;
}

std::vector<Diagnostic> notes_for_gaps(const Input& input, Analysis& analysis) {
  std::vector<Diagnostic> notes;
  std::map<std::pair<std::string, std::string>, std::pair<size_t, int>> kinds;
  for (const Issue& issue : analysis.gaps()) {
    const std::string op = input.is_graph() ? issue.instances.front().call().name : "";
    const ir::Message& message = issue.first().message;
    const std::string reason = message.format == "{}" || !input.is_graph()
                                   ? render(message, UnknownNames().around(formula_of))
                                   : message.format;
    const auto [kind, is_new] = kinds.try_emplace({op, reason}, notes.size(), 0);
    if (is_new) notes.push_back(for_gap(input, analysis, issue));
    ++kind->second.second;
  }
  for (const auto& [kind, use] : kinds) {
    const auto [index, count] = use;
    if (count > 1)
      notes[index].help.push_back(fmt::format("the same goes for {} more {}{}", count - 1,
                                              input.is_graph() ? kind.first + " node" : "place", count > 2 ? "s" : ""));
  }
  return notes;
}

}  // namespace shapeproof
