// The edits to a job that may mend it, in words and as changes to its command or its files.
#pragma once

#include "last_batch.h"
#include "written_values.h"

namespace shapeproof {

/// Another value in the place of one of its numbers.
Fix with_number(const Input& input, const WrittenValue& written, const WrittenValue::Number& number, int64_t value);

/// The same job with the dim of the returned name in that place.
std::pair<Input, std::string> with_dim_for(const Input& input, const WrittenValue& written,
                                           const WrittenValue::Number& number);

/// Nothing if the project's own code does not make the loader, or not in a way that can be edited.
std::optional<Fix> with_drop_last(const Input& input, const LastBatch& last);

}  // namespace shapeproof
