#pragma once

#include <filesystem>

#include "shapeproof/ir/program.h"

namespace onnx {
class TensorProto;
class SparseTensorProto;
}  // namespace onnx

namespace shapeproof::onnx {

/// Decodes the values that can bear on shapes: integers, and a few floats. `folder` holds any external data.
ir::Literal literal_from(const ::onnx::TensorProto& tensor, const std::filesystem::path& folder);
ir::Literal literal_from(const ::onnx::SparseTensorProto& tensor);

}  // namespace shapeproof::onnx
