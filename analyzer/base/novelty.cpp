#include "novelty.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "../diagnostics/locations.h"
#include "../diagnostics/suppression.h"
#include "../diagnostics/wording.h"
#include "../report/phrases.h"
#include "../verdict/severity.h"
#include "shapeproof/solver/solution_set.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxConditionLength = 120;

/// The dims of the base's analysis in terms of today's, matched by name.
class Translation {
 public:
  Translation(const Analysis& before, const Analysis& now) {
    for (const ir::Dim& old : before.dims()) {
      const Symbol was = old.symbol;
      const auto same = std::ranges::find(now.dims(), was.name(), [](const ir::Dim& dim) { return dim.symbol.name(); });
      if (same == now.dims().end()) continue;
      const Expr size = same->symbol;
      replacements_.emplace(was, clamp(size, was.lo(), was.hi()));
      covered_ = covered_ && size >= was.lo() && size <= was.hi();
    }
  }

  /// Today's sizes that were in range on the base.
  Cond covered() const { return covered_; }

  /// The covered sizes at which a condition held. Nothing if it rests on a dim that is gone.
  std::optional<Cond> operator()(Cond condition) const {
    const auto is_kept = [&](Symbol symbol) { return replacements_.contains(symbol); };
    if (!std::ranges::all_of(symbols_of(condition), is_kept)) return std::nullopt;
    return covered_ && substitute(condition, replacements_).with_tags({});
  }

 private:
  Substitution replacements_;
  Cond covered_ = true;
};

/// A break, in the terms in which two revisions can be compared.
struct ComparableBreak {
  const Issue* issue;
  std::vector<config::NodePtr> settings;
  std::optional<Severity> level;  ///< Nothing if it is suppressed.
  /// Lines, node names and function names are left out where possible, since edits and exports change them.
  std::tuple<ir::Problem, std::string, std::set<std::string>> cause;

  const ir::Site& site() const { return issue->instances.front().call().site; }
};

std::vector<ComparableBreak> breaks_of(FileCheck& check) {
  Analysis& analysis = check.analysis();
  const Input& input = *check.input();
  const std::vector<Judgement> judgements = judge_breaks(analysis);
  std::vector<ComparableBreak> breaks;
  for (const Issue& issue : analysis.breaks()) {
    const Judgement& judgement = judgements[breaks.size()];
    const Issue::Instance instance = issue.at(judgement.counterexample);
    const ir::Call& call = instance.call();
    const Blame blame = input.is_graph() ? Blame{} : blame_for(input.config, analysis, instance);
    FileReport alone{check.path(), Verdict::Breaks};
    alone.diagnostics = {
        {std::string(rule_name(issue.first().problem)), judgement.is_error ? Severity::Error : Severity::Warning, ""}};
    if (!input.is_graph()) locate(alone.diagnostics[0], input, blame, call.site);
    suppress(alone, check.declared(), check.files());

    std::set<std::string> names;
    for (const config::NodePtr& node : blame.settings) names.insert(node->key);
    if (names.empty()) names.insert(call.site.module);
    breaks.push_back({&issue,
                      blame.settings,
                      alone.diagnostics.empty() ? std::nullopt : std::optional(alone.diagnostics[0].severity),
                      {issue.first().problem, call.name, names}});
  }
  return breaks;
}

/// Whether what the base reported covers what would be reported now. An error comes before a warning.
bool was_as_bad(const ComparableBreak& old, const ComparableBreak& current) {
  return !current.level || (old.level && old.level <= current.level);
}

class Comparison {
 public:
  Comparison(FileCheck& now, FileCheck& before)
      : now_(now),
        before_(before),
        translate_(before_.analysis(), now_.analysis()),
        current_(breaks_of(now)),
        old_(breaks_of(before)) {}

  std::vector<Issue> new_breaks() {
    std::vector<Issue> fresh;
    for (const ComparableBreak& current : current_) {
      Issue issue = *current.issue;
      issue.occurs = issue.occurs && !failed_on_base(current);
      const Answer::Status status = now_.analysis().look_for(issue);
      if (status != Answer::Status::Satisfiable) issue = *current.issue;
      if (status != Answer::Status::Unsatisfiable || has_new_cause(current)) fresh.push_back(std::move(issue));
    }
    return fresh;
  }

  /// Empty unless sizes that worked no longer do.
  std::string narrowing() {
    Analysis& now = now_.analysis();
    Analysis& before = before_.analysis();
    const std::optional<Cond> worked = translate_(before.passes());
    // With data, sizes may be new without the conditions being so.
    if (!worked || !before.gaps().empty() || !now.samples().is_empty() ||
        !now.solver().satisfy(*worked && !now.passes()).is_satisfiable())
      return "";
    const Description is = describe(now.solver(), now.passes());
    const std::string was = describe(before.solver(), before.passes()).text;
    if (is.text.size() > kMaxConditionLength || was.size() > kMaxConditionLength)
      return "it now fails at sizes that worked on the base";
    return fmt::format("it worked {} on the base, and now {}",
                       was == "True" ? "for " + ranges_in(is.condition) : "when " + was,
                       is.condition.is_false() ? "works at no size" : "works only when " + is.text);
  }

