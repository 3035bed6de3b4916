// Tag sets, and the operators that hand their operands' tags on to the result.
#include <algorithm>
#include <iterator>

#include "node.h"

namespace shapeproof {
namespace {

Tags tags_of(std::span<const Cond> conditions) {
  Tags all;
  for (const Cond condition : conditions) all |= condition.tags();
  return all;
}

}  // namespace

const TagSet* NodeTable::intern_tags(std::vector<uint32_t> members) {
  const auto [entry, is_new] = tag_sets_.try_emplace(std::move(members));
  if (is_new) entry->second = {this, entry->first};
  return &entry->second;
}

Tags Context::tag(uint32_t number) { return Tags(table_->intern_tags({number})); }

std::span<const uint32_t> Tags::members() const { return set_ ? set_->members : std::span<const uint32_t>(); }

Tags Tags::joined(Tags a, Tags b) {
  const TagSet*& both = a.set_->unions[b.set_];
  if (!both) {
    std::vector<uint32_t> members;
    std::ranges::set_union(a.members(), b.members(), std::back_inserter(members));
    both = a.set_->table->intern_tags(std::move(members));
  }
  return Tags(both);
}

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
