file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(shapeproof_ir STATIC ${sources})
target_link_libraries(shapeproof_ir PUBLIC shapeproof_solver)

compile_in_batches(shapeproof_ir)
