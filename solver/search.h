// Deciding a condition by evaluating it. `work` is a number of node evaluations.
#pragma once

#include "shapeproof/solver/solver.h"
#include "tape.h"

namespace shapeproof {

/// Tries a fixed series of likely points. Never answers "unsatisfiable".
Answer probe(Tape& tape, int64_t work);

/// Tries every point, or answers "unknown" at once if there are too many.
Answer enumerate(Tape& tape, int64_t work);

/// Halves the ranges, discards boxes that intervals rule out, and enumerates small ones.
Answer bisect(Tape& tape, int64_t work);

}  // namespace shapeproof
