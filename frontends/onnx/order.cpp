// The standard wants nodes in order, but ONNX Runtime sorts them itself, and so files in use are not always.
#include <algorithm>
#include <queue>
#include <set>
#include <unordered_map>

#include "model.h"

namespace shapeproof::onnx {
namespace {

/// Names that a graph takes from an enclosing one, each with a description of what reads it.
using FreeNames = std::map<std::string, std::string>;

constexpr size_t kGraphInput = SIZE_MAX;

std::string described(const GraphNode& node) { return node.call->name + " node '" + node.call->site.node + "'"; }

std::unordered_map<std::string_view, size_t> producers_in(const Graph& graph) {
  std::unordered_map<std::string_view, size_t> producers;
  producers.reserve(graph.inputs.size() + graph.nodes.size());
  const auto define = [&](const std::string& name, size_t producer) {
    if (!name.empty() && !producers.emplace(name, producer).second)
      throw ir::InputError("the name '" + name + "' is defined twice");
  };
  for (const ValueInfo& input : graph.inputs) define(input.name, kGraphInput);
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const std::string& name : graph.nodes[i].outputs) define(name, i);
  }
  return producers;
}

struct Need {
  size_t reader;
  size_t producer;
};

/// Keeps the stored order as far as the dependencies allow.
void reorder(std::vector<GraphNode>& nodes, const std::vector<Need>& all_needs) {
  std::vector<std::vector<size_t>> needs(nodes.size());
  for (const auto [reader, producer] : all_needs) needs[reader].push_back(producer);
  std::vector<std::vector<size_t>> readers(nodes.size());
  std::vector<size_t> waiting(nodes.size());
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const size_t need : needs[i]) readers[need].push_back(i);
    waiting[i] = needs[i].size();
    if (waiting[i] == 0) ready.push(i);
  }
  std::vector<GraphNode> sorted;
  while (!ready.empty()) {
    const size_t next = ready.top();
    ready.pop();
    sorted.push_back(std::move(nodes[next]));
    for (const size_t reader : readers[next]) {
      if (--waiting[reader] == 0) ready.push(reader);
    }
  }
  if (sorted.size() < nodes.size()) {
    // Walking back through blocked nodes must come round to one that is on the cycle.
    auto at = static_cast<size_t>(std::ranges::find_if(waiting, std::identity()) - waiting.begin());
    for (std::set<size_t> seen; seen.insert(at).second;)
      at = *std::ranges::find_if(needs[at], [&](size_t need) { return waiting[need] > 0; });
    throw ir::InputError("the graph has a cycle through " + described(nodes[at]));
  }
  nodes = std::move(sorted);
}

FreeNames sort_and_find_free_names(Graph& graph) {
  const auto producers = producers_in(graph);
  FreeNames free;
  std::vector<Need> needs;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    GraphNode& node = graph.nodes[i];
    const auto read = [&](const std::string& name, const std::string* inner_reader) {
      const auto producer = producers.find(name);
      if (producer == producers.end()) {
        if (!name.empty()) free.emplace(name, inner_reader ? *inner_reader : described(node));
      } else if (producer->second != kGraphInput) {
        needs.push_back({i, producer->second});
      }
    };
    for (const std::string& name : node.inputs) read(name, nullptr);
    for (Subgraph& subgraph : node.subgraphs) {
      for (const auto& [name, reader] : sort_and_find_free_names(subgraph.graph)) read(name, &reader);
    }
  }
  for (const ValueInfo& output : graph.outputs) {
    if (!producers.contains(output.name)) free.emplace(output.name, "the graph's list of outputs");
  }
  if (std::ranges::any_of(needs, [](Need need) { return need.producer >= need.reader; })) reorder(graph.nodes, needs);
  return free;
}

}  // namespace

void sort_nodes(Graph& graph) {
  const FreeNames dangling = sort_and_find_free_names(graph);
  if (dangling.empty()) return;
  const auto& [name, reader] = *dangling.begin();
  throw ir::InputError(reader + " refers to '" + name + "', which nothing defines");
}

}  // namespace shapeproof::onnx
