#pragma once

#include <vector>

#include "shapeproof/solver/interval.h"

namespace shapeproof {

/// The constants of a Lookup atom. An index beyond either end gives the entry at that end.
class LookupTable {
 public:
  explicit LookupTable(std::vector<int64_t> entries);

  const std::vector<int64_t>& entries() const { return entries_; }
  int64_t at(Wide index) const { return entries_[position(index)]; }
  Interval over(Interval indices) const;
  /// Where each run of equal entries starts.
  const std::vector<int64_t>& run_starts() const { return run_starts_; }
  /// The indices at which a failure is likeliest: the extremes, both sides of the first change, and the end.
  std::vector<int64_t> landmarks() const;

  bool operator<(const LookupTable& other) const { return entries_ < other.entries_; }

 private:
  static constexpr size_t kBlock = 256;

  size_t position(Wide index) const;

  std::vector<int64_t> entries_;
  std::vector<int64_t> run_starts_;
  std::vector<Interval> blocks_;  // the range of each kBlock entries
};

}  // namespace shapeproof
