#include "literal.h"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace shapeproof::onnx {
namespace {

using ir::DType;
using ::onnx::TensorProto;

static_assert(std::endian::native == std::endian::little, "raw tensor data is copied as it is stored");

constexpr int64_t kMaxIndices = 1 << 17;
constexpr int64_t kMaxOtherValues = 64;

/// The values, whether stored raw as `Stored`, externally, or in the typed field `listed`.
template <class Stored, class Result, class Field>
std::vector<Result> decode(const TensorProto& tensor, const Field& listed, size_t count, Storage& storage) {
  if (std::cmp_equal(listed.size(), count)) return {listed.begin(), listed.end()};
  if (!storage.fault_of(tensor).empty()) return {};
  const bool is_external = tensor.data_location() == TensorProto::EXTERNAL;
  const std::string external = is_external ? storage.external_bytes(tensor) : "";
  const std::string_view bytes = is_external ? external : tensor.raw_data();
  if (bytes.empty() || bytes.size() != count * sizeof(Stored)) return {};
  std::vector<Stored> stored(count);
  std::memcpy(stored.data(), bytes.data(), bytes.size());
  return {stored.begin(), stored.end()};
}

ir::Literal header(int32_t type, const google::protobuf::RepeatedField<int64_t>& dims, const std::string& name) {
  if (std::ranges::any_of(dims, [](int64_t size) { return size < 0; }))
    throw ir::InputError("tensor '" + name + "' has a negative size");
  return {ir::dtype_from_number(type), {dims.begin(), dims.end()}};
}

}  // namespace

ir::Literal literal_from(const TensorProto& tensor, Storage& storage) {
  ir::Literal literal = header(tensor.data_type(), tensor.dims(), tensor.name());
  Wide elements = 1;
  for (const int64_t size : literal.dims) elements = std::min<Wide>(elements * size, INT32_MAX);
  if (elements > (literal.type == DType::Int64 || literal.type == DType::Int32 ? kMaxIndices : kMaxOtherValues))
    return literal;

  const auto count = static_cast<size_t>(elements);
  const auto narrow_integers = [&]<class Stored>(Stored) {
    literal.integers = decode<Stored, int64_t>(tensor, tensor.int32_data(), count, storage);
  };
  switch (literal.type) {
    case DType::Float32: literal.reals = decode<float, double>(tensor, tensor.float_data(), count, storage); break;
    case DType::Float64: literal.reals = decode<double, double>(tensor, tensor.double_data(), count, storage); break;
    case DType::Int64: literal.integers = decode<int64_t, int64_t>(tensor, tensor.int64_data(), count, storage); break;
    case DType::Int32: narrow_integers(int32_t{}); break;
    case DType::Int16: narrow_integers(int16_t{}); break;
    case DType::Int8: narrow_integers(int8_t{}); break;
    case DType::UInt8:
    case DType::Bool: narrow_integers(uint8_t{}); break;
    default: break;
  }
  return literal;
}

ir::Literal literal_from(const ::onnx::SparseTensorProto& tensor) {
  return header(tensor.values().data_type(), tensor.dims(), tensor.values().name());
}

}  // namespace shapeproof::onnx
