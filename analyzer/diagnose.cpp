// From the issues of an analysis to diagnostics that a person can act on.
#include "diagnose.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "datasets.h"
#include "fix/fixes.h"
#include "idle_script.h"
#include "nearest.h"
#include "served.h"
#include "severity.h"
#include "shapeproof/ir/provenance.h"
#include "shapeproof/solver/solution_set.h"
#include "slips.h"
#include "wording.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxSteps = 10;
constexpr size_t kMaxConditionLength = 240;

std::string condition_text(Solver& solver, Cond condition) {
  std::string text = describe(solver, condition).text;
  return text.size() <= kMaxConditionLength ? text : "";
}

std::vector<Step> steps_to(Issue::Instance instance, const SizePrinter& numbers) {
  const std::vector<ir::ValueId> values = ir::trace_origins(*instance.program, *instance.finding);
  std::vector<Step> steps;
  for (const ir::ValueId id : values) {
    const ir::Definition& definition = instance.program->values[id];
    // One formula stands for all the items of a sequence, so it has no numbers.
    const bool is_tensor = std::holds_alternative<ir::Tensor>(definition.value);
    Step step{location_of(instance.program->call_of(definition.producer)),
              {render(definition.value, formula_of), render(definition.value, is_tensor ? numbers : formula_of)}};
    // Python code may run twice to the same effect, as on two replicas.
    const auto says_the_same = [&](const Step& other) {
      const bool is_alike = &other == &steps.back() ||
                            (other.location.source == step.location.source && other.location.op == step.location.op);
      return is_alike && other.result.number == step.result.number;
    };
    if (!step.location.node.empty() || std::ranges::none_of(steps, says_the_same)) steps.push_back(std::move(step));
  }
  // The two ends of a long chain say the most.
  if (steps.size() > kMaxSteps) steps.erase(steps.begin() + 3, steps.end() - (kMaxSteps - 3));
  return steps;
}

std::vector<SizeKeys> keys_behind(const Analysis& analysis, const ir::Message& message, const SizePrinter& numbers) {
  std::vector<SizeKeys> all;
  const auto add = [&](Expr size) {
    SizeKeys entry{numbers(size), {}};
    for (const ir::Cause& cause : analysis.causes(size.tags())) {
      if (cause.kind == ir::Cause::Kind::Setting) entry.keys.push_back(cause.name);
    }
    // A key stands for the sections that it is in.
    std::erase_if(entry.keys, [keys = entry.keys](const std::string& outer) {
      return outer.empty() || std::ranges::any_of(keys, [&](const auto& key) { return key.starts_with(outer + "."); });
    });
    const auto is_repeat = [&](const SizeKeys& other) { return other.size == entry.size && other.keys == entry.keys; };
    if (!entry.keys.empty() && std::ranges::none_of(all, is_repeat)) all.push_back(std::move(entry));
  };
  for (const ir::Message::Argument& argument : message.arguments) {
    if (const auto* size = std::get_if<Expr>(&argument)) add(*size);
    if (const auto* shape = std::get_if<ir::Shape>(&argument)) std::ranges::for_each(*shape, add);
  }
  return all;
}

/// What a finding looks like at one point.
Diagnostic shown_at(Analysis& analysis, const Issue& issue, Severity severity, const Point& sizes) {
  const Issue::Instance instance = issue.at(sizes);
  const ir::Finding& finding = *instance.finding;
  Point point = sizes;
  for (const auto& [index, iteration] : finding.iterations) point.emplace(index, narrow(evaluate(iteration, sizes)));
  const SizePrinter numbers = numbers_at(point);

  Diagnostic diagnostic{std::string(rule_name(finding.problem)), severity, render(finding.message, numbers),
                        location_of(instance.program->call_of(finding.operation))};
  Sizes& counterexample = diagnostic.counterexample.emplace();
  for (const auto& [symbol, value] : sizes) counterexample.emplace_back(symbol.name(), value);
  for (const ir::Message::Argument& argument : finding.message.arguments) {
    const auto* size = std::get_if<Expr>(&argument);
    if (size && !size->is_constant()) diagnostic.sizes.push_back({formula_of(*size), numbers(*size)});
  }
  for (const auto& [index, iteration] : finding.iterations) diagnostic.sizes.push_back({index.name(), numbers(index)});
  if (finding.problem != ir::Problem::StoredShape) diagnostic.steps = steps_to(instance, numbers);
  diagnostic.when = condition_text(analysis.solver(), issue.when);
  diagnostic.offenders = offenders_of(issue);
  if (!instance.program->call_of(finding.operation).site.path.empty())
    diagnostic.size_keys = keys_behind(analysis, finding.message, numbers);
  for (const ir::Hint& hint : instance.program->call_of(finding.operation).site.hints)
    diagnostic.help.push_back(render(hint.message, numbers));
  return diagnostic;
}

