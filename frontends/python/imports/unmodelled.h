// What stands for a name that the models leave out, and what calling it is taken to do.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

Value unmodelled_attribute(Context& in, Value owner, const std::string& path);
/// Whether a name that we do not model, such as `os.makedirs`, is taken to return when it is called.
bool is_harmless_name(const std::string& path);

}  // namespace shapeproof::python
