// What the interpreter tells whoever measures memory. Without one, it pays for a test of a null pointer.
#pragma once

#include "objects.h"

namespace shapeproof::python {

class Watcher {
 public:
  virtual ~Watcher() = default;

  /// Something stops holding a value, which was alive until now.
  virtual void lets_go(Value value) = 0;
  /// Any of what an object holds may be replaced.
  virtual void lets_go_of_all(const Object& holder) = 0;

  /// A loop's progress, by a number that begin_loop() gives.
  virtual size_t begin_loop() = 0;
  virtual void end_iteration(size_t loop) = 0;
  /// Whether the iterations so far show what each of them leaves behind.
  virtual bool has_seen_enough(size_t loop) const = 0;
  virtual void leap(size_t loop, Expr iterations) = 0;
  virtual void end_loop(size_t loop) = 0;
  /// Between these two, what runs is undone afterwards.
  virtual void pause() = 0;
  virtual void resume() = 0;
};

}  // namespace shapeproof::python
