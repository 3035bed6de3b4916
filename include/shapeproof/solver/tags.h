#pragma once

#include <cstdint>
#include <span>

namespace shapeproof {

struct TagSet;

/// An interned set of numbered inputs that a value was computed from. Cheap to copy and to join.
/// Tags outlive folding, so that a plain 284 still knows the config keys behind it.
class Tags {
 public:
  Tags() = default;
  explicit Tags(const TagSet* set) : set_(set) {}

  bool is_empty() const { return set_ == nullptr; }
  /// In ascending order.
  std::span<const uint32_t> members() const;
  bool includes(Tags other) const { return (*this | other).set_ == set_; }
  bool operator==(const Tags&) const = default;

  friend Tags operator|(Tags a, Tags b) {
    if (!a.set_ || !b.set_ || a.set_ == b.set_) return a.set_ ? a : b;
    return joined(a, b);
  }
  Tags& operator|=(Tags other) { return *this = *this | other; }

 private:
  static Tags joined(Tags a, Tags b);

  const TagSet* set_ = nullptr;
};

}  // namespace shapeproof
