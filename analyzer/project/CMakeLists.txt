add_library(shapeproof_project STATIC
  patterns.cpp
  project.cpp
  project_file.cpp
  walk.cpp
  wildcard.cpp
)
target_link_libraries(shapeproof_project PRIVATE shapeproof_config)

compile_in_batches(shapeproof_project)
