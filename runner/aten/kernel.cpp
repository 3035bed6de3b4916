// Decides how an operation of PyTorch is run.
#include "arguments.h"
#include "chance.h"
#include "own_steps.h"
#include "shapes.h"

namespace shapeproof::runner {
namespace aten {
namespace {

bool gets_floats(const Call& call) {
  return std::ranges::any_of(call.inputs(), [](const Value& value) {
    const auto* tensor = std::get_if<at::Tensor>(&value);
    return tensor && holds_floats(*tensor);
  });
}

/// A replay has no weights and no data, so a failure counts only if valid floats do not cure it.
Values run_on_any_floats(const Operator& op, const Call& call) {
  try {
    return op.run(call, op.has_tag(at::Tag::nondeterministic_seeded) ? Floats::Weights : Floats::AsHeld);
  } catch (const c10::Error& error) {
    const bool is_about_a_matrix = dynamic_cast<const c10::LinAlgError*>(&error) != nullptr;
    if (!gets_floats(call) || (call.has(kKeepsFloats) && !is_about_a_matrix)) throw;
  }
  try {
    return op.run(call, Floats::Valid);
  } catch (const c10::LinAlgError&) {
    throw Unavailable(call.op() + " fails on the values of its floats, which are arbitrary in a replay");
  }
}

Values run_operator(const Operator& op, const Call& call) {
  Values outputs = call.is_meta() ? run_without_data(op, call) : run_on_any_floats(op, call);
  settle_chance(op, call, outputs);
  return outputs;
}

/// Positions are needed even where the input has no data, as any sort order holds every index.
Values run_for_positions(const Operator& op, const Call& call) {
  if (call.held(0).numel() <= kAffordable) return run_operator(op, call);
  Values outputs;
  try {
    outputs = run_without_data(op, call.on(at::kMeta));
  } catch (const c10::Error&) {
    return run_operator(op, call);
  }
  settle_chance(op, call, outputs);
  return outputs;
}

}  // namespace
}  // namespace aten

Kernel aten_kernel(const Call& call) {
  using namespace aten;
  if (const Kernel* own = find_own_step(signature_of(call.operation()).name)) return *own;
  const Operator op(call.operation());
  if (chooses_positions(op))
    return {[op](const Call& real) { return run_for_positions(op, real); }, Kernel::Mode::Once};
  return {[op](const Call& placed) { return run_operator(op, placed); },
          op.gets_integers(call) ? Kernel::Mode::Indexing : Kernel::Mode::Usual, sketch_for(op)};
}

}  // namespace shapeproof::runner
