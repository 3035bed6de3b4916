#include "repro.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "shapeproof/frontends/onnx.h"
#include "spelling.h"
#include "torch_script.h"

namespace shapeproof {
namespace {

std::optional<std::string> graph_script(const Input& input, const Diagnostic& diagnostic) {
  const auto run = graph_run_of(input, diagnostic.location.node, sizes_of(diagnostic), fill_of(diagnostic));
  if (!run) return std::nullopt;
  std::string feeds;
  for (const onnx::Feed& feed : onnx::feeds(run->path, sizes_of(diagnostic), fill_of(diagnostic), run->shapes))
    feeds += fmt::format("    {}: np.full({}, {}, {}),\n", python_text(feed.name), feed.shape, feed.value,
                         python_text(feed.type));
  return fmt::format(R"(import numpy as np
import onnxruntime as ort

options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
session = ort.InferenceSession({}, options, providers=["CPUExecutionProvider"])
feeds = {{
{}}}
session.run(None, feeds)
)",
                     python_text(run->path.string()), feeds);
}

}  // namespace

std::optional<std::string> repro_script(const Input& input, const Diagnostic& diagnostic) {
  if (input.is_graph()) return graph_script(input, diagnostic);
  Reenactment run(input, sizes_of(diagnostic));
  const std::optional<ir::OperationId> failing = run.failing_operation();
  return failing ? std::optional(torch_script(run, *failing)) : std::nullopt;
}

}  // namespace shapeproof
