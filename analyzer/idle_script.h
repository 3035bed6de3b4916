#pragma once

#include "report/report.h"
#include "subject.h"

namespace shapeproof {

/// A script that only defines things runs none of them, so nothing was proved. Its report then becomes `skipped`.
void skip_if_idle(FileReport& report, const Subject& subject, const Analysis& analysis);

}  // namespace shapeproof
