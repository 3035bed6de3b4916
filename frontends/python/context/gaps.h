// Keeps account of the unknown values that the outcome depends on.
#pragma once

#include "context.h"

namespace shapeproof::python {

/// What happens next depends on something unknown. The user's innermost statement gives up; see Effects::abandon.
struct Unfollowed {
  const Unknown* cause;
};

/// The run ends here, and a gap says why.
struct Halt {};

/// A module of the project cannot run in a trial, whose failures are passed over, since it runs only once.
struct ImportInTrial {};

/// Adds an operator without outputs here, to hang a finding on.
void mark(Context& in, const char* name);

class Gaps {
 public:
  explicit Gaps(Context& in) : in_(in) {}

  /// Records that the outcome depends on it.
  Value use(const Unknown* unknown);
  /// Records a gap even where an import would be trusted.
  void report(const Unknown* unknown);
  [[noreturn]] void give_up(const Unknown* cause);
  [[noreturn]] void give_up(std::string reason);
  [[noreturn]] void give_up_at(Budget::Limit limit);
  /// Gives up if the value is unknown.
  Value known(Value value) {
    if (const Unknown* unknown = value.unknown()) give_up(unknown);
    return value;
  }

  /// Runs `body`, and gives what it could not follow.
  template <class Body>
  const Unknown* follow(const Body& body) {
    const size_t first_path = in_.paths.count();
    const Cond guard = in_.builder.guard();
    try {
      body();
      return nullptr;
    } catch (const Unfollowed& unfollowed) {
      return give_up_paths(first_path, guard, unfollowed.cause);
    } catch (const ir::Unmodelled& gap) {
      return give_up_paths(first_path, guard, use(in_.heap.make_unknown(gap.reason, gap.problem)).unknown());
    } catch (const Overflow&) {
      const Unknown* cause = in_.heap.make_unknown("an integer outgrew 64 bits", ir::Problem::AnalysisLimit);
      return give_up_paths(first_path, guard, use(cause).unknown());
    }
  }

  /// Notes that something was passed over which might have raised an exception.
  void doubt(const Unknown* cause) { doubts_ = {doubts_.count + 1, cause}; }
  size_t doubt_count() const { return doubts_.count; }
  const Unknown* last_doubt() const { return doubts_.last; }
  /// Takes back the doubts that arise while the result lives.
  [[nodiscard]] auto ignore_doubts() {
    return Deferred([this, doubts = doubts_] { doubts_ = doubts; });
  }

  /// Notes an answer that may be wrong. An exception that follows before any operator runs is then not blamed.
  void guess(std::string doubt);
  /// Null if an operator has run since the last one.
  const Unknown* recent_guess() const { return guess_.operators == operator_count() ? guess_.subject : nullptr; }

  /// Takes a module to be running its import while the result lives.
  [[nodiscard]] auto enter_import(const Module& module) {
    const SinceOperator<Module> outer = importing_;
    if (!module.source->is_embedded || module.source->is_standard) importing_ = {&module, operator_count()};
    return Deferred([this, outer, guess = guess_] {
      importing_ = outer;
      guess_ = guess;
    });
  }
  bool is_importing_installed() const { return importing_.subject && importing_.subject->source->is_installed; }
  /// Whether using it is no gap, only because a module of the project is being imported.
  bool is_excused_by_import(const Unknown* unknown) const;

 private:
  /// Something that holds for as long as no operator has run.
  template <class T>
  struct SinceOperator {
    const T* subject = nullptr;
    size_t operators = 0;
  };

  struct Doubts {
    size_t count = 0;
    const Unknown* last = nullptr;
  };

  const Unknown* give_up_paths(size_t first, Cond guard, const Unknown* cause);
  size_t operator_count() const { return in_.builder.program().operations.size(); }

  Context& in_;
  Doubts doubts_;
  SinceOperator<Unknown> guess_;
  SinceOperator<Module> importing_;
};

}  // namespace shapeproof::python
