// A graph as a server sees it through ONNX Runtime: what it reports of its inputs and outputs, and runs on given
// inputs.
#pragma once

#include "model.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::onnx {

/// A size as the runtime reports it, which is -1 unless it is a number.
/// For an output, that depends on how far the runtime's optimiser and shape inference get.
struct ReportedSize {
  int64_t likely;
  std::optional<int64_t> otherwise{};
  bool may_be_any = false;
};

struct Reported {
  std::string name;
  bool is_tensor;
  ir::DType type;
  /// Empty for a scalar, and also for an input of unknown rank. Unset if we cannot tell.
  std::optional<std::vector<ReportedSize>> sizes;
};

class Session {
 public:
  /// Throws ir::InputError.
  Session(const Files& files, std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const std::vector<Reported>& inputs() const { return inputs_; }
  /// The inputs that have a stored value to fall back on.
  const std::vector<Reported>& optional_inputs() const { return optional_inputs_; }
  const std::vector<Reported>& outputs() const { return outputs_; }

  /// The size that the graph gives an open axis of an input, over dims of the graph's own names.
  std::optional<Expr> stated_size(ir::Workspace& workspace, std::string_view input, size_t axis_from_last) const;
  /// `feeds` has a value for each of inputs(). The nodes' names start with `scope > `, unless that is empty.
  std::map<std::string, ir::ValueId> run(ir::Builder& builder, const std::map<std::string, ir::ValueId>& feeds,
                                         const std::string& scope) const;

 private:
  std::filesystem::path path_;
  Model model_;
  std::vector<Reported> inputs_;
  std::vector<Reported> optional_inputs_;
  std::vector<Reported> outputs_;
};

}  // namespace shapeproof::onnx
