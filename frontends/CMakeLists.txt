add_subdirectory(config)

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
  torch_build/conda.cpp
  torch_build/files.cpp
  torch_build/notebook.cpp
  torch_build/pip.cpp
  torch_build/pyproject.cpp
  torch_build/requirement.cpp
  torch_build/tables.cpp
)
target_link_libraries(shapeproof_frontends
  PUBLIC shapeproof_config shapeproof_ir
  PRIVATE Iconv::Iconv nlohmann_json::nlohmann_json ONNX::onnx_proto protobuf::libprotobuf
          tomlplusplus::tomlplusplus yaml-cpp::yaml-cpp
)

# The tables are embedded as string literals, so that the program is one file.
foreach(table builds gpus releases)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/torch_build/data/${table}.tsv)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} content)
  file(CONFIGURE OUTPUT ${table}.tsv.inc CONTENT "R\"table(@content@)table\"" @ONLY)
endforeach()
target_include_directories(shapeproof_frontends PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
