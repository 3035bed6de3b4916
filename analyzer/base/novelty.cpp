#include "novelty.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "../blame.h"
#include "../severity.h"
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

/// Line numbers and node names are left out, since any edit or export changes them.
auto cause_of(const Issue& issue) {
  const ir::Call& call = issue.instances.front().program->call_of(issue.first().operation);
  return std::tuple(issue.first().problem, call.name, call.site.module);
}

class Comparison {
 public:
  Comparison(FileCheck& now, FileCheck& before)
      : now_(now),
        before_(before),
        translate_(before.analysis(), now.analysis()),
        judged_(judge_breaks(before.analysis())) {}

  std::vector<Issue> new_breaks() {
    Analysis& analysis = now_.analysis();
    const std::vector<Judgement> judgements = judge_breaks(analysis);
    std::vector<Issue> fresh;
    for (size_t i = 0; i < judgements.size(); ++i) {
      Issue issue = analysis.breaks()[i];
      const Cond newly = issue.occurs && !failed_on_base(issue, judgements[i].is_error);
      const Answer answer = analysis.solver().satisfy(newly);
      if (answer.is_satisfiable()) issue.occurs = newly;
      if (!answer.is_unsatisfiable() || has_new_cause(issue)) fresh.push_back(std::move(issue));
    }
    return fresh;
  }

  /// Empty unless sizes that worked no longer do.
  std::string narrowing() {
    Analysis& now = now_.analysis();
    Analysis& before = before_.analysis();
    const std::optional<Cond> worked = translate_(before.passes());
    if (!worked || !before.gaps().empty() || !now.solver().satisfy(*worked && !now.passes()).is_satisfiable())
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
  Cond failed_on_base(const Issue& issue, bool is_error) {
    Cond failed = false;
    for (size_t i = 0; i < judged_.size(); ++i) {
      const Issue& old = before_.analysis().breaks()[i];
      if (is_error && !judged_[i].is_error) continue;
      // Where a dim was renamed, only the cause can be compared.
      failed = failed || translate_(old.when).value_or(translate_.covered() && cause_of(old) == cause_of(issue));
    }
    return failed;
  }

  /// An old failure hides those after it. One that comes to light is new only if the change had a hand in it.
  bool has_new_cause(const Issue& issue) {
    if (std::ranges::count(before_.analysis().breaks(), cause_of(issue), cause_of) > 0) return false;
    const Subject& subject = *now_.subject();
    if (subject.is_graph()) return true;
    const Issue::Instance instance = issue.instances.front();
    const auto has_changed = [&](const config::NodePtr& node) {
      const config::NodePtr old = before_.subject()->setting(node->key);
      return !old || !config::same_value(*node, *old);
    };
    return std::ranges::any_of(blame_for(subject, now_.analysis(), instance).settings, has_changed) ||
           has_changed_code(instance.program->call_of(instance.finding->operation).site.path);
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
  std::vector<Judgement> judged_;
};

/// For findings that have no set of sizes to compare: advice, notes and torch pins.
void drop_repeated(FileReport& report, FileCheck& before) {
  if (std::ranges::all_of(report.diagnostics, &Diagnostic::is_break)) return;
  std::vector<Diagnostic> old = before.report(Edits::Skipped).diagnostics;
  report.on_base += std::erase_if(report.diagnostics, [&](const Diagnostic& diagnostic) {
    return !diagnostic.is_break && std::ranges::any_of(old, [&](const Diagnostic& other) {
      return is_same_finding(diagnostic, other) && diagnostic.message == other.message && diagnostic.when == other.when;
    });
  });
}

}  // namespace

bool is_same_finding(const Diagnostic& a, const Diagnostic& b) {
  return a.rule == b.rule && a.location.op == b.location.op && a.location.module == b.location.module;
}

FileReport report_new(FileCheck& now, FileCheck& before, Edits edits) {
  if (!now.subject() || !before.subject()) {
    FileReport report = now.report(edits);
    drop_repeated(report, before);
    return report;
  }
  Comparison comparison(now, before);
  const std::vector<Issue> fresh = comparison.new_breaks();
  FileReport report = diagnose(*now.subject(), now.analysis(), fresh, edits);
  report.on_base = now.analysis().breaks().size() - fresh.size();
  const std::string narrowing = fresh.empty() ? "" : comparison.narrowing();
  for (Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.is_break) diagnostic.change = narrowing;
  }
  drop_repeated(report, before);
  return report;
}

}  // namespace shapeproof
