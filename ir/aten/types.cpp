#include "shapeproof/ir/aten/types.h"

#include <array>

namespace shapeproof::ir::aten {

DType as_real(DType type) {
  if (!is_complex(type)) return type;
  return type == DType::Complex64 ? DType::Float32 : DType::Float64;
}

DType as_complex(DType type) { return as_real(type) == DType::Float64 ? DType::Complex128 : DType::Complex64; }

int64_t bytes_per_element(DType type) {
  switch (type) {
    case DType::Bool:
    case DType::Int8:
    case DType::UInt8: return 1;
    case DType::Int16:
    case DType::Float16:
    case DType::BFloat16: return 2;
    case DType::Int64:
    case DType::Float64:
    case DType::Complex64: return 8;
    case DType::Complex128: return 16;
    default: return 4;
  }
}

int category_of(DType type) {
  if (type == DType::Bool) return 0;
  if (is_integral(type)) return 1;
  return is_complex(type) ? 3 : 2;
}

DType type_of_numbers(DType type) {
  constexpr std::array kByCategory{DType::Bool, DType::Int64, DType::Float32, DType::Complex64};
  return kByCategory.at(category_of(type));
}

DType promoted(DType a, DType b) {
  if (a == b) return a;
  if (category_of(a) < category_of(b)) std::swap(a, b);
  if (is_complex(a) && b == DType::Float64) return DType::Complex128;
  if (category_of(a) != category_of(b)) return a;
  if (bytes_per_element(a) == bytes_per_element(b)) return kHalves.has(a) ? DType::Float32 : DType::Int16;
  return bytes_per_element(a) > bytes_per_element(b) ? a : b;
}

}  // namespace shapeproof::ir::aten
