#pragma once

#include "../inputs/declarations.h"
#include "../report/report.h"

namespace shapeproof {

/// A config that an edit would make worse. A fix is checked for one config under one set of flags, but its file may be
/// composed by others, or run without those overrides.
std::optional<std::string> harmed_by(const Files& files, const Fix::Text& edit, const Declarations& flags);

/// A fix's summary, with the file that it edits if that is another than the one in view.
std::string summary_for(const Fix& fix, const std::filesystem::path& in_view);

}  // namespace shapeproof
