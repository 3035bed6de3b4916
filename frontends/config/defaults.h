// What one file says about its composition: its `defaults:` list and its `# @package` header.
#pragma once

#include "shapeproof/frontends/omegaconf.h"
#include "tree.h"

namespace shapeproof::config {

/// One entry of the list: `_self_`, `path/file@package` or `optional group@package: option`.
struct Default {
  std::string group{};                 ///< For a file, its folder. Absolute with a leading slash.
  std::vector<std::string> options{};  ///< None for `group: null`.
  std::optional<std::string> package{};
  bool is_group = false;  ///< Whether its option can be overridden.
  bool is_optional = false;
  bool is_override = false;
  Span span{};

  bool is_self() const { return !is_group && group.empty() && options[0] == "_self_"; }
};

/// The options in a string, a list of strings or null. Absent for any other value.
std::optional<std::vector<std::string>> read_options(const Node& value);

/// `group@package`, after any of `optional` and `override`.
Default read_group(std::string_view text);

/// Takes the list out of a file's root. Absent if there is none, or if `defaults` is plainly not Hydra's.
/// Throws ir::InputError.
std::optional<std::vector<Default>> take_defaults(NodePtr& root);

}  // namespace shapeproof::config
