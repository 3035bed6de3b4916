add_library(shapeproof_report STATIC
  details.cpp
  formats.cpp
  json.cpp
  phrases.cpp
  printable.cpp
  report.cpp
  text.cpp
)
target_link_libraries(shapeproof_report PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
