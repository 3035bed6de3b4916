#include "diagnose.h"

#include <algorithm>

#include "coverage.h"
#include "datasets.h"
#include "examples.h"
#include "idle_script.h"
#include "notes.h"
#include "unused_settings.h"
#include "wording.h"

namespace shapeproof {
namespace {

/// One line may fail in the same words at several of its operations, or on several ranks.
void drop_repeats(std::vector<Diagnostic>& all) {
  std::set<std::tuple<Severity, std::string, std::string, std::string, size_t>> seen;
  std::vector<Diagnostic> kept;
  for (Diagnostic& one : all) {
    if (seen.emplace(one.severity, one.message, one.when, one.location.path, one.location.line).second)
      kept.push_back(std::move(one));
  }
  all = std::move(kept);
}

}  // namespace

FileReport diagnose(const Input& input, Analysis& analysis, const Findings& findings) {
  FileReport report{.path = input.path,
                    .verdict = findings.verdict,
                    .pipeline = input.pipeline_name,
                    .has_gaps = !analysis.gaps().empty(),
                    .ranges = ranges_of(analysis.dims()),
                    .assumptions = findings.assumptions,
                    .integer_keys = input.config.integer_keys()};
  if (input.command()) report.command = input.command()->texts();
  if (const std::string obstacle = input.deployment() ? input.deployment()->obstacle() : ""; !obstacle.empty())
    report.scope = input.pipeline_name + ": " + obstacle;

  std::vector<Diagnostic>& all = report.diagnostics;
  if (findings.verdict == Verdict::Proved) all = warn_of_unused_settings(input, analysis);
  for (const Break& found : findings.breaks) all.push_back(for_break(input, analysis, found));
  for (const Example& example : findings.advice) all.push_back(for_advice(input, analysis, example));
  std::ranges::move(notes_for_undecided(input, analysis), std::back_inserter(all));
  std::ranges::move(notes_for_gaps(input, analysis), std::back_inserter(all));
  if (input.is_script()) drop_repeats(all);
  if (input.command()) add_remedies(all);
  if (input.is_script() && findings.verdict == Verdict::Unknown) report.coverage = coverage_of(analysis);
  report_datasets(report, analysis);
  std::ranges::stable_sort(all, {}, &Diagnostic::severity);
  skip_if_idle(report, input, analysis);
  return report;
}

}  // namespace shapeproof
