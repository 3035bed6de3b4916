#include "walk.h"

#include <algorithm>

#include "shapeproof/frontends/ignore.h"
#include "shapeproof/frontends/paths.h"
#include "tracked.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;
using config::IgnoreRules;

class Walker {
 public:
  Walker(const PathTest& is_wanted, const PathTest& is_excluded) : is_wanted_(is_wanted), is_excluded_(is_excluded) {}

  Walk run(const fs::path& folder) && {
    const fs::path real = config::real_path(folder);
    IgnoreRules rules;
    fs::path above = config::git_root(real).value_or(real);
    for (const fs::path& name : real.lexically_relative(above)) {
      if (above == real) break;
      rules = rules_in(above, rules);
      above /= name;
    }
    visit(folder, real, rules, false);
    return std::move(found_);
  }

 private:
  IgnoreRules rules_in(const fs::path& folder, const IgnoreRules& inherited) {
    return inherited.inside({}, folder,
                            [&](const fs::path& file, const char* cause) { found_.failures.push_back({file, cause}); });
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

  void visit(const fs::path& folder, const fs::path& real, const IgnoreRules& inherited, bool is_folder_ignored) {
    const IgnoreRules rules = rules_in(folder, inherited);
    for (const fs::directory_entry& entry : list(folder)) {
      std::error_code error;
      const bool is_folder = entry.is_directory(error);
      const fs::path place = real / entry.path().filename();
      const bool is_ignored = is_folder_ignored || rules.cover(place, is_folder);
      if ((is_ignored && !tracked_.has(place).value_or(false)) || (is_excluded_ && is_excluded_(entry.path())))
        continue;
      if (is_folder) {
        visit(entry.path(), place, rules, is_ignored);
      } else {
        found_.files.push_back(entry.path().lexically_normal());
      }
    }
  }

  const PathTest& is_wanted_;
  const PathTest& is_excluded_;
  Tracked tracked_;
  Walk found_;
};

}  // namespace

Walk walk(const fs::path& folder, const PathTest& is_wanted, const PathTest& is_excluded) {
  return Walker(is_wanted, is_excluded).run(folder);
}

}  // namespace shapeproof
