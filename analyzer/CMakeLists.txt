add_compile_options(${COLD_CODE_OPTIONS})

find_package(Threads REQUIRED)

add_subdirectory(project)
add_subdirectory(report)

add_library(shapeproof_analyzer STATIC
  analysis.cpp
  blame.cpp
  check.cpp
  datasets.cpp
  declarations.cpp
  diagnose.cpp
  explain.cpp
  file_check.cpp
  gpu_check.cpp
  harness.cpp
  nearest.cpp
  pipelines.cpp
  readers.cpp
  samples.cpp
  served.cpp
  severity.cpp
  shapes.cpp
  slips.cpp
  subject.cpp
  suppression.cpp
  vary.cpp
  wording.cpp
  base/change.cpp
  base/culprit.cpp
  base/git.cpp
  base/novelty.cpp
  base/revision.cpp
  confirm/confirm.cpp
  confirm/execute.cpp
  confirm/reenact.cpp
  confirm/repro.cpp
  confirm/slice.cpp
  editor/context.cpp
  editor/definitions.cpp
  editor/findings.cpp
  editor/hints.cpp
  editor/hover.cpp
  fix/apply.cpp
  fix/fixes.cpp
  fix/harm.cpp
  lsp/answers.cpp
  lsp/dependencies.cpp
  lsp/framing.cpp
  lsp/positions.cpp
  lsp/server.cpp
  lsp/session.cpp
  lsp/worker.cpp
  starter/models.cpp
  starter/starter.cpp
  system/child.cpp
  system/parallel.cpp
  system/replace_file.cpp
)
target_link_libraries(shapeproof_analyzer PUBLIC shapeproof_frontends shapeproof_project shapeproof_report
                      PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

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
