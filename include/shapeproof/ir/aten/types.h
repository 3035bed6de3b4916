// PyTorch's element types, and what an operator does with them.
#pragma once

#include <initializer_list>

#include "shapeproof/ir/value.h"

namespace shapeproof::ir::aten {

class TypeSet {
 public:
  constexpr TypeSet() = default;
  constexpr TypeSet(DType type) : bits_(1U << static_cast<int>(type)) {}

  constexpr bool has(DType type) const { return (bits_ & TypeSet(type).bits_) != 0; }
  friend constexpr TypeSet operator|(TypeSet a, TypeSet b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  uint32_t bits_ = 0;
};

constexpr TypeSet kNone;
constexpr TypeSet kBool = DType::Bool;
constexpr TypeSet kIntegers = TypeSet(DType::UInt8) | DType::Int8 | DType::Int16 | DType::Int32 | DType::Int64;
constexpr TypeSet kIntegral = kBool | kIntegers;
constexpr TypeSet kHalves = TypeSet(DType::Float16) | DType::BFloat16;
constexpr TypeSet kFloats = kHalves | DType::Float32 | DType::Float64;
constexpr TypeSet kComplex = TypeSet(DType::Complex64) | DType::Complex128;
constexpr TypeSet kNotFloats = kIntegral | kComplex;

/// How the operands give the type in which an operator works, and that gives the result's. A `dtype` argument replaces
/// the first step. Indices and masks are no operands here, and of the numbers only those that stand for a tensor.
enum class Promotion : uint8_t {
  First,    ///< That of the first tensor, or float32 without one.
  Same,     ///< All must have one type.
  Common,   ///< PyTorch's promotion.
  ToFloat,  ///< Common, and integers give float32.
  ToBool,   ///< Common, and the result is bool.
  ToReal,   ///< Common, and complex numbers give the type of their parts.
  ToInt64,  ///< First, and integers add up in int64.
};

struct Types {
  Promotion promotion = Promotion::First;
  TypeSet refused{};  ///< By the kernels of every device.
  TypeSet doubted{};  ///< Refused on some devices, or at some sizes.
};

inline bool is_integral(DType type) { return kIntegral.has(type); }
inline bool is_floating(DType type) { return kFloats.has(type); }
inline bool is_complex(DType type) { return kComplex.has(type); }
inline DType as_float(DType type) { return is_integral(type) ? DType::Float32 : type; }
/// The type of a complex number's parts. Any other type stays.
DType as_real(DType type);
/// The complex type with parts of this one, or of float32 for a narrower one.
DType as_complex(DType type);
int64_t bytes_per_element(DType type);

/// 0 for bool, 1 for integers, 2 for floats and 3 for complex numbers.
int category_of(DType type);
/// The type that PyTorch gives to Python's numbers of the same category.
DType type_of_numbers(DType type);
DType promoted(DType a, DType b);
/// Whether a result may be written into a tensor of another type.
inline bool can_cast(DType from, DType to) { return category_of(from) <= category_of(to); }

}  // namespace shapeproof::ir::aten
