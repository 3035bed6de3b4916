add_library(shapeproof_solver STATIC
  atoms.cpp
  bounds.cpp
  comparison.cpp
  condition.cpp
  extremes.cpp
  interval.cpp
  lookup.cpp
  node.cpp
  pattern.cpp
  polynomial.cpp
  print.cpp
  rational.cpp
  real.cpp
  rewrite.cpp
  search.cpp
  solution_set.cpp
  solver.cpp
  tags.cpp
  tape.cpp
  z3_backend.cpp
)
target_link_libraries(shapeproof_solver PRIVATE z3::libz3)

compile_in_batches(shapeproof_solver)
