#pragma once

namespace shapeproof::ir {

/// Ends the whole exploration, and leaves a gap for the sizes that are left.
struct OutOfBudget {
  const char* reason;
};

}  // namespace shapeproof::ir
