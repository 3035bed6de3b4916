// Protobuf can only parse a message whole, so the weights are cut out first, at the level of the wire format.
#include "wire.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>
#include <onnx/onnx_pb.h>

#include "shapeproof/ir/program.h"

namespace shapeproof::onnx {
namespace {

namespace proto = ::onnx;
using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

constexpr size_t kSmallMessage = 1024;
// Integer tensors may be index tables, whose values matter.
constexpr size_t kLargestIntegerTensor = 1 << 20;
constexpr int kMaxNesting = 96;

/// The messages that lie on a way from a model to a tensor.
enum class Container : uint8_t { Model, Function, Graph, Node, Attribute, SparseTensor, Tensor, None };

Container child_of(Container parent, int field) {
  struct Edge {
    Container parent;
    int field;
    Container child;
  };
  static constexpr auto kEdges = std::to_array<Edge>({
      {Container::Model, proto::ModelProto::kGraphFieldNumber, Container::Graph},
      {Container::Model, proto::ModelProto::kFunctionsFieldNumber, Container::Function},
      {Container::Function, proto::FunctionProto::kNodeFieldNumber, Container::Node},
      {Container::Graph, proto::GraphProto::kNodeFieldNumber, Container::Node},
      {Container::Graph, proto::GraphProto::kInitializerFieldNumber, Container::Tensor},
      {Container::Graph, proto::GraphProto::kSparseInitializerFieldNumber, Container::SparseTensor},
      {Container::Node, proto::NodeProto::kAttributeFieldNumber, Container::Attribute},
      {Container::Attribute, proto::AttributeProto::kTFieldNumber, Container::Tensor},
      {Container::Attribute, proto::AttributeProto::kTensorsFieldNumber, Container::Tensor},
      {Container::Attribute, proto::AttributeProto::kSparseTensorFieldNumber, Container::SparseTensor},
      {Container::Attribute, proto::AttributeProto::kGFieldNumber, Container::Graph},
      {Container::SparseTensor, proto::SparseTensorProto::kValuesFieldNumber, Container::Tensor},
      {Container::SparseTensor, proto::SparseTensorProto::kIndicesFieldNumber, Container::Tensor},
  });
  const auto* edge =
      std::ranges::find_if(kEdges, [&](const Edge& e) { return e.parent == parent && e.field == field; });
  return edge != kEdges.end() ? edge->child : Container::None;
}

struct Field {
  uint32_t tag = 0;
  std::string_view whole{};
  std::string_view payload{};  // if it is length-delimited
  uint64_t number = 0;         // if it is a varint
};

Field take_field(std::string_view& bytes) {
  CodedInputStream stream(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
  Field field{stream.ReadTag()};
  const auto type = WireFormatLite::GetTagWireType(field.tag);
  const bool has_varint = type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED || type == WireFormatLite::WIRETYPE_VARINT;
  if (field.tag == 0 ||
      !(has_varint ? stream.ReadVarint64(&field.number) : WireFormatLite::SkipField(&stream, field.tag))) {
    throw ir::InputError("it is not an ONNX model, or it is damaged");
  }
  auto end = static_cast<size_t>(stream.CurrentPosition());
  if (type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
    if (field.number > bytes.size() - end) throw ir::InputError("it is cut short, or it is not an ONNX model");
    field.payload = bytes.substr(end, field.number);
    end += field.number;
  }
  field.whole = bytes.substr(0, end);
  bytes.remove_prefix(end);
  return field;
}

void append_varint(std::string& out, uint64_t value) {
  std::array<uint8_t, 10> buffer{};
  out.append(buffer.data(), CodedOutputStream::WriteVarint64ToArray(value, buffer.data()));
}

std::string slim_tensor(std::string_view bytes) {
  using Tensor = proto::TensorProto;
  std::string header;
  for (std::string_view rest = bytes; !rest.empty();) {
    const Field field = take_field(rest);
    const int number = WireFormatLite::GetTagFieldNumber(field.tag);
    const bool is_integer =
        number == Tensor::kDataTypeFieldNumber && (field.number == Tensor::INT64 || field.number == Tensor::INT32);
    if (is_integer && bytes.size() <= kLargestIntegerTensor) return std::string(bytes);
    if (number == Tensor::kDimsFieldNumber || number == Tensor::kDataTypeFieldNumber ||
        number == Tensor::kNameFieldNumber)
      header += field.whole;
  }
  return header;
}

std::string slim(std::string_view bytes, Container container, int nesting) {
  if (container == Container::Tensor) return slim_tensor(bytes);
  if (nesting > kMaxNesting) throw ir::InputError("its subgraphs are nested too deeply");
  std::string out;
  while (!bytes.empty()) {
    const Field field = take_field(bytes);
    const Container child = field.payload.size() > kSmallMessage
                                ? child_of(container, WireFormatLite::GetTagFieldNumber(field.tag))
                                : Container::None;
    if (child == Container::None) {
      out += field.whole;
      continue;
    }
    const std::string payload = slim(field.payload, child, nesting + 1);
    append_varint(out, field.tag);
    append_varint(out, payload.size());
    out += payload;
  }
  return out;
}

}  // namespace

std::string without_weights(std::string_view bytes) {
  if (bytes.empty()) throw ir::InputError("the file is empty");
  if (bytes.starts_with("version https://git-lfs"))
    throw ir::InputError("it is a Git LFS pointer, not the model: run `git lfs pull`");
  if (bytes.starts_with("PK\3\4"))
    throw ir::InputError("it is a zip archive, such as a PyTorch checkpoint, not an ONNX model");
  if (bytes.size() > INT32_MAX)
    throw ir::InputError("it is over 2 GiB, which an ONNX file cannot be: save the weights as external data");
  return slim(bytes, Container::Model, 0);
}

}  // namespace shapeproof::onnx
