// Writes a graph at given sizes as a file for the runner.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>
#include <unordered_set>

#include "loading.h"
#include "lowering.h"
#include "shapeproof/frontends/onnx.h"
#include "signature.h"

namespace shapeproof::onnx {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;
using Sizes = std::map<std::string, int64_t>;

// Functions that call others twice over grow exponentially when they are inlined.
constexpr size_t kMaxInlinedCalls = 100'000;

bool is_divisor(const Graph& graph, const std::string& name) {
  return std::ranges::any_of(graph.nodes, [&](const GraphNode& node) {
    return (node.call->name == "Div" || node.call->name == "Mod") && node.inputs.size() == 2 && node.inputs[1] == name;
  });
}

int64_t value_to_feed(const Graph& graph, const ValueInfo& input, ir::Fill fill) {
  if (fill != ir::Fill::Any) return fill == ir::Fill::Ones ? 1 : 0;
  // 0 is an index into any table, but a mask of zeros may leave nothing to work on.
  const bool may_index = input.type == ir::DType::Int64 || input.type == ir::DType::Int32;
  return may_index && input.name.find("mask") == std::string::npos && !is_divisor(graph, input.name) ? 0 : 1;
}

/// Nothing for an input that is not a tensor of known rank.
std::vector<std::optional<Feed>> feeds_of(const Graph& graph, const Sizes& sizes, ir::Fill fill) {
  ir::DeclaredDims pinned;
  for (const auto& [name, size] : sizes) pinned[name] = {size, size};
  ir::Workspace workspace(std::move(pinned));
  ir::Builder builder(workspace, fill, true);
  std::vector<std::optional<Feed>> found;
  for (const ir::ValueId id : define_inputs(builder, graph)) {
    const ValueInfo& input = graph.inputs[found.size()];
    const auto* tensor = std::get_if<ir::Tensor>(&builder.value(id));
    std::optional<Feed>& feed = found.emplace_back();
    if (!tensor) continue;
    std::vector<int64_t> shape;
    for (const Expr size : tensor->dims) shape.push_back(static_cast<int64_t>(evaluate(size, {})));
    feed = Feed{input.name, std::string(ir::name_of(input.type)), std::move(shape), value_to_feed(graph, input, fill)};
  }
  return found;
}

/// An initializer that is given a shape becomes an input.
Model read_with_shapes(const std::filesystem::path& path, const InputShapes& shapes) {
  Model model = load_model({}, path);
  Graph& graph = model.graph;
  for (const ValueInfo& input : model.optional_inputs) {
    if (!shapes.contains(input.name)) continue;
    graph.inputs.push_back(input);
    const size_t erased =
        std::erase_if(graph.nodes, [&](const GraphNode& node) { return node.outputs == Names{input.name}; });
    if (model.refusal) model.refusal->position -= std::min(erased, model.refusal->position);
  }
  for (ValueInfo& input : graph.inputs) {
    if (!shapes.contains(input.name)) continue;
    std::vector<StatedDim>& dims = input.dims.emplace();
    for (const int64_t size : shapes.at(input.name)) dims.push_back({size, ""});
  }
  return model;
}

Json real_json(double value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  return value;
}

Json reals_json(const std::vector<double>& values) {
  Json json = Json::array();
  for (const double value : values) json.push_back(real_json(value));
  return json;
}

struct AttributeJson {
  Json operator()(const auto& value) const { return value; }
  Json operator()(double value) const { return {{"real", real_json(value)}}; }
  Json operator()(const std::vector<double>& values) const { return {{"reals", reals_json(values)}}; }
  Json operator()(const ir::Literal& literal) const {
    Json tensor{{"type", ir::name_of(literal.type)}, {"shape", literal.dims}};
    if (!literal.integers.empty()) tensor["values"] = literal.integers;
    if (!literal.reals.empty()) tensor["values"] = reals_json(literal.reals);
    // Their values are never read, and the runner's zeros would fail as divisors.
    if (literal.type == ir::DType::UInt16 || literal.type == ir::DType::UInt32 || literal.type == ir::DType::UInt64)
      tensor["fill"] = 1;
    return {{"tensor", std::move(tensor)}};
  }
};

Json operation_json(const std::string& op, const std::string& id, const Names& inputs, const Names& outputs) {
  return {{"op", op}, {"id", id}, {"inputs", inputs}, {"outputs", outputs}};
}

Json input_json(const ValueInfo& input, const std::optional<Feed>& feed) {
  // The runner has no kernel for an Input, and says so if the replay needs it.
  Json operation = operation_json(feed ? "Constant" : "Input", input.name, {}, {input.name});
  if (feed)
    operation["attributes"]["value"]["tensor"] = {{"type", feed->type}, {"shape", feed->shape}, {"fill", feed->value}};
  return operation;
}

/// The runner holds wide unsigned integers in other types, and lacks strings and the narrow types.
bool is_kept_by_runner(Type type) {
  using enum ir::DType;
  return type == Type{type.element} && type.element <= BFloat16 &&
         std::ranges::count(std::array{Unknown, String, UInt16, UInt32, UInt64}, type.element) == 0;
}

/// Has the runner put a schema's demand to the tensors that it has computed. Nothing if the demand is not about them.
std::optional<Json> demand_json(const Refusal& refusal) {
  if (refusal.operands.empty() || !std::ranges::all_of(refusal.operands, is_kept_by_runner, &Refusal::Operand::type))
    return std::nullopt;
  Names operands;
  std::ranges::transform(refusal.operands, std::back_inserter(operands), &Refusal::Operand::name);
  Json operation = operation_json("RequireType", refusal.call->site.node, operands, {});
  if (refusal.allowed.empty()) return operation;
  Json& among = operation["attributes"]["among"] = Json::array();
  for (const Type type : refusal.allowed) {
    if (is_kept_by_runner(type)) among.push_back(static_cast<int>(type.element));
  }
  return operation;
}

/// Writes the nodes of the main graph, or of one call of a function.
class Writer {
 public:
  Writer(const Model& model, size_t& inlined_calls) : model_(model), inlined_calls_(inlined_calls) {}

