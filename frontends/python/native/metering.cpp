// What operators and the models tell the Meter. Without one, these do nothing.
#include "metering.h"

#include "../context/decisions.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "../memory/meter.h"
#include "recording.h"
#include "shapeproof/ir/aten/operators.h"

namespace shapeproof::python {
namespace {

std::vector<const Tensor*> tensors_among(std::span<const Value> values) {
  std::vector<const Tensor*> tensors;
  for (const Value value : values) {
    if (value.as<Tensor>() && value.as<Tensor>()->id != ir::kAbsent) tensors.push_back(value.as<Tensor>());
  }
  return tensors;
}

template <void (*kTell)(In, Meter&, Args)>
Value tell(In in, Args args) {
  if (in.host.meter) kTell(in, *in.host.meter, args);
  return {};
}

void begin_checkpoint(In in, Meter& meter, Args args) {
  meter.begin_checkpoint(tensors_among(expect<Sequence>(in, args[0]).items));
}

void end_checkpoint(In /*in*/, Meter& meter, Args /*none*/) { meter.end_checkpoint(); }

void meter_update(In in, Meter& meter, Args args) {
  const Meter::Update update{fix(in, index_of(in, args[2])), fix(in, index_of(in, args[3])),
                             decide(in, truth_of(in, args[4]))};
  meter.note_update(*args[0].object(), tensors_among(expect<Sequence>(in, args[1]).items), update);
}

void reserve_gradients(In in, Meter& meter, Args args) {
  meter.reserve(*args[0].object(), tensors_among(expect<Sequence>(in, args[1]).items), ir::memory::Kind::Gradients);
}

constexpr auto kMeteringPrimitives = std::to_array<Primitive>({
    {"begin_checkpoint", 1, tell<begin_checkpoint>},
    {"end_checkpoint", 0, tell<end_checkpoint>},
    {"measures_memory", 0, [](In in, Args) -> Value { return Cond(in.host.meter != nullptr); }},
    {"meter_update", 5, tell<meter_update>},
    {"reserve_gradients", 2, tell<reserve_gradients>},
});

}  // namespace

void meter_operator(In in, const Match& match, std::span<const Value> results, std::span<const Tensor* const> targets) {
  const ir::aten::Overloads& overloads = *match.schema->owner;
  const std::vector<const Tensor*> made = tensors_among(results);
  if (made.empty()) return;
  const ir::Program& program = in.builder.program();
  Step step{overloads.row()->name(), program.operations.back(), {}, made, !targets.empty(), false};
  for (size_t at = 0; at < match.values.size(); ++at) {
    const auto* list = match.values[at].as<Sequence>();
    for (const Tensor* tensor : tensors_among(list ? std::span(list->items) : std::span(&match.values[at], 1)))
      step.operands.push_back({match.schema->parameters[at].name, tensor, false});
  }
  if (program.operations.back().call->schema == match.schema)
    in.host.meter->note_operator(std::move(step), targets, is_in_mode(in, "is_grad_enabled"_n).is_possible());
}

std::span<const Primitive> metering_primitives() { return kMeteringPrimitives; }

}  // namespace shapeproof::python
