#pragma once

#include <optional>
#include <span>

#include "shapeproof/ir/value.h"

namespace shapeproof::onnx {

/// The type of a value, apart from its shape. Maps and sparse tensors count as not known.
struct Type {
  ir::DType element = ir::DType::Unknown;
  bool is_sequence = false;
  bool is_optional = false;

  bool is_known() const { return element != ir::DType::Unknown; }
  bool operator==(const Type&) const = default;

  std::string name() const {
    return std::string(is_optional ? "optional " : "") + (is_sequence ? "a sequence of " : "") +
           std::string(ir::name_of(element));
  }
};

/// An input that is left out has none.
using InputTypes = std::span<const std::optional<Type>>;

}  // namespace shapeproof::onnx
