#include "upgrade.h"

#include <onnx/shape_inference/implementation.h>
#include <onnx/version_converter/convert.h>

#include <algorithm>

#include "apart.h"
#include "messages.h"

namespace shapeproof::onnx {
namespace {

// The first byte of the child's answer.
constexpr char kModel = 'M';
constexpr char kObstacle = '!';

using Ranks = std::map<std::string, int64_t>;

Ranks ranks_in(const proto::GraphProto& graph) {
  Ranks ranks;
  for (const auto* infos : {&graph.input(), &graph.value_info(), &graph.output()}) {
    for (const auto& info : *infos) {
      if (info.type().tensor_type().has_shape()) ranks[info.name()] = info.type().tensor_type().shape().dim_size();
    }
  }
  for (const auto& tensor : graph.initializer()) ranks[tensor.name()] = tensor.dims_size();
  return ranks;
}

/// The axis of the first input at which the second starts, where that is not left to NumPy's rule.
std::optional<int64_t> take_broadcast_axis(proto::NodeProto& node) {
  if (node.op_type() == "PRelu") return 1;
  auto& attributes = *node.mutable_attribute();
  const auto named = [&](std::string_view name) {
    return std::ranges::find_if(attributes, [&](const auto& attribute) { return attribute.name() == name; });
  };
  const auto axis = named("axis");
  if (axis == attributes.end() || named("broadcast") == attributes.end()) return std::nullopt;
  const int64_t start = axis->i();
  attributes.erase(axis);
  return start;
}

/// The converter lines an operand up rightly only at axis 0, and a PRelu's slope not at all. So this does it first.
void align_operands(proto::GraphProto& graph) {
  const Ranks ranks = ranks_in(graph);
  Repeated<proto::NodeProto> nodes;
  for (proto::NodeProto& node : *graph.mutable_node()) {
    if (std::ranges::any_of(node.attribute(), &proto::AttributeProto::has_g))
      throw std::runtime_error("it has a subgraph, whose operands it may line up wrongly");
    const std::optional<int64_t> axis = take_broadcast_axis(node);
    if (axis && (*axis < 0 || !ranks.contains(node.input(0)) || !ranks.contains(node.input(1))))
      throw std::runtime_error("it cannot tell how the operands of " + node.op_type() + " line up");
    const int64_t rank = axis ? ranks.at(node.input(1)) : 0;
    if (const int64_t wanted = axis ? ranks.at(node.input(0)) - *axis : 0; rank < wanted) {
      proto::NodeProto& unsqueeze = *nodes.Add();
      unsqueeze.set_op_type("Unsqueeze");
      unsqueeze.add_input(node.input(1));
      unsqueeze.add_output(node.input(1) + " for " + node.output(0));
      proto::AttributeProto& axes = *unsqueeze.add_attribute();
      axes.set_name("axes");
      axes.set_type(proto::AttributeProto::INTS);
      for (int64_t added = rank; added < wanted; ++added) axes.add_ints(added);
      node.set_input(1, unsqueeze.output(0));
    }
    *nodes.Add() = std::move(node);
  }
  *graph.mutable_node() = std::move(nodes);
}

/// The converter gives up at a size that is not a number, though it needs only ranks. Sizes are for the rules to check.
void hide_sizes(proto::GraphProto& graph) {
  for (auto* infos : {graph.mutable_input(), graph.mutable_value_info(), graph.mutable_output()}) {
    for (auto& info : *infos) {
      if (!info.type().tensor_type().has_shape()) continue;
      for (auto& dim : *info.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim())
        dim.set_dim_value(1);
    }
  }
}

std::string converted(proto::ModelProto& model, int64_t opset) {
  const Repeated<proto::ValueInfoProto> inputs = model.graph().input();
  const Repeated<proto::ValueInfoProto> claims = model.graph().value_info();
  const Repeated<proto::ValueInfoProto> outputs = model.graph().output();
  // The converter needs the shapes of operands, also of those that are lined up here.
  proto::shape_inference::InferShapes(model);
  align_operands(*model.mutable_graph());
  proto::shape_inference::InferShapes(model);
  hide_sizes(*model.mutable_graph());
  proto::ModelProto result = proto::version_conversion::ConvertVersion(model, static_cast<int>(opset));
  *result.mutable_graph()->mutable_input() = inputs;
  *result.mutable_graph()->mutable_value_info() = claims;
  *result.mutable_graph()->mutable_output() = outputs;
  return result.SerializeAsString();
}

}  // namespace

Upgrade upgraded(std::string_view model, int64_t opset) {
  const std::optional<std::string> answer = apart(model.size(), [&] {
    try {
      return kModel + converted(*Parsed(model), opset);
    } catch (const std::exception& error) {
      // A failed assertion starts with a place in libonnx's source.
      constexpr std::string_view kEndOfPlace = "` failed: ";
      const std::string cause = error.what();
      const size_t place = cause.find(kEndOfPlace);
      return kObstacle + cause.substr(place == std::string::npos ? 0 : place + kEndOfPlace.size());
    }
  });
  if (!answer) return {"", "it crashed, or met a limit"};
  return answer->front() == kModel ? Upgrade{answer->substr(1), ""} : Upgrade{"", answer->substr(1)};
}

}  // namespace shapeproof::onnx
