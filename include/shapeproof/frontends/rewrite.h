// Changing a config's text without touching its comments or layout.
#pragma once

#include "shapeproof/frontends/config.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::config {

struct FileEdit {
  std::shared_ptr<const File> file;
  TextEdit edit;
};

/// The change that writes a JSON value at a key: it replaces a scalar, adds or drops items of a list, or adds the key.
/// `old` is the value there now, if any. This goes by how configs are usually laid out, so the caller must load the
/// result and compare.
std::optional<FileEdit> plan_edit(const NodePtr& root, const std::string& key, const NodePtr& old,
                                  const std::string& json);

/// The dotted keys at which two configs differ, in order. A list or a map whose length differs counts as one value.
std::vector<std::string> differing_keys(const Node& before, const Node& after, const std::string& key = "");

/// The column just past what a node's span points at: its text, or its key. The span must be in a file.
size_t end_column(const Node& node);

}  // namespace shapeproof::config
