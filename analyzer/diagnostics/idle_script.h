#pragma once

#include "../report/report.h"
#include "../verdict/analysis.h"

namespace shapeproof {

/// A script that only defines things runs none of them, so nothing was proved. Its report then becomes `skipped`.
void skip_if_idle(FileReport& report, const Input& input, const Analysis& analysis);

}  // namespace shapeproof
