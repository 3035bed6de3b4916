// The kinds of value that the parts of `shapeproof.yaml` share. Each reader throws ir::InputError, with the line.
#pragma once

#include <array>
#include <span>

#include "settings.h"
#include "shapeproof/frontends/config.h"

namespace shapeproof::project_values {

using config::Node;
using config::NodePtr;
using Kind = Node::Kind;

inline constexpr auto kTopKeys =
    std::to_array<std::string_view>({"dims", "gpus", "memory", "pipeline", "python-path", "data", "rules", "jobs",
                                     "scripts", "effects", "exclude", "overrides", "version"});

/// The folder that paths start from.
struct Root {
  Files files;
  std::filesystem::path path;
};

[[noreturn]] void fail(const Node& node, const std::string& cause);

/// A key with nothing after it counts as an empty map or list.
const std::vector<Node::Entry>& entries_of(const Node& node, const char* expectation);
/// One value stands for a list of one.
std::vector<NodePtr> one_or_more(const NodePtr& node);
std::string text_of(const Node& node, const std::string& expectation);
void check_keys(const Node& map, std::span<const std::string_view> known);

/// A `type` of `none` takes a file or a folder.
std::filesystem::path read_path(const Node& node, const char* expectation, const Root& root,
                                std::filesystem::file_type type);
void read_dims(const Node& map, Settings& settings);

}  // namespace shapeproof::project_values
