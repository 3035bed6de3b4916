#pragma once

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/program.h"

namespace onnx {
class TensorProto;
class SparseTensorProto;
}  // namespace onnx

namespace shapeproof::onnx {

/// Where a model's external data lies.
struct Folder {
  Files files;
  std::filesystem::path path;
};

/// Decodes the values that can bear on shapes: integers, and a few floats.
ir::Literal literal_from(const ::onnx::TensorProto& tensor, const Folder& folder);
ir::Literal literal_from(const ::onnx::SparseTensorProto& tensor);

}  // namespace shapeproof::onnx
