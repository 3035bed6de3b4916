// A replay file, as docs/confirm.md describes it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace shapeproof::runner {

/// The replay file is malformed.
struct BadReplay : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct TensorSpec {
  std::string type;
  std::vector<int64_t> shape{};
  std::vector<int64_t> integers{};  ///< Both are empty where the values do not matter, as for weights.
  std::vector<double> reals{};
  bool is_filled = false;  ///< One value stands for every element.
  bool is_number = false;  ///< A Python number, which counts for less in type promotion.
};

struct Graph;

using Attribute = std::variant<int64_t, double, std::string, std::vector<int64_t>, std::vector<double>, TensorSpec,
                               std::shared_ptr<const Graph>>;

/// `add` for `aten.add`. A step of ours such as `DataParallel.gather` keeps its name.
inline std::string without_namespace(const std::string& op) {
  return op.starts_with("aten.") ? op.substr(op.find('.') + 1) : op;
}

/// Which overload of a PyTorch operator is called, and what its inputs stand for.
struct Signature {
  struct Operand {
    std::string parameter;  ///< The items of a list of tensors share one.
    int64_t count = 1;      ///< How often such an item occurs in a row.
  };

  std::string name;
  std::string overload{};
  std::vector<Operand> operands{};  ///< One for each input.
};

struct Operation {
  std::string op;
  std::string id;
  int64_t opset = 0;
  std::vector<std::string> inputs{};  ///< An empty name is an input or an output that is left out.
  std::vector<std::string> outputs{};
  std::map<std::string, Attribute, std::less<>> attributes{};
  std::optional<Signature> signature{};  ///< ONNX's operators have none, nor has any in a file of version 1.
};

struct Graph {
  std::vector<std::string> inputs{};
  std::vector<Operation> operations{};
  std::vector<std::string> outputs{};
};

/// Throws BadReplay.
Graph parse_replay(std::istream& text);

}  // namespace shapeproof::runner
