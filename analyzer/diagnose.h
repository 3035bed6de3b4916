#pragma once

#include "report/report.h"
#include "subject.h"

namespace shapeproof {

/// Whether to look for edits that mend a config. There are none to make while its values vary.
enum class Edits : uint8_t { Sought, Skipped };

/// The verdict, with errors first, then warnings, then notes on what is unknown.
FileReport diagnose(const Subject& subject, Analysis& analysis, Edits edits);

}  // namespace shapeproof
