// The primitive behind `pandas.read_csv`.
#pragma once

#include "../context/primitive.h"

namespace shapeproof::python {

std::span<const Primitive> text_table_primitives();

}  // namespace shapeproof::python
