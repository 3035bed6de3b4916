// A JSON or YAML config as its framework would see it, with the place where each value was written.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace shapeproof::config {

struct File {
  std::string path;
  std::string text;  ///< As read_text() gives it.
};

struct Span {
  std::shared_ptr<const File> file{};  ///< Null for a value from an override.
  size_t line = 0;                     ///< From 1.
  size_t column = 0;                   ///< From 1, in code points.
};

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// A reference or an alias is the very node that it names, so blame lands on the line that holds the value.
struct Node {
  enum class Kind : uint8_t { Null, Bool, Integer, Float, String, List, Map, Unknown };

  struct Entry {
    NodePtr key;  ///< A scalar.
    NodePtr value;
  };

  Kind kind = Kind::Null;
  int64_t integer = 0;  ///< Also of a Bool.
  double real = 0;
  std::string text{};  ///< A String, or why the value is Unknown.
  std::vector<NodePtr> items{};
  std::vector<Entry> entries{};

  std::string key{};  ///< Dotted, as `--set` takes it: where the value is written, not where it is referred to.
  Span span{};        ///< Of a scalar's text. For a list or a map, of its key if it has one.

  /// For a value that `${...}` computes: the resolver (empty for text with references in it) and what went in.
  std::string resolver{};
  std::vector<NodePtr> operands{};
  /// What the value rests on, such as "BATCH_SIZE is not set in the environment".
  std::string assumption{};
};

/// The node at a dotted key, in which integers index lists. Null if there is none.
NodePtr find(const NodePtr& root, std::string_view key);

struct Document {
  NodePtr root;
  std::vector<std::shared_ptr<const File>> files{};  ///< The main file, then those that `defaults:` brought in.
};

/// Whether the name is that of a JSON or YAML file.
bool has_config_name(const std::filesystem::path& path);

/// Reads a file, composes its `defaults:`, applies `KEY=VALUE` overrides and resolves `${...}`.
/// Throws ir::InputError.
Document load(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

}  // namespace shapeproof::config
