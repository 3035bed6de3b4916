#include "environment.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "../system/child.h"
#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;
using config::path_in_variable;
using Folders = std::vector<fs::path>;

constexpr const char* kChoice = "SHAPEPROOF_ENVIRONMENT";
constexpr const char* kVenvFile = "pyvenv.cfg";

/// Empty if the file lacks the key, or cannot be read.
std::string venv_setting(const fs::path& file, std::string_view key) try {
  for (std::string line : split<std::string>(Files().text(file), '\n')) {
    if (!line.starts_with(key) || line.find('=') != line.find_first_not_of(' ', key.size())) continue;
    return line.erase(0, line.find_first_not_of("= ", key.size()));
  }
  return "";
} catch (const ir::InputError&) {
  return "";
}

/// Such as `python3.12`. Several may share a prefix, and then its `python3` is a link to the one that counts.
fs::path release_in(const fs::path& prefix) {
  fs::path linked = config::real_path(prefix / "bin/python3").filename();
  if (linked.native().starts_with("python3.") && Files().is_folder(prefix / "lib" / linked)) return linked;
  fs::path found;
  for (const fs::path& folder : Files().list_folders(prefix / "lib")) {
    if (folder.filename().native().starts_with("python3.")) found = folder.filename();
  }
  return found;
}

bool has_package(const Folders& sites, const char* name) {
  return std::ranges::any_of(sites, [&](const fs::path& site) { return Files().is_folder(site / name); });
}

class EnvironmentFinder {
 public:
  explicit EnvironmentFinder(const Checkout& checkout) : checkout_(checkout) {}

  Folders of_prefix(const fs::path& prefix) const {
    if (prefix.empty()) return {};
    const fs::path settings = prefix / kVenvFile;
    const bool is_venv = Files().is_file(settings);
    const fs::path release = release_in(prefix);
    Folders sites;
    if (!is_venv) add_users_site(sites, prefix, release);
    add_sites(sites, prefix, release);
    if (is_venv && !checkout_.may_have_brought(settings) &&
        venv_setting(settings, "include-system-site-packages") == "true") {
      const fs::path base = fs::path(venv_setting(settings, "home")).parent_path();
      add_users_site(sites, base, release);
      if (base.is_absolute()) add_sites(sites, base, release);
    }
    return sites;
  }

  Folders of_program(const NamedProgram& program) const {
    if (program.path.empty()) return {};
    fs::path prefix = (program.path.parent_path() / "..").lexically_normal();
    if (!prefix.has_filename()) prefix = prefix.parent_path();
    // The Python of a venv is a link to the one that it was made from.
    if (!Files().is_file(prefix / kVenvFile) && !checkout_.may_have_brought(program.path))
      prefix = config::real_path(program.path).parent_path().parent_path();
    if (program.is_from_file && !config::is_within(config::place_of(prefix), checkout_.top())) return {};
    return of_prefix(prefix);
  }

  /// The nearest at or above a real folder.
  Folders local_to(fs::path folder) const {
    for (; config::is_within(folder, checkout_.top()) && folder.has_relative_path(); folder = folder.parent_path()) {
      for (const char* name : {".venv", "venv"}) {
        if (Folders sites = of_prefix(folder / name); !sites.empty()) return sites;
      }
    }
    return {};
  }

 private:
  void add_site(Folders& sites, const fs::path& site) const {
    const fs::path real = config::real_path(site);
    if (Files().is_folder(site) && checkout_.lets_lead(site, real) && std::ranges::count(sites, real) == 0)
      sites.push_back(real);
  }

  void add_sites(Folders& sites, const fs::path& prefix, const fs::path& release) const {
    if (release.empty()) return;
    // The system's own Python has more of them under Fedora and Debian.
    for (const char* library : {"local/lib64", "local/lib", "lib64", "lib"}) {
      for (const char* name : {"site-packages", "dist-packages"}) add_site(sites, prefix / library / release / name);
    }
    add_site(sites, prefix / "lib/python3/dist-packages");
  }

  /// What `pip install --user` fills. Only a real Python looks there.
  void add_users_site(Folders& sites, const fs::path& prefix, const fs::path& release) const {
    const fs::path home = path_in_variable("HOME");
    if (home.is_absolute() && path_in_variable("PYTHONNOUSERSITE").empty() && !release.empty() &&
        Files().is_file(prefix / "bin" / release) && !checkout_.may_have_brought(prefix / "bin" / release))
      add_site(sites, home / ".local/lib" / release / "site-packages");
  }

  const Checkout& checkout_;
};

/// pre-commit, pipx and uvx activate an environment that has nothing but us.
bool is_only_ours(const Folders& sites) { return has_package(sites, "shapeproof") && !has_package(sites, "torch"); }

}  // namespace

bool Checkout::may_have_brought(const fs::path& path) const {
  std::vector<fs::path> places = config::links_on(path);
  places.push_back(config::place_of(path));
  // Without git, as in an archive, there is no telling who made a file of the project.
  const bool has_git = config::git_root(top_).has_value();
  return std::ranges::any_of(places, [&](const fs::path& place) {
    return (!has_git && config::is_within(place, top_)) || tracked_.has(place).value_or(true);
  });
}

bool Checkout::lets_lead(const fs::path& from, const fs::path& folder) const {
  return config::is_within(folder, top_) ? config::is_content_of(folder, top_) : !may_have_brought(from);
}

std::vector<fs::path> find_site_folders(const fs::path& script, const NamedProgram& program, const Checkout& checkout) {
  const EnvironmentFinder finder(checkout);
  if (const fs::path chosen = path_in_variable(kChoice); !chosen.empty()) {
    if (chosen == "none") return {};
    Folders sites = Files().is_file(chosen) ? finder.of_program({chosen}) : finder.of_prefix(chosen);
    if (sites.empty())
      throw ir::InputError(std::string(kChoice) + " is " + chosen.string() +
                           ", which has no site-packages; expected an environment's folder, its Python, or none");
    return sites;
  }
  if (Folders sites = finder.of_program(program); !sites.empty()) return sites;

  // Conda's base is active whether or not the user works in it.
  const bool is_conda_chosen = path_in_variable("CONDA_DEFAULT_ENV") != "base";
  std::vector<Folders> chosen{finder.of_prefix(path_in_variable("VIRTUAL_ENV")),
                              finder.of_prefix(is_conda_chosen ? path_in_variable("CONDA_PREFIX") : ""),
                              finder.local_to(config::real_path(script.parent_path()))};
  std::erase_if(chosen, [](const Folders& sites) { return sites.empty() || is_only_ours(sites); });
  const auto has_torch = [](const Folders& sites) { return has_package(sites, "torch"); };
  std::ranges::stable_partition(chosen, has_torch);
  if (!chosen.empty()) return chosen.front();

  // Nearly every machine has some Python, which says nothing about the job unless it could run it.
  const std::optional<fs::path> python = find_on_path("python");
  const Folders sites = finder.of_program({python.value_or(find_on_path("python3").value_or(""))});
  return has_torch(sites) ? sites : Folders{};
}

}  // namespace shapeproof
