// Tag sets, and the operators that hand their operands' tags on to the result.
#include <bit>

#include "node.h"

namespace shapeproof {
namespace {

Tags tags_of(std::span<const Cond> conditions) {
  Tags all;
  for (const Cond condition : conditions) all |= condition.tags();
  return all;
}

void list_members(const TagSet& set, std::vector<uint32_t>& members) {
  if (!set.low) return members.push_back(static_cast<uint32_t>(set.start));
  list_members(*set.low, members);
  list_members(*set.high, members);
}

}  // namespace

const TagSet* NodeTable::single_tag(uint32_t number) {
  return &single_tags_.try_emplace(number, this, number, 1).first->second;
}

// Only two sets in different blocks make a new node, and the cache sees to it that they do so once.
const TagSet* NodeTable::union_of(const TagSet* a, const TagSet* b) {
  if (a == b) return a;
  if (a->width < b->width || (a->width == b->width && a->start > b->start)) std::swap(a, b);
  const TagSet*& both = a->unions[b];
  if (both) return both;
  if (const uint64_t width = 2 * std::bit_floor(a->start ^ b->start); width > a->width) {
    if (a->start > b->start) std::swap(a, b);
    both = &tag_sets_.emplace_back(this, a->start & ~(width - 1), width, a, b);
  } else if (a->width == b->width) {
    both = union_of(union_of(a->low, b->low), union_of(a->high, b->high));
  } else {
    const bool is_low = b->start < a->start + a->width / 2;
    both = is_low ? union_of(union_of(a->low, b), a->high) : union_of(a->low, union_of(a->high, b));
  }
  return both;
}

Tags Context::tag(uint32_t number) { return Tags(table_->single_tag(number)); }

std::span<const uint32_t> Tags::members() const {
  if (!set_) return {};
  if (set_->members.empty()) list_members(*set_, set_->members);
  return set_->members;
}

Tags Tags::joined(Tags a, Tags b) { return Tags(a.set_->table->union_of(a.set_, b.set_)); }

// The result's own tags are replaced, since it may be an operand of some node that was interned long ago.
Expr operator+(Expr a, Expr b) { return untagged::add(a, b).with_tags(a.tags() | b.tags()); }
Expr operator-(Expr a, Expr b) { return untagged::subtract(a, b).with_tags(a.tags() | b.tags()); }
Expr operator*(Expr a, Expr b) { return untagged::multiply(a, b).with_tags(a.tags() | b.tags()); }
Expr floor_div(Expr a, Expr b) { return untagged::quotient(a, b).with_tags(a.tags() | b.tags()); }
Expr floor_mod(Expr a, Expr b) { return untagged::remainder(a, b).with_tags(a.tags() | b.tags()); }
Expr min(Expr a, Expr b) { return untagged::extreme(Kind::Min, a, b).with_tags(a.tags() | b.tags()); }
Expr max(Expr a, Expr b) { return untagged::extreme(Kind::Max, a, b).with_tags(a.tags() | b.tags()); }

Expr select(Cond condition, Expr then, Expr otherwise) {
  return untagged::choice(condition, then, otherwise).with_tags(condition.tags() | then.tags() | otherwise.tags());
}

Cond operator==(Expr a, Expr b) { return untagged::equal(a, b).with_tags(a.tags() | b.tags()); }
Cond operator>=(Expr a, Expr b) { return untagged::at_least(a, b).with_tags(a.tags() | b.tags()); }
Cond operator!(Cond a) { return untagged::opposite(a).with_tags(a.tags()); }
Cond operator&&(Cond a, Cond b) { return untagged::both(a, b).with_tags(a.tags() | b.tags()); }
Cond operator||(Cond a, Cond b) { return untagged::either(a, b).with_tags(a.tags() | b.tags()); }

Cond all_of(std::span<const Cond> conditions) {
  return untagged::junction(Kind::All, conditions).with_tags(tags_of(conditions));
}

Cond any_of(std::span<const Cond> conditions) {
  return untagged::junction(Kind::Any, conditions).with_tags(tags_of(conditions));
}

}  // namespace shapeproof
