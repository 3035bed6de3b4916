// Why a program fails, in the terms of whoever started it.
#pragma once

#include "../verdict/findings.h"

namespace shapeproof {

/// Adds the words, the settings and the lines of code that gave the sizes of a finding.
void relate_written_values(Diagnostic& diagnostic, const Input& input, const Analysis& analysis,
                           Issue::Instance instance);

/// What the user calls the settings that a size comes from.
std::vector<std::string> keys_of(const Input& input, const Analysis& analysis, Expr size);

/// "101 samples in batches of 10 (--batch-size) leave a last batch of 1 in each epoch".
std::string last_batch_text(const Input& input, const Analysis& analysis, const LastBatch& last);

}  // namespace shapeproof
