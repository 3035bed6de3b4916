file(GLOB sources CONFIGURE_DEPENDS *.cpp report/*.cpp)
add_library(shapeproof_analyzer STATIC ${sources})
target_link_libraries(shapeproof_analyzer PUBLIC shapeproof_frontends PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(shapeproof ${cli_sources})
target_compile_definitions(shapeproof PRIVATE SHAPEPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(shapeproof PRIVATE shapeproof_analyzer CLI11::CLI11)
