// What a project's files say about a module that we do not find: whether it is missing where the job runs too.
#include "shapeproof/frontends/ignore.h"
#include "shapeproof/frontends/paths.h"
#include "sources.h"

namespace shapeproof::python {
namespace {

namespace fs = std::filesystem;

}  // namespace

bool Sources::holds_python(const fs::path& folder) const {
  return std::ranges::any_of(disk_.list(folder), [](const fs::path& file) { return file.extension() == ".py"; });
}

bool Sources::is_surely_imported(const std::string& package) {
  const std::string top = package.substr(0, package.find('.'));
  const Place* place = locate(top);
  if (!place || !place->file.empty() || place->is_installed) return true;
  const auto is_part = [&](const auto& read) {
    return read.second && !read.second->is_bare_folder && read.first.starts_with(top + ".");
  };
  if (std::ranges::any_of(modules_, is_part)) return true;
  // A clone of a library has the library's name, and so may a folder of its logs.
  const fs::path& folder = place->folders[0];
  const bool is_clone = disk_.is_file(folder / "setup.py") || disk_.is_file(folder / "pyproject.toml");
  const bool has_environment = !std::ranges::all_of(folders_, [&](const fs::path& one) { return is_in_project(one); });
  return has_environment && !is_clone && holds_python(folder);
}

/// Whether installing the project may make this module: it is compiled, or generated.
bool Sources::may_be_built(const fs::path& folder, const std::string& name) const {
  const auto is_its_source = [&](const fs::path& file) {
    const std::string written = file.filename();
    const std::string stem = written.substr(0, written.find('.'));
    const bool is_code =
        std::ranges::count(std::array{".c", ".cc", ".cpp", ".cu", ".in", ".pyd", ".pyi", ".pyx", ".so"},
                           file.extension()) > 0;
    return stem == name && is_code;
  };
  if (name == "_C" || name == "_version" || name.find("_pb2") != std::string::npos ||
      std::ranges::any_of(disk_.list(folder), is_its_source))
    return true;
  const fs::path root = config::real_path(folders_.size() > 1 && !folders_[1].empty() ? folders_[1] : ".");
  const fs::path place = config::real_path(folder);
  for (fs::path above = place; config::is_within(above, root) && above.has_relative_path();
       above = above.parent_path()) {
    for (const char* recipe : {"setup.py", "pyproject.toml", "CMakeLists.txt"}) {
      const std::string text = text_or_nothing(above / recipe);
      for (const char* before : {".", "/", "\"", "'", "("}) {
        if (text.find(before + name) != std::string::npos) return true;
      }
    }
  }
  return config::is_ignored(folder / (name + ".py"), disk_, root) ||
         config::is_ignored(folder / name / "__init__.py", disk_, root);
}

Sources::Absence Sources::absence_of(const std::string& module) {
  const std::string name = last_part_of(module).text();
  const std::string package = parent_of(module);
  const Place* parent = package.empty() ? nullptr : locate(package);
  const std::vector<fs::path>& folders = parent ? parent->folders : folders_;
  const bool was_there = std::ranges::any_of(folders, [&](const fs::path& folder) {
    return disk_.was_file(folder / (name + ".py")) || disk_.was_file(folder / name / "__init__.py");
  });
  if (!parent && (!was_there || !package.empty() || catalogue::is_standard(name))) return Absence::Excused;
  if (std::ranges::any_of(folders, [&](const fs::path& folder) { return may_be_built(folder, name); }))
    return Absence::Excused;
  if (!parent || was_there) return Absence::Certain;
  // An installed package may serve modules that are no files, as `six` does.
  if (parent->is_installed) return parent->folders.empty() ? Absence::Excused : Absence::Likely;
  // It may be a submodule of git's that was not checked out, or hold no code at all.
  if (parent->file.empty() && !holds_python(parent->folders[0])) return Absence::Excused;
  return is_surely_imported(package) ? Absence::Certain : Absence::Likely;
}

}  // namespace shapeproof::python
