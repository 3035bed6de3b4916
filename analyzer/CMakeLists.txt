add_subdirectory(project)

add_library(shapeproof_analyzer STATIC
  analysis.cpp
  check.cpp
  diagnose.cpp
  explain.cpp
  gpu_check.cpp
  nearest.cpp
  severity.cpp
  shapes.cpp
  wording.cpp
  report/json.cpp
  report/printable.cpp
  report/report.cpp
  report/text.cpp
)
target_link_libraries(shapeproof_analyzer PUBLIC shapeproof_frontends PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_executable(shapeproof cli/main.cpp cli/options.cpp)
target_compile_definitions(shapeproof PRIVATE SHAPEPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(shapeproof PRIVATE shapeproof_analyzer CLI11::CLI11)
