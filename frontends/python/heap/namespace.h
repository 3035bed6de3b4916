#pragma once

#include <vector>

#include "../syntax/name.h"
#include "value.h"

namespace shapeproof::python {

/// Names in the order in which they were bound.
class Namespace {
 public:
  using Entry = std::pair<Name, Value>;

  const Value* find(Name name) const;
  void set(Name name, Value value);
  bool erase(Name name);
  const std::vector<Entry>& entries() const { return entries_; }
  void reserve(size_t count) { entries_.reserve(count); }

 private:
  /// Up to this many, comparing pointers in a row beats hashing.
  static constexpr size_t kMaxUnindexed = 12;

  /// The name's slot, or the free one that it would get.
  size_t slot_of(Name name) const;
  void reindex();

  std::vector<Entry> entries_;
  std::vector<uint32_t> slots_;  // an open-addressed table of positions in entries_, counted from 1
};

inline const Value* Namespace::find(Name name) const {
  if (!slots_.empty()) {
    const uint32_t position = slots_[slot_of(name)];
    return position != 0 ? &entries_[position - 1].second : nullptr;
  }
  for (const Entry& entry : entries_) {
    if (entry.first == name) return &entry.second;
  }
  return nullptr;
}

}  // namespace shapeproof::python
