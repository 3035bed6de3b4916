// Whether a failure comes of a DataLoader's short last batch.
#pragma once

#include "analysis.h"

namespace shapeproof {

constexpr const char* kDropLast = "drop_last";

struct LastBatch {
  pipeline::Batching batching;
  int64_t samples;
  int64_t size;
  bool is_certain;  ///< If not, the failing sizes stand for the full batches too.
};

/// `sizes` are those of the failure.
std::optional<LastBatch> last_batch_behind(const Analysis& analysis, const ir::Finding& finding, const Point& sizes);

}  // namespace shapeproof
