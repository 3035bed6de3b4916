#include "surroundings.h"

#include <algorithm>
#include <regex>
#include <set>

#include "defaults.h"
#include "program_imports.h"
#include "shapeproof/frontends/ignore.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/spelling.h"

namespace shapeproof::config {
namespace {

namespace fs = std::filesystem;

/// Empty for a file that has none, or that cannot be read.
std::vector<Default> defaults_in(const Files& files, const fs::path& path) {
  try {
    if (!has_yaml_name(path) || files.text(path).find("defaults") == std::string::npos) return {};
    NodePtr root = load_verbatim(files, path).root;
    return take_defaults(root).value_or(std::vector<Default>{});
  } catch (const ir::InputError&) {
    return {};
  }
}

/// Without git, a folder such as `conf` lies beside the program that reads it.
fs::path top_of_project(const Files& files, const fs::path& config) {
  const fs::path folder = real_path(config.parent_path());
  fs::path top = folder;
  for (const fs::path& above : {folder, folder.parent_path()}) {
    const std::string name = above.filename();
    if (name.starts_with("conf") || name.starts_with("cfg")) top = above.parent_path();
  }
  for (const fs::path& checked : files.bounds_for(config).checked) {
    if (is_within(top, checked)) top = checked;
  }
  return git_root(folder).value_or(top);
}

/// The name that a call of `ConfigStore.store` gives, from the text after its bracket. Nothing unless it is a literal.
std::optional<std::string> stored_name(std::string_view arguments) {
  constexpr size_t kLongestCall = 300;
  static const std::regex literal(R"(^(?:\s*|[^()]*\bname\s*=\s*)["']([\w.-]+?)(?:\.yaml)?["']\s*[,)])");
  arguments = arguments.substr(0, kLongestCall);
  std::match_results<std::string_view::const_iterator> match;
  return std::regex_search(arguments.begin(), arguments.end(), match, literal) ? std::optional(match.str(1))
                                                                               : std::nullopt;
}

/// Whether the file is on disk under a name, or in a group, that is spelt nearly the same.
bool is_misspelt(const Files& files, const Document::Absence& absence) {
  const auto is_slip_for = [](const std::string& written, const std::string& real) {
    // A schema is often named after its file, as `_config` is.
    const auto [is_unrelated, distance] = spelling_difference(written, real);
    return is_unrelated && distance <= 2 && 2 * distance < real.size();
  };
  const fs::path folder = absence.path.parent_path();
  if (!absence.is_of_group) {
    return std::ranges::any_of(files.list(folder), [&](const fs::path& other) {
      return has_yaml_name(other) && is_slip_for(absence.path.stem(), other.stem());
    });
  }
  return std::ranges::any_of(files.list_folders(folder.parent_path()), [&](const fs::path& group) {
    return is_slip_for(folder.filename(), group.filename()) && files.is_file(group / absence.path.filename());
  });
}

/// Reads a project's Python as text, for the configs that it registers.
class Registrations {
 public:
  Registrations(const Files& files, std::set<std::string> names) : files_(files), unclaimed_(std::move(names)) {}

  /// From the config's folder outwards, since what registers a config tends to be near it.
  void scan(const fs::path& start, const fs::path& top) {
    fs::path done;
    for (fs::path folder = start; done != top && done != folder; folder = folder.parent_path()) {
      scan_folder(folder, done);
      done = folder;
    }
  }

  bool may_have(const std::string& name) const { return !unclaimed_.contains(name); }
  bool has_hydra_program() const { return has_hydra_program_; }
  /// An installed library may register any name as it is imported.
  bool imports_a_library() const { return !std::ranges::includes(own_modules_, imported_); }

