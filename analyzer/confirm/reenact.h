// A diagnostic's counterexample, as one run at concrete sizes.
#pragma once

#include "../inputs/input.h"
#include "../report/report.h"

namespace shapeproof {

using NamedSizes = std::map<std::string, int64_t>;

NamedSizes sizes_of(const Diagnostic& diagnostic);
ir::Fill fill_of(const Diagnostic& diagnostic);

/// A pipeline, run again with every dim pinned.
class Reenactment {
 public:
  Reenactment(const Input& input, const NamedSizes& sizes);

  ir::Workspace& workspace() { return workspace_; }
  const ir::Program& program() const { return program_; }
  /// The tensor operation that fails. Nothing if none does, as when Python code raises.
  std::optional<ir::OperationId> failing_operation() const;

 private:
  ir::Workspace workspace_;
  ir::Program program_;
};

}  // namespace shapeproof
