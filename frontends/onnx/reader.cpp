// From protobuf messages to our own Model.
#include <onnx/onnx_pb.h>
#include <onnx/shape_inference/implementation.h>

#include <algorithm>
#include <set>

#include "literal.h"
#include "model.h"
#include "origin.h"
#include "wire.h"

namespace shapeproof::onnx {
namespace {

namespace proto = ::onnx;
template <class T>
using Repeated = google::protobuf::RepeatedPtrField<T>;
using Opsets = std::map<std::string, int64_t>;

std::string canonical(const std::string& domain) { return domain == "ai.onnx" ? "" : domain; }

std::string qualified(const std::string& domain, const std::string& name) {
  return canonical(domain).empty() ? name : domain + "." + name;
}

Opsets opsets_of(const Repeated<proto::OperatorSetIdProto>& imports, Opsets inherited = {}) {
  for (const auto& import : imports) inherited[canonical(import.domain())] = import.version();
  return inherited;
}

ValueInfo read_info(const proto::ValueInfoProto& message) {
  ValueInfo info{message.name()};
  const proto::TypeProto* type = &message.type();
  if (type->has_optional_type()) type = &type->optional_type().elem_type();
  const bool is_sequence = type->has_sequence_type();
  if (is_sequence) type = &type->sequence_type().elem_type();
  if (!type->has_tensor_type()) return info;

  info.kind = is_sequence ? ValueInfo::Kind::Sequence : ValueInfo::Kind::Tensor;
  info.type = ir::dtype_from_number(type->tensor_type().elem_type());
  if (!type->tensor_type().has_shape()) return info;
  std::vector<StatedDim>& dims = info.dims.emplace();
  for (const auto& dim : type->tensor_type().shape().dim()) {
    const bool is_number = dim.has_dim_value() && dim.dim_value() >= 0;
    // Converters spell "any size" in several ways.
    const bool is_named = dim.dim_param() != "?" && dim.dim_param() != "-1" && dim.dim_param() != "None";
    dims.push_back({is_number ? std::optional(dim.dim_value()) : std::nullopt, is_named ? dim.dim_param() : ""});
  }
  return info;
}

std::vector<ValueInfo> read_infos(const Repeated<proto::ValueInfoProto>& messages) {
  std::vector<ValueInfo> infos;
  for (const auto& message : messages) infos.push_back(read_info(message));
  return infos;
}

std::vector<std::string> taken(Repeated<std::string>& names) {
  return {std::make_move_iterator(names.begin()), std::make_move_iterator(names.end())};
}

/// Takes the names out of the nodes that it reads. They are most of a graph's bytes.
class Reader {
 public:
  Reader(Folder folder, Opsets opsets) : folder_(std::move(folder)), opsets_(std::move(opsets)) {}

  Graph read_graph(proto::GraphProto& message) {
    Graph graph{read_infos(message.input()), read_infos(message.output()), read_infos(message.value_info()), {}};
    graph.nodes.reserve(static_cast<size_t>(message.initializer_size()) + static_cast<size_t>(message.node_size()));
    std::set<std::string_view> stored;
    const auto add_constant = [&](const std::string& name, ir::Literal literal) {
      ir::Call call{"Constant", {name}};
      call.attributes.emplace_back("value", std::move(literal));
      // ONNX Runtime lets a repeated initializer pass.
      if (stored.insert(name).second) graph.nodes.push_back({std::make_shared<ir::Call>(std::move(call)), {}, {name}});
    };
    for (const auto& tensor : message.initializer()) add_constant(tensor.name(), literal_from(tensor, folder_));
    for (const auto& tensor : message.sparse_initializer()) add_constant(tensor.values().name(), literal_from(tensor));
    // Old exporters list every weight as an input too.
    std::erase_if(graph.inputs, [&](const ValueInfo& input) { return stored.contains(input.name); });
    for (auto& node : *message.mutable_node()) graph.nodes.push_back(read_node(node));
    return graph;
  }

  Function read_function(proto::FunctionProto& message) {
    Function function;
    for (const std::string& name : message.input()) function.body.inputs.push_back({name});
    for (const std::string& name : message.output()) function.body.outputs.push_back({name});
    for (auto& node : *message.mutable_node()) function.body.nodes.push_back(read_node(node));
    for (const auto& attribute : message.attribute_proto()) {
      if (std::optional<ir::Attribute> value = read_attribute(attribute))
        function.defaults.emplace_back(attribute.name(), std::move(*value));
    }
    return function;
  }

