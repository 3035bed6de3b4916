#include "findings.h"

#include <algorithm>

#include "fixes.h"
#include "job_fixes.h"
#include "working_sizes.h"

namespace shapeproof {
namespace {

Verdict verdict_of(const Analysis& analysis) {
  if (!analysis.breaks().empty()) return Verdict::Breaks;
  return analysis.gaps().empty() && analysis.undecided().empty() ? Verdict::Proved : Verdict::Unknown;
}

std::vector<std::string> assumptions_of(const Input& input, const Analysis& analysis) {
  std::vector<std::string> assumptions;
  const auto add = [&](const std::string& text) {
    if (!text.empty() && std::ranges::count(assumptions, text) == 0) assumptions.push_back(text);
  };
  for (const ir::Program& program : analysis.cases()) std::ranges::for_each(program.assumptions, add);
  for (const ir::Cause& cause : analysis.causes(analysis.used_tags())) {
    const config::NodePtr node = input.config.setting(cause);
    if (node) add(node->assumption);
  }
  if (std::ranges::any_of(analysis.cases(), &ir::Program::trusts_indices))
    assumptions.emplace_back("indices that come from data are valid");
  return assumptions;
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

Example example_at(Analysis& analysis, const Issue& issue, Point sizes) {
  return {&issue, std::move(sizes), describe(analysis.solver(), issue.when).text};
}

std::optional<BakedSize> baked_size(Analysis& analysis, const Issue& issue) {
  for (const ir::Dim& dim : analysis.dims()) {
    if (const std::optional<int64_t> only = only_value(analysis.solver(), !issue.when, dim.symbol))
      return BakedSize{dim.symbol.name(), *only, holder_of(issue.instances.front(), dim.symbol, *only)};
  }
  return std::nullopt;
}

Break with_ways_out(const Input& input, Analysis& analysis, const Issue& issue, const Judgement& judgement, Edits edits,
                    Trials& trials) {
  Break found{example_at(analysis, issue, judgement.counterexample)};
  if (input.is_graph()) {
    found.nearest = nearest_working(analysis, judgement.counterexample);
    found.baked = baked_size(analysis, issue);
  } else {
    const Blame blame = blame_for(input.config, analysis, found.example.instance());
    found.fixes = find_fixes(input, analysis, issue, judgement, blame, edits);
    if (found.fixes.empty()) found.nearest = nearest_working(analysis, judgement.counterexample, blame.dims);
    const auto last = last_batch_behind(analysis, *found.example.instance().finding, judgement.counterexample);
    if (found.fixes.empty() && edits != Edits::Skipped && input.is_script())
      found.fixes = find_job_fixes(input, analysis, issue, judgement, last, trials);
    if (last && (last->is_certain || std::ranges::count(found.fixes, kDropLast, &Fix::key) > 0))
      found.last_batch = last;
  }
  if (!judgement.is_error) found.limit = describe(analysis.solver(), !issue.when);
  return found;
}

}  // namespace

Findings investigate(const Input& input, Analysis& analysis, const std::vector<Issue>& breaks, Edits edits) {
  Findings findings{verdict_of(analysis), assumptions_of(input, analysis)};
  const std::vector<Judgement> judgements = judge_breaks(analysis, breaks);
  Trials trials(analysis);
  for (size_t i = 0; i < breaks.size(); ++i) {
    if (!is_outdone(analysis, breaks, judgements, i))
      findings.breaks.push_back(with_ways_out(input, analysis, breaks[i], judgements[i], edits, trials));
  }
  for (const Issue& issue : analysis.advice()) {
    const std::optional<Point> sizes = analysis.solver().nearest(issue.occurs_in_data(), analysis.smallest_sizes());
    findings.advice.push_back(example_at(analysis, issue, sizes.value_or(Point{})));
  }
  return findings;
}

}  // namespace shapeproof
