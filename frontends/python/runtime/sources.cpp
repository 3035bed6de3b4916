#include "sources.h"

#include <mutex>

#include "shapeproof/ir/program.h"

namespace shapeproof::python {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxSourceSize = size_t{4} << 20;

/// Parsed once for the whole process.
const Source* find_embedded(const std::string& folder, const std::string& file, bool is_library) {
  static std::mutex mutex;
  static std::map<std::string, Source> parsed;
  const std::optional<std::string_view> text = embedded_file(folder + file);
  if (!text) return nullptr;
  const std::scoped_lock lock(mutex);
  const auto found = parsed.find(folder + file);
  if (found != parsed.end()) return &found->second;
  return &parsed.emplace(folder + file, Source{file, parse(std::string(*text)), is_library, true}).first->second;
}

}  // namespace

const Source& Sources::read(const fs::path& path) {
  if (const auto found = files_.find(path); found != files_.end()) return found->second;
  const std::string text = disk_.text(path);
  if (text.size() > kMaxSourceSize) throw ir::InputError("it is larger than 4 MiB");
  return files_.emplace(path, Source{path.lexically_normal(), parse(text)}).first->second;
}

const Source* Sources::find(const std::string& module) {
  const auto found = modules_.find(module);
  return found != modules_.end() ? found->second : modules_[module] = search(module);
}

const Source* Sources::search(const std::string& module) {
  std::string stem = module;
  std::ranges::replace(stem, '.', '/');
  for (const char* ending : {".py", "/__init__.py"}) {
    if (const Source* source = find_embedded("python/library/", stem + ending, true)) return source;
  }
  if (has_pipelines_) return find_embedded("pipelines/", stem + ".py", false);

  const size_t dot = module.rfind('.');
  const Source* parent = dot != std::string::npos ? find(module.substr(0, dot)) : nullptr;
  if (dot != std::string::npos && !parent) return nullptr;
  const std::string name = parent ? module.substr(dot + 1) : module;
  std::vector<fs::path> portions;
  for (const fs::path& folder : parent ? parent->folders : folders_) {
    if (const fs::path file = folder / name / "__init__.py"; disk_.is_file(file)) {
      read(file);
      files_.at(file).folders = {folder / name};
      return &files_.at(file);
    }
    if (const fs::path file = folder / (name + ".py"); disk_.is_file(file)) return &read(file);
    if (disk_.is_folder(folder / name)) portions.push_back(folder / name);
  }
  if (portions.empty()) return nullptr;
  return &files_.emplace(portions[0], Source{.path = portions[0], .folders = portions}).first->second;
}

}  // namespace shapeproof::python
