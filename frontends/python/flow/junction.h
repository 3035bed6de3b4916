// Where paths meet again.
//
// After a fork, one path runs while the others wait, each with its condition and a moment of the journal. A path that
// jumps waits until the running one gets to the same place, where the two are merged. So twelve coins cost twelve
// merges, and not 4,096 runs.
#pragma once

#include "../context/exceptions.h"
#include "../context/gaps.h"

namespace shapeproof::python {

class Junction {
 public:
  explicit Junction(Context& in) : in_(in), first_(in.paths.count()), guard_(in.builder.guard()) {}

  /// The paths that have begun to wait since it was made.
  std::span<Path> waiting() const { return in_.paths.since(first_); }

  /// Runs `body`, and gives how it ended. If others wait by then, it joins them instead, however it ended.
  template <class Body>
  std::optional<Flow> follow(const Body& body) {
    return attempt(body, false);
  }
  /// Runs `body`, and lets it wait.
  void set_aside(const std::function<Flow()>& body) { attempt(body, true); }
  /// Runs `step` on each waiting path that is on its way out, as a `finally` does.
  void lead_through(const std::function<Flow(Flow, const Object* raised)>& step);

  /// Merges the paths with the nearest destination, and goes on with them. An exception is raised again.
  Flow resume();
  /// As resume(), but for a fork on the sizes, which splits the case if a merge would blur anything.
  Flow resume_exactly(Cond condition);

 private:
  template <class Body>
  std::optional<Flow> attempt(const Body& body, bool must_wait) {
    const auto is_alone = [&] { return !must_wait && in_.paths.count() == first_; };
    try {
      const Flow flow = body();
      if (is_alone()) return flow;
      wait(flow, in_.frame().result);
    } catch (const Raise& raise) {
      if (is_alone()) throw;
      wait_or_report(raise.exception);
    } catch (const ir::PathEnds&) {
      if (is_alone()) throw;
      drop_unreachable();
    } catch (const Halt&) {
      if (is_alone() || in_.budget.steps_left() < 0) throw;
      wait(Flow::Exit, {});
    }
    return std::nullopt;
  }

  void wait(Flow flow, Value result);
  void wait_or_report(const Object* exception);
  void drop_unreachable();
  void enter(const Path& path);
  /// True if nothing was blurred.
  bool merge(const std::vector<Path>& paths);

  Context& in_;
  size_t first_;
  Cond guard_;
};

/// Runs `body`. `arrive` says how each way in which it ends goes on, and those that go on alike are merged.
template <class Body, class Arrive>
Flow meet(Context& in, const Body& body, const Arrive& arrive) {
  Junction junction(in);
  if (const std::optional<Flow> flow = junction.follow(body)) return arrive(*flow);
  for (Path& path : junction.waiting()) path.flow = arrive(path.flow);
  return junction.resume();
}

/// Runs `body`, and then `after` for each way in which it ends. That gets the exception, if there is one.
Flow run_then(Context& in, const std::function<Flow()>& body, bool may_catch,
              const std::function<Flow(Flow, const Object* raised)>& after);

/// What `body` gives, or `fallback` on the paths where it raises an exception of that class.
Value value_or_else(Context& in, const std::function<Value()>& body, const char* type, Value fallback);

}  // namespace shapeproof::python
