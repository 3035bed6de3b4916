#pragma once

#include <cstddef>
#include <functional>

namespace shapeproof {

/// The processors that this process may run on.
size_t usable_cores();

/// Calls `work` with each index below `count`, on at most `threads` threads, this one among them. It must not throw.
void in_parallel(size_t count, size_t threads, const std::function<void(size_t)>& work);

}  // namespace shapeproof
