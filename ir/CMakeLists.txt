file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(shapeproof_ir STATIC ${sources})
target_link_libraries(shapeproof_ir PUBLIC shapeproof_solver)

embed_text(aten/own_schemas.tsv aten/schemas.tsv)
target_include_directories(shapeproof_ir PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

compile_in_batches(shapeproof_ir)
