# Defines the target `libtorch` from the torch of a Python environment.
# Torch's own CMake package wants the CUDA toolkit for a CUDA build. We compile no CUDA, and need only its libraries.
set(TORCH_PYTHON python3 CACHE STRING "The Python whose torch the runner is built against")
# The release in tests/oldest_libtorch.yml.
set(oldest_torch 2.3)

execute_process(COMMAND ${TORCH_PYTHON} -c [[
import sys, torch
cuda = (torch.version.cuda or "none").split(".")[0]
print(torch.__version__, int(torch.compiled_with_cxx11_abi()), cuda, torch.__path__[0], sys.prefix, *sys.path, sep=";")
]] OUTPUT_VARIABLE python_path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT python_path torch_version torch_abi cuda_major torch_package python_prefix)
if(torch_version VERSION_LESS oldest_torch)
  message(FATAL_ERROR "The runner needs torch ${oldest_torch} or later, and ${TORCH_PYTHON} has ${torch_version}. "
                      "Give another Python with -DTORCH_PYTHON=PATH; it need not be your project's.")
endif()

# A wheel holds LibTorch in the package, and conda in the environment.
set(torch_homes PATHS ${torch_package} ${python_prefix} NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_path(torch_include ATen/ATen.h PATH_SUFFIXES include ${torch_homes})
find_file(torch_cpu libtorch_cpu.so PATH_SUFFIXES lib ${torch_homes})
# It finds the libraries that it needs from where it really is.
file(REAL_PATH ${torch_cpu} torch_cpu)
cmake_path(GET torch_cpu PARENT_PATH torch_lib)

# A CUDA wheel takes NVIDIA's libraries from other wheels: nvidia/NAME/lib, or since CUDA 13 mostly nvidia/cu13/lib.
set(nvidia_folders)
set(nvrtc)
list(REMOVE_ITEM python_path "")
foreach(site IN LISTS python_path)
  file(GLOB folders ${site}/nvidia/*/lib)
  list(FILTER folders EXCLUDE REGEX "/cu[0-9]+/lib$")
  file(GLOB own_folder ${site}/nvidia/cu${cuda_major}/lib)
  list(APPEND nvidia_folders ${own_folder} ${folders})
endforeach()
# LibTorch opens NVRTC by name when a kernel first needs it, and NVRTC its builtins. `import torch` loads both ahead,
# since a program's RPATH does not count for a library that has a RUNPATH. Linking them does the same.
foreach(folder IN LISTS nvidia_folders)
  if(NOT nvrtc)
    file(GLOB nvrtc ${folder}/libnvrtc.so.${cuda_major}* ${folder}/libnvrtc-builtins.so.${cuda_major}*)
  endif()
endforeach()

add_library(libtorch INTERFACE)
target_compile_definitions(libtorch INTERFACE _GLIBCXX_USE_CXX11_ABI=${torch_abi})
target_include_directories(libtorch SYSTEM INTERFACE ${torch_include} ${torch_include}/torch/csrc/api/include)
# CMake puts these folders on the RPATH of the program that it builds.
target_link_directories(libtorch INTERFACE ${torch_lib} ${nvidia_folders})
set(CMAKE_INSTALL_RPATH ${torch_lib} ${nvidia_folders})
# No symbol refers to the CUDA kernels, which libtorch pulls in and which register themselves.
target_link_libraries(libtorch INTERFACE -Wl,--no-as-needed torch torch_cpu c10 ${nvrtc} -Wl,--as-needed)
target_link_options(libtorch INTERFACE LINKER:--allow-shlib-undefined)
