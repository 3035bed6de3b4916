file(GLOB sources CONFIGURE_DEPENDS onnx/*.cpp)
add_library(shapeproof_frontends STATIC ${sources})
target_link_libraries(shapeproof_frontends PUBLIC shapeproof_ir PRIVATE ONNX::onnx_proto protobuf::libprotobuf)
