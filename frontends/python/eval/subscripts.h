// `container[index]`, with slices. The plain forms pass over a subclass's own methods.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

Value get_item(Context& in, Value container, Value index, bool is_plain = false);
void set_item(Context& in, Value container, Value index, Value value, bool is_plain = false);
void delete_item(Context& in, Value container, Value index, bool is_plain = false);

}  // namespace shapeproof::python
