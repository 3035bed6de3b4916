// Runs a `for` or a `while`, one iteration after another while that is cheap, and by leaps where it is not.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// What shows of the iterations to come.
struct Outlook {
  std::optional<Expr> most{};
  bool are_all_different = false;  ///< As on the items of a list that is spelled out.
};

class Loop {
 public:
  virtual ~Loop() = default;

  /// Begins an iteration, and says whether there is one.
  virtual Cond goes_on() = 0;
  virtual Flow run_body() = 0;
  virtual Outlook outlook() = 0;
};

/// Gives Next if the loop goes on.
Flow run_iteration(Context& in, Loop& loop);
/// With `is_resumed`, a generator goes on in the middle of the body.
Flow run_loop(Context& in, const Node& statement, Loop& loop, bool is_resumed);

}  // namespace shapeproof::python
