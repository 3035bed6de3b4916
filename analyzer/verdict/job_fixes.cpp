#include "job_fixes.h"

#include <algorithm>

#include "blame.h"
#include "job_edits.h"
#include "probe.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxJobFixes = 2;
constexpr size_t kMaxProbes = 6;
constexpr size_t kValuesTried = 2;
// A smaller argument is likely an axis, a kernel or a stride.
constexpr int64_t kLeastSizeInCall = 8;

const std::string& line_of(Issue::Instance instance) { return instance.call().site.source; }

/// The sizes that a message sets against one that comes from this cause and has this value.
std::vector<int64_t> rivals_of(const Analysis& analysis, const ir::Finding& finding, const Point& sizes,
                               const std::string& cause, int64_t value) {
  const Substitution known(sizes.begin(), sizes.end());
  const auto number_of = [&](Expr size) { return substitute(substitute(size, finding.choices), known).known(); };
  // The sizes that stand alone, and then those of the shapes, by their axis from the last.
  std::map<size_t, std::vector<Expr>> groups;
  for (const ir::Message::Argument& argument : finding.message.arguments) {
    if (const auto* size = std::get_if<Expr>(&argument)) groups[0].push_back(*size);
    const auto* shape = std::get_if<ir::Shape>(&argument);
    for (size_t axis = 0; shape && axis < shape->size(); ++axis) groups[shape->size() - axis].push_back((*shape)[axis]);
  }
  std::vector<int64_t> rivals;
  for (const auto& [axis, group] : groups) {
    const bool is_among = std::ranges::any_of(group, [&](Expr size) {
      return number_of(size) == value &&
             std::ranges::count(analysis.causes(size.tags()), ir::Cause{ir::Cause::Kind::Setting, cause}) > 0;
    });
    for (const Expr size : is_among ? group : std::vector<Expr>{}) {
      const int64_t other = number_of(size).value_or(0);
      if (other > 0 && other != value && std::ranges::count(rivals, other) == 0) rivals.push_back(other);
    }
  }
  return rivals;
}

class JobFixes {
 public:
  JobFixes(const Input& input, Analysis& analysis, const Issue& issue, const Judgement& judgement, Trials& trials)
      : input_(input),
        analysis_(analysis),
        failure_(issue.at(judgement.counterexample)),
        judgement_(judgement),
        trials_(trials) {}

  std::vector<Fix> find(const std::optional<LastBatch>& last_batch) && {
    // Dropping the only batch would leave nothing to fail, and nothing to train on.
    if (last_batch && (last_batch->samples > last_batch->size || !judgement_.is_error)) {
      if (const std::optional<Fix> fix = with_drop_last(input_, *last_batch)) accept(*fix);
    }
    if (!judgement_.is_error) return std::move(fixes_);
    const std::vector<WrittenValue> values = written_values(input_, analysis_, causes_of(failure_));
    const ir::Problem problem = failure_.finding->problem;
    const bool is_clash = problem == ir::Problem::SizeMismatch || problem == ir::Problem::BroadcastMismatch ||
                          problem == ir::Problem::FailedRequirement;
    if (is_clash && !last_batch) {
      for (const WrittenValue& written : values) match_a_rival(written);
    }
    for (const WrittenValue& written : values) {
      if (written.kind < WrittenValue::Kind::Variable || fixes_.empty()) search_values(written);
    }
    return std::move(fixes_);
  }

 private:
  bool wants(const WrittenValue& written) const {
    return fixes_.size() < kMaxJobFixes && trials_.may_go_on() && !mended_.contains(written.cause);
  }

  /// Such as the width that the layer before gives.
  void match_a_rival(const WrittenValue& written) {
    for (const WrittenValue::Number& number : written.numbers) {
      for (const int64_t rival :
           rivals_of(analysis_, *failure_.finding, judgement_.counterexample, written.cause, number.value))
        try_value(written, number, rival, "");
    }
  }

  void search_values(const WrittenValue& written) {
    for (const WrittenValue::Number& number : written.numbers) {
      const bool is_size = written.kind != WrittenValue::Kind::Argument || number.value >= kLeastSizeInCall;
      if (!is_size || !written.can_vary || !wants(written) || ++probes_ > kMaxProbes) continue;
      const auto [varied, dim] = with_dim_for(input_, written, number);
      const Probe found =
          probe(varied, dim, number.value, judgement_.counterexample, failure_.finding->operation, trials_);
      for (size_t at = 0; at < std::min(found.values.size(), kValuesTried); ++at)
        try_value(written, number, found.values[at], found.works_when);
    }
  }

  void try_value(const WrittenValue& written, const WrittenValue::Number& number, int64_t value,
                 const std::string& works_when) {
    if (!wants(written) || !tried_.emplace(written.cause, number.begin, value).second) return;
    Fix fix = with_number(input_, written, number, value);
    fix.works_when = works_when;
    if (accept(std::move(fix))) mended_.insert(written.cause);
  }

  bool accept(Fix fix) try {
    const std::unique_ptr<Analysis> after = trials_.in_full(edited(input_, fix));
    if (!after || !is_mended(*after) || is_hidden_by_gap(*after)) return false;
    fix.has_gaps = !after->gaps().empty() || !after->undecided().empty();
    fixes_.push_back(std::move(fix));
    trials_.note_success();
    return true;
  } catch (const ir::InputError&) {
    return false;
  }

  bool is_mended(Analysis& after) const {
    const auto is_the_same = [&](const Issue& issue) {
      return issue.first().problem == failure_.finding->problem && line_of(issue.instances[0]) == line_of(failure_);
    };
    const bool is_gone = judgement_.is_error ? evaluate(after.passes(), after.same_sizes(judgement_.counterexample))
                                             : std::ranges::none_of(after.breaks(), is_the_same);
    return is_gone && std::ranges::none_of(after.undecided(), is_the_same) &&
           std::ranges::none_of(judge_breaks(after), &Judgement::is_error);
  }

  /// Whether the edited job may just have lost sight of the failure: it has a new gap there, or on the way there.
  bool is_hidden_by_gap(const Analysis& after) const {
    const ir::Program& before = *failure_.program;
    ir::OperationId first_visit = 0;
    while (before.call_of(first_visit).site.source != line_of(failure_)) ++first_visit;
    const auto is_in_the_way = [&](Issue::Instance gap) {
      const auto is_at_its_line = [&](const ir::Finding& old) { return line_of({&before, &old}) == line_of(gap); };
      return (gap.finding->operation <= first_visit || line_of(gap) == line_of(failure_)) &&
             std::ranges::none_of(before.gaps, is_at_its_line);
    };
    return std::ranges::any_of(after.gaps(),
                               [&](const Issue& gap) { return std::ranges::any_of(gap.instances, is_in_the_way); });
  }

  const Input& input_;
  Analysis& analysis_;
  Issue::Instance failure_;
  const Judgement& judgement_;
  Trials& trials_;
  std::vector<Fix> fixes_;
  std::set<std::string> mended_;
  std::set<std::tuple<std::string, size_t, int64_t>> tried_;
  size_t probes_ = 0;
};

}  // namespace

std::vector<Fix> find_job_fixes(const Input& input, Analysis& analysis, const Issue& issue, const Judgement& judgement,
                                const std::optional<LastBatch>& last_batch, Trials& trials) {
  return JobFixes(input, analysis, issue, judgement, trials).find(last_batch);
}

}  // namespace shapeproof
