#pragma once

#include <utility>

namespace shapeproof::python {

/// Runs an action when its scope ends, however that happens.
template <class Action>
class Deferred {
 public:
  explicit Deferred(Action action) : action_(std::move(action)) {}
  ~Deferred() { action_(); }
  Deferred(const Deferred&) = delete;
  Deferred& operator=(const Deferred&) = delete;

 private:
  Action action_;
};

}  // namespace shapeproof::python
