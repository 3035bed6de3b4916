#include "shapeproof/ir/value.h"

#include <algorithm>
#include <array>

namespace shapeproof::ir {
namespace {

constexpr auto kTypeNames = std::to_array<std::string_view>(
    {"?",         "float32",    "uint8",      "int8",         "uint16",         "int16",      "int32",
     "int64",     "string",     "bool",       "float16",      "float64",        "uint32",     "uint64",
     "complex64", "complex128", "bfloat16",   "float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz",
     "uint4",     "int4",       "float4e2m1", "float8e8m0",   "uint2",          "int2"});

}  // namespace

DType dtype_from_number(int64_t number) {
  return number >= 0 && number < std::ssize(kTypeNames) ? static_cast<DType>(number) : DType::Unknown;
}

std::string_view name_of(DType type) { return kTypeNames.at(static_cast<size_t>(type)); }

std::optional<Interval> integer_range(DType type) {
  switch (type) {
    case DType::Bool: return Interval{0, 1};
    case DType::Int8: return Interval{INT8_MIN, INT8_MAX};
    case DType::Int16: return Interval{INT16_MIN, INT16_MAX};
    case DType::Int32: return Interval{INT32_MIN, INT32_MAX};
    case DType::Int64: return Interval{INT64_MIN, INT64_MAX};
    case DType::UInt8: return Interval{0, UINT8_MAX};
    case DType::UInt16: return Interval{0, UINT16_MAX};
    case DType::UInt32: return Interval{0, UINT32_MAX};
    default: return std::nullopt;
  }
}

std::optional<Precision> precision_of(DType type) {
  if (type == DType::Float32) return Precision::Single;
  if (type == DType::Float64) return Precision::Double;
  return std::nullopt;
}

Tags tags_of(const Shape& dims) {
  Tags all;
  for (const Expr size : dims) all |= size.tags();
  return all;
}

Cond is_empty(const Shape& dims) {
  Cond empty = false;
  for (const Expr dim : dims) empty = empty || dim <= 0;
  return empty;
}

bool is_same(const Shape& a, const Shape& b) { return std::ranges::equal(a, b, &Expr::is); }

Shape substitute(const Shape& dims, const Substitution& replacements) {
  Shape result = dims;
  for (Expr& dim : result) dim = shapeproof::substitute(dim, replacements);
  return result;
}

Scalar substitute(const Scalar& scalar, const Substitution& replacements) {
  if (const auto* real = std::get_if<Real>(&scalar)) return real->substituted(replacements);
  return shapeproof::substitute(std::get<Expr>(scalar), replacements);
}

Tensor substitute(const Tensor& tensor, const Substitution& replacements) {
  Tensor result = tensor;
  result.dims = substitute(tensor.dims, replacements);
  Contents& contents = result.contents;
  for (Scalar& element : contents.elements) element = substitute(element, replacements);
  if (contents.formula) contents.formula = substitute(*contents.formula, replacements);
  if (contents.bounds) {
    contents.bounds->lo = shapeproof::substitute(contents.bounds->lo, replacements);
    contents.bounds->hi = shapeproof::substitute(contents.bounds->hi, replacements);
  }
  return result;
}

Value substitute(const Value& value, const Substitution& replacements) {
  if (const auto* tensor = std::get_if<Tensor>(&value)) return substitute(*tensor, replacements);
  if (!std::holds_alternative<Sequence>(value)) return value;
  Sequence sequence = std::get<Sequence>(value);
  sequence.length = shapeproof::substitute(sequence.length, replacements);
  for (Tensor& item : sequence.items) item = substitute(item, replacements);
  if (sequence.pattern) sequence.pattern = substitute(*sequence.pattern, replacements);
  return sequence;
}

std::string to_string(const Shape& dims) {
  std::string text;
  for (const Expr dim : dims) text += (text.empty() ? "" : ", ") + shapeproof::to_string(dim);
  return "[" + text + "]";
}

}  // namespace shapeproof::ir
