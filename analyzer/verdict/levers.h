// Setting one value free, to see which others would work.
#pragma once

#include "shapeproof/ir/workspace.h"

namespace shapeproof {

/// The name of the dim that stands for the value. Its key cannot serve, since a pipeline may have such a dim too.
constexpr const char* kLeverDim = "\x01";
constexpr int64_t kLeastReach = 64;
constexpr int64_t kMaxReach = 1 << 17;

std::string with_lever_named(std::string condition, const std::string& name, const std::string& dim = kLeverDim);

ir::DeclaredDims pinned_at(const Point& point);
/// Where to look for a value that takes this one's place.
ir::Range reach_around(int64_t value, int64_t least_reach = kLeastReach);
/// A few others at which a condition on one symbol holds: the nearest first, and of two the greater.
std::vector<int64_t> nearest_values(Cond condition, Symbol symbol, int64_t value);

}  // namespace shapeproof
