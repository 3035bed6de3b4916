// Runs a job again with an edit, within a budget of work that all the edits of one check share.
#pragma once

#include "analysis.h"

namespace shapeproof {

class Trials {
 public:
  explicit Trials(const Analysis& original) : original_steps_(original.ledger().steps) {}

  /// The whole job. Null if the budget is spent or runs out, or if the edit makes the job unreadable.
  std::unique_ptr<Analysis> in_full(const Input& input);
  /// With these dims, and perhaps not much further than the original run got. Null likewise.
  std::unique_ptr<Analysis> past_the_failure(const Input& input, ir::DeclaredDims dims);

  /// Once one fix is known, another is worth much less work.
  void note_success() { has_succeeded_ = true; }
  bool may_go_on() const { return steps_left() > original_steps_; }

 private:
  int64_t steps_left() const;
  std::unique_ptr<Analysis> run(const Input& input, ir::DeclaredDims dims, int64_t steps, size_t max_cases);

  int64_t original_steps_;
  int64_t spent_ = 0;
  bool has_succeeded_ = false;
};

}  // namespace shapeproof
