// What a framework's own loader makes of a config. Ours reads more than any of them, so that it can say what is wrong.
#pragma once

#include <algorithm>

#include "shapeproof/frontends/config.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::config {

enum class Loader : uint8_t {
  Unknown,
  PythonJson,
  Hjson,  ///< As DeepSpeed calls it.
  PyYaml,
  OmegaConf,
};

struct Objection {
  Span span;
  std::string message;
  std::string help{};
  bool is_fatal = true;
};

struct Loading {
  Loader loader = Loader::Unknown;
  std::vector<Objection> objections{};
  /// Whether reading a value that `is_dangling` raises. Another file may yet bring what it refers to.
  bool dangling_raises = false;

  bool fails() const { return std::ranges::any_of(objections, &Objection::is_fatal); }
};

struct Framework {
  std::string_view name;
  Loader loader;
  /// Whether it surely reads all that is under this entry.
  bool (*reads)(const Node::Entry& entry) = nullptr;
};

/// A file in another format than the loader's is taken to be converted on its way there.
Loading load_as(const Framework& framework, const Document& document, const Files& files);

/// For a config of no known framework: OmegaConf if it shows the signs, or else Unknown.
Loader likely_loader(const Document& document);

/// Text that no YAML reader takes, unlike text that is beyond ours.
struct InvalidYaml : ir::InputError {
  explicit InvalidYaml(const ir::InputError& error) : ir::InputError(error) {}
};

/// What PyYAML's safe loader builds from a file's text. Throws InvalidYaml, or another ir::InputError.
NodePtr parse_as_pyyaml(const std::shared_ptr<const File>& file);

}  // namespace shapeproof::config
