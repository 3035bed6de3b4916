// Looking back from a value at the operators that made it.
#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir::aten {

struct Made {
  const Tensor& tensor;
  std::string_view op;  ///< Without `aten.`
  const Operation& operation;

  bool has(size_t input) const { return input < operation.inputs.size() && operation.inputs[input] != kAbsent; }
  ValueId input(size_t index) const { return operation.inputs.at(index); }
  /// `names` has a space on either side of each.
  bool is_by(std::string_view names) const;
  /// Its elements are all those of input 0, perhaps more than once.
  bool takes_all() const;
  /// Its elements are some of input 0, at positions that no tensor decides.
  bool takes_some() const;
};

Made made(Builder& builder, ValueId id);

/// Whether it stands for the user's data, which is taken to be valid: a tensor whose elements the program never set,
/// its rearrangements and, for integers, arithmetic on it.
bool is_given(Builder& builder, ValueId id);

}  // namespace shapeproof::ir::aten
