// Findings that several jobs share, as when each runs into the same line of a model.
#pragma once

#include "report.h"

namespace shapeproof {

/// What stays the same when a finding is met at other sizes: a message without its numbers.
std::string gist_of(std::string_view message);

/// The first job's finding gets the others as `also_in`, and theirs become repeats.
std::vector<FileReport> with_repeats_marked(std::vector<FileReport> reports);

}  // namespace shapeproof
