#pragma once

#include <map>

#include "model.h"

namespace onnx {
class TensorProto;
}  // namespace onnx

namespace shapeproof::onnx {

/// Where the data of a model's tensors lies: in its own file, or in others in its folder.
class Storage {
 public:
  explicit Storage(Folder folder) : folder_(std::move(folder)) {}

  /// Why the runtime could not load a tensor's data. Empty if it could, or if that is assumed.
  std::string fault_of(const ::onnx::TensorProto& tensor);
  /// The data of an external tensor without a fault. Empty if that is not at hand, or not ours to show.
  std::string external_bytes(const ::onnx::TensorProto& tensor);
  /// For the files that are not at hand, and need not be.
  std::vector<std::string> assumptions() const;

 private:
  struct File {
    std::optional<uint64_t> size{};
    std::string fault{};
    std::string excuse{};  ///< Why it is not at hand.
    bool is_private = false;
  };

  const File& file_at(const std::string& location);
  File examine(const std::string& location) const;
  std::string external_fault(const ::onnx::TensorProto& tensor, uint64_t bytes);

  Folder folder_;
  std::map<std::string, File> files_;
};

}  // namespace shapeproof::onnx
