// Bounds a run's time and memory, which are both counted in steps, and its stack.
#pragma once

#include <functional>
#include <utility>

#include "text.h"

namespace shapeproof::python {

/// Unwinding the stack, and recording a finding, take as long as many ordinary steps.
constexpr int64_t kStepsPerDetour = 100;

/// How many bytes of text one step gets through.
enum class Pass : uint8_t { Read = 32, Copy = 16, Quote = 8, Split = 4 };

class Budget {
 public:
  enum class Limit : uint8_t { Steps, Stack, Items, Text };

  /// `refuse` is called at a limit, and must throw.
  explicit Budget(std::function<void(Limit)> refuse) : refuse_(std::move(refuse)) {}

  int64_t steps_left() const { return steps_left_; }
  /// Whether less than a quarter of what was allowed is spent.
  bool has_steps_to_spare() const { return allowed_ - steps_left_ < allowed_ / 4; }
  void allow(int64_t steps) { allowed_ = steps_left_ = steps; }
  /// For a job on a library that takes millions of steps only to set a model up.
  void stretch() {
    if (std::exchange(is_stretched_, true)) return;
    allowed_ *= kStretch;
    steps_left_ *= kStretch;
  }
  /// In the units of allow().
  int64_t allowance_left() const { return is_stretched_ && steps_left_ > 0 ? steps_left_ / kStretch : steps_left_; }
  void spend(int64_t steps) {
    steps_left_ -= steps;
    if (steps_left_ < 0) exceed(Limit::Steps);
  }

  /// Before items are copied. The steps that ask for a short list have paid for it.
  void pay_for_items(Wide count) {
    constexpr int64_t kShort = 64;
    limit_items(count);
    if (count > kShort) spend(2 * static_cast<int64_t>(count));
  }
  void pay_for_text(size_t bytes, Pass pass) { spend(static_cast<int64_t>(bytes / static_cast<size_t>(pass))); }
  void pay_for_copy(const Text& text) { pay_for_text(text.footprint(), Pass::Copy); }

  void limit_items(Wide count) const {
    if (count > kMaxItems) exceed(Limit::Items);
  }
  void limit_text(const Text& text) const {
    if (text.footprint() > kMaxTextBytes) exceed(Limit::Text);
  }

  /// Gives up before a recursion outgrows the stack.
  void check_stack() const {
    if (static_cast<const char*>(__builtin_frame_address(0)) - stack_end_ < kStackReserve) exceed(Limit::Stack);
  }
  /// Takes the lowest address of the stack that may be used.
  void limit_stack(const char* end) { stack_end_ = end; }

 private:
  static constexpr int64_t kStretch = 3;
  static constexpr int64_t kMaxItems = 1'000'000;
  static constexpr size_t kMaxTextBytes = size_t{4} << 20;
  // Enough for one level of evaluation, and for the solver's recursion below it.
  static constexpr ptrdiff_t kStackReserve = ptrdiff_t{256} << 10;

  [[noreturn]] void exceed(Limit limit) const;

  int64_t allowed_ = INT64_MAX;
  int64_t steps_left_ = INT64_MAX;
  bool is_stretched_ = false;
  const char* stack_end_ = nullptr;
  std::function<void(Limit)> refuse_;
};

}  // namespace shapeproof::python