 private:
  /// The sizes at which the base failed at least as badly.
  Cond failed_on_base(const ComparableBreak& current) const {
    Cond failed = false;
    for (const ComparableBreak& old : old_) {
      // Where a dim was renamed, only the cause can be compared.
      const Cond if_renamed = translate_.covered() && old.cause == current.cause;
      if (was_as_bad(old, current)) failed = failed || translate_(old.issue->when).value_or(if_renamed);
    }
    return failed;
  }

  /// An old failure hides those after it. One that comes to light is new only if the change had a hand in it.
  bool has_new_cause(const ComparableBreak& current) const {
    if (std::ranges::count(old_, current.cause, &ComparableBreak::cause) > 0) return false;
    const auto has_changed = [&](const config::NodePtr& node) {
      const config::NodePtr old = before_.input()->config.setting(node->key);
      return !old || !config::same_value(*node, *old);
    };
    return now_.input()->is_graph() || std::ranges::any_of(current.settings, has_changed) ||
           has_changed_code(current.site().path);
  }

  bool has_changed_code(const std::string& path) const {
    return !path.empty() && (!before_.files().is_file(path) || before_.files().text(path) != now_.files().text(path));
  }

  /// The base's ranges of the dims that now matter.
  std::string ranges_in(Cond condition) {
    std::vector<std::string> parts;
    for (const ir::Dim& dim : before_.analysis().dims()) {
      const Symbol was = dim.symbol;
      if (std::ranges::count(symbols_of(condition), was.name(), &Symbol::name) > 0)
        parts.push_back(fmt::format("{} {}..{}", was.name(), was.lo(), was.hi()));
    }
    return parts.empty() ? "every size in range" : fmt::format("{}", fmt::join(parts, ", "));
  }

  FileCheck& now_;
  FileCheck& before_;
  Translation translate_;
  std::vector<ComparableBreak> current_;
  std::vector<ComparableBreak> old_;
};

/// For findings that have no set of sizes to compare: advice, notes and torch pins.
void drop_repeated(FileReport& report, FileCheck& now, FileCheck& before) {
  if (std::ranges::all_of(report.diagnostics, &Diagnostic::is_break)) return;
  FileReport old = before.report(Edits::Skipped);
  suppress(old, before.declared(), before.files());
  report.on_base += std::erase_if(report.diagnostics, [&](const Diagnostic& diagnostic) {
    return !diagnostic.is_break && std::ranges::any_of(old.diagnostics, [&](const Diagnostic& other) {
      return is_same_finding(diagnostic, other) && diagnostic.message == other.message &&
             diagnostic.when == other.when && other.severity <= level_of(diagnostic, now.declared());
    });
  });
}

/// A slip in a key that recognition rests on must not pass for a config that was never ours.
FileReport no_longer_recognised(const std::filesystem::path& path, const std::string& pipeline) {
  FileReport report{.path = path, .verdict = Verdict::Unknown, .pipeline = pipeline, .scope = "nothing recognises it"};
  report.diagnostics.push_back(
      {std::string(rule_name(ir::Problem::Unsupported)),
       Severity::Note,
       fmt::format("the base checks this file with {}, and nothing recognises it now; is a key or a group missing?",
                   pipeline),
       {.line = 1, .column = 1, .path = path}});
  return report;
}

/// The warning stands where the first reason for the doubt does, until a changed line takes the blame.
Diagnostic lost_proof(const FileReport& report) {
  const auto note = std::ranges::find(report.diagnostics, Severity::Note, &Diagnostic::severity);
  const auto reason = note != report.diagnostics.end() ? note : report.diagnostics.begin();
  const bool has_reason = reason != report.diagnostics.end();
  return {"lost-proof", Severity::Warning,
          fmt::format("{} was proved on the base, and is now {}: {}", title_of(report), name_of(report.verdict),
                      has_reason ? reason->message : report.scope),
          has_reason ? reason->location : Location{.line = 1, .column = 1, .path = report.path}};
}

FileReport new_findings(FileCheck& now, FileCheck& before, Edits edits) {
  const Input* input = now.input();
  const Input* former = before.input();
  if (former && (former->is_graph() || former->script()) && !input)
    return no_longer_recognised(now.path(), former->pipeline_name);
  if (!former || !input) {
    FileReport report = now.report(edits);
    drop_repeated(report, now, before);
    return report;
  }
  Comparison comparison(now, before);
  const std::vector<Issue> fresh = comparison.new_breaks();
  FileReport report = diagnose(*input, now.analysis(), investigate(*input, now.analysis(), fresh, edits));
  report.on_base = now.analysis().breaks().size() - fresh.size();
  const std::string narrowing = fresh.empty() ? "" : comparison.narrowing();
  for (Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.is_break) diagnostic.change = narrowing;
  }
  drop_repeated(report, now, before);
  return report;
}

}  // namespace

FileReport report_new(FileCheck& now, FileCheck& before, Edits edits) {
  FileReport report = new_findings(now, before, edits);
  const bool is_unchecked = report.verdict == Verdict::Unknown || (report.verdict == Verdict::Skipped && now.input());
  if (is_unchecked && before.report(Edits::Skipped).verdict == Verdict::Proved)
    report.diagnostics.insert(report.diagnostics.begin(), lost_proof(report));
  return report;
}

}  // namespace shapeproof
