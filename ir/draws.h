#pragma once

#include "shapeproof/ir/program.h"

namespace shapeproof::ir {

/// Whether it is a draw that a seed may repeat. Which process of a job runs is a draw too, but no generator's.
inline bool is_seeded_draw(const Program& program, const Origin& origin) {
  return origin.drawn_from && program.call_of(origin.operation).name != "rank";
}

}  // namespace shapeproof::ir
