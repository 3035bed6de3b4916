#include "widening.h"

#include "branches.h"
#include "invariant.h"
#include "junction.h"
#include "shapeproof/ir/join.h"

namespace shapeproof::python {
namespace {

constexpr int64_t kEndless = int64_t{1} << 50;
constexpr int kMaxTrials = 12;
// A loop that goes round in cycles would take a leap for each.
constexpr int kMinExactGuesses = 2;
constexpr int kMaxExactGuesses = 8;
constexpr int64_t kToComeToRest = 8;  // iterations
constexpr int64_t kStepsPerOperator = 60;
constexpr int64_t kSolverWorkPerStep = 40;

// What may be spent on running each iteration, so as not to lose exact numbers.
constexpr int64_t kForNumbers = 3'000'000;
constexpr int64_t kForNumbersAmongTensors = 200'000;
// Each of these iterations takes a case or a path of its own.
constexpr int64_t kMaxSplitIterations = 64;
constexpr int64_t kMaxForkedIterations = 16;

/// One iteration, for a symbolic index.
struct Trial {
  Symbol index;
  bool goes_on = false;
  bool is_proved = false;
  bool may_leave = false;  ///< By a way that data or chance decides.
  bool has_findings = false;
  bool has_gaps = false;
  bool has_operators = false;
  int64_t cost = 0;
  std::vector<Expr> limits{};  ///< On the length of the stretch.
  std::vector<Cond> premises{};
};

class Widening {
 public:
  Widening(Context& in, Loop& loop, LoopCount& count, const Hindsight& hindsight, bool expects_cycles)
      : in_(in),
        loop_(loop),
        count_(count),
        hindsight_(hindsight),
        done_(count.done),
        start_(in.heap.now()),
        invariant_(in, start_, done_, expects_cycles ? &hindsight.counters : nullptr) {
    if (const std::optional<Expr> left = loop.outlook().most)
      most_ = narrow(std::min<Wide>(left->bounds().hi, kEndless));
  }

  const Study& study() const { return invariant_.study(); }

  Leap run() {
    for (int tried = 0; tried < kMaxTrials && most_ > 1; ++tried) {
      const ir::Builder::Mark mark = in_.builder.mark();
      const Trial trial = run_trial();
      const Loss loss = std::max(study().loss, trial.has_gaps && !hindsight_.had_gaps ? Loss::Objects : Loss::None);
      const bool is_hopeful = trial.goes_on && !is_too_early(trial, loss);
      const bool is_wanted = is_hopeful && !is_affordable(trial, loss);
      const bool is_checked = trial.is_proved && !trial.may_leave && !trial.has_findings && !trial.has_gaps;
      if (is_wanted && is_checked) {
        in_.builder.forget_facts(mark);
      } else {
        in_.builder.retract(mark);
      }
      if (!is_wanted) return {.affordable = is_hopeful ? most_ : 0};
      if (!trial.is_proved) continue;
      in_.builder.program().bindings.resize(mark.bindings);
      return {leap(trial, length_of(trial), is_checked)};
    }
    return {};
  }

 private:
  /// Whether a few more ordinary iterations may show what the guess would blur.
  bool is_too_early(const Trial& trial, Loss loss) const {
    if (loss == Loss::Sizes && done_.known().value_or(kToComeToRest) < kToComeToRest) return true;
    const bool is_doubtful = trial.is_proved && (trial.has_findings || loss >= Loss::Objects);
    return study().has_cycles && is_doubtful && hindsight_.guesses < kMaxExactGuesses;
  }

  void go_back(Cond guard) {
    in_.heap.restore(start_);
    in_.builder.set_guard(guard);
    count_.done = done_;
  }

  Trial run_trial() {
    ir::Builder& builder = in_.builder;
    const Cond guard = builder.guard();
    const size_t first_path = in_.paths.count();
    const size_t passed_over = builder.passed_over();
    const size_t gaps = builder.program().gaps.size() + in_.gaps.doubt_count();
    const size_t values = builder.program().values.size();
    const auto doubts = in_.gaps.ignore_doubts();
    const Symbol index = builder.workspace().iteration(most_);
    const ir::Builder::Stretch stretch(builder, index, most_);

    Trial trial{index};
    const auto try_out = [&] {
      enter(trial, index);
      const int64_t cost = cost_so_far(in_);
      if (run_iteration(in_, loop_) != Flow::Next) return;
      trial = {.index = index,
               .may_leave = in_.paths.count() > first_path,
               .has_findings = builder.passed_over() != passed_over,
               .has_gaps = builder.program().gaps.size() + in_.gaps.doubt_count() != gaps,
               .has_operators = builder.program().values.size() != values,
               .cost = cost_so_far(in_) - cost,
               .limits = stretch.limits(),
               .premises = stretch.premises()};
      trial.is_proved = invariant_.admit(Expr(index) + 1);
      trial.goes_on = true;
    };
    if (!ends_normally(try_out)) trial = {index};
    in_.paths.drop(first_path);
    go_back(guard);
    for (const Expr limit : trial.limits) most_ = narrow(std::min<Wide>(most_, limit.bounds().hi));
    return trial;
  }

  /// However a trial ends otherwise, the ordinary iterations will get there too.
  bool ends_normally(const std::function<void()>& body) {
    try {
      return !in_.gaps.follow(body);
    } catch (const Raise&) {
      return false;
    } catch (const ir::PathEnds&) {
      return false;
    } catch (const ImportInTrial&) {
      return false;
    } catch (const Halt&) {
      if (in_.budget.steps_left() < 0) throw;
      return false;
    }
  }

