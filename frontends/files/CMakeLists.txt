file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shapeproof_files STATIC ${sources})
target_link_libraries(shapeproof_files PRIVATE Iconv::Iconv)

compile_in_batches(shapeproof_files)
