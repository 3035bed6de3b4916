#include "shapeproof/solver/lookup.h"

#include <algorithm>

#include "node.h"

namespace shapeproof {

LookupTable::LookupTable(std::vector<int64_t> entries) : entries_(std::move(entries)) {
  for (size_t at = 0; at < entries_.size(); ++at) {
    const Interval entry = Interval::point(entries_[at]);
    if (at == 0 || entries_[at] != entries_[at - 1]) run_starts_.push_back(static_cast<int64_t>(at));
    if (at % kBlock == 0) blocks_.push_back(entry);
    blocks_.back() = hull(blocks_.back(), entry);
  }
}

size_t LookupTable::position(Wide index) const {
  return static_cast<size_t>(std::clamp<Wide>(index, 0, std::ssize(entries_) - 1));
}

Interval LookupTable::over(Interval indices) const {
  const size_t last = position(indices.hi);
  Interval range = Interval::point(entries_[last]);
  for (size_t next = position(indices.lo); next < last;) {
    const bool is_whole_block = next % kBlock == 0 && next + kBlock <= last;
    range = hull(range, is_whole_block ? blocks_[next / kBlock] : Interval::point(entries_[next]));
    next += is_whole_block ? kBlock : 1;
  }
  return range;
}

std::vector<int64_t> LookupTable::landmarks() const {
  const auto [least, greatest] = std::ranges::minmax_element(entries_);
  const int64_t change = run_starts_.at(1);
  return {least - entries_.begin(), greatest - entries_.begin(), 0, change - 1, change, std::ssize(entries_) - 1};
}

Expr looked_up(const LookupTable& table, Expr index) {
  const Interval range = table.over(index.bounds());
  if (range.is_point()) return narrow(range.lo);
  return as_expr(index.node()->table->intern({.kind = Kind::Lookup, .args = {index.with_tags({})}, .entries = &table}));
}

Expr lookup(std::vector<int64_t> entries, Expr index) {
  const Expr position = clamp(index, 0, std::ssize(entries) - 1);
  if (position.is_constant()) return Expr(entries[static_cast<size_t>(position.offset())]).with_tags(index.tags());
  const Wide step = Wide{entries[1]} - entries[0];
  const auto breaks_step = [&](int64_t a, int64_t b) { return Wide{b} - a != step; };
  if (std::ranges::adjacent_find(entries, breaks_step) == entries.end()) return position * narrow(step) + entries[0];
  return looked_up(index.node()->table->intern_table(std::move(entries)), index).with_tags(index.tags());
}

std::optional<Expr> lookup(std::span<const Expr> entries, Expr index) {
  constexpr size_t kMaxFormulas = 16;
  // Each entry is one of a few formulas plus a constant.
  std::vector<const Node*> formulas;
  std::vector<int64_t> choices;
  std::vector<int64_t> constants;
  Tags tags;
  for (const Expr entry : entries) {
    choices.push_back(std::ranges::find(formulas, entry.node()) - formulas.begin());
    if (choices.back() == std::ssize(formulas)) formulas.push_back(entry.node());
    if (formulas.size() > kMaxFormulas) return std::nullopt;
    constants.push_back(entry.offset());
    tags |= entry.tags();
  }
  const Expr choice = lookup(std::move(choices), index);
  Expr formula = as_expr(formulas[0]);
  for (int64_t at = 1; at < std::ssize(formulas); ++at) formula = select(choice == at, as_expr(formulas[at]), formula);
  return (formula + lookup(std::move(constants), index)).with_tags(tags);
}

}  // namespace shapeproof
