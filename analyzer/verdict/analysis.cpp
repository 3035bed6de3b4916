#include "analysis.h"

#include <algorithm>
#include <utility>

namespace shapeproof {
namespace {

using FindingsOfAKind = std::vector<ir::Finding> ir::Program::*;

std::vector<Issue> group_by_cause(const std::vector<ir::Program>& cases, FindingsOfAKind findings) {
  std::vector<Issue> issues;
  std::map<std::tuple<std::string_view, std::string_view, ir::Problem>, size_t> index;
  for (const ir::Program& program : cases) {
    for (const ir::Finding& finding : program.*findings) {
      const ir::Call& call = program.call_of(finding.operation);
      const auto [entry, is_new] = index.try_emplace({call.site.node, call.name, finding.problem}, issues.size());
      Issue& issue = is_new ? issues.emplace_back() : issues[entry->second];
      issue.instances.push_back({&program, &finding});
    }
  }
  for (Issue& issue : issues) {
    std::vector<Cond> when;
    std::vector<Cond> occurs;
    for (const auto [program, finding] : issue.instances) {
      when.push_back(finding->when);
      occurs.push_back(finding->when && finding->reached);
    }
    issue.when = any_of(when);
    issue.occurs = any_of(occurs);
  }
  return issues;
}

}  // namespace

Issue::Instance Issue::at(const Point& point) const {
  const auto found = std::ranges::find_if(
      instances, [&](Instance i) { return evaluate(i.finding->when && i.finding->reached, point); });
  return found != instances.end() ? *found : instances.front();
}

Cond Issue::occurs_in_data() const {
  if (rows.empty()) return occurs;
  Cond pinned = substitute(occurs, rows);
  for (const auto& [symbol, value] : rows) pinned = pinned && symbol == value;
  return pinned;
}

Analysis::Analysis(Lowering lower, ir::DeclaredDims declared, size_t max_cases)
    : lower_(std::move(lower)), max_cases_(max_cases), workspace_(std::move(declared)) {
  add_breaks(ir::Fill::Any);
  if (std::ranges::any_of(cases(), &ir::Program::counts_data)) {
    add_breaks(ir::Fill::Ones);
    add_breaks(ir::Fill::Zeros);
  }
  // Another analysis may go on to use the same front end.
  ledger_ = std::exchange(*lower_.ledger, {});
  for (Issue& issue : group_by_cause(cases(), &ir::Program::advice)) {
    issue.occurs = issue.occurs && passes_;
    if (solver().satisfy(issue.occurs).is_satisfiable()) advice_.push_back(std::move(issue));
  }
  add_gaps(group_by_cause(cases(), &ir::Program::gaps));
  for (const std::vector<ir::Program>& run : runs_) add_gaps(group_by_cause(run, &ir::Program::unwitnessed));
  doubt_if_only_nonstandard();
  samples_ = Samples(workspace_, datasets());
  if (!samples_.is_empty()) confine_to_data();
}

/// Leaves the issues that some samples bring about. Rows also settle what the solver could not.
void Analysis::confine_to_data() {
  std::vector<Issue> failures = std::exchange(breaks_, {});
  std::ranges::move(std::exchange(undecided_, {}), std::back_inserter(failures));
  for (Issue& issue : failures) {
    switch (look_for(issue)) {
      case Answer::Status::Satisfiable: breaks_.push_back(std::move(issue)); break;
      case Answer::Status::Unsatisfiable: avoided_.push_back(std::move(issue)); break;
      case Answer::Status::Unknown: undecided_.push_back(std::move(issue)); break;
    }
  }
  for (Issue& issue : std::exchange(advice_, {})) {
    if (look_for(issue) == Answer::Status::Satisfiable) advice_.push_back(std::move(issue));
  }
  std::erase_if(gaps_, [&](const Issue& issue) {
    const Samples::Search search = samples_.find(issue.occurs && passes_);
    return !search.found && search.is_complete;
  });
}

/// The dataset that a finding's sizes come from, or else the last one that has a say in whether it happens.
const data::Table* Analysis::dataset_behind(const ir::Finding& finding) const {
  const data::Table* table = nullptr;
  const auto consider = [&](const std::string& dim) {
    if (const data::Table* own = samples_.table_of(dim)) table = own;
  };
  for (const Symbol symbol : symbols_of(finding.when)) consider(symbol.name());
  for (const ir::Cause& cause : causes(finding.causes)) {
    if (cause.kind == ir::Cause::Kind::Dim) consider(cause.name);
  }
  return table;
}

/// The condition with the undeclared dims at their least, and at their greatest. A typical value stands for both.
Cond Analysis::at_both_ends(Cond condition) const {
  Point least;
  Point greatest;
  for (const ir::Dim& dim : dims()) {
    if (dim.is_declared) continue;
    least.emplace(dim.symbol, dim.typical.value_or(dim.symbol.lo()));
    greatest.emplace(dim.symbol, dim.typical.value_or(dim.symbol.hi()));
  }
  return substitute(condition, least) && substitute(condition, greatest);
}

Answer::Status Analysis::look_for(Issue& issue) {
  if (samples_.is_empty()) return solver().satisfy(issue.occurs).status;
  // One line of a pipeline may run for several datasets.
  std::vector<std::pair<const data::Table*, Cond>> parts;
  for (const Issue::Instance instance : issue.instances) {
    const data::Table* table = dataset_behind(*instance.finding);
    auto part = std::ranges::find(parts, table, [](const auto& one) { return one.first; });
    if (part == parts.end()) part = parts.emplace(part, table, false);
    part->second = part->second || (instance.finding->when && instance.finding->reached);
  }
  Answer::Status status = Answer::Status::Unsatisfiable;
  issue.rows.clear();
  issue.sightings.clear();
  for (const auto& [table, part] : parts) {
    Cond condition = issue.occurs && part;
    Samples::Search search = samples_.find(condition);
    if (!search.is_complete) status = Answer::Status::Unknown;
    if (!search.found) continue;
    // Samples that fail whatever the free dims are make an error, and must not hide behind those that only may.
    const Cond certain = condition && at_both_ends(issue.when);
    if (const Samples::Search better = samples_.find(certain); better.found)
      std::tie(condition, search) = std::pair(certain, better);
    if (table) issue.sightings.emplace_back(table, samples_.count(condition, *table, *search.found));
    if (issue.rows.empty()) issue.rows = table ? issue.sightings.back().second.example : *search.found;
  }
  return issue.rows.empty() ? status : Answer::Status::Satisfiable;
}

/// At load time the runtime infers shapes by the standard, and refuses a graph that then fails at every size.
void Analysis::doubt_if_only_nonstandard() {
  Cond is_nonstandard = false;
  const Issue* example = nullptr;
  for (const Issue& issue : advice_) {
    if (issue.first().problem != ir::Problem::NonstandardShape) continue;
    is_nonstandard = is_nonstandard || issue.when;
    example = &issue;
  }
  if (!example || breaks_.empty() || !solver().is_valid(implies(passes_, is_nonstandard))) return;
  load_doubt_ = {
      ir::Problem::Unsupported,
      example->first().operation,
      {"only sizes that the standard forbids get through, so ONNX Runtime may refuse the graph at load time"}};
  gaps_.push_back({{{example->instances.front().program, &load_doubt_}}, passes_, passes_});
}

void Analysis::add_gaps(std::vector<Issue> issues) {
  for (Issue& issue : issues) {
    if (!solver().satisfy(issue.occurs && passes_).is_unsatisfiable()) gaps_.push_back(std::move(issue));
  }
}

void Analysis::add_breaks(ir::Fill fill) {
  const Cond passed_before = passes_;
  for (Issue& issue : group_by_cause(runs_.emplace_back(ir::explore(workspace_, fill, lower_.run, max_cases_)),
                                     &ir::Program::failures)) {
    issue.witness = fill;
    issue.occurs = issue.occurs && passed_before;
    const Answer answer = solver().satisfy(issue.occurs);
    if (answer.is_unsatisfiable()) continue;
    // Wherever it holds the run does fail, even if the solver could not tell whether it ever holds.
    passes_ = passes_ && !issue.when;
    (answer.is_satisfiable() ? breaks_ : undecided_).push_back(std::move(issue));
  }
}

Tags Analysis::used_tags() const {
  Tags used;
  for (const ir::Program& program : cases()) used |= program.causes;
  return used;
}

Point Analysis::smallest_sizes() const {
  Point point;
  for (const ir::Dim& dim : dims())
    point.emplace(dim.symbol, std::clamp(dim.typical.value_or(0), dim.symbol.lo(), dim.symbol.hi()));
  return point;
}

const std::vector<std::string>& Analysis::assumptions_at(const Point& point) const {
  const auto found =
      std::ranges::find_if(cases(), [&](const ir::Program& program) { return evaluate(program.path, point); });
  return (found != cases().end() ? *found : cases().front()).assumptions;
}

Cond Analysis::assumes_more_than(const std::vector<std::string>& assumed) const {
  Cond sizes = false;
  for (const ir::Program& program : cases()) {
    if (std::ranges::any_of(program.assumptions,
                            [&](const std::string& text) { return std::ranges::count(assumed, text) == 0; }))
      sizes = sizes || program.path;
  }
  return sizes;
}

Point Analysis::typical_sizes() const {
  Point point;
  for (const ir::Dim& dim : dims()) {
    if (dim.typical && !dim.is_declared) point.emplace(dim.symbol, *dim.typical);
  }
  return point;
}

Point Analysis::same_sizes(const Point& foreign) const {
  Point point = smallest_sizes();
  for (auto& [symbol, value] : point) {
    for (const auto& [original, size] : foreign) {
      if (original.name() == symbol.name()) value = size;
    }
  }
  return point;
}

std::unique_ptr<Analysis> Analysis::along(const ir::Dim& dim, const Point& point) const {
  ir::DeclaredDims declared;
  for (const auto& [symbol, value] : point) declared[symbol.name()] = {value, value};
  declared[dim.symbol.name()] = {std::min(dim.symbol.lo(), dim.usual.lo), std::max(2 * dim.symbol.hi(), dim.usual.hi)};
  return std::make_unique<Analysis>(lower_, std::move(declared));
}

Analysis* Analysis::widened() {
  if (widened_) return widened_.get();
  const ir::Range usual;
  ir::DeclaredDims wider;
  bool differs = false;
  for (const ir::Dim& dim : dims()) {
    if (!dim.is_declared) continue;
    wider[dim.symbol.name()] = {std::min(dim.symbol.lo(), usual.lo), std::max(dim.symbol.hi(), usual.hi)};
    differs = differs || dim.symbol.lo() > usual.lo || dim.symbol.hi() < usual.hi;
  }
  if (differs) widened_ = std::make_unique<Analysis>(lower_, std::move(wider));
  return widened_.get();
}

}  // namespace shapeproof
