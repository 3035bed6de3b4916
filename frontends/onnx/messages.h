// Protobuf's own form of a model, for the few files that deal with it.
#pragma once

#include <onnx/onnx_pb.h>

#include "model.h"

namespace shapeproof::onnx {

namespace proto = ::onnx;
template <class T>
using Repeated = google::protobuf::RepeatedPtrField<T>;

/// A serialised model, parsed within a limit on memory. Throws ir::InputError.
class Parsed {
 public:
  explicit Parsed(std::string_view serialised);
  proto::ModelProto& operator*() const { return *message_; }
  proto::ModelProto* operator->() const { return message_; }

 private:
  google::protobuf::Arena arena_;
  proto::ModelProto* message_;
};

std::vector<ValueInfo> read_infos(const Repeated<proto::ValueInfoProto>& messages);

}  // namespace shapeproof::onnx
