# cmake -DPROGRAM=FILE -DRPATH=PATH -P set_rpath.cmake
file(RPATH_SET FILE "${PROGRAM}" NEW_RPATH "${RPATH}")
