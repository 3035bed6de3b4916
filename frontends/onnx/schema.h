// What ONNX's schemas ask of a node. The tables hold no pointers, and so cost nothing until they are read.
#pragma once

#include <array>
#include <span>

#include "type.h"

namespace shapeproof::onnx {

struct SchemaName {
  std::array<char, 40> letters;
  std::string_view view() const { return letters.data(); }
};

struct TypeSet {
  /// A bit for each element type: of tensors, sequences, optional tensors and optional sequences.
  std::array<uint64_t, 4> masks;

  bool has(Type type) const;
  std::vector<Type> members() const;
  /// Not known unless there is exactly one.
  Type only_member() const;
};

struct Parameter {
  SchemaName name;
  bool is_required;
  bool is_homogeneous;  ///< It has the type of all others that have its variable.
  uint8_t variable;
  TypeSet types;
};

/// An operator's inputs and outputs. The last of each stands for all that follow it.
struct Typing {
  std::span<const Parameter> inputs;
  std::span<const Parameter> outputs;

  const Parameter& input(size_t index) const { return inputs[std::min(index, inputs.size() - 1)]; }
  const Parameter& output(size_t index) const { return outputs[std::min(index, outputs.size() - 1)]; }
};

/// Numbered as in ONNX.
enum class AttributeKind : uint8_t { Real = 1, Integer, Text, Tensor, Graph, Reals, Integers };

struct AttributeSchema {
  SchemaName name;
  AttributeKind kind;
  bool is_required;
};

struct Schema {
  struct Count {
    int least;
    int most;
    uint32_t forbidden = 0;  ///< A bit for each count between them that is not allowed.
  };
  struct Rows {
    uint16_t first;
    uint16_t count;
  };

  SchemaName name;  ///< With its domain, unless standard.
  int since;
  bool is_deprecated;
  bool takes_any_attribute;
  Count input_count;
  Count output_count;
  Rows input_rows;
  Rows output_rows;
  Rows attribute_rows;

  Typing typing() const;
  std::span<const AttributeSchema> attributes() const;
};

/// Every version of an operator, oldest first.
std::span<const Schema> schemas_of(std::string_view op);
/// Null if the opset has no such operator.
const Schema* find_schema(std::string_view op, int64_t opset);
/// For the operators of `com.microsoft`, of which libonnx knows nothing.
std::optional<Typing> contrib_typing(std::string_view op);

}  // namespace shapeproof::onnx
