find_package(doctest REQUIRED)
add_compile_options(${COLD_CODE_OPTIONS})

add_executable(unit_tests
  unit/algebra_test.cpp
  unit/builder_test.cpp
  unit/main.cpp
  unit/solver_test.cpp
  unit/trouble_test.cpp
)
target_include_directories(unit_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(unit_tests PRIVATE shapeproof_ir doctest::doctest)
add_test(NAME unit COMMAND unit_tests)

add_executable(operator_table ${PROJECT_SOURCE_DIR}/tools/operator_table.cpp)
target_link_libraries(operator_table PRIVATE shapeproof_frontends ONNX::onnx)

add_executable(onnx_replay ${PROJECT_SOURCE_DIR}/tools/onnx_replay.cpp)
target_link_libraries(onnx_replay PRIVATE shapeproof_frontends)

add_executable(config_dump ${PROJECT_SOURCE_DIR}/tools/config_dump.cpp)
target_link_libraries(config_dump PRIVATE shapeproof_config nlohmann_json::nlohmann_json)

add_executable(project_dump ${PROJECT_SOURCE_DIR}/tools/project_dump.cpp)
target_include_directories(project_dump PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(project_dump PRIVATE shapeproof_project nlohmann_json::nlohmann_json)

add_subdirectory(fuzz)

set(SHAPEPROOF_TEST_PYTHON python3 CACHE STRING "A Python with the packages in tests/requirements.txt")
set(suite_environment SHAPEPROOF=$<TARGET_FILE:shapeproof>)
set(suite_timeout 900)
if(SHAPEPROOF_SANITIZER)
  list(APPEND suite_environment SHAPEPROOF_SANITIZER=${SHAPEPROOF_SANITIZER})
  set(suite_timeout 3600)
endif()
file(GLOB suite_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/e2e e2e/test_*.py)
foreach(file ${suite_files})
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" suite ${file})
  add_test(NAME ${suite} COMMAND ${SHAPEPROOF_TEST_PYTHON} -m pytest -q -p no:cacheprovider tests/e2e/test_${suite}.py
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "${suite_environment}" TIMEOUT ${suite_timeout})
endforeach()
# The long ones start first, so that no core is left idle at the end.
set_tests_properties(pytorch oracles runner_onnx PROPERTIES COST 100)
