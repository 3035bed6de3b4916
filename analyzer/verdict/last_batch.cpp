#include "last_batch.h"

#include <ranges>

namespace shapeproof {

std::optional<LastBatch> last_batch_behind(const Analysis& analysis, const ir::Finding& finding, const Point& sizes) {
  if (finding.problem == ir::Problem::TypeMismatch) return std::nullopt;
  const Substitution known(sizes.begin(), sizes.end());
  for (const pipeline::Batching& batching : std::views::reverse(analysis.ledger().batchings)) {
    if (!finding.causes.includes(batching.of_last)) continue;
    const std::optional<int64_t> samples = substitute(batching.samples, known).known();
    const std::optional<int64_t> size = substitute(batching.size, known).known();
    if (samples && size && *size > 0 && *samples % *size != 0)
      return LastBatch{batching, *samples, *size, *samples < *size || !finding.causes.includes(batching.of_full)};
  }
  return std::nullopt;
}

}  // namespace shapeproof
