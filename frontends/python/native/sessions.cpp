// The primitives behind `onnxruntime.InferenceSession`.
#include <unordered_set>

#include "../context/decisions.h"
#include "../eval/iteration.h"
#include "disk.h"
#include "shapeproof/frontends/fed_graph.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

bool is_private(In in, const std::string& place) {
  return in.host.disk.is_graph_next_door(place) || in.host.disk.is_private(place);
}

const onnx::FedGraph& graph_at(In in, const std::string& place) {
  std::shared_ptr<const onnx::FedGraph>& graph = in.host.graphs[place];
  if (graph) return *graph;
  Files files = in.host.job.files;
  if (is_private(in, place)) {
    in.host.disk.secrets().note_reading(shown_path(place), in.builder);
    files = in.host.disk.is_graph_next_door(place) ? files.for_sizes() : files.for_program();
  }
  try {
    graph = std::make_shared<const onnx::FedGraph>(files, place);
  } catch (const ir::InputError& error) {
    in.gaps.give_up(shown_path(place) + " cannot be read: " + error.what());
  }
  return *graph;
}

Value described_array(In in, ir::DType type, std::optional<std::vector<Value>> sizes) {
  return in.heap.make_sequence(in.types().tuple,
                               {in.heap.make_str(std::string(ir::name_of(type))),
                                sizes ? in.heap.make_sequence(in.types().list, std::move(*sizes)) : Value()});
}

Value described_ports(In in, const std::vector<onnx::Port>& ports) {
  const auto value_of = [&](const onnx::Port::Size& size) -> Value {
    if (const auto* number = std::get_if<int64_t>(&size)) return Expr(*number);
    return std::holds_alternative<std::string>(size) ? in.heap.make_str(std::get<std::string>(size)) : Value();
  };
  const Sequence* all = in.heap.make_sequence(in.types().list, {});
  for (const onnx::Port& port : ports) {
    std::optional<std::vector<Value>> sizes;
    if (port.shape) std::ranges::transform(*port.shape, std::back_inserter(sizes.emplace()), value_of);
    const Value array = described_array(in, port.type, std::move(sizes));
    in.heap.append(*all, in.heap.make_sequence(in.types().tuple, {in.heap.make_str(port.name), array}));
  }
  return all;
}

Value graph_signature(In in, Args args) {
  const onnx::FedGraph& graph = graph_at(in, bytes_of(in, args[0]));
  return in.heap.make_sequence(in.types().tuple,
                               {described_ports(in, graph.inputs()), described_ports(in, graph.optional_inputs()),
                                described_ports(in, graph.outputs()), in.heap.make_str(graph.refusal())});
}

/// A finding at a node is reported at the call that runs the graph.
void stand_at_call(In in, size_t first_operation, const std::string& place) {
  const ir::Site here = in.stack.site();
  const std::string file = shown_path(place);
  const bool hides_operators = is_private(in, place);
  for (ir::Operation& operation : std::span(in.builder.program().operations).subspan(first_operation)) {
    auto call = std::make_shared<ir::Call>(*operation.call);
    if (hides_operators) *call = {.name = "InferenceSession.run"};
    const std::string node = std::exchange(call->site, here).node;
    call->site.node += " > " + node;
    if (!node.empty()) call->site.hints.push_back({{"this is at the node '{}' ({}) of {}", {node, call->name, file}}});
    operation.call = std::move(call);
  }
}

Value run_graph(In in, Args args) {
  const std::string place = bytes_of(in, args[0]);
  const onnx::FedGraph& graph = graph_at(in, place);
  std::vector<ir::ValueId> feeds;
  for (const Value& feed : collect(in, args[1])) feeds.push_back(current_id(in, feed));
  std::vector<ir::ValueId> outputs;
  run_checked(in, [&] {
    const size_t first = in.builder.program().operations.size();
    const Deferred relocate([&] { stand_at_call(in, first, place); });
    outputs = graph.run(in.builder, feeds);
  });
  mark(in, "session");
  const Sequence* results = in.heap.make_sequence(in.types().list, {});
  for (const ir::ValueId id : outputs) {
    const auto* tensor = std::get_if<ir::Tensor>(&in.builder.value(id));
    in.heap.append(*results,
                   tensor ? described_array(in, tensor->type, {{tensor->dims.begin(), tensor->dims.end()}}) : Value());
  }
  return results;
}

/// `are_all_used(inputs, outputs)`.
Value are_all_used(In in, Args args) {
  const ir::Program& program = in.builder.program();
  std::unordered_set<ir::ValueId> reached;
  std::vector<ir::ValueId> pending;
  for (const Value& output : collect(in, args[1])) pending.push_back(current_id(in, output));
  while (!pending.empty()) {
    in.budget.spend(1);
    const ir::ValueId id = pending.back();
    pending.pop_back();
    if (id != ir::kAbsent && reached.insert(id).second)
      std::ranges::copy(program.operations[program.values[id].producer].inputs, std::back_inserter(pending));
  }
  const auto is_reached = [&](Value input) { return reached.contains(expect<Tensor>(in, input).id); };
  return Cond(std::ranges::all_of(collect(in, args[0]), is_reached));
}

constexpr auto kSessionPrimitives = std::to_array<Primitive>({
    {"are_all_used", 2, are_all_used},
    {"graph_signature", 1, graph_signature},
    {"is_graph_next_door", 1,
     [](In in, Args args) -> Value { return Cond(in.host.disk.is_graph_next_door(bytes_of(in, args[0]))); }},
    {"run_graph", 2, run_graph},
});

}  // namespace

std::span<const Primitive> session_primitives() { return kSessionPrimitives; }

}  // namespace shapeproof::python
