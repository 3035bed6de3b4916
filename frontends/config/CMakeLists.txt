file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shapeproof_config STATIC ${sources})
target_link_libraries(shapeproof_config PUBLIC shapeproof_files PRIVATE nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)

compile_in_batches(shapeproof_config)
