#include "reenact.h"

#include <utility>

#include "pinned.h"
#include "shapeproof/ir/aten/stand_ins.h"

namespace shapeproof {
namespace {

ir::DeclaredDims pinned(const NamedSizes& sizes) {
  ir::DeclaredDims dims;
  for (const auto& [name, size] : sizes) dims[name] = {size, size};
  return dims;
}

/// Puts in the draws and iterations with which the run fails.
void pin_choices(ir::Program& program) {
  if (program.failures.empty() || program.failures.front().choices.empty()) return;
  const Substitution choices = program.failures.front().choices;
  for (ir::Definition& definition : program.values) definition.value = ir::substitute(definition.value, choices);
  for (ir::Operation& operation : program.operations) {
    operation.guard = substitute(operation.guard, choices);
    if (std::ranges::all_of(operation.call->operands, &Expr::is_constant, &ir::Operand::count)) continue;
    ir::Call call = *operation.call;
    for (ir::Operand& operand : call.operands) operand.count = substitute(operand.count, choices);
    operation.call = std::make_shared<const ir::Call>(std::move(call));
  }
  for (ir::Message::Argument& argument : program.failures.front().message.arguments) {
    if (auto* size = std::get_if<Expr>(&argument)) *size = substitute(*size, choices);
  }
}

/// Where one of a stand-in's originals was made on this run and has its shape, that takes its place.
void bypass_stand_ins(ir::Program& program) {
  const auto dims_of = [&](ir::ValueId id) { return std::get<ir::Tensor>(program.values[id].value).dims; };
  std::map<ir::ValueId, ir::ValueId> replacements;
  for (ir::Operation& operation : program.operations) {
    for (ir::ValueId& input : operation.inputs) {
      if (const auto found = replacements.find(input); found != replacements.end()) input = found->second;
    }
    if (operation.call->name != ir::aten::kStandIn) continue;
    for (const ir::ValueId original : std::exchange(operation.inputs, {})) {
      if (runs(program.operations[program.values[original].producer]) &&
          std::ranges::equal(dims_of(original), dims_of(operation.outputs[0]), {}, number_of, number_of))
        replacements[operation.outputs[0]] = std::max(original, replacements[operation.outputs[0]]);
    }
  }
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
      program_(std::move(ir::explore(workspace_, ir::Fill::Any, lowering_of(input).run, 1).front())) {
  pin_choices(program_);
  bypass_stand_ins(program_);
}

std::optional<ir::OperationId> Reenactment::failing_operation() const {
  if (program_.failures.empty()) return std::nullopt;
  const ir::OperationId id = program_.failures.front().operation;
  // One without a schema marks a place in the Python code.
  return program_.call_of(id).schema ? std::optional(id) : std::nullopt;
}

}  // namespace shapeproof
