#pragma once

#include <filesystem>
#include <functional>

#include "shapeproof/ir/builder.h"

namespace shapeproof::onnx {

/// The opsets of the standard domain that the shape rules were written for.
constexpr int64_t kOldestOpset = 7;
constexpr int64_t kNewestOpset = 27;

/// Whether the front end itself handles an operator, through its subgraphs. The others need a rule in the IR.
bool is_control_flow(std::string_view op);

/// Reads a graph without its weights, and returns a function that lowers it to the IR as often as needed.
/// Both may throw ir::InputError.
std::function<void(ir::Builder&)> load(const std::filesystem::path& path);

struct Input {
  std::string name;
  std::optional<int64_t> table_rows{};  ///< Of the smallest stored table that it indexes directly.
};

/// What a caller must feed. May throw ir::InputError.
std::vector<Input> inputs_of(const std::filesystem::path& path);

}  // namespace shapeproof::onnx
