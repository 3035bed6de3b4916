#include "walk.h"

#include <algorithm>
#include <ranges>

#include "patterns.h"
#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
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

class Walker {
 public:
  Walker(const PathTest& is_wanted, const PathTest& is_excluded) : is_wanted_(is_wanted), is_excluded_(is_excluded) {}

  Walk run(const fs::path& folder) && {
    const fs::path real = config::real_path(folder);
    Rules rules;
    fs::path above = config::git_root(real).value_or(real);
    for (const fs::path& name : real.lexically_relative(above)) {
      if (above == real) break;
      rules = rules_in(above, above, std::move(rules));
      above /= name;
    }
    visit(folder, real, rules);
    return std::move(found_);
  }

 private:
  struct IgnoreFile {
    size_t prefix_length;  ///< Of the real path of its folder, with the slash after it.
    Patterns patterns{};
  };
  /// The later a file, the nearer it is and the more it counts.
  using Rules = std::vector<std::shared_ptr<const IgnoreFile>>;

  Rules rules_in(const fs::path& folder, const fs::path& real, Rules inherited) {
    std::error_code ignored;
    if (fs::exists(folder / ".git", ignored)) {
      // A repository inside another has only its own rules.
      inherited.clear();
      read(exclude_file(folder), real, inherited);
    }
    // Git does not follow a link here.
    if (!fs::is_symlink(folder / ".gitignore", ignored)) read(folder / ".gitignore", real, inherited);
    return inherited;
  }

  void read(const fs::path& path, const fs::path& real_folder, Rules& rules) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return;
    try {
      const std::string text = Files().text(path);
      IgnoreFile file{(real_folder / "").native().size()};
      for (const auto line : std::views::split(text, '\n')) file.patterns.add({line.begin(), line.end()});
      rules.push_back(std::make_shared<const IgnoreFile>(std::move(file)));
    } catch (const ir::InputError& error) {
      found_.failures.push_back({path.lexically_normal(), error.what()});
    }
  }

  static bool is_ignored(const fs::path& real, bool is_folder, const Rules& rules) {
    for (const auto& file : std::views::reverse(rules)) {
      const std::string_view path = std::string_view(real.native()).substr(file->prefix_length);
      if (const std::optional<bool> decision = file->patterns.decide(path, is_folder)) return *decision;
    }
    return false;
  }

  std::vector<fs::directory_entry> list(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
      // A folder of data may hold millions of files, which need not be kept or sorted.
      std::error_code ignored;
      const bool is_candidate = at->is_directory(ignored)
                                    ? !at->is_symlink(ignored) && !at->path().filename().native().starts_with('.')
                                    : is_wanted_(at->path());
      if (is_candidate) entries.push_back(*at);
    }
    if (error) found_.failures.push_back({folder, "cannot list it: " + error.message()});
    std::ranges::sort(entries);
    return entries;
  }

  void visit(const fs::path& folder, const fs::path& real, const Rules& inherited) {
    const Rules rules = rules_in(folder, real, inherited);
    for (const fs::directory_entry& entry : list(folder)) {
      std::error_code ignored;
      const bool is_folder = entry.is_directory(ignored);
      const fs::path real_entry = real / entry.path().filename();
      if (is_ignored(real_entry, is_folder, rules) || (is_excluded_ && is_excluded_(entry.path()))) continue;
      if (is_folder) {
        visit(entry.path(), real_entry, rules);
      } else {
        found_.files.push_back(entry.path().lexically_normal());
      }
    }
  }

  const PathTest& is_wanted_;
  const PathTest& is_excluded_;
  Walk found_;
};

}  // namespace

Walk walk(const fs::path& folder, const PathTest& is_wanted, const PathTest& is_excluded) {
  return Walker(is_wanted, is_excluded).run(folder);
}

}  // namespace shapeproof
