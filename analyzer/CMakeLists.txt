add_compile_options(${COLD_CODE_OPTIONS})

find_package(Threads REQUIRED)

add_subdirectory(system)
add_subdirectory(project)
add_subdirectory(report)

file(GLOB sources CONFIGURE_DEPENDS
     inputs/*.cpp verdict/*.cpp diagnostics/*.cpp confirm/*.cpp base/*.cpp init/*.cpp commands/*.cpp editor/*.cpp lsp/*.cpp)
add_library(shapeproof_analyzer STATIC ${sources})
target_link_libraries(shapeproof_analyzer PUBLIC shapeproof_frontends shapeproof_project shapeproof_report shapeproof_system
                      PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_executable(shapeproof cli/completions.cpp cli/links.cpp cli/main.cpp cli/options.cpp cli/progress.cpp)
target_compile_definitions(shapeproof PRIVATE SHAPEPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(shapeproof PRIVATE shapeproof_analyzer CLI11::CLI11 fmt::fmt)
# protobuf asks for 80 libraries of Abseil. Each one that the program names slows every look-up of a symbol at start-up.
target_link_options(shapeproof PRIVATE LINKER:--as-needed)

compile_in_batches(shapeproof_analyzer)
compile_in_batches(shapeproof)

# A sanitizer brings its own allocator.
if(NOT SHAPEPROOF_SANITIZER)
  find_package(mimalloc REQUIRED)
  target_sources(shapeproof PRIVATE cli/allocator.cpp)
  target_link_libraries(shapeproof PRIVATE mimalloc)
endif()
