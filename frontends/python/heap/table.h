#pragma once

#include <span>
#include <vector>

#include "value.h"

namespace shapeproof::python {

/// A dict's entries in the order in which they were added. It finds them by hash, and leaves comparing keys to
/// eval/keys.h. A deleted entry leaves a gap, so the others keep their places until most are gone.
class Table {
 public:
  using Entry = std::pair<Value, Value>;
  using Place = uint32_t;

 private:
  static constexpr Place kNowhere = UINT32_MAX;

  struct Slot {
    Entry entry;
    int64_t hash;
    Place next = kNowhere;  // in its bucket
    bool is_deleted = false;
  };

 public:
  class Cursor {
   public:
    using difference_type = ptrdiff_t;
    using value_type = Entry;

    Cursor() = default;
    Cursor(const Slot* at, const Slot* end) : at_(at), end_(end) {
      while (at_ != end_ && at_->is_deleted) ++at_;
    }

    const Entry& operator*() const { return at_->entry; }
    const Entry* operator->() const { return &at_->entry; }
    Cursor& operator++() { return *this = {at_ + 1, end_}; }
    Cursor operator++(int) { return std::exchange(*this, {at_ + 1, end_}); }
    bool operator==(const Cursor&) const = default;

   private:
    const Slot* at_ = nullptr;
    const Slot* end_ = nullptr;
  };

  Cursor begin() const { return {slots_.data(), slots_.data() + slots_.size()}; }
  Cursor end() const { return {slots_.data() + slots_.size(), slots_.data() + slots_.size()}; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Entry& back() const { return slots_.back().entry; }
  const Entry& at(Place place) const { return slots_.at(place).entry; }
  int64_t hash_at(Place place) const { return slots_[place].hash; }
  /// It differs from an earlier one if keys have come or gone since.
  size_t version() const { return version_; }

  /// The first entry that has this hash or, given one that has, the next.
  std::optional<Place> find(int64_t hash, std::optional<Place> after = {}) const;
  std::vector<Place> places() const;
  std::vector<Value> keys() const;
  std::vector<Value> values() const;

  void add(int64_t hash, Value key, Value value);
  void set(Place place, Value value) { slots_[place].entry.second = value; }
  void set_values(std::span<const Value> values);
  void erase(Place place);

 private:
  size_t bucket_of(int64_t hash) const;
  void link(Place place);
  /// Closes the gaps, and leaves room for as many entries again.
  void rebuild();

  std::vector<Slot> slots_;  // The last is never deleted.
  std::vector<Place> buckets_;
  size_t size_ = 0;
  size_t version_ = 0;
};

}  // namespace shapeproof::python
