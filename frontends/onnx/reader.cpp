// From protobuf messages to our own Model.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "literal.h"
#include "messages.h"
#include "origin.h"
#include "wire.h"

namespace shapeproof::onnx {
namespace {

using Opsets = std::map<std::string_view, int64_t>;

std::string_view canonical(std::string_view domain) { return domain == "ai.onnx" ? std::string_view() : domain; }

std::string qualified(const std::string& domain, const std::string& name) {
  return canonical(domain).empty() ? name : domain + "." + name;
}

/// The runtime inlines a function, so the model's opsets hold for its nodes too.
Opsets opsets_of(const Repeated<proto::OperatorSetIdProto>& imports, Opsets of_model = {}) {
  Opsets own;
  for (const auto& import : imports) own[canonical(import.domain())] = import.version();
  of_model.merge(own);
  return of_model;
}

/// What keeps an initializer from serving as the input of its name.
std::string misfit(const ValueInfo& input, const ir::Literal& stored) {
  if (input.type != ir::DType::Unknown && input.type != stored.type)
    return fmt::format("it is {}, but as an input it is {}", ir::name_of(stored.type), ir::name_of(input.type));
  const auto fits = [](const StatedDim& dim, int64_t size) { return dim.value.value_or(size) == size; };
  const bool is_as_stated = !input.dims || std::ranges::equal(*input.dims, stored.dims, fits);
  return is_as_stated ? "" : "it has another shape than the input of its name";
}

std::vector<std::string> taken(Repeated<std::string>& names) {
  return {std::make_move_iterator(names.begin()), std::make_move_iterator(names.end())};
}

/// The runtime copies a function's nodes before it checks them, and of a repeated attribute the copy has the last.
void drop_overridden(Repeated<proto::AttributeProto>& attributes) {
  std::map<std::string, size_t> to_come;
  for (const auto& attribute : attributes) ++to_come[attribute.name()];
  int kept = 0;
  for (int i = 0; i < attributes.size(); ++i) {
    if (--to_come[attributes[i].name()] == 0) attributes.SwapElements(kept++, i);
  }
  attributes.DeleteSubrange(kept, attributes.size() - kept);
}

/// Takes the names out of the nodes that it reads. They are most of a graph's bytes.
class Reader {
 public:
  Reader(Storage& storage, Opsets opsets) : storage_(storage), opsets_(std::move(opsets)) {}

  Graph read_graph(proto::GraphProto& message) {
    Graph graph{read_infos(message.input()), read_infos(message.output()), read_infos(message.value_info()), {}};
    graph.nodes.reserve(static_cast<size_t>(message.initializer_size()) + static_cast<size_t>(message.node_size()));
    std::unordered_map<std::string_view, size_t> stored;
    const auto add_constant = [&](const std::string& name, ir::Literal literal, std::string fault) {
      ir::Call call{"Constant", {name}};
      call.attributes.emplace_back("value", std::move(literal));
      // Of a repeated initializer, ONNX Runtime takes the last.
      const auto [place, is_new] = stored.try_emplace(name, graph.nodes.size());
      GraphNode& node = is_new ? graph.nodes.emplace_back() : graph.nodes[place->second];
      node = {.call = std::make_shared<ir::Call>(std::move(call)), .outputs = {name}, .fault = std::move(fault)};
    };
    for (const auto& tensor : message.initializer())
      add_constant(tensor.name(), literal_from(tensor, storage_), storage_.fault_of(tensor));
    for (const auto& tensor : message.sparse_initializer())
      add_constant(tensor.values().name(), literal_from(tensor), "");
    // Old exporters list every weight as an input too.
    std::erase_if(graph.inputs, [&](const ValueInfo& input) {
      const auto place = stored.find(input.name);
      if (place == stored.end()) return false;
      GraphNode& node = graph.nodes[place->second];
      if (node.fault.empty()) node.fault = misfit(input, std::get<ir::Literal>(node.call->attributes[0].second));
      return true;
    });
    read_nodes(*message.mutable_node(), graph.nodes);
    return graph;
  }

  Function read_function(proto::FunctionProto& message) {
    Function function;
    for (const std::string& name : message.input()) function.body.inputs.push_back({name});
    for (const std::string& name : message.output()) function.body.outputs.push_back({name});
    for (proto::NodeProto& node : *message.mutable_node()) drop_overridden(*node.mutable_attribute());
    read_nodes(*message.mutable_node(), function.body.nodes);
    for (const auto& attribute : message.attribute_proto())
      function.defaults.emplace_back(attribute.name(), read_attribute(attribute));
    return function;
  }

 private:
  void read_nodes(Repeated<proto::NodeProto>& messages, std::vector<GraphNode>& nodes) {
    std::unordered_set<std::string_view> names(static_cast<size_t>(messages.size()));
    for (proto::NodeProto& message : messages) {
      const bool needs_own_name = !message.name().empty() && message.op_type() != "Constant";
      GraphNode& node = nodes.emplace_back(read_node(message));
      if (needs_own_name && !names.insert(node.call->site.node).second) node.fault = "another node has the same name";
    }
  }

