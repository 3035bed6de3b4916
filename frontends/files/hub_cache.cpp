// The layout is huggingface_hub's: `models--OWNER--NAME/refs/REVISION` holds a commit, which names a snapshot.
#include <algorithm>

#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::config {
namespace {

namespace fs = std::filesystem;

fs::path hub_cache() {
  for (const char* name : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}) {
    if (fs::path chosen = path_in_variable(name); !chosen.empty()) return chosen;
  }
  if (const fs::path home = path_in_variable("HF_HOME"); !home.empty()) return home / "hub";
  return users_cache().empty() ? fs::path() : users_cache() / "huggingface/hub";
}

/// These come from the checked program, and must not lead out of the cache.
bool is_plain_name(std::string_view name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || std::string_view("-_./").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return !name.empty() && !name.starts_with('/') && name != "." && name.find("..") == std::string_view::npos &&
         std::ranges::all_of(name, is_plain);
}

}  // namespace

std::optional<fs::path> hub_snapshot(std::string_view model, std::string_view revision) try {
  if (hub_cache().empty() || !is_plain_name(model) || !is_plain_name(revision)) return std::nullopt;
  std::string name = "models--";
  for (const char letter : model) name += letter == '/' ? "--" : std::string(1, letter);
  const fs::path repository = hub_cache() / name;
  const fs::path reference = repository / "refs" / revision;
  const std::string commit = Files().is_file(reference) ? Files().text(reference) : std::string(revision);
  const fs::path snapshot = repository / "snapshots" / commit;
  return is_plain_name(commit) && Files().is_folder(snapshot) ? std::optional(real_path(snapshot)) : std::nullopt;
} catch (const ir::InputError&) {
  return std::nullopt;
}

}  // namespace shapeproof::config
