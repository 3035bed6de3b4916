// Builds one case of a program, checking each obligation as its operator is added.
//
// An obligation is checked assuming that the earlier ones held, so one cause gives one finding, and a rule may
// simplify its outputs by what is known so far.
#pragma once

#include <functional>
#include <set>
#include <span>

#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof::ir {

/// No size gets past this point. Whoever opened the innermost Scope catches it.
struct PathEnds {};

/// An operator's outputs cannot be worked out. Builder::apply turns it into a gap.
struct Unmodelled {
  Problem problem;
  std::string reason;
};

/// A decision that data, chance or a loop's index makes. Whoever can follow both ways may catch it.
struct Undecided : Unmodelled {
  Cond condition;
};

/// An obligation failed where the program may catch that. See Builder::set_catching.
struct Raised {
  Finding finding;
};

/// What to take the inputs' values to be. Filling them gives a witness for failures that depend on data.
enum class Fill : uint8_t { Any, Ones, Zeros };

class Builder {
 public:
  Builder(Workspace& workspace, Fill fill, Cond path, size_t earlier_cases = 0);

  Workspace& workspace() { return workspace_; }
  Program& program() { return program_; }
  const Value& value(ValueId id) const { return program_.values.at(id).value; }
  Fill fill() const { return fill_; }
  /// The paths that branch() left for other builders.
  const std::vector<Cond>& other_cases() const { return other_cases_; }
  /// How many cases have been split off so far, by any builder.
  size_t split_count() const { return earlier_cases_ + other_cases_.size(); }

  /// Adds an operator of ONNX and runs its shape rule.
  std::vector<ValueId> apply(std::shared_ptr<const Call> call, std::vector<ValueId> inputs, size_t output_count);

  /// Adds an operator whose outputs `compute` works out: a graph input, or the join after a branch or loop.
  /// Without a count there are as many as it gives, or one Unknown if it gives up.
  std::vector<ValueId> define(std::shared_ptr<const Call> call, std::vector<ValueId> inputs,
                              std::optional<size_t> output_count, const std::function<std::vector<Value>()>& compute);
  /// Of the ranks of the last operator's inputs.
  Tags operand_causes(bool with_constants) const;
  /// A tensor that the user supplies.
  Tensor input_tensor(DType type, Shape dims) const;

  // Findings go to the operator that was added last.
  void require(Cond condition, Problem problem, Message message);
  /// Records a failure that was raised and then not caught, and ends the path.
  [[noreturn]] void fail_with(const Finding& raised);
  /// Like require(), for a condition that is enough but perhaps not needed: it gives a proof or a gap.
  void require_if_provable(Cond condition, Message message);
  void advise_if(Cond condition, Problem problem, Message message);
  void unsure_if(Cond condition, Problem problem, Message message);
  void unwitnessed_if(Cond condition, Message message);
  /// Takes a condition as given from here on.
  void assume(Cond condition);

  /// True only if proved from the obligations so far.
  bool holds(Cond condition);
  /// Whether every size has failed by now. Ask after catching PathEnds, which may have ended the outer scope too.
  bool is_unreachable();
  /// Decides a condition, splitting off another case if it can go both ways. May throw Unmodelled.
  bool branch(Cond condition);
  /// Whether branch() can decide it by shortening a Stretch, since it does not keep going back and forth.
  bool changes_for_good(Cond condition);
  /// The value of a size, splitting off a case for its other values. May throw Unmodelled.
  int64_t fix(Expr size);
  /// `select`, less the arm that cannot be taken.
  Expr choose(Cond condition, Expr then, Expr otherwise);
  /// A value that we cannot compute, within bounds.
  Expr opaque(Expr lo, Expr hi, Source source = Source::Data);
  /// A random integer, of which each value from `lo` to `hi` can happen. With `parts`, it counts fractions of 1.
  Expr draw(Expr lo, Expr hi, int64_t parts = 1);
  /// Notes that a source of draws is seeded or set back. From its second time on, or after a draw, two may be the same.
  void note_seed(const std::string& source);
  /// The elements of a tensor that serves as an argument. May throw Unmodelled.
  std::vector<Expr> integers(const Tensor& tensor);

  /// While it lives, operators run only where a condition holds, or once for each value of a loop index.
  class Scope {
   public:
    Scope(Builder& builder, Cond condition);
    Scope(Builder& builder, Symbol index, Expr count);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Builder& builder_;
    Cond outer_guard_;
    size_t outer_loops_;
  };