  ir::Attribute read_attribute(const proto::AttributeProto& message) const {
    switch (message.type()) {
      case proto::AttributeProto::INT: return message.i();
      case proto::AttributeProto::FLOAT: return double{message.f()};
      case proto::AttributeProto::STRING: return message.s();
      case proto::AttributeProto::INTS: return std::vector<int64_t>(message.ints().begin(), message.ints().end());
      case proto::AttributeProto::FLOATS: return std::vector<double>(message.floats().begin(), message.floats().end());
      case proto::AttributeProto::STRINGS: return ir::Literal{ir::DType::String, {message.strings_size()}};
      case proto::AttributeProto::TENSOR: return literal_from(message.t(), storage_);
      case proto::AttributeProto::SPARSE_TENSOR: return literal_from(message.sparse_tensor());
      default: return ir::Literal{};
    }
  }

  static ir::Site site_of(proto::NodeProto& message) {
    ir::Site site{std::move(*message.mutable_name())};
    site.module = module_from_node_name(site.node);
    // A node need not have a name, but its outputs do.
    if (site.node.empty() && message.output_size() > 0) site.node = message.output(0);
    if (message.has_doc_string()) site.source = source_from_stack_trace(message.doc_string());
    for (const auto& entry : message.metadata_props()) {
      if (entry.key() == "pkg.torch.onnx.name_scopes") site.module = module_from_scopes(entry.value());
      if (entry.key() == "pkg.torch.onnx.stack_trace") site.source = source_from_stack_trace(entry.value());
    }
    return site;
  }

  GraphNode read_node(proto::NodeProto& message) {
    ir::Call call{qualified(message.domain(), message.op_type()), site_of(message)};
    const auto opset = opsets_.find(canonical(message.domain()));
    if (opset == opsets_.end() && canonical(message.domain()).empty())
      throw ir::InputError("it does not say which opset it uses");
    if (opset != opsets_.end()) call.version = opset->second;

    GraphNode node{nullptr, taken(*message.mutable_input()), taken(*message.mutable_output())};
    node.overload = message.overload();
    for (auto& attribute : *message.mutable_attribute()) {
      if (!attribute.ref_attr_name().empty()) {
        node.references.emplace_back(attribute.name(), attribute.ref_attr_name());
      } else if (attribute.has_g()) {
        node.subgraphs.push_back({attribute.name(), read_graph(*attribute.mutable_g())});
        if (attribute.g().name().empty()) node.fault = "its " + attribute.name() + " has no name";
      } else {
        call.attributes.emplace_back(attribute.name(), read_attribute(attribute));
        if (attribute.has_t()) node.fault = storage_.fault_of(attribute.t());
      }
    }
    node.call = std::make_shared<ir::Call>(std::move(call));
    return node;
  }

  Storage& storage_;
  Opsets opsets_;
};

}  // namespace

Model read_model(std::string_view serialised, const Folder& folder) {
  const Parsed parsed(serialised);
  proto::ModelProto& message = *parsed;
  Storage storage(folder);
  const Opsets opsets = opsets_of(message.opset_import());
  Model model{
      Reader(storage, opsets).read_graph(*message.mutable_graph()), opsets.contains("") ? opsets.at("") : 0, {}};
  link_nodes(model.graph);
  std::set<std::string_view> required;
  for (const ValueInfo& input : model.graph.inputs) required.insert(input.name);
  // Before version 4, every initializer had to be listed as an input.
  for (ValueInfo& input : read_infos(message.graph().input())) {
    if (message.ir_version() >= 4 && !required.contains(input.name)) model.optional_inputs.push_back(std::move(input));
  }
  for (auto& stored : *message.mutable_functions()) {
    Function function = Reader(storage, opsets_of(stored.opset_import(), opsets)).read_function(stored);
    link_nodes(function.body);
    model.functions.insert_or_assign({qualified(stored.domain(), stored.name()), stored.overload()},
                                     std::move(function));
  }
  model.assumptions = storage.assumptions();
  if (!message.has_ir_version())
    model.refusal = {ir::Problem::LoadFailure, "it has no ir_version",
                     std::make_shared<ir::Call>("Model", ir::Site{message.graph().name()})};
  if (message.ir_version() > proto::IR_VERSION) {
    model.doubts.push_back(fmt::format("it has IR version {}, and ONNX Runtime 1.24 loads none after {}",
                                       message.ir_version(), int{proto::IR_VERSION}));
  }
  return model;
}

Model read_model(const Files& files, const std::filesystem::path& path) {
  return read_model(without_weights(files, path), {files, path});
}

}  // namespace shapeproof::onnx
