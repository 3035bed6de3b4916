file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shapeproof_system STATIC ${sources})
target_link_libraries(shapeproof_system PRIVATE fmt::fmt Threads::Threads)

compile_in_batches(shapeproof_system)
