#pragma once

#include <filesystem>
#include <functional>

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::onnx {

/// The opsets of the standard domain that the shape rules were written for.
constexpr int64_t kOldestOpset = 7;
constexpr int64_t kNewestOpset = 27;

/// Whether the front end itself handles an operator, through its subgraphs. The others need a rule in the IR.
bool is_control_flow(std::string_view op);

/// Reads a graph without its weights, and returns a function that lowers it to the IR as often as needed.
/// Both may throw ir::InputError.
std::function<void(ir::Builder&)> load(const Files& files, const std::filesystem::path& path);

/// Reading a graph may fork, and the child would wait for ever on a lock that another thread held.
/// So a thread that runs beside others keeps one of these while it works.
class HoldOffForks {
 public:
  HoldOffForks();
  ~HoldOffForks();
  HoldOffForks(const HoldOffForks&) = delete;
  HoldOffForks& operator=(const HoldOffForks&) = delete;
};

struct Input {
  std::string name;
  std::optional<int64_t> table_rows{};  ///< Of the smallest stored table that it indexes directly.
};

/// What a caller must feed. May throw ir::InputError.
std::vector<Input> inputs_of(const Files& files, const std::filesystem::path& path);

/// A tensor that is full of one value.
struct Feed {
  std::string name;
  std::string type;  ///< As NumPy and PyTorch spell it.
  std::vector<int64_t> shape;
  int64_t value = 0;
};

/// Shapes for inputs, in place of those that the graph states.
using InputShapes = std::map<std::string, std::vector<int64_t>>;

/// The graph's inputs where the dims have these sizes, or else 1. With Fill::Any, what may be indices is 0,
/// and all else is 1. Throws ir::InputError, also for an input that is not a tensor of known rank.
std::vector<Feed> feeds(const std::filesystem::path& path, const std::map<std::string, int64_t>& sizes,
                        ir::Fill fill = ir::Fill::Any, const InputShapes& shapes = {});

/// The graph on those feeds, as a file for the runner. If `node` is not empty, the file ends with that node, or with
/// the one whose subgraph holds it, and has only what that depends on. Nothing if the runtime refuses to load
/// that node for a reason that no tensor shows. May throw ir::InputError.
std::optional<std::string> replay_file(const std::filesystem::path& path, const std::map<std::string, int64_t>& sizes,
                                       ir::Fill fill, const std::string& node, const InputShapes& shapes = {});

}  // namespace shapeproof::onnx
