#include "loading.h"

#include <fmt/format.h>

#include <algorithm>

#include "inference.h"
#include "shapeproof/frontends/onnx.h"
#include "upgrade.h"
#include "wire.h"

namespace shapeproof::onnx {
namespace {

/// The last that ONNX Runtime 1.24 loads.
constexpr int64_t kRuntimesNewestOpset = 25;

/// The model at the oldest opset that the rules cover, or else with the reason why not.
Model modernised(Model model, std::string_view serialised, const Folder& folder) {
  const Upgrade upgrade = upgraded(serialised, kOldestOpset);
  std::string obstacle = upgrade.obstacle;
  if (obstacle.empty()) {
    Model newer = read_model(upgrade.model, folder);
    verify(newer);
    newer.assumptions.push_back(
        fmt::format("ONNX's version converter takes it from opset {} to {}", model.opset, newer.opset));
    if (!newer.refusal) return newer;
    obstacle = newer.refusal->cause;
  }
  model.doubts.push_back(
      fmt::format("ONNX's version converter cannot take it to opset {}: {}", kOldestOpset, obstacle));
  return model;
}

/// The runtime infers the shapes in a subgraph at load time, as far as it can, even if the subgraph never runs.
void refuse_failing_subgraph(Model& model, std::string_view serialised) {
  const std::vector<GraphNode>& nodes = model.graph.nodes;
  if (std::ranges::all_of(nodes, [](const GraphNode& node) { return node.subgraphs.empty(); })) return;
  const std::optional<SubgraphFault> fault = find_subgraph_fault(serialised);
  if (!fault) return;
  const auto holder = std::ranges::find_if(
      nodes, [&](const GraphNode& node) { return !node.subgraphs.empty() && node.call->site.node == fault->holder; });
  if (holder == nodes.end()) return;
  // What the inference asks of attributes, and of a Gemm's inner sizes, differs between releases.
  const auto mentions = [&](std::string_view words) { return fault->cause.find(words) != std::string::npos; };
  if (mentions("ttribute") || (fault->cause.starts_with("Gemm ") && mentions("unification")))
    return model.doubts.push_back("the runtime may refuse a subgraph at load time, where " + fault->cause);
  // If the subgraph does run, its own failure says more, and so comes first.
  model.refusal = {ir::Problem::LoadFailure, "the shapes in a subgraph are checked at load time, and " + fault->cause,
                   holder->call, static_cast<size_t>(holder - nodes.begin()) + 1};
}

}  // namespace

Model load_model(const Files& files, const std::filesystem::path& path) {
  const std::string serialised = without_weights(files, path);
  const Folder folder{files, path};
  Model model = read_model(serialised, folder);
  if (model.opset > kNewestOpset) {
    model.doubts.push_back(fmt::format("the rules were written for opsets up to {}", kNewestOpset));
    return model;
  }
  if (model.opset > kRuntimesNewestOpset)
    model.assumptions.push_back(fmt::format("the runtime knows opset {}, as ONNX Runtime 1.24 does not", model.opset));
  if (!model.refusal) verify(model);
  if (!model.refusal) refuse_failing_subgraph(model, serialised);
  return model.is_too_old() && !model.refusal ? modernised(std::move(model), serialised, folder) : std::move(model);
}

}  // namespace shapeproof::onnx
