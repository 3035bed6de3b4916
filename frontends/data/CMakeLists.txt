add_library(shapeproof_data STATIC
  checkpoint.cpp
  safetensors.cpp
)
target_link_libraries(shapeproof_data PRIVATE nlohmann_json::nlohmann_json shapeproof_config)
