add_library(shapeproof_report STATIC
  details.cpp
  formats.cpp
  github.cpp
  gitlab.cpp
  html.cpp
  html_map.cpp
  html_memory.cpp
  json.cpp
  markdown.cpp
  markup.cpp
  memory_text.cpp
  phrases.cpp
  printable.cpp
  repeats.cpp
  report.cpp
  review.cpp
  rules.cpp
  sarif.cpp
  text.cpp
)
target_link_libraries(shapeproof_report PRIVATE shapeproof_files shapeproof_ir shapeproof_launch fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(shapeproof_report PRIVATE SHAPEPROOF_VERSION="${PROJECT_VERSION}")

# The page's style and script are embedded, with the hashes by which its Content-Security-Policy admits them.
foreach(kind css js)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/page.${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} content)
  string(SHA256 hash "${content}")
  file(CONFIGURE OUTPUT page.${kind}.inc CONTENT "{R\"asset(@content@)asset\", \"@hash@\"}" @ONLY)
endforeach()
target_include_directories(shapeproof_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

compile_in_batches(shapeproof_report)
