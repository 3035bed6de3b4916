// What the rest of a project may add to a Hydra config. When in doubt, these say that it may.
#pragma once

#include "shapeproof/frontends/config.h"

namespace shapeproof::config {

/// Whether another file may compose this one, and so bring what it lacks.
bool may_be_a_part(const Files& files, const Document& document);

/// Those of its absent files that git does not ignore, and that no Python could have registered.
std::vector<Document::Absence> certain_absences(const Files& files, const Document& document);

}  // namespace shapeproof::config
