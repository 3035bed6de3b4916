#include "global_ignore.h"

#include <cstdlib>

#include "../system/git.h"
#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

fs::path global_ignore_file(const fs::path& repository) {
  const std::string chosen = run_git(repository, {"config", "--path", "--get", "core.excludesFile"});
  if (!chosen.empty()) return repository / chosen.substr(0, chosen.size() - 1);
  const char* settings = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  return (settings && *settings ? settings : fs::path(home ? home : "/") / ".config") / "git/ignore";
}

Patterns read_global_ignore(const fs::path& repository) try {
  Patterns patterns;
  const std::string text = Files().text(global_ignore_file(repository));
  for (const std::string_view line : split(text, '\n')) patterns.add(line);
  return patterns;
} catch (const ir::InputError&) {
  return {};
}

}  // namespace

bool GlobalIgnore::covers(const fs::path& place, const fs::path& repository) const {
  std::call_once(is_read_, [&] { patterns_ = read_global_ignore(repository); });
  return patterns_.covers(place.lexically_relative(repository).native(), Files().is_folder(place));
}

}  // namespace shapeproof
