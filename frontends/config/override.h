// `KEY=VALUE` from the command line.
#pragma once

#include "builder.h"

namespace shapeproof::config {

struct Override {
  enum class Action : uint8_t { Set, Add, Delete };

  std::string text;  ///< As it was given.
  Action action = Action::Set;
  std::string key{};
  std::string value_text{};
  NodePtr value{};               ///< Null for a `~KEY` with no value.
  bool is_group_choice = false;  ///< Composition has used it up.

  ir::InputError error(const std::string& cause) const;
};

/// Both throw ir::InputError, with the override quoted.
Override parse_override(const std::string& text, Reading& reading);
/// Copies the nodes on the way to the key, so that their other aliases stay as they were.
NodePtr apply_override(const NodePtr& root, const Override& change);

}  // namespace shapeproof::config
