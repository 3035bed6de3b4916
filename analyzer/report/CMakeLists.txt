add_library(shapeproof_report STATIC
  formats.cpp
  json.cpp
  printable.cpp
  report.cpp
  text.cpp
)
target_link_libraries(shapeproof_report PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