 private:
  void scan_folder(const fs::path& folder, const fs::path& done) {
    constexpr size_t kMaxFolders = 20'000;
    if (++folders_ > kMaxFolders) unclaimed_.clear();
    if (unclaimed_.empty()) return;
    own_modules_.insert(folder.filename());
    for (const fs::path& path : files_.list(folder)) {
      if (path.extension() == ".py" || path.extension() == ".ipynb") scan_file(path);
    }
    for (const fs::path& inner : files_.list_folders(folder)) {
      std::error_code ignored;
      const bool is_foreign = inner.filename().native().starts_with('.') || inner.filename() == "site-packages" ||
                              fs::is_symlink(inner, ignored);
      if (inner == done || is_foreign || unclaimed_.empty()) continue;
      if (!is_ignored(inner / "__init__.py", files_)) scan_folder(inner, done);
    }
  }

  void scan_file(const fs::path& path) try {
    const Bytes bytes = files_.for_sizes().bytes(path);
    const std::string_view text = bytes.view();
    const auto has = [&](std::string_view words) { return text.find(words) != std::string_view::npos; };
    has_hydra_program_ |= has("hydra.main");
    own_modules_.insert(path.stem());
    imported_.merge(imports_that_may_register(text));
    constexpr std::string_view kCall = ".store(";
    const bool stores = has("ConfigStore") || has("cs.store(");
    if (has("hydra_zen") || has("SearchPathPlugin") || has("hydra.searchpath") || has("register_config") ||
        (stores && !has(kCall)))
      unclaimed_.clear();
    for (size_t at = 0; stores && (at = text.find(kCall, at)) != std::string_view::npos;) {
      const std::optional<std::string> name = stored_name(text.substr(at += kCall.size()));
      if (!name) return unclaimed_.clear();
      unclaimed_.erase(*name);
    }
  } catch (const ir::InputError&) {
    unclaimed_.clear();
  }

  const Files& files_;
  std::set<std::string> unclaimed_;
  std::set<std::string> own_modules_;
  std::set<std::string> imported_;
  bool has_hydra_program_ = false;
  size_t folders_ = 0;
};

}  // namespace

bool may_be_a_part(const Files& files, const Document& document) {
  const fs::path main = place_of(document.files[0]->path);
  const fs::path home = main.parent_path();
  // The options of a group refer to themselves by the group's name.
  const std::string own_group = "${" + home.filename().string() + ".";
  const auto names_own_group = [&](const Document::Reference& reference) {
    return reference.written->text.find(own_group) != std::string::npos;
  };
  if (document.expects_parent ||
      (!find(document.root, home.filename().string()) && std::ranges::any_of(document.references, names_own_group)))
    return true;

  const fs::path top = top_of_project(files, main);
  for (fs::path folder = home;; folder = folder.parent_path()) {
    // From above, a command line can add any file as the option of a group.
    const auto may_bring_it = [&](const Default& entry) {
      return folder != home || std::ranges::any_of(entry.options, [&](const fs::path& option) {
               return option == main.stem() || option == main.filename();
             });
    };
    for (const fs::path& other : files.list(folder)) {
      if (other != main && std::ranges::any_of(defaults_in(files, other), may_bring_it)) return true;
    }
    if (folder == top || !folder.has_relative_path()) return false;
  }
}

std::vector<Document::Absence> certain_absences(const Files& files, const Document& document) {
  std::vector<Document::Absence> absences = document.absences;
  const fs::path main = place_of(document.files[0]->path);
  const fs::path top = top_of_project(files, main);
  std::erase_if(absences, [&](const Document::Absence& absence) { return is_ignored(absence.path, files, top); });
  std::set<std::string> names;
  for (const Document::Absence& absence : absences) names.insert(absence.path.stem());
  Registrations registrations(files, std::move(names));
  registrations.scan(main.parent_path(), top);
  std::erase_if(absences, [&](const Document::Absence& absence) {
    if (registrations.may_have(absence.path.stem())) return true;
    if (absence.is_of_group && files.is_folder(absence.path.parent_path())) return false;
    // The program may be an installed one, or import one, with groups and schemas of its own.
    return !registrations.has_hydra_program() || (registrations.imports_a_library() && !is_misspelt(files, absence));
  });
  return absences;
}

}  // namespace shapeproof::config
