# Builds everything under Clang's sanitizers, for `./dev sanitize` and `./dev fuzz`.
if(SHAPEPROOF_SANITIZER STREQUAL address)
  # One build serves the tests and the fuzzers, which need its coverage counters.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link)
elseif(SHAPEPROOF_SANITIZER STREQUAL thread)
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "SHAPEPROOF_SANITIZER must be address or thread")
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O1)
add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only)
add_link_options(${sanitizers})
# The libraries were built by GCC, which mangles templates as Clang did until version 17.
add_compile_options(-fclang-abi-compat=17 $<$<COMPILE_LANGUAGE:CXX>:-include${CMAKE_CURRENT_LIST_DIR}/plain_abseil.h>)
