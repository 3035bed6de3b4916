// Looking back from a value at the operators that made it.
#pragma once

#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/schema.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::ir::aten {

struct Made {
  const Tensor& tensor;
  std::string_view op;  ///< The first name in its operator's row, or `Constant`.
  const Operation& operation;
  const Derivation& derivation;

  /// kAbsent if the call leaves it out.
  ValueId argument(std::string_view name) const;
  bool has(std::string_view name) const { return argument(name) != kAbsent; }
  /// Whether the call has these arguments and no other that bears on the values.
  bool has_only(std::initializer_list<std::string_view> names) const;
  /// The tensors and numbers whose elements it may hand on: all but indices, masks and sizes.
  std::vector<ValueId> operands() const;
  bool is_by(std::initializer_list<std::string_view> names) const;

  /// Its elements are all those of its source, perhaps more than once.
  bool takes_all() const;
  /// Its elements are some of its source's, at positions that no tensor decides.
  bool takes_some() const;
};

Made made(Builder& builder, ValueId id);

/// Whether it stands for the user's data, which is taken to be valid: a tensor whose elements the program never set,
/// its rearrangements and, for integers, arithmetic on it.
bool is_given(Builder& builder, ValueId id);

}  // namespace shapeproof::ir::aten
