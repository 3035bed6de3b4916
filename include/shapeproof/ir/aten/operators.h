// The table of PyTorch's operators. A row says what the schemas do not: the result's shape, its type, and whose memory
// it has. The forms in place, with `out=` and ending in `_copy` follow from the row.
#pragma once

#include <span>
#include <string_view>

#include "shapeproof/ir/aten/schema.h"
#include "shapeproof/ir/aten/types.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::ir::aten {

class Op;

enum class Memory : uint8_t { Own, View };

struct Operator {
  std::string_view names;  ///< Its own, then PyTorch's aliases of it, with spaces between.
  void (*infer)(Op&);
  Types types{};
  Memory memory = Memory::Own;  ///< `View` if a result may ever share memory with an operand.

  std::string_view name() const { return names.substr(0, names.find(' ')); }
};

struct OperatorFamily {
  std::string_view name;
  std::span<const Operator> operators;
};

std::span<const OperatorFamily> operator_families();

/// The row that lists this name, or null.
const Operator* find_operator(std::string_view name);

/// Adds a call whose schema has a row, and runs its rule. If that gives up, the only result is Unknown.
std::vector<ValueId> apply(Builder& builder, std::shared_ptr<const Call> call, std::vector<ValueId> inputs);

}  // namespace shapeproof::ir::aten
