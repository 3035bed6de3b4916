# Writes the Python files in FILES, which are relative to ROOT, to OUTPUT as the body of a C++ table.
set(table "")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} content)
  string(APPEND table "{\"${name}\", R\"python(${content})python\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${table}")
