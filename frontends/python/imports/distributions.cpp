// Which libraries are installed, and their releases, which pip records in the names of folders.
#include "sources.h"

namespace shapeproof::python {
namespace {

std::string normalized(std::string name) {
  for (char& letter : name)
    letter = letter == '-' || letter == '.' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name;
}

}  // namespace

std::optional<std::string> Sources::version_of(const std::string& distribution) {
  if (!versions_) {
    versions_.emplace();
    for (const std::filesystem::path& folder : folders_) {
      for (const std::filesystem::path& record : disk_.list_folders(folder)) {
        const std::string stem = record.stem();
        const size_t dash = stem.rfind('-');
        if (record.extension() == ".dist-info" && dash != std::string::npos &&
            disk_.refusal(record / "METADATA").empty())
          versions_->try_emplace(normalized(stem.substr(0, dash)), stem.substr(dash + 1));
      }
    }
  }
  const auto found = versions_->find(normalized(distribution));
  return found != versions_->end() ? std::optional(found->second) : std::nullopt;
}

/// A compiled module has a name such as `gmpy2.cpython-312-x86_64-linux-gnu.so`.
bool Sources::has_entry(const std::filesystem::path& folder, const std::string& name) {
  const auto [stems, is_new] = stems_.try_emplace(folder);
  for (const std::filesystem::path& file : is_new ? disk_.list(folder) : std::vector<std::filesystem::path>{})
    stems->second.insert(file.filename().native().substr(0, file.filename().native().find('.')));
  return stems->second.contains(name) || disk_.is_folder(folder / name);
}

bool Sources::is_lacking(const std::string& module) {
  if (catalogue::is_standard(module) || module.starts_with('_') || !version_of("torch") || locate(module)) return false;
  const std::string package = parent_of(module);
  if (!package.empty() && !is_installed_package(package)) return is_lacking(package);
  const auto has_it = [&](const std::filesystem::path& folder) {
    return has_entry(folder, last_part_of(module).text());
  };
  return std::ranges::none_of(package.empty() ? folders_ : locate(package)->folders, has_it);
}

std::vector<std::string> Sources::parts_of(const std::string& package) {
  std::vector<std::string> names;
  if (!is_installed_package(package)) return names;
  for (const std::filesystem::path& folder : locate(package)->folders) {
    for (const std::filesystem::path& inner : disk_.list_folders(folder)) names.push_back(inner.filename());
    for (const std::filesystem::path& file : disk_.list(folder)) {
      if (file.extension() == ".py") names.push_back(file.stem());
    }
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with("__"); });
  return names;
}

}  // namespace shapeproof::python