  void add_nodes(const Graph& graph, Json& operations) const {
    for (const GraphNode& node : graph.nodes) {
      const std::shared_ptr<const ir::Call> call = resolve(node, caller_.get());
      const auto function = model_.functions.find({call->name, node.overload});
      if (function != model_.functions.end()) {
        add_inlined(function->second, node, *call, operations);
      } else {
        operations.push_back(node_json(node, *call));
      }
    }
  }

  Names names_of(const std::vector<ValueInfo>& infos) const {
    Names names;
    for (const ValueInfo& info : infos) names.push_back(prefix_ + info.name);
    return names;
  }

 private:
  Names prefixed(Names names) const {
    for (std::string& name : names) {
      if (!name.empty()) name.insert(0, prefix_);
    }
    return names;
  }

  Json node_json(const GraphNode& node, const ir::Call& call) const {
    Json attributes = Json::object();
    for (const auto& [name, value] : call.attributes) attributes.emplace(name, std::visit(AttributeJson{}, value));
    for (const auto& [name, graph] : node.subgraphs) {
      attributes[name]["graph"] = subgraph_json(graph, call);
      if (call.name != "Loop") continue;
      // A body gets its iteration number and condition as vectors if it asks for them so.
      for (const ValueInfo& input : graph.inputs | std::views::take(2))
        attributes["counter_ranks"].push_back(input.dims && !input.dims->empty() ? 1 : 0);
    }
    Json operation = operation_json(call.name, call.site.node, prefixed(node.inputs), prefixed(node.outputs));
    operation["opset"] = call.version;
    operation["attributes"] = std::move(attributes);
    return operation;
  }

  Json subgraph_json(const Graph& graph, const ir::Call& owner) const {
    Json operations = Json::array();
    add_nodes(graph, operations);
    // These shapes are no mere claims: ONNX Runtime sets aside buffers of them.
    const bool has_buffers = owner.name == "If" || owner.name == "Scan";
    for (const ValueInfo& output : graph.outputs) {
      if (!has_buffers || output.kind != ValueInfo::Kind::Tensor || !output.dims) continue;
      std::vector<int64_t> shape;
      for (const StatedDim& dim : *output.dims) shape.push_back(dim.value.value_or(-1));
      if (std::ranges::count(shape, -1) > 0) continue;
      operations.push_back(operation_json("IntoBuffer", owner.site.node, {prefix_ + output.name}, {}));
      operations.back()["attributes"]["shape"] = shape;
    }
    return {{"inputs", names_of(graph.inputs)},
            {"operations", std::move(operations)},
            {"outputs", names_of(graph.outputs)}};
  }

