// Which other values of one number of a job get past its failure, from one run with a dim in the number's place.
#pragma once

#include "trials.h"

namespace shapeproof {

struct Probe {
  std::vector<int64_t> values{};  ///< The nearest first. They are yet to be checked.
  std::string works_when{};       ///< All the values that work, if that is proved and short to say.
};

/// The other dims are held at `failing`, where the original run ends at `failure`.
Probe probe(const Input& input, const std::string& dim, int64_t value, const Point& failing, ir::OperationId failure,
            Trials& trials);

}  // namespace shapeproof
