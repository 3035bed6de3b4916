// str(), repr() and format(). Text is mostly for people, so where we do not know it, that is no gap until something
// depends on it.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// `str()` or `repr()`.
Value to_text(Context& in, Value value, bool is_repr);
/// What `!s`, `!r` or `!a` makes of a value in an f-string, or the value itself if there is no conversion.
Value converted(Context& in, Value value, std::string_view conversion);
Value formatted(Context& in, Value value, Value spec);

}  // namespace shapeproof::python
