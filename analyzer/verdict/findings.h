// What running the cases found: the verdict, and for each failure the sizes that show it and the ways out of it.
#pragma once

#include "../report/report.h"
#include "analysis.h"
#include "edits.h"
#include "last_batch.h"
#include "shapeproof/solver/solution_set.h"

namespace shapeproof {

/// An issue, with the sizes at which to show it.
struct Example {
  const Issue* issue;
  Point sizes;
  std::string when;  ///< All the sizes at which it happens, as a short condition.

  Issue::Instance instance() const { return issue->at(sizes); }
};

/// The one value of a dim at which a graph works, and the operator that holds it.
struct BakedSize {
  std::string dim;
  int64_t value;
  std::string op;
};

struct Break {
  Example example;
  std::vector<Fix> fixes{};      ///< The best first.
  std::vector<Sizes> nearest{};  ///< The sizes that work, if there is no fix.
  std::optional<BakedSize> baked{};
  std::optional<LastBatch> last_batch{};  ///< If that is what fails.
  std::optional<Description> limit{};     ///< The sizes that avoid it. Set unless it is an error.
};

/// It points into the analysis and the issues that it was made from.
struct Findings {
  Verdict verdict;
  /// What the pipeline assumes, and what the values that mattered rest on, such as an unset environment variable.
  std::vector<std::string> assumptions;
  std::vector<Break> breaks{};
  std::vector<Example> advice{};
};

/// `breaks` are the analysis's own, or those of them that are of interest. The verdict is that of the whole input.
Findings investigate(const Input& input, Analysis& analysis, const std::vector<Issue>& breaks, Edits edits);

}  // namespace shapeproof
