#include "table.h"

#include <bit>
#include <ranges>

namespace shapeproof::python {

std::optional<Table::Place> Table::find(int64_t hash, std::optional<Place> after) const {
  if (empty()) return std::nullopt;
  Place place = after ? slots_[*after].next : buckets_[bucket_of(hash)];
  while (place != kNowhere && slots_[place].hash != hash) place = slots_[place].next;
  return place == kNowhere ? std::nullopt : std::optional(place);
}

std::vector<Table::Place> Table::places() const {
  std::vector<Place> all;
  all.reserve(size_);
  for (Place place = 0; place < slots_.size(); ++place) {
    if (!slots_[place].is_deleted) all.push_back(place);
  }
  return all;
}

std::vector<Value> Table::keys() const {
  const auto all = std::views::keys(*this);
  return {all.begin(), all.end()};
}

std::vector<Value> Table::values() const {
  const auto all = std::views::values(*this);
  return {all.begin(), all.end()};
}

void Table::add(int64_t hash, Value key, Value value) {
  if (slots_.size() >= buckets_.size()) rebuild();
  slots_.push_back({{key, value}, hash});
  link(slots_.size() - 1);
  ++size_;
  ++version_;
}

void Table::set_values(std::span<const Value> values) {
  auto value = values.begin();
  for (const Place place : places()) set(place, *value++);
}

void Table::erase(Place place) {
  Place* link = &buckets_[bucket_of(slots_[place].hash)];
  while (*link != place) link = &slots_[*link].next;
  *link = slots_[place].next;
  slots_[place].is_deleted = true;
  --size_;
  ++version_;
  while (!slots_.empty() && slots_.back().is_deleted) slots_.pop_back();
  if (size_ < slots_.size() / 2) rebuild();
}

/// An int is its own hash, so multiples of a power of two must be spread.
size_t Table::bucket_of(int64_t hash) const {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(hash) * kGoldenRatio >> (64 - std::countr_zero(buckets_.size()));
}

void Table::link(Place place) { slots_[place].next = std::exchange(buckets_[bucket_of(slots_[place].hash)], place); }

void Table::rebuild() {
  std::erase_if(slots_, [](const Slot& slot) { return slot.is_deleted; });
  buckets_.assign(std::bit_ceil(std::max<size_t>(2 * size_, 8)), kNowhere);
  for (Place place = 0; place < slots_.size(); ++place) link(place);
}

}  // namespace shapeproof::python