  bool is_affordable(const Trial& trial, Loss loss) const {
    if (most_ <= 1) return true;
    if (loss == Loss::None) return false;
    const auto is_on_sizes = [](Expr limit) { return !limit.involves(Role::Opaque) && !limit.involves(Role::Index); };
    if (trial.may_leave || !std::ranges::all_of(trial.limits, is_on_sizes)) return most_ <= kMaxForkedIterations;
    if (std::ranges::any_of(trial.limits, [&](Expr limit) { return !in_.builder.holds(limit >= most_); }))
      return most_ <= kMaxSplitIterations && (loss >= Loss::Objects || !trial.has_operators);
    const int64_t for_numbers = trial.has_operators ? kForNumbersAmongTensors : kForNumbers;
    return Wide{std::min(trial.cost, hindsight_.cost_of_last)} * most_ <=
           std::min(loss >= Loss::Objects ? kWorthOfObjects : for_numbers, in_.budget.steps_left() / 2);
  }

  Expr length_of(const Trial& trial) {
    ir::Builder& builder = in_.builder;
    Expr least = trial.limits.back();
    for (const Expr limit : trial.limits) {
      // One of the two is simpler than their minimum, also for the loops around this one.
      const Cond is_less = limit < least;
      if (builder.holds(limit >= least)) continue;
      const bool can_decide =
          is_over_dims(is_less) || (is_less.involves(Role::Index) && builder.changes_for_good(is_less));
      if (can_decide || builder.holds(limit <= least)) {
        least = builder.holds(limit <= least) || builder.branch(is_less) ? limit : least;
      } else {
        least = min(limit, least);
      }
    }
    return least;
  }

  Flow leap(const Trial& trial, Expr length, bool is_checked) {
    ir::Builder& builder = in_.builder;
    const Expr last = builder.choose(length >= 1, length - 1, 0);
    const bool is_endless = length.is(kEndless);
    if (trial.may_leave) {
      mark(in_, "loop");
      const auto leave = [&] { return leave_before(trial, last); };
      const Flow flow =
          is_endless ? leave() : either(in_, last > 0 && builder.opaque(0, 1) == 1, leave, [] { return Flow::Next; });
      if (flow != Flow::Next) return flow;
    } else if (!is_checked) {
      check_iterations(trial, last);
    }
    if (is_endless) {
      in_.gaps.report(in_.heap.make_unknown("this loop never ends", ir::Problem::AnalysisLimit));
      throw Halt{};
    }
    enter(trial, last, length >= 1);
    return Flow::Next;
  }

  /// The solver could derive the trial's premises from the length, but that may take a division.
  void enter(const Trial& trial, Expr index, Cond is_in_stretch = true) {
    for (const Cond premise : trial.premises)
      in_.builder.assume(implies(is_in_stretch, substitute(premise, Substitution{{trial.index, index}})));
    count_.done = done_ + index;
    invariant_.impose(index);
  }

  void check_iterations(const Trial& trial, Expr count) {
    const Cond guard = in_.builder.guard();
    const size_t bindings = in_.builder.program().bindings.size();
    ir::for_each_index(in_.builder, count, [&](Expr index) {
      const size_t first_path = in_.paths.count();
      enter(trial, index);
      run_iteration(in_, loop_);
      if (in_.paths.count() > first_path) in_.gaps.give_up("it is not certain that this loop goes on");
    });
    in_.builder.program().bindings.resize(bindings);
    go_back(guard);
  }

  /// Data decides in which iteration the loop is left. That one stands for all before it too.
  Flow leave_before(const Trial& trial, Expr last) {
    enter(trial, in_.builder.opaque(0, last - 1));
    const Flow flow = run_iteration(in_, loop_);
    if (flow != Flow::Next) return flow;
    // The draws that would go on are ruled out, so the others are no longer free to take any value.
    for (const Symbol symbol : symbols_of(in_.builder.guard())) {
      auto& origins = in_.builder.program().opaque_origins;
      if (const auto found = origins.find(symbol); found != origins.end() && trial.index.precedes(symbol))
        found->second.drawn_from.reset();
    }
    in_.builder.assume(false);
    throw ir::PathEnds{};
  }

  Context& in_;
  Loop& loop_;
  LoopCount& count_;
  const Hindsight& hindsight_;
  Expr done_;
  Moment start_;
  Invariant invariant_;
  int64_t most_ = kEndless;
};

}  // namespace

int64_t cost_so_far(Context& in) {
  return kStepsPerOperator * std::ssize(in.builder.program().operations) - in.budget.steps_left() -
         in.builder.workspace().solver().work_left() / kSolverWorkPerStep;
}

Leap leap_ahead(Context& in, Loop& loop, LoopCount& count, Hindsight& hindsight) {
  for (bool expects_cycles = hindsight.guesses++ >= kMinExactGuesses;; expects_cycles = false) {
    Widening widening(in, loop, count, hindsight, expects_cycles);
    const size_t links = in.heap.twin_link_count();
    const Leap leap = widening.run();
    if (!leap.flow) in.heap.unlink_twins(links);
    if (widening.study().has_cycles && !leap.flow) continue;
    std::ranges::copy(widening.study().counters, std::back_inserter(hindsight.counters));
    return leap;
  }
}

}  // namespace shapeproof::python
