// The ways through the program that wait while another is followed. See flow/junction.h.
#pragma once

#include <span>

#include "../heap/journal.h"

namespace shapeproof::python {

/// How a statement ends, from the nearest destination to the farthest.
enum class Flow : uint8_t {
  Next,
  Continue,
  Finished,  ///< A loop has no more iterations.
  Left,      ///< A `break` that has reached its loop.
  Break,
  Yield,
  Return,
  Raise,
  Exit,  ///< The program has ended well, or is not followed further.
};

struct Path {
  Flow flow;
  Cond guard;  ///< The run takes it where this holds.
  Moment state{};
  Value result{};  ///< What it returns, yields or raises.
  uint32_t forked_at = UINT32_MAX;
};

class Paths {
 public:
  size_t count() const { return waiting_.size(); }
  std::span<Path> since(size_t first) { return std::span(waiting_).subspan(first); }
  void add(Path path) { waiting_.push_back(std::move(path)); }

  template <class Predicate>
  std::vector<Path> take(size_t first, const Predicate& is_wanted) {
    const auto wanted = std::ranges::stable_partition(since(first), std::not_fn(is_wanted));
    std::vector<Path> taken(std::make_move_iterator(wanted.begin()), std::make_move_iterator(wanted.end()));
    waiting_.resize(waiting_.size() - taken.size());
    return taken;
  }
  void drop(size_t first) { waiting_.resize(first); }

 private:
  std::vector<Path> waiting_;
};

}  // namespace shapeproof::python
