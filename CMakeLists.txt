cmake_minimum_required(VERSION 3.25)
project(shapeproof VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)
# For code outside the analysis's inner loops, which then compiles in two thirds of the time.
set(COLD_CODE_OPTIONS $<$<CONFIG:Release>:-O1>)

add_compile_options(-Wall -Wextra -Wshadow)
# Checked indexing: a mistake in a shape rule must never turn into a wrong verdict.
add_compile_definitions(_GLIBCXX_ASSERTIONS)
include_directories(include)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(JPEG REQUIRED)
find_package(miniz REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
find_package(ONNX REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(Z3 REQUIRED)

# Each layer may use only those added before it.
add_subdirectory(solver)
add_subdirectory(ir)
add_subdirectory(frontends)
add_subdirectory(analyzer)

include(packaging/relocatable.cmake)
make_relocatable(shapeproof)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
