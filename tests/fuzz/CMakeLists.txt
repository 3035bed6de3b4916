# The ordinary build compiles these too, so that they cannot rot.
add_library(fuzz_targets OBJECT main.cpp mutate_onnx.cpp mutate_text.cpp readers.cpp)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_targets PUBLIC shapeproof_analyzer nlohmann_json::nlohmann_json ONNX::onnx_proto)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD ON)

if(SHAPEPROOF_SANITIZER STREQUAL address)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  # Counters in these would reward inputs for the wrong things, and slow the solver's loops severalfold.
  foreach(target fuzz_targets shapeproof_solver)
    target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
else()
  target_compile_options(fuzz_targets PRIVATE -O0)
endif()
