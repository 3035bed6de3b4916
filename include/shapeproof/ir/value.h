// What flows between operators.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "shapeproof/solver/expr.h"
#include "shapeproof/solver/extremes.h"
#include "shapeproof/solver/real.h"

namespace shapeproof::ir {

/// Numbered as in ONNX. The types without a name here matter only in that they differ.
enum class DType : uint8_t {
  Unknown = 0,
  Float32 = 1,
  UInt8 = 2,
  Int8 = 3,
  UInt16 = 4,
  Int16 = 5,
  Int32 = 6,
  Int64 = 7,
  String = 8,
  Bool = 9,
  Float16 = 10,
  Float64 = 11,
  UInt32 = 12,
  UInt64 = 13,
  Complex64 = 14,
  Complex128 = 15,
  BFloat16 = 16,
};

DType dtype_from_number(int64_t number);
std::string_view name_of(DType type);
/// The values of an integer type or of bool.
std::optional<Interval> integer_range(DType type);
/// Set for the float types whose arithmetic we follow.
std::optional<Precision> precision_of(DType type);

using Shape = std::vector<Expr>;

/// One element. Booleans are the integers 0 and 1.
using Scalar = std::variant<Expr, Real>;

/// What is known of a tensor's elements. Exporters compute shapes in tensors, and tables fail on index values.
struct Contents {
  std::vector<Scalar> elements{};   ///< All of them, in row-major order, when they are few.
  std::optional<Scalar> formula{};  ///< Otherwise the element at any position, over the position symbols.
  std::optional<Extremes> bounds{};
};

/// What a tensor's elements depend on, which decides how they are checked when used as indices.
/// An output takes the last of its inputs' sources.
enum class Source : uint8_t {
  Sizes,    ///< Sizes and small constants only. Checked in full.
  Data,     ///< Input values, weights or chance. Trusted.
  Offsets,  ///< Data added to sizes, or scaled by them. Trusted, unless too large even when the data is 0.
  Counts,   ///< Positions that data selects or counts. Bounded, or else tried on filled inputs.
};

struct Tensor {
  DType type = DType::Unknown;
  Shape dims{};
  Contents contents{};
  Source source = Source::Sizes;
  bool may_be_strided = false;  ///< Not known to be contiguous, which PyTorch's `view` cares about.
  Tags causes{};                ///< Of its rank or, for a Python number, of its type.

  int64_t rank() const { return static_cast<int64_t>(dims.size()); }
  /// A negative axis counts from the end.
  Expr dim(int64_t axis) const { return dims.at(static_cast<size_t>(axis < 0 ? axis + rank() : axis)); }
  Expr size() const { return product(dims); }
};

/// A list of tensors: spelled out in `items`, or of symbolic length and described by `pattern`.
struct Sequence {
  DType type = DType::Unknown;
  Expr length = 0;
  std::vector<Tensor> items{};
  std::optional<Tensor> pattern{};  ///< Any item, over the workspace's item symbol.
  bool is_ragged = false;           ///< The pattern's opaque sizes differ from item to item.
};

/// Even the rank is unknown. A gap, recorded where it arose, says why.
struct Unknown {};

/// An optional that holds nothing.
struct Nothing {};

using Value = std::variant<Unknown, Tensor, Sequence, Nothing>;

Tags tags_of(const Shape& dims);
Cond is_empty(const Shape& dims);
bool is_same(const Shape& a, const Shape& b);
Shape substitute(const Shape& dims, const Substitution& replacements);
Scalar substitute(const Scalar& scalar, const Substitution& replacements);
Tensor substitute(const Tensor& tensor, const Substitution& replacements);
Value substitute(const Value& value, const Substitution& replacements);

std::string to_string(const Shape& dims);

}  // namespace shapeproof::ir
