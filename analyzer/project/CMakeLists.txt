file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shapeproof_project STATIC ${sources})
target_link_libraries(shapeproof_project PRIVATE shapeproof_config shapeproof_launch shapeproof_system)

compile_in_batches(shapeproof_project)
