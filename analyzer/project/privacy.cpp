#include "privacy.h"

#include <algorithm>

#include "global_ignore.h"
#include "libraries.h"
#include "shapeproof/frontends/ignore.h"
#include "shapeproof/frontends/paths.h"
#include "tracked.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;
using config::Access;
using config::Asker;

bool is_hidden(const fs::path& file) { return file.filename().native().starts_with('.'); }

/// Such as `.ssh/id_rsa`.
bool is_in_hidden_folder(const fs::path& file, const fs::path& root) {
  return !root.empty() && std::ranges::any_of(file.parent_path().lexically_relative(root),
                                              [](const fs::path& name) { return name != "." && is_hidden(name); });
}

/// Hidden files that decide a verdict, are often untracked, and hold only a version or patterns.
bool is_harmless(const fs::path& file) {
  return file.filename() == ".python-version" || file.filename() == ".gitignore";
}

bool is_annexed(const fs::path& real) { return real.native().find("/.git/annex/objects/") != std::string::npos; }

/// git-annex and Hugging Face's cache keep a file's content elsewhere, and link to it.
bool is_in_store(const fs::path& path, const fs::path& real) {
  return is_annexed(real) || config::hub_store_for(config::real_path(path.parent_path())) == real.parent_path();
}

class Guard {
 public:
  Guard(const Consent& consent, std::optional<Files> base) : opened_(consent.allowed) {
    if (base) on_base_.emplace(std::move(*base));
    for (const fs::path& path : consent.named) open(path);
  }

  Access access(const fs::path& path, const fs::path& root, Asker asker) const {
    const fs::path real = config::real_path(path);
    const auto holds_it = [&](const fs::path& opened) { return config::is_within(real, opened); };
    if (std::ranges::any_of(opened_, holds_it) || is_harmless(real)) return Access::Text;
    // A pull request can track a `.env` of its own, which CI then fills.
    const bool is_concealed =
        is_hidden(real) || (asker == Asker::Program && is_in_hidden_folder(real, root) && !is_annexed(real));
    if (is_concealed && !root.empty() && (is_ignored(real, root) || !tracked_.has(real).value_or(false)))
      return Access::Nothing;
    if (asker == Asker::Checker && is_in_store(path, real)) return Access::Text;
    if (root.empty() ? !tracked_.has_link_on(path) : !is_private(path, real, root, asker)) return Access::Text;
    if (is_concealed) return Access::Nothing;
    return !root.empty() && is_installed(real, root) ? Access::Text : Access::Sizes;
  }

 private:
  void open(const fs::path& named) {
    if (tracked_.has_link_on(named)) return;
    for (const fs::path& link : config::links_on(named)) users_links_.insert(link);
    const fs::path real = config::real_path(named);
    if (!Files().is_folder(real) || is_users_folder(real)) opened_.push_back(real);
  }

  bool is_users_folder(const fs::path& folder) const {
    return config::git_root(folder) != folder && now_.cover(folder) && (!on_base_ || on_base_->cover(folder)) &&
           !tracked_.has(folder).value_or(true);
  }

  bool is_ignored(const fs::path& place, const fs::path& root) const {
    const std::optional<fs::path> repository = config::git_root(place.parent_path());
    return now_.cover(place, root) || (on_base_ && on_base_->cover(place, root)) ||
           (repository && global_.covers(place, *repository));
  }

  bool is_private(const fs::path& path, const fs::path& real, const fs::path& root, Asker asker) const {
    const auto is_projects = [&](const fs::path& link) {
      return config::is_within(link, root) && !users_links_.contains(link);
    };
    const bool is_aimed_at = asker == Asker::Program || std::ranges::any_of(config::links_on(path), is_projects);
    // The file, and then each repository that it lies in, since a private one may have been cloned into the project.
    for (fs::path place = real;;) {
      const std::optional<fs::path> repository = config::git_root(place.parent_path());
      // Without git nothing is tracked, and most links are as harmless as those between tracked files.
      const bool is_suspect = (is_aimed_at && repository) || is_ignored(place, root);
      if (is_suspect && !tracked_.has(place).value_or(false)) return true;
      if (!repository || !config::is_within(repository->parent_path(), root)) return false;
      place = *repository;
    }
  }

  /// Only an untracked folder counts, since a pull request could dress any other up as an environment.
  bool is_installed(const fs::path& file, const fs::path& root) const {
    const bool is_record = file.filename() == "METADATA" && file.parent_path().extension() == ".dist-info";
    if (file.extension() != ".py" && !is_record) return false;
    for (fs::path folder = file.parent_path(); folder != root; folder = folder.parent_path()) {
      if (has_packages(folder)) return !tracked_.has(folder).value_or(false);
    }
    return false;
  }

  Tracked tracked_;
  std::vector<fs::path> opened_;
  std::set<fs::path> users_links_;
  config::Ignores now_;
  GlobalIgnore global_;
  std::optional<config::Ignores> on_base_;
};

}  // namespace

config::Privacy privacy_for(const Consent& consent, std::optional<Files> base) {
  return std::bind_front(&Guard::access, std::make_shared<const Guard>(consent, std::move(base)));
}

config::Privacy privacy_in_editor() {
  return [in_public = privacy_for({})](const fs::path& path, const fs::path& root, Asker asker) {
    const bool may_be_hidden = asker == Asker::Program || is_hidden(config::real_path(path));
    return may_be_hidden && in_public(path, root, asker) == Access::Nothing ? Access::Nothing : Access::Text;
  };
}

}  // namespace shapeproof
