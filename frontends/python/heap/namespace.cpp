#include "namespace.h"

#include <bit>

namespace shapeproof::python {

size_t Namespace::slot_of(Name name) const {
  // Names are aligned addresses, which the golden ratio scatters.
  for (size_t at = Name::Hash()(name) * 0x9E3779B97F4A7C15 >> 32;; ++at) {
    const size_t slot = at & (slots_.size() - 1);
    if (slots_[slot] == 0 || entries_[slots_[slot] - 1].first == name) return slot;
  }
}

void Namespace::reindex() {
  slots_.assign(entries_.size() > kMaxUnindexed ? std::bit_ceil(4 * entries_.size()) : 0, 0);
  for (uint32_t i = 0; i < entries_.size() && !slots_.empty(); ++i) slots_[slot_of(entries_[i].first)] = i + 1;
}

void Namespace::set(Name name, Value value) {
  if (const Value* existing = find(name)) {
    *const_cast<Value*>(existing) = value;
    return;
  }
  entries_.emplace_back(name, value);
  if (entries_.size() <= kMaxUnindexed) return;
  2 * entries_.size() > slots_.size() ? reindex()
                                      : void(slots_[slot_of(name)] = static_cast<uint32_t>(entries_.size()));
}

bool Namespace::erase(Name name) {
  if (!find(name)) return false;
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
  reindex();
  return true;
}

}  // namespace shapeproof::python