  void add_inlined(const Function& function, const GraphNode& node, const ir::Call& call, Json& operations) const {
    if (++inlined_calls_ > kMaxInlinedCalls) throw ir::InputError("it makes too many function calls to replay");
    Writer body(model_, inlined_calls_);
    body.caller_ = enter(function, call, node.inputs.size(), call_depth_);
    body.call_depth_ = call_depth_ + 1;
    body.prefix_ = call.name + "#" + std::to_string(inlined_calls_) + " > ";
    const auto hand_over = [&](const Names& from, const Names& to) {
      for (size_t i = 0; i < to.size(); ++i)
        operations.push_back(operation_json("Identity", call.site.node, {i < from.size() ? from[i] : ""}, {to[i]}));
    };
    hand_over(prefixed(node.inputs), body.names_of(function.body.inputs));
    body.add_nodes(function.body, operations);
    hand_over(body.names_of(function.body.outputs), prefixed(node.outputs));
  }

  const Model& model_;
  size_t& inlined_calls_;
  std::shared_ptr<const ir::Call> caller_;
  int call_depth_ = 0;
  std::string prefix_;  // keeps the names in one call of a function apart from all others
};

/// Visits an operation, and then those in its subgraphs.
void walk(const Json& operation, const std::function<void(const Json&)>& on_operation,
          const std::function<void(const Json&)>& on_graph = {}) {
  on_operation(operation);
  if (!operation.contains("attributes")) return;
  for (const Json& attribute : operation["attributes"]) {
    if (!attribute.contains("graph")) continue;
    if (on_graph) on_graph(attribute["graph"]);
    for (const Json& inner : attribute["graph"]["operations"]) walk(inner, on_operation, on_graph);
  }
}

Json leading_to(const std::string& node, Json operations) {
  std::unordered_set<std::string> needed;
  const auto need = [&](const Json& names) {
    for (const Json& name : names) needed.insert(name.get<std::string>());
    needed.erase("");
  };
  const auto is_needed = [&](const Json& name) { return needed.contains(name.get<std::string>()); };
  Json kept = Json::array();
  for (Json& operation : std::views::reverse(operations.get_ref<Json::array_t&>())) {
    bool holds_node = false;
    walk(operation, [&](const Json& inner) { holds_node = holds_node || inner["id"] == node; });
    if (!holds_node && std::ranges::none_of(operation["outputs"], is_needed)) continue;
    walk(
        operation, [&](const Json& inner) { need(inner["inputs"]); },
        [&](const Json& graph) { need(graph["outputs"]); });
    kept.push_back(std::move(operation));
  }
  if (kept.empty()) throw ir::InputError("it has no node '" + node + "'");
  std::ranges::reverse(kept.get_ref<Json::array_t&>());
  return kept;
}

}  // namespace

std::vector<Feed> feeds(const std::filesystem::path& path, const Sizes& sizes, ir::Fill fill,
                        const InputShapes& shapes) {
  const Graph graph = read_with_shapes(path, shapes).graph;
  std::vector<Feed> all;
  for (std::optional<Feed>& feed : feeds_of(graph, sizes, fill)) {
    if (!feed) throw ir::InputError("input '" + graph.inputs[all.size()].name + "' is not a tensor of known rank");
    all.push_back(std::move(*feed));
  }
  return all;
}

std::optional<std::string> replay_file(const std::filesystem::path& path, const Sizes& sizes, ir::Fill fill,
                                       const std::string& node, const InputShapes& shapes) {
  Model model = read_with_shapes(path, shapes);
  const bool is_refused = model.refusal && model.refusal->call->site.node == node;
  const std::optional<Json> demand = is_refused ? demand_json(*model.refusal) : std::nullopt;
  if (is_refused && (!demand || model.is_too_old())) return std::nullopt;
  if (model.refusal && !node.empty()) model.graph.nodes.resize(model.refusal->position);
  Json operations = Json::array();
  for (const std::optional<Feed>& feed : feeds_of(model.graph, sizes, fill))
    operations.push_back(input_json(model.graph.inputs[operations.size()], feed));
  size_t inlined_calls = 0;
  const Writer writer(model, inlined_calls);
  writer.add_nodes(model.graph, operations);
  if (demand) operations.push_back(*demand);

  Json file{{"version", 1}};
  file["operations"] = node.empty() ? std::move(operations) : leading_to(node, std::move(operations));
  if (node.empty()) file["outputs"] = writer.names_of(model.graph.outputs);
  return file.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace shapeproof::onnx
