#pragma once

#include <cstdint>
#include <string>

namespace shapeproof::onnx {

/// One of the two is empty.
struct Upgrade {
  std::string model;
  std::string obstacle;
};

/// A serialised model at a later opset, by ONNX's own version converter.
Upgrade upgraded(std::string_view model, int64_t opset);

}  // namespace shapeproof::onnx
