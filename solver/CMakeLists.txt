file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shapeproof_solver STATIC ${sources})
target_link_libraries(shapeproof_solver PRIVATE z3::libz3)
