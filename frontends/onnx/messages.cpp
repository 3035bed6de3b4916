#include "messages.h"

namespace shapeproof::onnx {
namespace {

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

ValueInfo read_info(const proto::ValueInfoProto& message) {
  ValueInfo info{message.name()};
  const proto::TypeProto* type = &message.type();
  info.is_optional = type->has_optional_type();
  if (info.is_optional) type = &type->optional_type().elem_type();
  const bool is_sequence = type->has_sequence_type();
  if (is_sequence) type = &type->sequence_type().elem_type();
  if (!type->has_tensor_type()) return info;

  info.kind = is_sequence ? ValueInfo::Kind::Sequence : ValueInfo::Kind::Tensor;
  info.type = ir::dtype_from_number(type->tensor_type().elem_type());
  info.lacks_element_type = type->tensor_type().elem_type() == proto::TensorProto::UNDEFINED;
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

}  // namespace

Parsed::Parsed(std::string_view serialised)
    : arena_(bounded_arena()), message_(google::protobuf::Arena::Create<proto::ModelProto>(&arena_)) {
  if (!message_->ParseFromString(serialised))
    throw ir::InputError("it is damaged, nests subgraphs over 30 deep, or is not an ONNX model");
  if (!message_->has_graph()) throw ir::InputError("it holds no graph: it is cut short, or it is not an ONNX model");
  if (message_->opset_import().empty()) throw ir::InputError("it names no opset: it may be cut short");
}

std::vector<ValueInfo> read_infos(const Repeated<proto::ValueInfoProto>& messages) {
  std::vector<ValueInfo> infos;
  for (const auto& message : messages) infos.push_back(read_info(message));
  return infos;
}

}  // namespace shapeproof::onnx
