add_subdirectory(files)
add_subdirectory(launch)
add_subdirectory(config)
add_subdirectory(data)
add_subdirectory(torch_build)

find_package(PCRE2 CONFIG REQUIRED COMPONENTS 8BIT)
find_package(utf8proc REQUIRED)
file(GLOB syntax_sources CONFIGURE_DEPENDS python/syntax/*.cpp)
add_library(python_syntax STATIC ${syntax_sources})
target_link_libraries(python_syntax PRIVATE fmt::fmt utf8proc::utf8proc)
compile_in_batches(python_syntax)

find_library(GMP_LIBRARY gmp REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS
     onnx/*.cpp pipelines/*.cpp triton/*.cpp python/heap/*.cpp python/context/*.cpp python/imports/*.cpp
     python/autograd/*.cpp python/flow/*.cpp python/eval/*.cpp python/memory/*.cpp
     python/native/*.cpp python/script/*.cpp)
add_library(shapeproof_frontends STATIC ${sources})
target_link_libraries(shapeproof_frontends
  PUBLIC shapeproof_config shapeproof_data shapeproof_ir shapeproof_launch shapeproof_torch_build
  PRIVATE fmt::fmt python_syntax nlohmann_json::nlohmann_json ONNX::onnx ONNX::onnx_proto protobuf::libprotobuf
          ${GMP_LIBRARY} PCRE2::8BIT
)

file(GLOB parser_files python/syntax/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parser_files})
foreach(file ${parser_files})
  file(SHA1 ${file} digest)
  string(SHA1 parser_digest "${parser_digest}${digest}")
endforeach()
file(CONFIGURE OUTPUT parser_digest.inc CONTENT "\"${parser_digest}\"")

embed_text(triton/model_config.proto)
include(onnx/schemas.cmake)
target_include_directories(shapeproof_frontends PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The pipelines, the model of Python and PyTorch, and the package that --confirm-with runs are embedded too.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} pipelines/*.py python/models/*.py)
file(GLOB package CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ../python/shapeproof/*.py)
set(verbatim ${package} python/imports/catalogue.tsv)
add_executable(embed_python python/embed/main.cpp)
target_link_libraries(embed_python PRIVATE python_syntax)
add_custom_command(
  OUTPUT python_files.inc
  COMMAND embed_python ${CMAKE_CURRENT_BINARY_DIR}/python_files.inc ${modules} --verbatim ${verbatim}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS embed_python ${modules} ${verbatim}
  VERBATIM)
target_sources(shapeproof_frontends PRIVATE python_files.inc)

# So is much of CPython's standard library, from the toolchain's Python.
find_package(Python3 3.12.15 EXACT REQUIRED COMPONENTS Interpreter)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS python/embed/standard_modules.txt)
file(STRINGS python/embed/standard_modules.txt standard_modules REGEX "^[^#]")
add_custom_command(
  OUTPUT standard_files.inc
  COMMAND embed_python ${CMAKE_CURRENT_BINARY_DIR}/standard_files.inc --without-docstrings ${standard_modules}
  WORKING_DIRECTORY ${Python3_STDLIB}
  DEPENDS embed_python python/embed/standard_modules.txt
  VERBATIM)
target_sources(shapeproof_frontends PRIVATE standard_files.inc)
set_source_files_properties(python/imports/embedded.cpp python/imports/embedded_standard.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

compile_in_batches(shapeproof_frontends)

# All that clang-tidy needs of a build.
get_target_property(generated shapeproof_frontends SOURCES)
list(FILTER generated INCLUDE REGEX "\\.inc$")
add_custom_target(generated_sources DEPENDS ${generated})
