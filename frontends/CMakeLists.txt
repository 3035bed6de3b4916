add_library(shapeproof_frontends STATIC
  onnx/control_flow.cpp
  onnx/dim_expression.cpp
  onnx/literal.cpp
  onnx/lowering.cpp
  onnx/order.cpp
  onnx/origin.cpp
  onnx/reader.cpp
  onnx/signature.cpp
  onnx/wire.cpp
)
target_link_libraries(shapeproof_frontends PUBLIC shapeproof_ir PRIVATE ONNX::onnx_proto protobuf::libprotobuf)
