#include "trials.h"

#include <algorithm>

namespace shapeproof {
namespace {

constexpr int64_t kStepsForFirstFix = 24'000'000;
constexpr int64_t kStepsForAllFixes = 6'000'000;
// What a run takes beside its steps, to start and to be judged.
constexpr int64_t kStepsPerTrial = 100'000;
constexpr int64_t kLeastProbingSteps = 1'500'000;
// A value that decides the program's structure splits a case for each value, and is not worth many.
constexpr size_t kMaxProbingCases = 16;

}  // namespace

int64_t Trials::steps_left() const { return (has_succeeded_ ? kStepsForAllFixes : kStepsForFirstFix) - spent_; }

std::unique_ptr<Analysis> Trials::run(const Input& input, ir::DeclaredDims dims, int64_t steps, size_t max_cases) {
  if (!may_go_on()) return nullptr;
  const Lowering lowering = lowering_of(input);
  lowering.ledger->allowance = std::min(steps, steps_left());
  spent_ += kStepsPerTrial;
  try {
    auto analysis = std::make_unique<Analysis>(lowering, std::move(dims), max_cases);
    spent_ += analysis->ledger().steps;
    return analysis;
  } catch (const ir::InputError&) {
    spent_ += lowering.ledger->steps;
  } catch (const Overflow&) {
    spent_ += lowering.ledger->steps;
  }
  return nullptr;
}

std::unique_ptr<Analysis> Trials::in_full(const Input& input) {
  std::unique_ptr<Analysis> analysis = run(input, input.dims, steps_left(), ir::kMaxCases);
  const bool has_run_out = analysis && analysis->ledger().steps >= analysis->ledger().allowance;
  return has_run_out ? nullptr : std::move(analysis);
}

std::unique_ptr<Analysis> Trials::past_the_failure(const Input& input, ir::DeclaredDims dims) {
  return run(input, std::move(dims), std::max(kLeastProbingSteps, 2 * original_steps_), kMaxProbingCases);
}

}  // namespace shapeproof
