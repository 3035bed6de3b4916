// Decides obligations and branches, and records the findings.
#include <algorithm>

#include "budget.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::ir {
namespace {

constexpr int64_t kMaxFixedValues = 256;
constexpr int64_t kMaxFollowedValues = 32;
constexpr size_t kFewFacts = 16;
// Each finding holds those before it, so their memory grows with the square of this.
constexpr int64_t kMaxFactsOverDims = 400;

constexpr const char* kDependsOnData = "what it does depends on data";
constexpr const char* kDiffersInLoop = "what it does differs between iterations";

}  // namespace

/// A failure of rank or type has no condition to speak of, so its operands or else its message give the causes.
Tags Builder::causes_of(Cond condition, Problem problem, const Message& message) const {
  if (!condition.tags().is_empty() && problem != Problem::RankMismatch) return condition.tags();
  Tags causes = condition.tags() | operand_causes(problem == Problem::TypeMismatch);
  if (!causes.is_empty()) return causes;
  for (const Message::Argument& argument : message.arguments) {
    if (const auto* size = std::get_if<Expr>(&argument)) causes |= size->tags();
    if (const auto* dims = std::get_if<Shape>(&argument)) causes |= tags_of(*dims);
  }
  return causes;
}

Answer Builder::satisfy(Cond condition) {
  if (program_.path.is_true()) return workspace_.solver().satisfy(condition, facts_);
  std::vector<Cond> facts = conjuncts(program_.path);
  std::ranges::copy(facts_, std::back_inserter(facts));
  return workspace_.solver().satisfy(condition, facts);
}

bool Builder::holds(Cond condition) {
  if (!condition.node()) return condition.is_true();
  return feasible(!condition).is_unsatisfiable();
}

bool Builder::is_unreachable() {
  return workspace_.solver().satisfy(program_.path && guard_ && all_of(facts_)).is_unsatisfiable();
}

Expr Builder::choose(Cond condition, Expr then, Expr otherwise) {
  if (then.is(otherwise) || holds(condition)) return then;
  return holds(!condition) ? otherwise : select(condition, then, otherwise);
}

void Builder::assume(Cond condition) {
  for (const Cond fact : conjuncts(implies(guard_, condition))) {
    if (std::ranges::none_of(facts_, [&](Cond known) { return known.is(fact); })) facts_.push_back(fact);
  }
  // Each layer of a stack of convolutions tightens the bound of the one before it, which every query would carry along.
  if (facts_.size() < 2 * facts_after_pruning_ + kFewFacts) return;
  facts_ = conjuncts(all_of(facts_));
  facts_after_pruning_ = facts_.size();
}

bool Builder::branch(Cond condition) {
  if (holds(condition)) return true;
  if (holds(!condition)) return false;
  if (condition.involves(Role::Index) && changes_for_good(condition)) return shorten_stretch(condition);
  if (condition.involves(Role::Opaque)) throw Undecided{{Problem::DataDependent, kDependsOnData}, condition};
  if (condition.involves(Role::Index)) throw Undecided{{Problem::Unsupported, kDiffersInLoop}, condition};
  other_cases_.push_back(program_.path && condition);
  program_.path = program_.path && !condition;
  return false;
}

int64_t Builder::fix(Expr size) {
  if (const std::optional<int64_t> known = size.known()) return *known;
  if (size.involves(Role::Opaque) || (size.involves(Role::Index) && is_in_python())) {
    const Unmodelled gap = size.involves(Role::Opaque) ? Unmodelled{Problem::DataDependent, kDependsOnData}
                                                       : Unmodelled{Problem::Unsupported, kDiffersInLoop};
    Interval range = size.bounds();
    // The way here may have narrowed it.
    if (range.hi - range.lo >= kMaxFollowedValues && range.lo >= 0 && holds(size < kMaxFollowedValues))
      range.hi = kMaxFollowedValues - 1;
    for (Wide value = range.lo; value <= range.hi && range.hi - range.lo < kMaxFollowedValues; ++value) {
      if (holds(size == narrow(value))) return narrow(value);
      if (!holds(size != narrow(value))) throw Undecided{gap, size == narrow(value)};
    }
    throw Unmodelled{gap};
  }
  const Answer example = workspace_.solver().satisfy(program_.path && guard_ && all_of(facts_));
  if (example.is_satisfiable()) {
    const int64_t value = narrow(evaluate(size, example.model));
    const bool are_few = size.bounds().hi - size.bounds().lo < kMaxFixedValues;
    if (are_few ? !branch(size != value) : holds(size == value)) return value;
  }
  throw Unmodelled{Problem::AnalysisLimit, "a size with too many values decides the program's structure"};
}

Finding Builder::finding(Problem problem, Message message, const Projection& projection, Tags causes) const {
  std::vector<Cond> passed;
  std::ranges::copy_if(facts_, std::back_inserter(passed), is_over_dims);
  return {problem,
          static_cast<OperationId>(program_.operations.size() - 1),
          std::move(message),
          program_.path && projection.certain,
          all_of(passed),
          projection.choices,
          causes};
}

