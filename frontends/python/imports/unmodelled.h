// What stands for a name that is not followed: one that the models leave out, or one in a package that we lack.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

Value unmodelled_attribute(Context& in, Value owner, const std::string& path);
Value attribute_of_unknown(Context& in, const Unknown& owner, Name name);
/// The name may be missing for real, which a `try` would notice, unless a row vouches for it.
void doubt_name(Context& in, const Unknown* unknown);

}  // namespace shapeproof::python
