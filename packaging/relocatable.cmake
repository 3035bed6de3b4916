# Prepares a program for bundle.py, which points its copy at a private folder of libraries.
function(make_relocatable target)
  # The path is overwritten in place, so the linker has to leave room for it.
  set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "$ORIGIN/room-for-the-path-of-the-bundled-libraries")
  # RPATH, unlike RUNPATH, comes before LD_LIBRARY_PATH, which often names a conda environment with an older libstdc++.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endfunction()
