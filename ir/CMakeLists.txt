file(GLOB sources CONFIGURE_DEPENDS *.cpp ops/*.cpp)
add_library(shapeproof_ir STATIC ${sources})
target_link_libraries(shapeproof_ir PUBLIC shapeproof_solver)
