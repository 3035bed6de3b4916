#include "reenact.h"

namespace shapeproof {
namespace {

ir::DeclaredDims pinned(const NamedSizes& sizes) {
  ir::DeclaredDims dims;
  for (const auto& [name, size] : sizes) dims[name] = {size, size};
  return dims;
}

}  // namespace

NamedSizes sizes_of(const Diagnostic& diagnostic) {
  const Sizes sizes = diagnostic.counterexample.value_or(Sizes{});
  return {sizes.begin(), sizes.end()};
}

ir::Fill fill_of(const Diagnostic& diagnostic) {
  if (diagnostic.witness.empty()) return ir::Fill::Any;
  return diagnostic.witness == "ones" ? ir::Fill::Ones : ir::Fill::Zeros;
}

Reenactment::Reenactment(const Input& input, const NamedSizes& sizes)
    : workspace_(pinned(sizes)),
      program_(std::move(ir::explore(workspace_, ir::Fill::Any, lowering_of(input).run, 1).front())) {}

std::optional<ir::OperationId> Reenactment::failing_operation() const {
  if (program_.failures.empty()) return std::nullopt;
  const ir::OperationId id = program_.failures.front().operation;
  // One without a schema marks a place in the Python code.
  return program_.call_of(id).schema ? std::optional(id) : std::nullopt;
}

}  // namespace shapeproof
