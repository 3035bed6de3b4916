#pragma once

#include <memory>

#include "shapeproof/solver/solver.h"

namespace shapeproof {

/// Z3 over the integers. The only code that sees Z3's headers.
class Z3Backend {
 public:
  Z3Backend();
  ~Z3Backend();
  Z3Backend(const Z3Backend&) = delete;
  Z3Backend& operator=(const Z3Backend&) = delete;

  /// `work` is Z3's rlimit.
  Answer satisfy(Cond condition, unsigned work);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace shapeproof