 private:
  std::optional<ir::Attribute> read_attribute(const proto::AttributeProto& message) const {
    switch (message.type()) {
      case proto::AttributeProto::INT: return message.i();
      case proto::AttributeProto::FLOAT: return double{message.f()};
      case proto::AttributeProto::STRING: return message.s();
      case proto::AttributeProto::INTS: return std::vector<int64_t>(message.ints().begin(), message.ints().end());
      case proto::AttributeProto::FLOATS: return std::vector<double>(message.floats().begin(), message.floats().end());
      case proto::AttributeProto::STRINGS: return ir::Literal{ir::DType::String, {message.strings_size()}};
      case proto::AttributeProto::TENSOR: return literal_from(message.t(), folder_);
      case proto::AttributeProto::SPARSE_TENSOR: return literal_from(message.sparse_tensor());
      default: return std::nullopt;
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
      } else if (std::optional<ir::Attribute> value = read_attribute(attribute)) {
        call.attributes.emplace_back(attribute.name(), std::move(*value));
      }
    }
    node.call = std::make_shared<ir::Call>(std::move(call));
    return node;
  }

  Folder folder_;
  Opsets opsets_;
};

/// Two bytes of a file can become a message of hundreds, so what the messages take is limited too.
google::protobuf::ArenaOptions bounded_arena() {
  constexpr size_t kMaxBytes = size_t{768} << 20;
  thread_local size_t taken = 0;
  google::protobuf::ArenaOptions options;
  options.block_alloc = [](size_t size) {
    if (size > kMaxBytes - taken) throw ir::InputError("its messages take more than 768 MiB of memory");
    void* block = ::operator new(size);
    taken += size;
    return block;
  };
  options.block_dealloc = [](void* block, size_t size) {
    taken -= size;
    ::operator delete(block);
  };
  return options;
}

proto::ModelProto& parse(std::string_view serialised, google::protobuf::Arena& arena) {
  auto& message = *google::protobuf::Arena::Create<proto::ModelProto>(&arena);
  if (!message.ParseFromString(serialised))
    throw ir::InputError("it is damaged, nests subgraphs over 30 deep, or is not an ONNX model");
  if (!message.has_graph()) throw ir::InputError("it holds no graph: it is cut short, or it is not an ONNX model");
  if (message.opset_import().empty()) throw ir::InputError("it names no opset: it may be cut short");
  return message;
}

}  // namespace

std::vector<ValueInfo> infer_outputs(std::string_view model) {
  google::protobuf::Arena arena(bounded_arena());
  proto::ModelProto& message = parse(model, arena);
  for (auto& output : *message.mutable_graph()->mutable_output()) {
    if (output.type().has_tensor_type()) output.mutable_type()->mutable_tensor_type()->clear_shape();
  }
  try {
    proto::shape_inference::InferShapes(message);
  } catch (const std::exception&) {
    return std::vector<ValueInfo>(message.graph().output_size());
  }
  return read_infos(message.graph().output());
}

Model read_model(const Files& files, const std::filesystem::path& path) {
  google::protobuf::Arena arena(bounded_arena());
  proto::ModelProto& message = parse(without_weights(files, path), arena);
  const Folder folder{files, path.parent_path()};
  const Opsets opsets = opsets_of(message.opset_import());
  Model model{Reader(folder, opsets).read_graph(*message.mutable_graph()), opsets.contains("") ? opsets.at("") : 0, {}};
  sort_nodes(model.graph);
  std::set<std::string_view> required;
  for (const ValueInfo& input : model.graph.inputs) required.insert(input.name);
  // Before version 4, every initializer had to be listed as an input.
  for (const auto& input : message.graph().input()) {
    if (message.ir_version() >= 4 && !required.contains(input.name()))
      model.optional_inputs.push_back(read_info(input));
  }
  for (auto& stored : *message.mutable_functions()) {
    Function function = Reader(folder, opsets_of(stored.opset_import(), opsets)).read_function(stored);
    sort_nodes(function.body);
    model.functions.insert_or_assign({qualified(stored.domain(), stored.name()), stored.overload()},
                                     std::move(function));
  }
  return model;
}

}  // namespace shapeproof::onnx
