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

# Torch's own CMake package wants the CUDA toolkit for a CUDA build. We compile no CUDA, and need only its libraries.
set(TORCH_PYTHON python3 CACHE STRING "The Python whose torch the runner is built against")
# A wheel holds LibTorch in the package, and conda in the environment.
execute_process(
  COMMAND ${TORCH_PYTHON} -c "import sys, torch\nprint(int(torch.compiled_with_cxx11_abi()), torch.__path__[0], sys.prefix, sep=';')"
  OUTPUT_VARIABLE torch_facts OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT torch_facts torch_abi)
find_path(torch_include ATen/ATen.h PATHS ${torch_facts} PATH_SUFFIXES include NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_file(torch_cpu libtorch_cpu.so PATHS ${torch_facts} PATH_SUFFIXES lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
# It finds the libraries that it needs from where it really is.
file(REAL_PATH ${torch_cpu} torch_cpu)
cmake_path(GET torch_cpu PARENT_PATH torch_lib)

find_package(nlohmann_json REQUIRED)

add_executable(shapeproof-run
  aten/kernels.cpp
  device.cpp
  machine.cpp
  main.cpp
  onnx/arithmetic.cpp
  onnx/control_flow.cpp
  onnx/layers.cpp
  onnx/layout.cpp
  replay.cpp
)
# Each translation unit spends 20 s on LibTorch's headers, so there are only two.
set_target_properties(shapeproof-run PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)
target_compile_options(shapeproof-run PRIVATE -Wall -Wextra -Wshadow)
target_compile_definitions(shapeproof-run PRIVATE _GLIBCXX_USE_CXX11_ABI=${torch_abi})
target_include_directories(shapeproof-run SYSTEM PRIVATE ${torch_include} ${torch_include}/torch/csrc/api/include)
target_link_directories(shapeproof-run PRIVATE ${torch_lib})
# No symbol refers to the CUDA kernels, which libtorch pulls in and which register themselves.
target_link_libraries(shapeproof-run PRIVATE -Wl,--no-as-needed torch torch_cpu c10 -Wl,--as-needed
                      nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_options(shapeproof-run PRIVATE -Wl,--allow-shlib-undefined)

include(../packaging/relocatable.cmake)
make_relocatable(shapeproof-run)
