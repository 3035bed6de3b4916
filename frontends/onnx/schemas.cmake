# Registering libonnx's schemas takes longer than checking most graphs, so the build makes a table of them.
add_executable(tabulate_schemas ${CMAKE_CURRENT_LIST_DIR}/tabulate/main.cpp)
target_compile_options(tabulate_schemas PRIVATE -O0)
target_link_libraries(tabulate_schemas PRIVATE ONNX::onnx ONNX::onnx_proto protobuf::libprotobuf)
add_custom_command(
  OUTPUT onnx_schemas.inc
  COMMAND tabulate_schemas ${CMAKE_CURRENT_BINARY_DIR}/onnx_schemas.inc
  DEPENDS tabulate_schemas
  VERBATIM)
target_sources(shapeproof_frontends PRIVATE onnx_schemas.inc)
