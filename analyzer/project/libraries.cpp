#include "libraries.h"

#include <algorithm>

#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxEditable = 100;

/// Empty if it is absent, or a link that leaves its folder.
std::string text_in_place(const fs::path& file) try {
  return config::real_path(file) == file ? Files().text(file) : "";
} catch (const ir::InputError&) {
  return "";
}

/// A line that starts with `import` is code, which Python would run.
std::vector<fs::path> folders_in_pth(const fs::path& file) {
  std::vector<fs::path> folders;
  for (std::string line : split<std::string>(text_in_place(file), '\n')) {
    line.erase(line.find_last_not_of(" \t") + 1);
    if (!line.empty() && !line.starts_with('#') && !line.starts_with("import ") && !line.starts_with("import\t"))
      folders.push_back(file.parent_path() / line);
    if (folders.size() == kMaxEditable) break;
  }
  return folders;
}

/// setuptools writes a line `MAPPING = {'package': '/its/folder', ...}` where a folder on the path would show too much.
std::vector<fs::path> folders_in_finder(const fs::path& file) {
  const std::string text = text_in_place(file);
  const size_t start = text.find("\nMAPPING");
  if (start == std::string::npos) return {};
  const auto parts = split(std::string_view(text).substr(start, text.find('\n', start + 1) - start), '\'');
  std::vector<fs::path> folders;
  for (size_t name = 1; name + 2 < parts.size() && folders.size() < kMaxEditable; name += 4) {
    const fs::path package = parts[name + 2];
    if (package.is_absolute() && package.filename() == parts[name]) folders.push_back(package.parent_path());
  }
  return folders;
}

std::vector<fs::path> editable_installs_in(const fs::path& site, const Checkout& checkout) {
  std::vector<fs::path> records;
  std::error_code error;
  for (fs::directory_iterator at(site, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    const std::string name = at->path().filename();
    if (name.ends_with(".pth") || (name.starts_with("__editable__") && name.ends_with("_finder.py")))
      records.push_back(at->path());
  }
  std::ranges::sort(records);
  std::vector<fs::path> folders;
  for (const fs::path& record : records) {
    for (const fs::path& folder : record.extension() == ".pth" ? folders_in_pth(record) : folders_in_finder(record)) {
      const fs::path real = config::real_path(folder);
      // An editable install of the project itself goes through the project's links.
      const auto is_planted = [&](const fs::path& link) { return !checkout.lets_lead(link, real); };
      if (checkout.lets_lead(record, real) && std::ranges::none_of(config::links_on(folder), is_planted) &&
          Files().is_folder(real))
        folders.push_back(real);
    }
  }
  return folders;
}

/// Whether `src` holds just the packages that the project says it installs. A loose `src/logging.py` is for a script
/// beside it, and would hide a module from any other.
bool has_src_layout(const fs::path& root) {
  const fs::path src = root / "src";
  const auto is_module = [](const fs::path& file) { return file.extension() == ".py"; };
  if (config::real_path(src) != src || !Files().is_folder(src) || std::ranges::any_of(Files().list(src), is_module))
    return false;
  std::string recipe;
  for (const char* name : {"pyproject.toml", "setup.py", "setup.cfg"}) recipe += text_in_place(root / name);
  std::ranges::replace(recipe, '-', '_');
  std::vector<fs::path> packages = Files().list_folders(src);
  std::erase_if(packages, [](const fs::path& folder) { return !Files().is_file(folder / "__init__.py"); });
  return !packages.empty() && std::ranges::all_of(packages, [&](const fs::path& package) {
    return recipe.find(package.filename()) != std::string::npos;
  });
}

}  // namespace

bool has_packages(const fs::path& folder) {
  if (folder.filename() == "site-packages") return true;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    if (at->path().extension() == ".dist-info") return true;
  }
  return false;
}

std::vector<fs::path> find_libraries(const fs::path& script, const fs::path& project_root,
                                     const std::vector<fs::path>& declared, const NamedProgram& program) {
  if (project_root.empty()) return {};
  std::vector<fs::path> known;
  std::ranges::transform(declared, std::back_inserter(known), config::real_path);
  std::vector<fs::path> found;
  const auto add = [&](const fs::path& folder) {
    if (std::ranges::count(known, folder) + std::ranges::count(found, folder) == 0) found.push_back(folder);
  };
  if (has_src_layout(project_root)) add(project_root / "src");
  if (std::ranges::any_of(known, has_packages)) return found;
  const Checkout checkout(config::git_root(project_root).value_or(project_root));
  for (const fs::path& site : find_site_folders(script, program, checkout)) {
    add(site);
    std::ranges::for_each(editable_installs_in(site, checkout), add);
  }
  return found;
}

}  // namespace shapeproof
