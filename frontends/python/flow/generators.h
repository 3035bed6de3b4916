// Suspends and resumes generators, each on a stack of its own.
#pragma once

#include <deque>

#include "../context/context.h"
#include "coroutine.h"

namespace shapeproof::python {

struct Generator {
  Frame frame;
  std::unique_ptr<Coroutine> coroutine{};  ///< Null before it starts and after it ends.
  bool has_started = false;
  Value yielded{};
  const Object* thrown = nullptr;
};

/// Destroying it unwinds the suspended generators, through code that still uses the other parts.
class Generators {
 public:
  explicit Generators(Context& in) : in_(in) {}

  /// The iterator for a call whose arguments are bound in `scope`.
  Value start(const Function& function, const Scope* scope);
  /// From the running generator, or into the running comprehension.
  void yield(Value value);

 private:
  std::optional<Value> resume(Generator& generator, const Code& code, const Object* exception);

  Context& in_;
  size_t live_count_ = 0;
  std::deque<Generator> generators_;
};

}  // namespace shapeproof::python
