#include "integer_trend.h"

namespace shapeproof::python {
namespace {

constexpr Wide kLargestBound = Wide{1} << 62;
constexpr int64_t kBeyondAnyCycle = int64_t{1} << 40;
constexpr int64_t kLargestStep = int64_t{1} << 32;

std::optional<int64_t> end_of(Expr value, int sign) {
  const Wide end = sign > 0 ? value.bounds().hi : value.bounds().lo;
  return end * sign <= kLargestBound ? std::optional(narrow(std::clamp(end, -kLargestBound, kLargestBound)))
                                     : std::nullopt;
}

/// Nothing if it is as great as kBeyondAnyCycle.
std::optional<int64_t> greatest(ir::Builder& builder, Expr value) {
  int64_t hi = kBeyondAnyCycle - 1;
  if (!builder.holds(value <= hi)) return std::nullopt;
  for (int64_t lo = 0; lo < hi;) {
    const int64_t guess = std::min(4 * lo, lo + (hi - lo) / 2);
    builder.holds(value <= guess) ? hi = guess : lo = guess + 1;
  }
  return hi;
}

}  // namespace

IntegerTrend::IntegerTrend(const Study& study, Expr first, bool may_move)
    : first_(first), before_(first), lo_{first}, hi_{first}, is_exact_(study.is_lasting(first)), may_move_(may_move) {
  if (is_exact_) return;
  lo_.start = narrow(first.bounds().lo);
  hi_.start = narrow(first.bounds().hi);
}

Expr IntegerTrend::at(Study& study, Expr index) {
  const Expr value =
      is_exact_ ? lo_.at(index) : study.in.builder.opaque(lo_.at(index), hi_.at(index), ir::Source::Sizes);
  return before_ = value.also_from(first_.tags());
}

void IntegerTrend::start_counting(Study& study, Expr step) {
  const Counter counter{first_ - step * study.done, step};
  study.counters.push_back(counter);
  if (!study.steady || std::ranges::count(*study.steady, counter) > 0) {
    lo_.step = step;
    return;
  }
  // The next iteration shows how far it gets before it is set back.
  study.has_cycles = is_unbounded_ = true;
  is_exact_ = false;
  hi_.start = max(first_, kBeyondAnyCycle);
}

IntegerTrend::Fit IntegerTrend::admit(Study& study, Expr after) {
  first_ = first_.also_from(after.tags());
  if (is_exact_) {
    if (study.in.builder.holds(after == lo_.at(study.next))) return Fit::Holds;
    if (may_move_ && lo_.step.is(0) && study.is_lasting(after - before_) && !(after - before_).involves(Role::Opaque)) {
      start_counting(study, after - before_);
      return Fit::Widened;
    }
    lo_.step = 0;
  }
  if (std::exchange(is_unbounded_, false)) {
    const std::optional<int64_t> top = greatest(study.in.builder, after);
    hi_ = top ? Line{max(first_, *top)} : Line{first_, 0, 1};
    admit(study, after, lo_, -1);
    return Fit::Widened;
  }
  // One that each iteration sets afresh is exact again after the last, and one that data has a hand in never was.
  if (after.involves(Role::Opaque) && !first_.involves(Role::Opaque)) study.note(Loss::Numbers);
  const Fit fit = std::max(admit(study, after, lo_, -1), admit(study, after, hi_, 1));
  return std::exchange(is_exact_, false) ? std::max(fit, Fit::Widened) : fit;
}

IntegerTrend::Fit IntegerTrend::admit(Study& study, Expr after, Line& bound, int sign) {
  if (study.in.builder.holds((bound.at(study.next) - after) * sign >= 0)) return Fit::Holds;
  const std::optional<int64_t> end = end_of(after, sign);
  const std::optional<int64_t> step = end_of(after - before_, sign);
  if (end && bound.widenings++ < (may_move_ ? 1 : 2)) {
    bound.start = sign > 0 ? max(bound.start, *end) : min(bound.start, *end);
  } else if (step && may_move_ && std::abs(*step) <= kLargestStep && *step * sign > bound.step.offset() * sign &&
             bound.widenings++ < 6) {
    if (study.is_lasting(first_)) bound.start = first_;
    bound.step = *step;
  } else {
    return Fit::Hopeless;
  }
  return Fit::Widened;
}

}  // namespace shapeproof::python
