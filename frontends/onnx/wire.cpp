// Protobuf can only parse a message whole, so the weights are cut out first, at the level of the wire format.
#include "wire.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "../data/reader.h"
#include "messages.h"

namespace shapeproof::onnx {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

constexpr size_t kSmallMessage = 1024;
// Integer tensors may be index tables, whose values matter.
constexpr size_t kLargestIntegerTensor = 1 << 20;
constexpr size_t kMaxIntegerBytes = 32 << 20;
constexpr size_t kUsualSize = 2 << 20;
constexpr size_t kMaxKeptBytes = 256 << 20;
constexpr size_t kMaxNodes = 1'000'000;
constexpr int kMaxNesting = 96;
// A tag and a length.
constexpr size_t kLongestHeader = 15;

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

struct Extent {
  size_t start = 0;
  size_t size = 0;
};

struct Field {
  uint32_t tag = 0;
  Extent whole{};
  Extent payload{};     // if it is length-delimited
  uint64_t number = 0;  // if it is a varint
};

std::string varint(uint64_t value) {
  std::array<uint8_t, 10> buffer{};
  return {buffer.data(), CodedOutputStream::WriteVarint64ToArray(value, buffer.data())};
}

class Slimmer {
 public:
  explicit Slimmer(data::Reader& file) : file_(file) {}

  std::string slim_model() && {
    out_.reserve(std::min<size_t>(file_.size(), kUsualSize));
    slim({0, file_.size()}, Container::Model, 0);
    return std::move(out_);
  }

 private:
  void slim(Extent message, Container container, int nesting) {
    if (container == Container::Tensor) return slim_tensor(message);
    if (nesting > kMaxNesting) throw ir::InputError("its subgraphs are nested too deeply");
    while (message.size > 0) {
      const Field field = take_field(message);
      const Container child = child_of(container, WireFormatLite::GetTagFieldNumber(field.tag));
      const bool is_node = child == Container::Node || (container == Container::Graph && child != Container::None);
      if (is_node && ++nodes_ > kMaxNodes) throw ir::InputError("it has more than a million nodes and weights");
      if (child == Container::None || field.payload.size <= kSmallMessage) {
        keep(field.whole);
        continue;
      }
      out_ += varint(field.tag);
      const size_t start = out_.size();
      slim(field.payload, child, nesting + 1);
      out_.insert(start, varint(out_.size() - start));
    }
  }

  Field take_field(Extent& rest) {
    const std::string_view header = file_.exactly(rest.start, std::min(rest.size, kLongestHeader));
    CodedInputStream stream(reinterpret_cast<const uint8_t*>(header.data()), static_cast<int>(header.size()));
    Field field{stream.ReadTag()};
    const auto type = WireFormatLite::GetTagWireType(field.tag);
    const bool has_varint =
        type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED || type == WireFormatLite::WIRETYPE_VARINT;
    if (field.tag == 0 ||
        !(has_varint ? stream.ReadVarint64(&field.number) : WireFormatLite::SkipField(&stream, field.tag))) {
      throw ir::InputError("it is not an ONNX model, or it is damaged");
    }
    auto end = static_cast<size_t>(stream.CurrentPosition());
    if (type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      if (field.number > rest.size - end) throw ir::InputError("it is cut short, or it is not an ONNX model");
      field.payload = {rest.start + end, field.number};
      end += field.number;
    }
    field.whole = {rest.start, end};
    rest = {rest.start + end, rest.size - end};
    return field;
  }

  void keep(Extent extent) {
    kept_bytes_ += extent.size;
    if (kept_bytes_ > kMaxKeptBytes) throw ir::InputError("it holds more than 256 MiB beside its weights");
    out_ += file_.exactly(extent.start, extent.size);
  }

  void slim_tensor(Extent tensor) {
    using Tensor = proto::TensorProto;
    const bool has_room = tensor.size <= std::min(kLargestIntegerTensor, kMaxIntegerBytes - integer_bytes_);
    const size_t start = out_.size();
    std::optional<std::string> cut;
    for (Extent rest = tensor; rest.size > 0;) {
      const Field field = take_field(rest);
      const int number = WireFormatLite::GetTagFieldNumber(field.tag);
      const bool is_integer =
          number == Tensor::kDataTypeFieldNumber && (field.number == Tensor::INT64 || field.number == Tensor::INT32);
      if (is_integer && has_room) {
        integer_bytes_ += tensor.size;
        out_.resize(start);
        return keep(tensor);
      }
      switch (number) {
        case Tensor::kDimsFieldNumber:
        case Tensor::kDataTypeFieldNumber:
        case Tensor::kNameFieldNumber:
        case Tensor::kDataLocationFieldNumber:
        case Tensor::kExternalDataFieldNumber: keep(field.whole); break;
        case Tensor::kRawDataFieldNumber: cut = std::to_string(field.payload.size); break;
        default: cut = cut.value_or("");
      }
    }
    if (!cut) return;
    Tensor note;
    proto::StringStringEntryProto& entry = *note.add_external_data();
    entry.set_key(kCutBytes);
    entry.set_value(*cut);
    out_ += note.SerializeAsString();
  }

  data::Reader& file_;
  std::string out_;
  size_t nodes_ = 0;
  size_t kept_bytes_ = 0;
  size_t integer_bytes_ = 0;
};

}  // namespace

std::string without_weights(const Files& files, const std::filesystem::path& path) {
  data::Reader file = data::open_in_parts(files, path);
  const std::string_view start = file.up_to(0, data::Reader::kWindow);
  if (start.empty()) throw ir::InputError("the file is empty");
  if (is_lfs_pointer(start)) throw ir::InputError("it is a Git LFS pointer, not the model: run `git lfs pull`");
  if (start.starts_with("PK\3\4"))
    throw ir::InputError("it is a zip archive, such as a PyTorch checkpoint, not an ONNX model");
  if (file.size() > INT32_MAX)
    throw ir::InputError("it is over 2 GiB, which an ONNX file cannot be: save the weights as external data");
  return Slimmer(file).slim_model();
}

}  // namespace shapeproof::onnx
