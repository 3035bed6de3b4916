// A failure or a piece of advice, worded with the numbers of its example.
#pragma once

#include "../verdict/findings.h"

namespace shapeproof {

Diagnostic for_break(const Input& input, const Analysis& analysis, const Break& found);
Diagnostic for_advice(const Input& input, const Analysis& analysis, const Example& example);

}  // namespace shapeproof
