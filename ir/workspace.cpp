#include "shapeproof/ir/workspace.h"

#include <algorithm>

namespace shapeproof::ir {
namespace {

constexpr int64_t kLastPosition = int64_t{1} << 60;

}  // namespace

const Range* Workspace::declaration(std::string_view name) const {
  auto found = declared_.find(name);
  if (found == declared_.end()) found = declared_.find(without_sample(name));
  return found != declared_.end() ? &found->second : nullptr;
}

Dim& Workspace::dim(const std::string& name, Range usual) {
  const auto existing = std::ranges::find(dims_, name, [](const Dim& dim) { return dim.symbol.name(); });
  if (existing != dims_.end()) return *existing;

  const Range* declared = declaration(name);
  const Range range = declared ? *declared : usual;
  return dims_.emplace_back(context_.symbol(name, Role::Dim, range.lo, range.hi), declared != nullptr, false, usual);
}

Tags Workspace::tag(Cause cause) {
  Tags& tag = tags_[cause];
  if (tag.is_empty()) {
    tag = context_.tag(static_cast<uint32_t>(causes_.size()));
    causes_.push_back(std::move(cause));
  }
  return tag;
}

std::vector<Cause> Workspace::causes(Tags tags) const {
  std::vector<Cause> found;
  for (const uint32_t number : tags.members()) found.push_back(causes_.at(number));
  return found;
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
