// The names and keywords that PyTorch and the other modelled modules really have, as tools/generate/known_names.py
// lists them.
//
// A key is a namespace, such as `torch.nn`, or a signature, such as `torch.nn.Linear()`. The table is searched as the
// text that it is, so it costs nothing until it is asked.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace shapeproof::python::catalogue {

/// A major and a minor version of PyTorch.
using Series = std::pair<int, int>;

/// Those that a project may run with. Empty if it does not say.
using Releases = std::function<const std::vector<Series>&()>;

enum class Presence : uint8_t {
  Present,    ///< In the release that we model, or not listed at all.
  Elsewhere,  ///< In another release, which the project may use.
  Removed,    ///< Only in releases that the project does not use.
  Never,
};

Presence look_up(std::string_view key, std::string_view word, const Releases& releases);

bool covers(std::string_view key);
/// False if it is not covered.
bool is_same_in_all_releases(std::string_view key);
/// Whether the release that we model has it.
bool has(std::string_view key, std::string_view word);
/// The word that this one differs from by a slip of the hand, if any.
std::string_view meant_by(std::string_view key, std::string_view word);

/// Whether a module, or the package that it is in, comes with Python.
inline bool is_standard(std::string_view module) { return has("<standard>", module.substr(0, module.find('.'))); }

}  // namespace shapeproof::python::catalogue
