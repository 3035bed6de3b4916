add_library(shapeproof_config STATIC
  bounds.cpp
  builder.cpp
  compose.cpp
  defaults.cpp
  extents.cpp
  file.cpp
  files.cpp
  interpolation.cpp
  json.cpp
  load.cpp
  merge.cpp
  override.cpp
  paths.cpp
  python_text.cpp
  resolution.cpp
  resolvers.cpp
  rewrite.cpp
  scalar.cpp
  text.cpp
  to_json.cpp
  tree.cpp
  typos.cpp
  yaml.cpp
)
target_link_libraries(shapeproof_config PRIVATE Iconv::Iconv nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)

compile_in_batches(shapeproof_config)
