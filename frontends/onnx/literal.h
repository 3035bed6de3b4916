#pragma once

#include "storage.h"

namespace onnx {
class SparseTensorProto;
}  // namespace onnx

namespace shapeproof::onnx {

/// Decodes the values that can bear on shapes: integers, and a few floats.
ir::Literal literal_from(const ::onnx::TensorProto& tensor, Storage& storage);
ir::Literal literal_from(const ::onnx::SparseTensorProto& tensor);

}  // namespace shapeproof::onnx