std::optional<std::string> baked_size(Analysis& analysis, const Issue& issue) {
  for (const ir::Dim& dim : analysis.dims()) {
    const std::optional<int64_t> only = only_value(analysis.solver(), !issue.when, dim.symbol);
    if (!only) continue;
    const std::string& op = holder_of(issue.instances.front(), dim.symbol, *only);
    const char* article = op.find_first_of("AEIOU") == 0 || op == "LSTM" || op == "RNN" ? "an" : "a";
    return fmt::format("works only at {0} {1}: {2} {3} has the export's {0} baked in", dim.symbol.name(), *only,
                       article, op);
  }
  return std::nullopt;
}

/// States the limit, and the flags that would settle whether it matters.
std::string limit_advice(Analysis& analysis, const Issue& issue, size_t room) {
  const Description limit = describe(analysis.solver(), !issue.when);
  std::vector<std::string> flags;
  for (const ir::Dim& dim : analysis.dims()) {
    if (dim.is_declared || !mentions(limit.condition, dim.symbol)) continue;
    const auto runs =
        symbols_of(limit.condition).size() == 1 ? satisfying_runs(limit.condition, dim.symbol) : std::nullopt;
    const std::string range =
        runs && runs->size() == 1 ? to_string(runs->front().lo) + ".." + to_string(runs->front().hi) : "LO..HI";
    const std::string flag = fmt::format("--dim {}={}", ir::without_sample(dim.symbol.name()), range);
    if (std::ranges::find(flags, flag) == flags.end()) flags.push_back(flag);
  }
  const std::string opening = limit.text.size() <= room ? "the limit is " + limit.text : "it fails only at some sizes";
  return flags.empty() ? opening
                       : fmt::format("{}; declare the sizes that you use with {}", opening, fmt::join(flags, " "));
}

void add_blame(Diagnostic& diagnostic, const Subject& subject, Analysis& analysis, Issue::Instance instance) {
  if (subject.deployment()) locate_in_deployment(diagnostic, subject, analysis, instance);
  if (subject.is_graph()) return;
  const Blame blame = blame_for(subject, analysis, instance);
  diagnostic.involved_dims = blame.dims;
  locate(diagnostic, subject, blame, instance.program->call_of(instance.finding->operation).site,
         diagnostic.fix ? diagnostic.fix->key : "");
}

Diagnostic for_break(const Subject& subject, Analysis& analysis, const Issue& issue, const Judgement& judgement,
                     Edits edits) {
  Diagnostic diagnostic =
      shown_at(analysis, issue, judgement.is_error ? Severity::Error : Severity::Warning, judgement.counterexample);
  diagnostic.is_break = true;
  if (issue.witness != ir::Fill::Any) diagnostic.witness = issue.witness == ir::Fill::Ones ? "ones" : "zeros";
  if (subject.is_graph()) {
    diagnostic.nearest = nearest_working(analysis, judgement.counterexample);
    if (const auto baked = baked_size(analysis, issue)) diagnostic.help.push_back(*baked);
    add_blame(diagnostic, subject, analysis, issue.at(judgement.counterexample));
  } else {
    const Issue::Instance instance = issue.at(judgement.counterexample);
    const Blame blame = blame_for(subject, analysis, instance);
    std::vector<Fix> fixes = find_fixes(subject, analysis, issue, judgement, blame, edits);
    if (!fixes.empty()) {
      diagnostic.fix = std::move(fixes.front());
      diagnostic.other_fixes.assign(fixes.begin() + 1, fixes.end());
    }
    if (!diagnostic.fix) diagnostic.nearest = nearest_working(analysis, judgement.counterexample, blame.dims);
    add_blame(diagnostic, subject, analysis, instance);
  }
  if (!judgement.is_error)
    diagnostic.help.push_back(
        limit_advice(analysis, issue, subject.is_graph() ? kMaxConditionLength : kMaxConditionLength / 3));
  return diagnostic;
}

/// A stack of convolutions has one minimum length, though each layer finds part of it. The last says it all.
bool is_outdone(Analysis& analysis, const std::vector<Issue>& breaks, const std::vector<Judgement>& judgements,
                size_t index) {
  // With data, each layer names other samples.
  if (breaks[index].first().problem != ir::Problem::InputTooSmall || !breaks[index].sightings.empty()) return false;
  for (size_t later = index + 1; later < breaks.size(); ++later) {
    const bool is_alike = breaks[later].first().problem == ir::Problem::InputTooSmall &&
                          judgements[later].is_error == judgements[index].is_error;
    if (is_alike && analysis.solver().is_valid(implies(breaks[index].occurs, breaks[later].when))) return true;
  }
  return false;
}

