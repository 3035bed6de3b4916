# CMake's own module for libpng wants zlib's headers too, which nothing here includes.
find_library(PNG png16 REQUIRED)
find_library(WEBP_DECODER webpdecoder REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(shapeproof_data STATIC ${sources})
target_compile_options(shapeproof_data PRIVATE ${COLD_CODE_OPTIONS})
# giflib, libtiff, libsndfile and mpg123 are not linked: see shared_library.h.
target_link_libraries(shapeproof_data
  PUBLIC shapeproof_files
  PRIVATE JPEG::JPEG miniz::miniz nlohmann_json::nlohmann_json ${PNG} ${WEBP_DECODER} ${CMAKE_DL_LIBS}
)

compile_in_batches(shapeproof_data)
