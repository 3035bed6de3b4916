// A syntax tree as bytes. The models are parsed when the program is built, since parsing them took half of a
// check.
#pragma once

#include "tree.h"

namespace shapeproof::python {

std::string pack(const Node& tree);
/// Takes only what pack() of the same build gave, and so checks nothing.
Node unpack(std::string_view bytes);

}  // namespace shapeproof::python
