// An ONNX graph as a program sees it through ONNX Runtime's InferenceSession.
#pragma once

#include <map>

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::onnx {

struct Model;

/// An input or an output, as the graph states it.
struct Port {
  /// A number, a name, or neither.
  using Size = std::variant<std::monostate, int64_t, std::string>;

  std::string name;
  ir::DType type;  ///< Unknown unless it is a tensor.
  std::optional<std::vector<Size>> shape;
};

class FedGraph {
 public:
  /// Throws ir::InputError.
  FedGraph(const Files& files, const std::filesystem::path& path);

  std::vector<Port> inputs() const;
  /// The inputs that have a stored value to fall back on.
  std::vector<Port> optional_inputs() const;
  std::vector<Port> outputs() const;
  /// Why the runtime does not load it. Empty if it does.
  std::string refusal() const;

  /// Takes a value for each of inputs(), and gives one for each of outputs(), or none if the graph is not followed.
  std::vector<ir::ValueId> run(ir::Builder& builder, const std::vector<ir::ValueId>& feeds) const;

 private:
  std::shared_ptr<const Model> model_;
};

}  // namespace shapeproof::onnx
