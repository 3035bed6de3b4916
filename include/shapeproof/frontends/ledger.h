// What the runs of a program note beside their operators, for blame and fixes, and what they may spend.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "shapeproof/solver/expr.h"

namespace shapeproof::pipeline {

struct CodePlace {
  std::string path{};
  size_t line = 0;
  size_t column = 0;  ///< In bytes, from 0.

  bool operator==(const CodePlace&) const = default;
};

/// How a DataLoader that keeps its last batch splits its samples.
struct Batching {
  CodePlace loader;
  Expr samples;
  Expr size;
  Tags of_full;  ///< What the size of a full batch carries.
  Tags of_last;
};

/// A statement of the project's with others in it, such as a loop, that was not followed to its end.
struct SkippedLines {
  std::string path;
  size_t first;
  size_t last;

  auto operator<=>(const SkippedLines&) const = default;
};

/// Its expressions are those of the workspace that the runs were in.
struct Ledger {
  // These two are by the names of their causes.
  std::map<std::string, CodePlace> literals{};
  std::map<std::string, std::string> data_sources{};
  std::vector<Batching> batchings{};
  std::set<SkippedLines> skipped{};

  int64_t steps = 0;
  /// For a run on trial: its steps over all cases, among which the solver's work counts too.
  std::optional<int64_t> allowance{};
  std::optional<int64_t> solver_work_left{};

  /// What the solver has done since the last call, in steps that take as long.
  int64_t take_solver_steps(int64_t work_left) {
    constexpr int64_t kWorkInStep = 20;
    return (std::exchange(solver_work_left, work_left).value_or(work_left) - work_left) / kWorkInStep;
  }
};

}  // namespace shapeproof::pipeline