void Builder::record_undecided(Cond failing, Message message) {
  const Cond whole = guard_ && failing;
  const bool needs_data = std::ranges::any_of(symbols_of(whole), [&](Symbol symbol) {
    const auto origin = program_.opaque_origins.find(symbol);
    return origin != program_.opaque_origins.end() && origin->second.is_data;
  });
  // A formula over several unknowns tells the user nothing.
  for (Message::Argument& argument : message.arguments) {
    const auto* size = std::get_if<Expr>(&argument);
    if (size && std::ranges::count(symbols_of(*size), Role::Opaque, &Symbol::role) > 1) argument = std::string("?");
  }
  message.format =
      (needs_data ? "may fail, depending on the data: " : "could not rule out a failure: ") + message.format;
  unsure_if(failing, needs_data ? Problem::DataDependent : Problem::AnalysisLimit, std::move(message));
}

void Builder::require(Cond condition, Problem problem, Message message) {
  if (condition.is_true()) return;
  const Answer failing = feasible(!condition);
  // Rules count on not getting past a plain falsehood, even in a scope that nothing reaches.
  if (failing.is_unsatisfiable() && condition.is_false()) throw PathEnds{};
  if (failing.is_unsatisfiable()) return;

  const Tags causes = causes_of(condition, problem, message);
  if (is_catching_) {
    if (!branch(!condition)) return;
    throw Raised{finding(problem, std::move(message), {true}, causes)};
  }
  check(condition, problem, std::move(message), causes);
}

/// For a condition that may be false.
void Builder::check(Cond condition, Problem problem, Message message, Tags causes) {
  // Another arm goes on in the place of one that data or chance leads to.
  const bool is_in_arm = is_in_python() && !is_over_dims(guard_);
  if (is_trial_) {
    ++passed_over_;
    const bool ends = feasible(condition).is_unsatisfiable();
    if (!ends || is_in_python()) assume(ends ? Cond(false) : condition);
    if (ends) throw PathEnds{};
    return;
  }

  if (std::ssize(facts_) > kMaxFactsOverDims &&
      std::ranges::count_if(conjuncts(all_of(facts_)), is_over_dims) > kMaxFactsOverDims)
    throw OutOfBudget{"stopped after 400 different ways to fail"};
  const Projection projection = project(!condition);
  // Recorded even if the solver found no example, so that the condition for working stays exact.
  if (!projection.certain.is_false()) program_.failures.push_back(finding(problem, message, projection, causes));
  if (!projection.is_complete) record_undecided(!condition && !projection.certain, std::move(message));

  const Cond survives = condition && !projection.certain;
  const bool ends = feasible(survives).is_unsatisfiable();
  if (!projection.certain.is_false()) std::ranges::copy(conjuncts(!projection.certain), std::back_inserter(facts_));
  // Without a certain failure, ending here would hide the rest of the graph behind a guess.
  if (ends && projection.is_complete) throw PathEnds{};
  if (ends && !is_in_arm) throw Unmodelled{Problem::DataDependent, "it fails whenever it is reached"};
  assume(ends ? Cond(false) : condition);
  if (ends) throw PathEnds{};
}

void Builder::fail_with(const Finding& raised) {
  const Mark before = mark();
  try {
    check(false, raised.problem, raised.message, raised.causes);
  } catch (const PathEnds&) {
    for (Finding& failure : std::span(program_.failures).subspan(before.failures)) failure.operation = raised.operation;
  }
  throw PathEnds{};
}

void Builder::require_if_provable(Cond condition, Message message) {
  if (!holds(condition)) record_undecided(!condition, std::move(message));
}

void Builder::advise_if(Cond condition, Problem problem, Message message) {
  if (holds(!condition)) return;
  if (is_trial_) return void(++passed_over_);
  const Projection projection = project(condition);
  const Tags causes = causes_of(condition, problem, message);
  if (!projection.certain.is_false())
    program_.advice.push_back(finding(problem, std::move(message), projection, causes));
}

Finding Builder::gap(Cond condition, Problem problem, Message message) const {
  // Dropping the conjuncts about data and iterations only widens the gap.
  std::vector<Cond> parts = conjuncts(guard_ && condition);
  std::erase_if(parts, std::not_fn(is_over_dims));
  return finding(problem, std::move(message), {all_of(parts)});
}

void Builder::unsure_if(Cond condition, Problem problem, Message message) {
  if (!holds(!condition)) program_.gaps.push_back(gap(condition, problem, std::move(message)));
}

void Builder::unwitnessed_if(Cond condition, Message message) {
  if (!holds(!condition)) program_.unwitnessed.push_back(gap(condition, Problem::DataDependent, std::move(message)));
}

}  // namespace shapeproof::ir
