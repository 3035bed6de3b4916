find_package(doctest REQUIRED)
add_compile_options(${COLD_CODE_OPTIONS})

# A suite is a file, named by its path: ir/builder_test.cpp is `ir/builder`, ir/onnx/test_operators.py `ir/onnx/operators`.
file(GLOB_RECURSE unit_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
file(GLOB_RECURSE python_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)

add_executable(unit_tests support/doctest_main.cpp ${unit_files})
target_include_directories(unit_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(unit_tests PRIVATE shapeproof_ir doctest::doctest)
foreach(file ${unit_files})
  string(REPLACE _test.cpp "" suite ${file})
  add_test(NAME ${suite} COMMAND unit_tests --source-file=*tests/${file})
  set_tests_properties(${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

add_executable(operator_table ${PROJECT_SOURCE_DIR}/tools/generate/operator_table.cpp)
target_link_libraries(operator_table PRIVATE shapeproof_frontends ONNX::onnx)

add_executable(onnx_replay ${PROJECT_SOURCE_DIR}/tools/dump/onnx_replay.cpp)
target_link_libraries(onnx_replay PRIVATE shapeproof_frontends)

add_executable(config_dump ${PROJECT_SOURCE_DIR}/tools/dump/config_dump.cpp)
target_link_libraries(config_dump PRIVATE shapeproof_config nlohmann_json::nlohmann_json)

add_executable(project_dump ${PROJECT_SOURCE_DIR}/tools/dump/project_dump.cpp)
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
foreach(file ${python_files})
  string(REGEX REPLACE "test_([^/]*)\\.py$" "\\1" suite ${file})
  add_test(NAME ${suite} COMMAND ${SHAPEPROOF_TEST_PYTHON} -m pytest -q -p no:cacheprovider tests/${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "${suite_environment}" TIMEOUT ${suite_timeout})
endforeach()
# The long ones start first, so that no core is left idle at the end.
set_tests_properties(frontends/pipelines/random_configs ir/aten/random_programs ir/onnx/generated_graphs
                     runner/onnx_replays PROPERTIES COST 100)
