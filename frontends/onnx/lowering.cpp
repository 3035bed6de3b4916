// Walks a model's nodes, and hands each to the IR.
#include "lowering.h"

#include <algorithm>

#include "loading.h"
#include "shapeproof/frontends/onnx.h"
#include "signature.h"

namespace shapeproof::onnx {
namespace {

constexpr int kMaxCallDepth = 64;

/// The IR's Constant has one attribute where ONNX has several.
void unify_constant(ir::Call& call) {
  for (auto& [name, attribute] : call.attributes) {
    if (const auto* integer = std::get_if<int64_t>(&attribute)) {
      attribute = ir::Literal{ir::DType::Int64, {}, {*integer}};
    } else if (const auto* integers = std::get_if<std::vector<int64_t>>(&attribute)) {
      attribute = ir::Literal{ir::DType::Int64, {std::ssize(*integers)}, *integers};
    } else if (const auto* real = std::get_if<double>(&attribute)) {
      attribute = ir::Literal{ir::DType::Float32, {}, {}, {*real}};
    } else if (const auto* reals = std::get_if<std::vector<double>>(&attribute)) {
      attribute = ir::Literal{ir::DType::Float32, {std::ssize(*reals)}, {}, *reals};
    } else if (std::holds_alternative<std::string>(attribute)) {
      attribute = ir::Literal{ir::DType::String};
    }
    name = "value";
  }
}

void fail_to_load(ir::Builder& builder, const Refusal& refusal, ValueIds operands) {
  builder.define(refusal.call, std::move(operands), 0, [&] {
    builder.require(false, refusal.problem, {"{}", {refusal.cause}});
    return std::vector<ir::Value>{};
  });
}

}  // namespace

ValueIds lower(const Model& model, Frame frame, const ValueIds& inputs, Claims* claims) {
  ir::Builder& builder = frame.builder();
  std::ranges::copy(model.assumptions, std::back_inserter(builder.program().assumptions));
  for (const std::string& doubt : model.doubts)
    give_up(builder, std::make_shared<ir::Call>("Opset", ir::Site{std::to_string(model.opset)}), 0, doubt);
  if (model.is_too_old()) {
    if (model.refusal) fail_to_load(builder, *model.refusal, {});
    return {};
  }
  return frame.run(model.graph, inputs, claims);
}

ValueIds give_up(ir::Builder& builder, std::shared_ptr<const ir::Call> call, size_t output_count, std::string reason) {
  return builder.define(std::move(call), {}, output_count, [&]() -> std::vector<ir::Value> {
    throw ir::Unmodelled{ir::Problem::Unsupported, std::move(reason)};
  });
}

std::shared_ptr<const ir::Call> resolve(const GraphNode& node, const ir::Call* caller) {
  const bool is_odd_constant =
      node.call->name == "Constant" && (node.call->attributes.empty() || node.call->attributes[0].first != "value");
  if (!caller && !is_odd_constant) return node.call;
  auto call = std::make_shared<ir::Call>(*node.call);
  if (caller) {
    for (const auto& [name, outer_name] : node.references) {
      const auto given = std::ranges::find(caller->attributes, outer_name, &Attributes::value_type::first);
      if (given != caller->attributes.end()) call->attributes.emplace_back(name, given->second);
    }
    call->site.node = caller->site.node + " > " + call->site.node;
    if (call->site.module.empty()) call->site.module = caller->site.module;
    if (call->site.source.empty()) call->site.source = caller->site.source;
  }
  if (call->name == "Constant") unify_constant(*call);
  return call;
}

std::shared_ptr<const ir::Call> enter(const Function& function, const ir::Call& call, size_t input_count, int depth) {
  if (depth >= kMaxCallDepth)
    throw ir::InputError("function '" + call.name + "' calls itself, or calls are nested more than 64 deep");
  if (input_count > function.body.inputs.size())
    throw ir::InputError("node '" + call.site.node + "' gives function '" + call.name + "' too many inputs");
  auto caller = std::make_shared<ir::Call>(call);
  std::ranges::copy(function.defaults, std::back_inserter(caller->attributes));
  return caller;
}

Frame::Frame(const Model& model, ir::Builder& builder, const std::string& scope)
    : model_(model),
      builder_(builder),
      caller_(scope.empty() ? nullptr : std::make_shared<ir::Call>("", ir::Site{scope})) {}

void Frame::refuse_at(const Graph& graph, size_t position) const {
  const std::optional<Refusal>& refusal = model_.refusal;
  if (!refusal || &graph != &model_.graph || position != refusal->position) return;
  Refusal scoped = *refusal;
  scoped.call = resolve({refusal->call}, caller_.get());
  ValueIds operands;
  for (const Refusal::Operand& operand : refusal->operands) operands.push_back(lookup(operand.slot));
  fail_to_load(builder_, scoped, std::move(operands));
}

ir::ValueId Frame::lookup(Slot slot) const {
  if (slot.graphs_out > 0) return enclosing_->lookup({slot.index, slot.graphs_out - 1});
  return slot.index == Slot::kLeftOut ? ir::kAbsent : slots_[slot.index];
}

ValueIds Frame::call_function(const Function& function, const std::shared_ptr<const ir::Call>& call,
                              ValueIds inputs) const {
  Frame frame(model_, builder_);
  frame.caller_ = enter(function, *call, inputs.size(), call_depth_);
  frame.call_depth_ = call_depth_ + 1;
  inputs.resize(function.body.inputs.size(), ir::kAbsent);
  return frame.run(function.body, inputs);
}

ValueIds Frame::run_node(const GraphNode& node) const {
  std::shared_ptr<const ir::Call> call = resolve(node, caller_.get());
  ValueIds inputs;
  inputs.reserve(node.inputs.size());
  for (const Slot slot : node.input_slots) inputs.push_back(lookup(slot));
  if (node.outputs.empty()) throw ir::InputError(call->name + " node '" + call->site.node + "' has no outputs");
  if (const auto replaced = replaced_.find(node.outputs[0]); replaced != replaced_.end()) return {replaced->second};

  if (!model_.functions.empty()) {
    const auto function = model_.functions.find({call->name, node.overload});
    if (function != model_.functions.end()) return call_function(function->second, call, std::move(inputs));
  }
  if (const ControlRule rule = find_control_rule(call->name)) {
    if (node.subgraphs.empty() && !node.references.empty())
      return give_up(builder_, call, node.outputs.size(), "its subgraph is an argument of the function");
    return rule({*this, node, std::move(call), std::move(inputs)});
  }
  return builder_.apply(std::move(call), std::move(inputs), node.outputs.size());
}

ValueIds Frame::run(const Graph& graph, const ValueIds& inputs, Claims* claims) {
  const auto bind = [&](size_t slot, const std::string& name, ir::ValueId id) {
    slots_[slot] = id;
    if (id == ir::kAbsent || name.empty()) return;
    ir::Definition& definition = builder_.program().values[id];
    // The outermost name is the one that the user knows.
    if (definition.name.empty() || claims) definition.name = name;
    if (claims) claims->check(name, definition.value);
  };
  slots_.assign(graph.slot_count, ir::kAbsent);
  for (size_t i = 0; i < inputs.size(); ++i) bind(i, graph.inputs.at(i).name, inputs[i]);
  for (const GraphNode& node : graph.nodes) {
    refuse_at(graph, &node - graph.nodes.data());
    const ValueIds outputs = run_node(node);
    if (outputs.size() < node.outputs.size())
      throw ir::InputError(node.call->name + " node '" + node.call->site.node + "' has too many outputs");
    for (size_t i = 0; i < node.outputs.size(); ++i) bind(node.first_output_slot + i, node.outputs[i], outputs[i]);
  }
  refuse_at(graph, graph.nodes.size());
  ValueIds outputs;
  outputs.reserve(graph.outputs.size());
  for (const Slot slot : graph.output_slots) outputs.push_back(lookup(slot));
  return outputs;
}

ValueIds Frame::run_nested(const Graph& graph, const ValueIds& inputs) const {
  Frame frame(model_, builder_);
  frame.enclosing_ = this;
  frame.caller_ = caller_;
  frame.call_depth_ = call_depth_;
  ValueIds outputs = frame.run(graph, inputs);
  if (std::ranges::count(outputs, ir::kAbsent) > 0)
    throw ir::InputError("a subgraph returns an input that was left out");
  return outputs;
}

std::function<void(ir::Builder&)> load(const Files& files, const std::filesystem::path& path) {
  return [model = std::make_shared<const Model>(load_model(files, path))](ir::Builder& builder) {
    const ValueIds inputs = define_inputs(builder, model->graph);
    Claims claims(builder, model->graph);
    lower(*model, Frame(*model, builder), inputs, &claims);
  };
}

}  // namespace shapeproof::onnx
