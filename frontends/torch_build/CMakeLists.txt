file(GLOB sources CONFIGURE_DEPENDS *.cpp readers/*.cpp)
add_library(shapeproof_torch_build STATIC ${sources})
target_compile_options(shapeproof_torch_build PRIVATE ${COLD_CODE_OPTIONS})
target_link_libraries(shapeproof_torch_build
  PUBLIC shapeproof_config
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json python_syntax tomlplusplus::tomlplusplus
)

file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} data/*.tsv)
embed_text(${tables})
target_include_directories(shapeproof_torch_build PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

compile_in_batches(shapeproof_torch_build)
