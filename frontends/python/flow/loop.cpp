#include "loop.h"

#include "../context/evaluator.h"
#include "branches.h"
#include "junction.h"
#include "widening.h"

namespace shapeproof::python {
namespace {

// A leap takes as long as about four iterations, so it is not tried on fewer or cheaper ones than this.
constexpr int64_t kFewIterations = 8;
constexpr int64_t kCheapLoop = 20'000;
constexpr int64_t kFewPlainIterations = 48;
constexpr int64_t kCheapPlainLoop = 200'000;
constexpr int64_t kMaxUndecidedIterations = 64;

Flow after_body(Flow flow) {
  if (flow == Flow::Continue) return Flow::Next;
  return flow == Flow::Break ? Flow::Left : flow;
}

/// Decides when to try a leap.
class Pace {
 public:
  Pace(Context& in, Loop& loop, LoopCount& count)
      : in_(in),
        loop_(loop),
        count_(count),
        first_path_(in.paths.count()),
        cost_before_(cost_so_far(in)),
        operations_before_(in.builder.program().operations.size()),
        doubts_(in.gaps.doubt_count()),
        watcher_(in.heap.watcher()),
        watched_as_(watcher_ ? watcher_->begin_loop() : 0) {}
  ~Pace() {
    if (watcher_) watcher_->end_loop(watched_as_);
  }
  Pace(const Pace&) = delete;
  Pace& operator=(const Pace&) = delete;

  Flow step() {
    const bool may_leap = run_ >= next_try_ && (!watcher_ || watcher_->has_seen_enough(watched_as_));
    if (const Flow flow = may_leap && is_due() ? try_leap() : Flow::Next; flow != Flow::Next) return flow;
    const size_t waiting = in_.paths.count();
    const int64_t cost = cost_so_far(in_);
    const Flow flow = meet(in_, [&] { return iterate(); }, after_body);
    hindsight_.cost_of_last = cost_so_far(in_) - cost;
    ++run_;
    if (watcher_) watcher_->end_iteration(watched_as_);
    count_.done = count_.done + 1;
    if (flow == Flow::Next && in_.paths.count() > waiting && ++undecided_ > kMaxUndecidedIterations)
      in_.gaps.give_up(
          in_.heap.make_unknown("each iteration of this loop differs, and data or chance decides how many there are",
                                ir::Problem::AnalysisLimit));
    return flow;
  }

 private:
  Flow iterate() {
    const size_t decisions = in_.stack.symbolic_decisions();
    const Cond goes_on = loop_.goes_on();
    return either(
        in_, goes_on,
        [&] {
          is_symbolic_ = is_symbolic_ || in_.stack.symbolic_decisions() != decisions;
          return loop_.run_body();
        },
        [] { return Flow::Finished; });
  }

  bool is_due() {
    const int64_t cost = cost_so_far(in_) - cost_before_;
    // Whether it is cheap shows early, and is asked again ever more rarely.
    next_try_ = 2 * run_;
    const Outlook outlook = loop_.outlook();
    const Interval left = outlook.most ? outlook.most->bounds() : Interval{};
    if (left.is_point() && left.hi < kFewIterations) {
      next_try_ = INT64_MAX;
      return false;
    }
    // Such a loop often makes a model's blocks, which one that stands for many would blur.
    const bool is_plain = in_.builder.program().operations.size() == operations_before_;
    if (is_plain && left.is_point() && left.hi < kFewPlainIterations && cost / run_ * left.hi < kCheapPlainLoop)
      return false;
    // One item that stands for all the rest blurs them, so that is the last resort.
    if (outlook.are_all_different)
      return outlook.most && run_ >= kFewIterations && hindsight_.cost_of_last * left.hi > kWorthOfObjects;
    const bool is_open = (outlook.most ? !left.is_point() : is_symbolic_) || in_.paths.count() > first_path_;
    return is_open ||
           (outlook.most ? cost / run_ * left.hi >= kCheapLoop : run_ >= kFewIterations && cost >= kCheapLoop);
  }

  Flow try_leap() {
    hindsight_.had_gaps = in_.gaps.doubt_count() != doubts_;
    const Expr done = count_.done;
    if (watcher_) watcher_->pause();
    const Deferred resume([&] { watcher_ ? watcher_->resume() : void(); });
    const Leap leap = leap_ahead(in_, loop_, count_, hindsight_);
    if (watcher_ && leap.flow) watcher_->leap(watched_as_, count_.done - done);
    // After a leap come the stretch's last iteration, and the one that goes another way.
    next_try_ = run_ + (leap.flow ? 2 : std::max(3 * run_, leap.affordable));
    return leap.flow.value_or(Flow::Next);
  }

  Context& in_;
  Loop& loop_;
  LoopCount& count_;
  size_t first_path_;
  int64_t cost_before_;
  size_t operations_before_;
  size_t doubts_;
  Watcher* watcher_;
  size_t watched_as_;
  Hindsight hindsight_;
  int64_t run_ = 0;
  int64_t next_try_ = 1;
  int64_t undecided_ = 0;
  bool is_symbolic_ = false;
};

}  // namespace

Flow run_iteration(Context& in, Loop& loop) {
  const auto iterate = [&] {
    return either(in, loop.goes_on(), [&] { return loop.run_body(); }, [] { return Flow::Finished; });
  };
  return meet(in, iterate, after_body);
}

Flow run_loop(Context& in, const Node& statement, Loop& loop, bool is_resumed) {
  const auto iterate = [&] {
    Frame& frame = in.frame();
    LoopCount count{&statement, frame.loop};
    const Deferred restore(
        [&frame, outer = std::exchange(frame.loop, is_resumed ? frame.loop : &count)] { frame.loop = outer; });
    Flow flow = is_resumed ? meet(in, [&] { return loop.run_body(); }, after_body) : Flow::Next;
    for (Pace pace(in, loop, count); flow == Flow::Next;) flow = pace.step();
    return flow;
  };
  const auto with_else = [&] {
    const Flow flow = meet(in, iterate, std::identity());
    return flow == Flow::Finished ? in.evaluator.execute(statement.kids.back()) : flow;
  };
  return meet(in, with_else, [](Flow flow) { return flow == Flow::Left ? Flow::Next : flow; });
}

}  // namespace shapeproof::python
