#include "shapeproof/frontends/ignore.h"

#include <ranges>

#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::config {
namespace {

namespace fs = std::filesystem;

/// The path that one of git's one-line files points to, from the folder that holds the file.
fs::path pointed_to(const fs::path& file, std::string_view prefix) {
  const std::string text = Files().text(file);
  const std::string line = text.substr(0, text.find('\n'));
  return file.parent_path() / line.substr(line.starts_with(prefix) ? prefix.size() : 0);
}

/// In a submodule or a linked work tree, `.git` is a file that says where the repository is.
fs::path exclude_file(const fs::path& root) {
  fs::path git = root / ".git";
  std::error_code ignored;
  try {
    if (fs::is_regular_file(git, ignored)) git = pointed_to(git, "gitdir: ");
    if (fs::is_regular_file(git / "commondir", ignored)) git = pointed_to(git / "commondir", "");
  } catch (const ir::InputError&) {
    return {};
  }
  return git / "info" / "exclude";
}

}  // namespace

IgnoreRules IgnoreRules::inside(const Files& files, const fs::path& folder, const Complaint& complain) const {
  IgnoreRules rules = *this;
  const auto read = [&](const Files& from, const fs::path& path) {
    if (!from.is_file(path)) return;
    try {
      const std::string text = from.text(path);
      IgnoreFile file{(real_path(folder) / "").native().size()};
      for (const auto line : std::views::split(text, '\n')) file.patterns.add({line.begin(), line.end()});
      rules.files_.push_back(std::make_shared<const IgnoreFile>(std::move(file)));
    } catch (const ir::InputError& error) {
      if (complain) complain(path.lexically_normal(), error.what());
    }
  };
  std::error_code ignored;
  if (fs::exists(folder / ".git", ignored)) {
    // A repository inside another has only its own rules.
    rules.files_.clear();
    read({}, exclude_file(folder));
  }
  // Git does not follow a link here.
  const fs::path own = folder / ".gitignore";
  if (!fs::is_symlink(own, ignored) || files.has_stand_in(own)) read(files, own);
  return rules;
}

bool IgnoreRules::cover(const fs::path& place, bool is_folder) const {
  for (const auto& file : std::views::reverse(files_)) {
    const std::string_view path = std::string_view(place.native()).substr(file->prefix_length);
    if (const std::optional<bool> decision = file->patterns.decide(path, is_folder)) return *decision;
  }
  return false;
}

const std::optional<IgnoreRules>& Ignores::rules_in(const fs::path& folder, const fs::path& root) const {
  const auto [entry, is_new] = known_.try_emplace({folder, root});
  if (!is_new) return entry->second;
  const std::optional<IgnoreRules> above = folder == root ? IgnoreRules() : rules_in(folder.parent_path(), root);
  if (above && !above->cover(folder, true)) entry->second = above->inside(files_, folder);
  return entry->second;
}

bool Ignores::cover(const fs::path& path, const fs::path& top) const {
  const fs::path place = place_of(path);
  const fs::path parent = place.parent_path();
  const std::scoped_lock lock(mutex_);
  const std::optional<IgnoreRules>& rules =
      rules_in(parent, git_root(parent).value_or(is_within(parent, top) ? top : parent));
  std::error_code ignored;
  return !rules || rules->cover(place, fs::is_directory(place, ignored));
}

}  // namespace shapeproof::config
