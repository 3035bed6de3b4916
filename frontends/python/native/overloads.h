// Choosing the overload that a call means, as PyTorch's parser of arguments does.
#pragma once

#include "host.h"
#include "shapeproof/ir/aten/schema.h"

namespace shapeproof::python {

/// The arguments of a call, by the parameters of the schema that takes them. None where one is left out.
struct Match {
  const ir::aten::Schema* schema;
  std::vector<Value> values;
};

/// PyTorch raises a TypeError.
struct Mismatch {
  std::string message;
  Tags causes{};
};

/// An object whose class we model only in part may suit a parameter.
struct Undecided {
  std::string reason;
};

/// An Unknown is an argument that the choice or the result depends on.
using Resolution = std::variant<Match, Mismatch, Undecided, const Unknown*>;

/// In the space `Tensor`, the first argument is `self`.
Resolution resolve(In in, const ir::aten::Overloads& overloads, ir::aten::Space space, Args args);

/// What a dtype, a layout or a memory format is in the IR.
ir::Attribute attribute_of(In in, Value option);

}  // namespace shapeproof::python
