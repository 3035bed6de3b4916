// A JSON or YAML config as its framework would see it, with the place where each value was written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::config {

struct File {
  std::string path;
  std::string text;  ///< As decode_text() gives it.
  Encoding encoding = Encoding::Utf8;
};

struct Span {
  std::shared_ptr<const File> file{};  ///< Null for a value from an override.
  size_t line = 0;                     ///< From 1.
  size_t column = 0;                   ///< From 1, in code points.
};

/// What a walk over a node meets, with an alias or a reference counted each time. Loading keeps it within limits.
struct Extent {
  size_t values = 0;
  size_t bytes = 0;
  size_t depth = 0;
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
  /// Of an Unknown: it is a `${...}` that leads nowhere, so that OmegaConf raises when it is read.
  bool is_dangling = false;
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

  /// For a map that may have more entries than these, as when one of the `defaults:` is not on disk: the Unknown
  /// node that stands for the value at any other key.
  NodePtr rest{};
  Extent extent{};
};

/// The node at a dotted key, in which integers index lists. Null if there is none, and Unknown if that is not known.
NodePtr find(const NodePtr& root, std::string_view key);

/// What Python's str() gives for a value with nothing Unknown in it.
std::string to_text(const Node& node);

/// Nothing if JSON cannot hold the value, or if part of it is Unknown.
std::optional<std::string> to_json(const Node& node);

/// Whether two values are equal, wherever they are written. Unknown ones are if their reasons are.
bool same_value(const Node& a, const Node& b);

/// What to say when a value that `is_dangling` is read.
inline std::string why_unreadable(const Node& node) { return "OmegaConf cannot read " + node.key + ": " + node.text; }

/// Something that we read, and that a framework's own loader may not.
struct Quirk {
  enum class Kind : uint8_t {
    Comment,       ///< In JSON.
    DuplicateKey,  ///< The subject is the key.
    Tab,           ///< In YAML, between tokens.
    HiddenHeader,  ///< `# @package` after a byte order mark.
    Clash,         ///< Between the entries of `defaults:`. The subject says how.
  };

  Kind kind;
  Span span;
  std::string subject{};
};

struct Document {
  /// A string with `${...}` in it.
  struct Reference {
    NodePtr written;
    NodePtr value;
  };
  /// An entry of `defaults:`, and a file that it brought in.
  struct Inclusion {
    Span entry;
    std::string path;
  };
  /// An entry of `defaults:` whose file would lie in the project, and is not there.
  struct Absence {
    Span entry;
    std::filesystem::path path;
    bool is_of_group;
  };

  NodePtr root;
  std::vector<std::shared_ptr<const File>> files{};  ///< The main file, then those that `defaults:` brought in.
  std::vector<Inclusion> inclusions{};
  std::vector<Absence> absences{};
  std::vector<Reference> references{};
  std::vector<Quirk> quirks{};
  NodePtr unresolved{};         ///< Of YAML: the root with `${...}` and `???` as text.
  bool is_composed = false;     ///< Its `defaults:` are plainly Hydra's.
  bool expects_parent = false;  ///< Its header or its `defaults:` make sense only within another file's.
};

/// Whether the name is that of a JSON file, of a YAML file, and of either.
bool has_json_name(const std::filesystem::path& path);
bool has_yaml_name(const std::filesystem::path& path);
bool has_config_name(const std::filesystem::path& path);

/// A change to a written value, as if made in its file: unlike with an override, the aliases of the value follow.
struct Edit {
  std::string key;    ///< The `key` of the node.
  std::string value;  ///< As JSON.
  Span span{};        ///< The `span` of the node. Optional: it picks one where several files write the key.
};

/// Reads a file, composes its `defaults:`, applies `KEY=VALUE` overrides and resolves `${...}`.
/// Throws ir::InputError.
Document load(const Files& files, const std::filesystem::path& path, const std::vector<std::string>& overrides = {},
              const std::vector<Edit>& edits = {});

/// The config of a pipeline that has no file: only what the overrides set. Throws ir::InputError.
Document from_overrides(const std::vector<std::string>& overrides);

/// Reads a file as it is written: `defaults:`, `${...}` and `???` are ordinary data. Throws ir::InputError.
Document load_verbatim(const Files& files, const std::filesystem::path& path);

}  // namespace shapeproof::config