Diagnostic for_gap(const Subject& subject, Analysis& analysis, const Issue& issue) {
  const auto [program, finding] = issue.instances.front();
  Diagnostic diagnostic{std::string(rule_name(finding->problem)), Severity::Note, render(finding->message, formula_of),
                        location_of(program->call_of(finding->operation))};
  if (!issue.when.is_true()) diagnostic.when = condition_text(analysis.solver(), issue.when);
  std::set<Symbol, SymbolOrder> unknowns;
  for (const ir::Message::Argument& argument : finding->message.arguments) {
    if (const auto* size = std::get_if<Expr>(&argument))
      unknowns.insert(symbols_of(*size).begin(), symbols_of(*size).end());
  }
  for (const Symbol symbol : unknowns) {
    const auto origin = program->opaque_origins.find(symbol);
    if (origin == program->opaque_origins.end()) continue;
    const ir::Call& call = program->call_of(origin->second.operation);
    diagnostic.help.push_back(fmt::format("{} arises at {} '{}'", symbol.name(), location_of(call).op, call.site.node));
  }
  add_blame(diagnostic, subject, analysis, issue.instances.front());
  return diagnostic;
}

/// One note for each reason and operator type, since a graph repeats its layers.
std::vector<Diagnostic> notes_for_gaps(const Subject& subject, Analysis& analysis) {
  std::vector<Diagnostic> notes;
  std::map<std::pair<std::string, std::string>, std::pair<size_t, int>> kinds;
  for (const Issue& issue : analysis.gaps()) {
    const std::string& op = issue.instances.front().program->call_of(issue.first().operation).name;
    const ir::Message& message = issue.first().message;
    const std::string reason =
        message.format == "{}" || !subject.is_graph() ? render(message, formula_of) : message.format;
    const auto [kind, is_new] = kinds.try_emplace({op, reason}, notes.size(), 0);
    if (is_new) notes.push_back(for_gap(subject, analysis, issue));
    ++kind->second.second;
  }
  for (const auto& [kind, use] : kinds) {
    const auto [index, count] = use;
    if (count > 1)
      notes[index].help.push_back(fmt::format("the same goes for {} more {}{}", count - 1,
                                              subject.is_graph() ? kind.first + " node" : "place",
                                              count > 2 ? "s" : ""));
  }
  return notes;
}

}  // namespace

FileReport diagnose(const Subject& subject, Analysis& analysis, const std::vector<Issue>& shown, Edits edits) {
  FileReport report{subject.path(),
                    analysis.gaps().empty() && analysis.undecided().empty() ? Verdict::Proved : Verdict::Unknown,
                    subject.pipeline_name()};
  if (!analysis.breaks().empty()) report.verdict = Verdict::Breaks;
  if (const std::string obstacle = subject.deployment() ? subject.deployment()->obstacle() : ""; !obstacle.empty())
    report.scope = subject.pipeline_name() + ": " + obstacle;
  report.has_gaps = !analysis.gaps().empty();
  report.ranges = ranges_of(analysis.dims());
  report.integer_keys = subject.integer_keys();
  if (report.verdict == Verdict::Proved) report.diagnostics = warn_of_unused_settings(subject, analysis);
  report.assumptions = assumptions_of(subject, analysis);
  if (std::ranges::any_of(analysis.cases(), &ir::Program::trusts_indices))
    report.assumptions.emplace_back("indices that come from data are valid");

  const std::vector<Judgement> judgements = judge_breaks(analysis, shown);
  for (size_t i = 0; i < judgements.size(); ++i) {
    if (!is_outdone(analysis, shown, judgements, i))
      report.diagnostics.push_back(for_break(subject, analysis, shown[i], judgements[i], edits));
  }
  for (const Issue& issue : analysis.advice()) {
    const Point point = analysis.solver().nearest(issue.occurs_in_data(), analysis.smallest_sizes()).value_or(Point{});
    add_blame(report.diagnostics.emplace_back(shown_at(analysis, issue, Severity::Warning, point)), subject, analysis,
              issue.at(point));
  }
  for (const Issue& issue : analysis.undecided()) {
    Diagnostic& note = report.diagnostics.emplace_back(for_gap(subject, analysis, issue));
    note.rule = rule_name(ir::Problem::AnalysisLimit);
    note.message = "the solver could not tell whether this ever happens: " + note.message;
  }
  std::ranges::move(notes_for_gaps(subject, analysis), std::back_inserter(report.diagnostics));
  report_datasets(report, analysis);
  std::ranges::stable_sort(report.diagnostics, {}, &Diagnostic::severity);
  skip_if_idle(report, subject, analysis);
  return report;
}

}  // namespace shapeproof
