// Changes one operator, attribute, constant, shape or edge of a model.
#include <onnx/onnx_pb.h>

#include <cmath>

#include "mutate.h"
#include "shapeproof/ir/rules.h"

namespace shapeproof::fuzz {
namespace {

namespace proto = ::onnx;

float any_float(Dice& dice) {
  constexpr std::array kOdd{0.5F, 1e-40F, 3e38F, -3e38F, INFINITY, NAN};
  return dice.one_in(2) ? dice.pick(kOdd) : static_cast<float>(dice.integer());
}

/// Drops, changes or adds an item.
template <class List, class Change>
void mutate_list(List& list, Dice& dice, const Change& change) {
  if (!list.empty() && dice.one_in(6)) return static_cast<void>(list.erase(list.begin() + dice.below(list.size())));
  if (list.empty() || dice.one_in(5)) list.Add({});
  change(dice.pick(list));
}

void mutate_tensor(proto::TensorProto& tensor, Dice& dice) {
  if (dice.one_in(3)) {
    mutate_list(*tensor.mutable_dims(), dice, [&](int64_t& size) { size = dice.integer(); });
  } else if (dice.one_in(10)) {
    tensor.set_data_type(dice.below(27));
  }
  if (tensor.data_type() == proto::TensorProto::FLOAT) {
    if (!dice.one_in(2)) return;
    mutate_list(*tensor.mutable_float_data(), dice, [&](float& value) { value = any_float(dice); });
  } else {
    mutate_list(*tensor.mutable_int64_data(), dice, [&](int64_t& value) { value = dice.integer(); });
  }
  if (tensor.dims_size() == 1) tensor.set_dims(0, std::max(tensor.float_data_size(), tensor.int64_data_size()));
}

void mutate_shape(proto::ValueInfoProto& value, Dice& dice) {
  constexpr std::array kNames{"a", "b", "c", "a*a*a*a", "a - 2", "b // 0", "4611686018427387904*a"};
  proto::TypeProto::Tensor& tensor = *value.mutable_type()->mutable_tensor_type();
  if (dice.one_in(6)) return tensor.set_elem_type(dice.below(27));
  mutate_list(*tensor.mutable_shape()->mutable_dim(), dice, [&](proto::TensorShapeProto::Dimension& dim) {
    dice.one_in(3) ? dim.set_dim_param(dice.pick(kNames)) : dim.set_dim_value(dice.integer());
  });
}

void mutate_graph(proto::GraphProto& graph, Dice& dice);

void mutate_attribute(proto::AttributeProto& attribute, Dice& dice) {
  constexpr std::array kLists{"axes", "dilations", "kernel_shape", "output_padding", "output_shape", "pads", "strides"};
  constexpr std::array kNumbers{"axis", "batch_dims", "block_size", "ceil_mode", "end", "group", "num_heads", "start"};
  if (!attribute.has_name()) {
    const bool is_list = dice.one_in(2);
    attribute.set_name(is_list ? dice.pick(kLists) : dice.pick(kNumbers));
    attribute.set_type(is_list ? proto::AttributeProto::INTS : proto::AttributeProto::INT);
  }
  switch (attribute.type()) {
    case proto::AttributeProto::INTS:
      return mutate_list(*attribute.mutable_ints(), dice, [&](int64_t& value) { value = dice.integer(); });
    case proto::AttributeProto::FLOATS:
      return mutate_list(*attribute.mutable_floats(), dice, [&](float& value) { value = any_float(dice); });
    case proto::AttributeProto::FLOAT: return attribute.set_f(any_float(dice));
    case proto::AttributeProto::TENSOR: return mutate_tensor(*attribute.mutable_t(), dice);
    case proto::AttributeProto::GRAPH: return mutate_graph(*attribute.mutable_g(), dice);
    default: return attribute.set_i(dice.integer());
  }
}

std::string any_value(const proto::GraphProto& graph, Dice& dice) {
  std::vector<std::string> names{""};
  for (const auto& input : graph.input()) names.push_back(input.name());
  for (const auto& tensor : graph.initializer()) names.push_back(tensor.name());
  for (const auto& node : graph.node()) names.insert(names.end(), node.output().begin(), node.output().end());
  return dice.pick(names);
}

void pick_operator(proto::NodeProto& node, Dice& dice) {
  const std::string name(dice.pick(dice.pick(ir::rule_families()).rules).name);
  const size_t dot = name.rfind('.');
  node.set_domain(dot == std::string::npos ? "" : name.substr(0, dot));
  node.set_op_type(name.substr(dot + 1));
}

void add_node(proto::GraphProto& graph, Dice& dice) {
  proto::NodeProto node;
  pick_operator(node, dice);
  for (int inputs = 1 + dice.below(3); inputs > 0; --inputs) node.add_input(any_value(graph, dice));
  node.add_output("n" + std::to_string(graph.node_size()));
  graph.add_output()->set_name(node.output(0));
  *graph.add_node() = std::move(node);
}

void mutate_graph(proto::GraphProto& graph, Dice& dice) {
  if (graph.node().empty()) return add_node(graph, dice);
  proto::NodeProto& node = dice.pick(*graph.mutable_node());
  const int choice = dice.below(16);
  if (choice < 4 && !graph.initializer().empty()) return mutate_tensor(dice.pick(*graph.mutable_initializer()), dice);
  if (choice < 7 && !graph.input().empty()) return mutate_shape(dice.pick(*graph.mutable_input()), dice);
  if (choice == 7) return add_node(graph, dice);
  if (choice == 8) return pick_operator(node, dice);
  if (choice == 9) return mutate_list(*node.mutable_input(), dice, [&](auto& name) { name = any_value(graph, dice); });
  if (choice == 10)
    return mutate_list(*node.mutable_output(), dice, [](auto& name) { name += name.empty() ? "o" : ""; });
  mutate_list(*node.mutable_attribute(), dice, [&](auto& attribute) { mutate_attribute(attribute, dice); });
}

}  // namespace

void mutate_onnx(std::string& input, Dice& dice) {
  proto::ModelProto model;
  if (!model.ParseFromString(input) || model.opset_import().empty()) return;
  if (dice.one_in(20)) model.mutable_opset_import(0)->set_version(dice.below(29));
  mutate_graph(*model.mutable_graph(), dice);
  input = model.SerializeAsString();
}

}  // namespace shapeproof::fuzz
