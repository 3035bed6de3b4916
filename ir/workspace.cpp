#include "shapeproof/ir/workspace.h"

#include <algorithm>

namespace shapeproof::ir {
namespace {

constexpr int64_t kLastPosition = int64_t{1} << 60;

}  // namespace

Dim& Workspace::dim(const std::string& name) {
  const auto existing = std::ranges::find(dims_, name, [](const Dim& dim) { return dim.symbol.name(); });
  if (existing != dims_.end()) return *existing;

  const auto declaration = declared_.find(name);
  const Range range = declaration != declared_.end() ? declaration->second : Range{};
  return dims_.emplace_back(context_.symbol(name, Role::Dim, range.lo, range.hi), declaration != declared_.end());
}

Symbol Workspace::opaque(int64_t lo, int64_t hi) {
  return context_.symbol("?" + std::to_string(++opaque_count_), Role::Opaque, lo, hi);
}

Symbol Workspace::iteration(int64_t count) { return context_.symbol("iteration", Role::Index, 0, count); }

Symbol Workspace::position(size_t axis_from_last) {
  while (positions_.size() <= axis_from_last) {
    positions_.push_back(context_.symbol("p" + std::to_string(positions_.size()), Role::Index, 0, kLastPosition));
  }
  return positions_[axis_from_last];
}

Symbol Workspace::item() {
  if (!item_) item_ = context_.symbol("item", Role::Index, 0, kLastPosition);
  return *item_;
}

}  // namespace shapeproof::ir
