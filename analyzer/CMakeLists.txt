add_subdirectory(project)
add_subdirectory(report)

add_library(shapeproof_analyzer STATIC
  analysis.cpp
  blame.cpp
  check.cpp
  declarations.cpp
  diagnose.cpp
  explain.cpp
  fixes.cpp
  gpu_check.cpp
  nearest.cpp
  pipelines.cpp
  severity.cpp
  shapes.cpp
  slips.cpp
  subject.cpp
  vary.cpp
  wording.cpp
  confirm/child.cpp
  confirm/confirm.cpp
  confirm/reenact.cpp
  confirm/repro.cpp
  confirm/slice.cpp
)
target_link_libraries(shapeproof_analyzer PUBLIC shapeproof_frontends shapeproof_project shapeproof_report
                      PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_executable(shapeproof cli/main.cpp cli/options.cpp)
target_compile_definitions(shapeproof PRIVATE SHAPEPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(shapeproof PRIVATE shapeproof_analyzer CLI11::CLI11)
