#include <algorithm>

#include "model.h"
#include "shapeproof/frontends/onnx.h"

namespace shapeproof::onnx {
namespace {

const GraphNode* producer_of(const Graph& graph, const std::string& name) {
  const auto found = std::ranges::find_if(
      graph.nodes, [&](const GraphNode& node) { return std::ranges::count(node.outputs, name) > 0; });
  return found != graph.nodes.end() ? &*found : nullptr;
}

std::optional<int64_t> rows_of_table(const Graph& graph, const GraphNode& gather) {
  for (const auto& [name, value] : gather.call->attributes) {
    if (const auto* axis = std::get_if<int64_t>(&value); name == "axis" && (!axis || *axis != 0)) return std::nullopt;
  }
  const GraphNode* table = producer_of(graph, gather.inputs[0]);
  if (!table || table->call->name != "Constant" || table->call->attributes.empty()) return std::nullopt;
  const auto* literal = std::get_if<ir::Literal>(&table->call->attributes[0].second);
  return literal && !literal->dims.empty() ? std::optional(literal->dims[0]) : std::nullopt;
}

}  // namespace

std::vector<Input> inputs_of(const Files& files, const std::filesystem::path& path) {
  const Graph graph = read_model(files, path).graph;
  std::vector<Input> inputs;
  for (const ValueInfo& stated : graph.inputs) {
    Input& input = inputs.emplace_back(stated.name);
    for (const GraphNode& node : graph.nodes) {
      if (node.call->name != "Gather" || node.inputs.size() != 2 || node.inputs[1] != stated.name) continue;
      if (const std::optional<int64_t> rows = rows_of_table(graph, node))
        input.table_rows = std::min(*rows, input.table_rows.value_or(*rows));
    }
  }
  return inputs;
}

}  // namespace shapeproof::onnx
