#include "inference.h"

#include <onnx/shape_inference/implementation.h>

#include <algorithm>
#include <set>

#include "apart.h"
#include "messages.h"
#include "shapeproof/frontends/split.h"

namespace shapeproof::onnx {
namespace {

using Constants = std::map<std::string, const proto::TensorProto*>;

void clear_output_shapes(proto::GraphProto& graph) {
  for (auto& output : *graph.mutable_output()) {
    if (output.type().has_tensor_type()) output.mutable_type()->mutable_tensor_type()->clear_shape();
  }
}

/// Leaves ONNX's inference what the runtime's is sure of. That forgives a stored shape, does not count on an
/// initializer that a caller may replace, and sees the constants around a subgraph.
void prepare(proto::GraphProto& graph, const Constants& around, bool has_fixed_initializers) {
  graph.clear_value_info();
  clear_output_shapes(graph);
  std::set<std::string> defined;
  for (const auto& input : graph.input()) defined.insert(input.name());
  auto& initializers = *graph.mutable_initializer();
  const auto is_replaceable = [&](const auto& tensor) {
    return !has_fixed_initializers && defined.contains(tensor.name());
  };
  initializers.erase(std::ranges::remove_if(initializers, is_replaceable).begin(), initializers.end());
  for (const auto& tensor : initializers) defined.insert(tensor.name());

  Constants constants = around;
  std::erase_if(constants, [&](const auto& constant) { return defined.contains(constant.first); });
  for (const auto& tensor : initializers) constants[tensor.name()] = &tensor;
  for (auto& node : *graph.mutable_node()) {
    if (node.name().empty() && node.output_size() > 0) node.set_name(node.output(0));
    for (const std::string& name : node.input()) {
      const auto outer = around.find(name);
      if (outer == around.end() || !defined.insert(name).second) continue;
      *initializers.Add() = *outer->second;
      initializers.rbegin()->set_name(name);
    }
    for (auto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) prepare(*attribute.mutable_g(), constants, has_fixed_initializers);
    }
    for (const std::string& name : node.output()) {
      defined.insert(name);
      constants.erase(name);
    }
    if (node.op_type() == "Constant" && node.output_size() == 1 && node.attribute_size() == 1 &&
        node.attribute(0).has_t())
      constants[node.output(0)] = &node.attribute(0).t();
  }
}

/// The holder and the cause on two lines, from a line of libonnx's that names each node on the way to the fault.
std::string nested_fault(const std::string& line) {
  constexpr std::string_view kNode = "(op_type:";
  constexpr std::string_view kName = ", node name: ";
  constexpr std::string_view kCause = "InferenceError] ";
  const size_t innermost = line.rfind(kNode);
  const size_t cause = line.find(kCause, innermost);
  if (innermost == line.find(kNode) || cause == std::string::npos) return "";
  // A node without a name is in ONNX's own expansion of an operator. And the runtime can read external data.
  if (line.find(kName, innermost) == std::string::npos || line.find("external", cause) != std::string::npos) return "";
  // Types are checked already, and here they may only be missing.
  if (line.find("[Type", innermost) != std::string::npos && line.find("ttribute", cause) == std::string::npos)
    return "";
  const auto between = [&](size_t from, std::string_view opening, std::string_view closing) {
    const size_t start = line.find(opening, from) + opening.size();
    return line.substr(start, line.find(closing, start) - start);
  };
  return between(0, kName, "): [") + "\n" + between(innermost, kNode, kName) + " '" +
         between(innermost, kName, "): [") + "' fails: " + line.substr(cause + kCause.size());
}

}  // namespace

std::vector<ValueInfo> infer_outputs(std::string_view model, size_t output_count) {
  const std::optional<std::string> answer = apart(model.size(), [&] {
    const Parsed message(model);
    clear_output_shapes(*message->mutable_graph());
    proto::shape_inference::InferShapes(*message);
    proto::GraphProto outputs;
    *outputs.mutable_output() = message->graph().output();
    return outputs.SerializeAsString();
  });
  proto::GraphProto outputs;
  return answer && outputs.ParseFromString(*answer) ? read_infos(outputs.output())
                                                    : std::vector<ValueInfo>(output_count);
}

std::optional<SubgraphFault> find_subgraph_fault(std::string_view model) {
  const std::string answer = apart(model.size(), [&]() -> std::string {
                               const Parsed message(model);
                               prepare(*message->mutable_graph(), {}, message->ir_version() < 4);
                               try {
                                 proto::shape_inference::InferShapes(*message, proto::OpSchemaRegistry::Instance(),
                                                                     proto::ShapeInferenceOptions(false, 1));
                                 return "";
                               } catch (const std::runtime_error& error) {
                                 // Later lines may only follow from the first.
                                 return nested_fault(std::string(split(error.what(), '\n').at(0)));
                               }
                             }).value_or("");
  const size_t end = answer.find('\n');
  return end != std::string::npos ? std::optional(SubgraphFault{answer.substr(0, end), answer.substr(end + 1)})
                                  : std::nullopt;
}

}  // namespace shapeproof::onnx