  /// Where operators run now. For control flow that does not nest, as a Scope must.
  Cond guard() const { return guard_; }
  void set_guard(Cond guard) { guard_ = guard; }

  /// While it lives, operators are tried for those first iterations of a loop that all take the same way.
  /// Roll back or retract afterwards.
  class Stretch {
   public:
    Stretch(Builder& builder, Symbol index, Expr most);
    ~Stretch();
    Stretch(const Stretch&) = delete;
    Stretch& operator=(const Stretch&) = delete;

    /// The least of these is its length.
    const std::vector<Expr>& limits() const { return limits_; }
    /// What holds in each of its iterations.
    const std::vector<Cond>& premises() const { return premises_; }

   private:
    friend Builder;
    void end_at(Expr limit, Cond premise);

    Builder& builder_;
    Symbol index_;
    std::vector<Expr> limits_;
    std::vector<Cond> premises_;
    bool was_trial_;
  };

  /// While set, obligations are assumed and not checked. For trial runs, which are then rolled back.
  void set_trial(bool is_trial) { is_trial_ = is_trial; }
  bool is_trial() const { return is_trial_; }
  /// How many findings trial runs have passed over.
  size_t passed_over() const { return passed_over_; }

  /// While set, the sizes that fail an obligation become a case of their own, in which require() throws Raised.
  void set_catching(bool is_catching) { is_catching_ = is_catching; }
  bool is_catching() const { return is_catching_; }

  /// A point to return to. Case splits are not undone.
  struct Mark {
    size_t operations, values, failures, advice, gaps, unwitnessed, bindings;
    std::vector<Cond> facts;
  };
  Mark mark() const;
  void roll_back(const Mark& mark);
  /// Takes back findings and facts. The operators stay, as ones that never ran, so that values keep their numbers.
  void retract(const Mark& mark);
  /// Takes back only the facts.
  void forget_facts(const Mark& mark) { facts_ = mark.facts; }

 private:
  struct Repetition {
    Symbol index;
    Expr count;
  };

  /// The part of a condition that the dims alone decide.
  struct Projection {
    Cond certain;
    Substitution choices{};
    bool is_complete = true;
  };

  Answer satisfy(Cond condition);
  Answer feasible(Cond condition) { return satisfy(guard_ && condition); }
  bool is_in_python() const { return program_.operations.back().call->dialect == Dialect::Torch; }
  void drop_findings(const Mark& mark);

  // stretch.cpp
  Stretch* stretch_of(Cond comparison) const;
  std::optional<int64_t> sole_change(Cond comparison, Symbol index);
  bool shorten_stretch(Cond condition);

  // witnesses.cpp
  Projection project(Cond condition);
  Cond eliminate(const Repetition& loop, Cond condition, Projection& projection);
  std::optional<Extremes> free_choice(Symbol symbol) const;
  Projection for_one_choice(Cond failing, const Point& example, Expr Extremes::* end) const;
  Cond whatever_the_data(Cond condition);
  void extend_by_examples(Cond failing, Projection& projection);

  // obligations.cpp
  void check(Cond condition, Problem problem, Message message, Tags causes);
  Finding finding(Problem problem, Message message, const Projection& projection, Tags causes = {}) const;
  Finding gap(Cond condition, Problem problem, Message message) const;
  void record_undecided(Cond failing, Message message);
  Tags causes_of(Cond condition, Problem problem, const Message& message) const;
  void settle(Tensor& tensor);

  Workspace& workspace_;
  Fill fill_;
  Program program_;
  std::vector<Cond> facts_;  // satisfiable together, and with the path
  size_t facts_after_pruning_ = 0;
  Cond guard_;
  bool is_trial_ = false;
  bool is_catching_ = false;
  bool may_repeat_draws_ = false;
  std::set<std::string> seeded_;
  size_t operations_run_ = 0;  // trial runs included
  size_t passed_over_ = 0;
  size_t earlier_cases_;
  std::vector<Repetition> loops_;
  std::vector<Stretch*> stretches_;
  std::vector<Cond> other_cases_;
};

constexpr size_t kMaxCases = 256;

/// Runs `lower` once for each case that it splits into, up to a limit beyond which it records a gap.
std::vector<Program> explore(Workspace& workspace, Fill fill, const std::function<void(Builder&)>& lower,
                             size_t max_cases = kMaxCases);

}  // namespace shapeproof::ir
