# A project of its own, so that it can be built against the torch of any Python environment:
#   cmake -S runner -B build/runner -DTORCH_PYTHON=/path/to/python && cmake --build build/runner
cmake_minimum_required(VERSION 3.21)
project(shapeproof_runner LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# The time goes into LibTorch's kernels at run time, and into its headers at build time.
set(CMAKE_CXX_FLAGS_RELEASE -O0)

include(libtorch.cmake)
find_package(nlohmann_json REQUIRED)
add_compile_options(-Wall -Wextra -Wshadow)

file(GLOB core_sources CONFIGURE_DEPENDS *.cpp aten/*.cpp)
file(GLOB onnx_sources CONFIGURE_DEPENDS onnx/*.cpp)
add_executable(shapeproof-run ${core_sources} ${onnx_sources})
# Each translation unit spends 20 s on LibTorch's headers, so there are only two.
set_target_properties(shapeproof-run PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${core_sources} PROPERTIES UNITY_GROUP core)
set_source_files_properties(${onnx_sources} PROPERTIES UNITY_GROUP onnx)
target_link_libraries(shapeproof-run PRIVATE libtorch nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
install(TARGETS shapeproof-run)

include(../packaging/relocatable.cmake)
make_relocatable(shapeproof-run)

add_library(fake_cuda MODULE EXCLUDE_FROM_ALL ../tests/runner/fake_cuda.cpp)
target_link_libraries(fake_cuda PRIVATE libtorch)
set_target_properties(fake_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
