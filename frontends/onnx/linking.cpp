// Finds the value behind each name. The standard wants nodes in order, but ONNX Runtime sorts them itself, and so
// files in use are not always.
#include <algorithm>
#include <queue>
#include <set>
#include <unordered_map>

#include "model.h"

namespace shapeproof::onnx {
namespace {

std::string described(const GraphNode& node) { return node.call->name + " node '" + node.call->site.node + "'"; }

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

/// The names of one graph.
class Linker {
 public:
  Linker(Graph& graph, Linker* outer) : graph_(graph), outer_(outer) {}

  void run() {
    definitions_.reserve(graph_.inputs.size() + graph_.nodes.size());
    for (const ValueInfo& input : graph_.inputs) define(input.name, kGraphInput);
    for (size_t i = 0; i < graph_.nodes.size(); ++i) {
      graph_.nodes[i].first_output_slot = graph_.slot_count;
      for (const std::string& name : graph_.nodes[i].outputs) define(name, i);
    }
    for (; position_ < graph_.nodes.size(); ++position_) link(graph_.nodes[position_]);
    for (const ValueInfo& output : graph_.outputs) graph_.output_slots.push_back(read(output.name, nullptr));
    if (std::ranges::any_of(needs_, [](Need need) { return need.producer >= need.reader; }))
      reorder(graph_.nodes, needs_);
  }

 private:
  static constexpr size_t kGraphInput = SIZE_MAX;

  struct Definition {
    uint32_t slot;
    size_t producer;
  };

  void define(const std::string& name, size_t producer) {
    const Definition definition{graph_.slot_count++, producer};
    if (!name.empty() && !definitions_.emplace(name, definition).second)
      throw ir::InputError("the name '" + name + "' is defined twice");
  }

  void link(GraphNode& node) {
    node.input_slots.reserve(node.inputs.size());
    for (const std::string& name : node.inputs) node.input_slots.push_back(name.empty() ? Slot{} : read(name, &node));
    for (Subgraph& subgraph : node.subgraphs) Linker(subgraph.graph, this).run();
    uint32_t graphs_out = 1;
    for (const Linker* scope = outer_; scope; scope = scope->outer_, ++graphs_out) {
      for (const std::string& name : node.outputs) {
        if (const auto found = scope->definitions_.find(name); found != scope->definitions_.end())
          node.shadowed.emplace_back(name, Slot{found->second.slot, graphs_out});
      }
    }
  }

  /// A node needs all that its subgraphs read. `reader` is null for the list of outputs.
  Slot read(const std::string& name, const GraphNode* reader) {
    uint32_t graphs_out = 0;
    for (Linker* scope = this; scope; scope = scope->outer_, ++graphs_out) {
      const auto found = scope->definitions_.find(name);
      if (found == scope->definitions_.end()) continue;
      const auto [slot, producer] = found->second;
      if (producer != kGraphInput && scope->position_ < scope->graph_.nodes.size())
        scope->needs_.push_back({scope->position_, producer});
      return {slot, graphs_out};
    }
    throw ir::InputError((reader ? described(*reader) : "the graph's list of outputs") + " refers to '" + name +
                         "', which nothing defines");
  }

  Graph& graph_;
  Linker* outer_;
  std::unordered_map<std::string_view, Definition> definitions_;
  std::vector<Need> needs_;
  size_t position_ = 0;  // of the node at hand
};

}  // namespace

void link_nodes(Graph& graph) { Linker(graph, nullptr).run(); }

}  // namespace shapeproof::onnx
