#include "sources.h"

#include <mutex>
#include <ranges>

#include "../syntax/packed.h"
#include "shapeproof/ir/program.h"
#include "source_text.h"
#include "tree_cache.h"

namespace shapeproof::python {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxSourceSize = size_t{4} << 20;
constexpr const char* kModels = "python/models/";
constexpr const char* kPipelines = "pipelines/";
constexpr const char* kStandard = "";

const std::map<std::string_view, std::string_view>& table_for(const std::string& folder) {
  return folder == kStandard ? standard_files() : embedded_files();
}

/// Unpacked once for the whole process, and never freed, which would only delay its end.
const Source* find_embedded(const std::string& folder, const std::string& file) {
  static std::mutex mutex;
  static auto& unpacked = *new std::map<std::string, Source>;
  const auto packed = table_for(folder).find(folder + file);
  if (packed == table_for(folder).end()) return nullptr;
  const std::scoped_lock lock(mutex);
  const auto found = unpacked.find(folder + file);
  if (found != unpacked.end()) return &found->second;
  Source source{.path = file,
                .body = unpack(packed->second),
                .is_modelled = folder == kModels,
                .is_embedded = true,
                .is_installed = folder == kStandard,
                .is_standard = folder == kStandard};
  return &unpacked.emplace(folder + file, std::move(source)).first->second;
}

/// The path of a module in an embedded folder.
std::optional<std::string> embedded_file(const std::string& folder, const std::string& module) {
  std::string stem = module.substr(module.starts_with(Sources::kHidden) ? 1 : 0);
  if (stem.find('/') != std::string::npos) return std::nullopt;
  std::ranges::replace(stem, '.', '/');
  for (const char* ending : {".py", "/__init__.py"}) {
    if (table_for(folder).contains(folder + stem + ending)) return stem + ending;
  }
  return std::nullopt;
}

/// Python has these before it looks in any folder. The last two are ours in any case.
bool cannot_be_hidden(const std::string& package) {
  constexpr std::string_view kBuiltIn =
      " _collections_abc _io _string _thread abc builtins codecs errno gc genericpath io itertools math ntpath"
      " os posix posixpath pwd stat sys time _builtin_types shapeproof ";
  return kBuiltIn.find(" " + package + " ") != std::string_view::npos;
}

/// The model of such a library serves only where it is not installed.
bool runs_from_source(const std::string& package) { return package == "einops" || package == "packaging"; }

bool is_identifier_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_'; }

}  // namespace

void unpack_embedded_modules() {
  // No built-in pipeline needs these, and their trees would take 5 MB.
  constexpr std::string_view kLeftPacked =
      "PIL/ absl/ accelerate/ click/ cv2/ fire/ hydra/ lightning numpy/ omegaconf/ pandas/ sklearn/ torch/distribut "
      "torch/masked torch/nn/utils/ torch/optim/ torch/signal/ torchmetrics/ tyro/";
  for (const std::string folder : {kModels, kPipelines}) {
    for (const auto& [path, packed] : embedded_files()) {
      if (!path.starts_with(folder)) continue;
      const std::string file(path.substr(folder.size()));
      const auto starts_with = [&](auto rare) { return file.starts_with(std::string_view(rare.begin(), rare.end())); };
      if (std::ranges::none_of(std::views::split(kLeftPacked, ' '), starts_with)) find_embedded(folder, file);
    }
  }
}

const Source* Sources::find_standard(const std::string& module) {
  const std::optional<std::string> file = embedded_file(kStandard, module);
  return file ? find_embedded(kStandard, *file) : nullptr;
}

bool Sources::has_standard(const std::string& module) { return embedded_file(kStandard, module) && !hides(module); }

bool Sources::is_embedded(const std::string& module) {
  return (embedded_file(kModels, module) || embedded_file(kStandard, module)) && !hides(module);
}

bool Sources::has_module(const fs::path& folder, const std::string& name) const {
  return disk_.is_file(folder / (name + ".py")) || disk_.is_file(folder / name / "__init__.py");
}

std::vector<fs::path> Sources::folders_for(const std::string& name) {
  std::vector<fs::path> folders;
  for (const Stop& stop : route()) {
    if (stop.rank != Rank::Unlikely || !catalogue::is_standard(name)) folders.push_back(stop.folder);
  }
  return folders;
}

bool Sources::has_rival(const std::string& module) {
  return parent_of(module).empty() && locate(module) && is_script_in_package() && has_module(folders_[0], module) &&
         has_module(folders_[1], module);
}

bool Sources::is_private_version(const std::string& module) {
  const Name name = last_part_of(module);
  const Place* place = name == "_version"_n || name == "version"_n ? locate(module) : nullptr;
  return place && !place->file.empty() && !disk_.refusal(place->file).empty();
}

bool Sources::hides(const std::string& module) {
  const std::string package = module.substr(0, module.find('.'));
  const auto [entry, is_new] = hiding_.try_emplace(package, false);
  if (!is_new || cannot_be_hidden(package) || package.starts_with(kHidden)) return entry->second;
  return entry->second = std::ranges::any_of(route(), [&](const Stop& stop) {
           return stop.rank == Rank::First && has_module(stop.folder, package) &&
                  (runs_from_source(package) || is_in_project(stop.folder));
         });
}

const Source* Sources::find_pipeline(const std::string& module) { return find_embedded(kPipelines, module + ".py"); }

const Source& Sources::read(const fs::path& path, bool is_installed) {
  if (const auto found = files_.find(path); found != files_.end()) return found->second;
  // The script is the first file to be read.
  const std::string text = source_text(disk_.bytes(path).view(), files_.empty() && !is_installed);
  if (text.size() > kMaxSourceSize) throw ir::InputError("it is larger than 4 MiB");
  return files_.emplace(path, Source{path.lexically_normal(), is_installed ? parse_library(text) : parse(text)})
      .first->second;
}

std::vector<const Source*> Sources::parsed() const {
  std::vector<const Source*> all;
  all.reserve(files_.size() + modules_.size());
  for (const auto& [path, source] : files_) all.push_back(&source);
  for (const auto& [name, source] : modules_) {
    if (source && source->is_embedded) all.push_back(source);
  }
  return all;
}

const Source* Sources::find(const std::string& module) {
  const auto found = modules_.find(module);
  return found != modules_.end() ? found->second : modules_[module] = parse_module(module);
}

const Source* Sources::parse_module(const std::string& module) {
  static const Source native{"_native", {}, true, true};
  if (module == (hides("_native") ? kHidden + native.path : native.path)) return &native;
  // A pipeline may have the name of the library that it summarises, and so of its model.
  const bool may_be_pipeline =
      start_ == Start::Builtin || (start_ == Start::BuiltinOnLibraries && module.starts_with("transformers_"));
  if (const Source* pipeline = may_be_pipeline ? find_pipeline(module) : nullptr) return pipeline;
  if (is_embedded(module)) {
    const std::optional<std::string> model = embedded_file(kModels, module);
    return model ? find_embedded(kModels, *model) : find_standard(module);
  }
  if (start_ == Start::Builtin) return nullptr;
  const Place* place = locate(module);
  if (!place) return nullptr;
  const fs::path& path = place->file.empty() ? place->folders[0] : place->file;
  place->file.empty() ? void(files_.try_emplace(path, path)) : void(read(path, place->is_installed));
  Source& source = files_.at(path);
  source.folders = place->folders;
  source.is_installed = place->is_installed;
  source.is_bare_folder = place->file.empty();
  return &source;
}

Sources::Place* Sources::locate(const std::string& module) {
  auto found = places_.find(module);
  if (found == places_.end()) found = places_.emplace(module, search(module)).first;
  std::optional<Place>& place = found->second;
  return place ? &*place : nullptr;
}

std::optional<Sources::Place> Sources::search(const std::string& module) {
  const size_t dot = module.rfind('.');
  const Place* parent = dot != std::string::npos ? locate(module.substr(0, dot)) : nullptr;
  if ((dot != std::string::npos && !parent) || is_embedded(module)) return std::nullopt;
  const std::string name = parent ? module.substr(dot + 1) : module;
  // importlib takes any text, which must not lead out of the folders.
  if (name.empty() || name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) return std::nullopt;
  Place portions;
  for (const fs::path& folder : parent ? parent->folders : folders_for(name)) {
    const auto is_installed = [&] { return parent ? parent->is_installed : !is_in_project(folder); };
    if (const fs::path file = folder / name / "__init__.py"; disk_.is_file(file))
      return Place{file, {folder / name}, is_installed()};
    if (const fs::path file = folder / (name + ".py"); disk_.is_file(file)) return Place{file, {}, is_installed()};
    if (!disk_.is_folder(folder / name)) continue;
    portions.is_installed = is_installed() && (portions.folders.empty() || portions.is_installed);
    portions.folders.push_back(folder / name);
  }
  return portions.folders.empty() || (!parent && catalogue::is_standard(name)) ? std::nullopt : std::optional(portions);
}

bool Sources::exists(const std::string& module) { return is_embedded(module) || locate(module); }

bool Sources::is_installed(const std::string& module) {
  const Place* place = locate(module);
  return place && place->is_installed;
}

bool Sources::is_projects(const std::string& module) {
  const Place* place = locate(module.substr(0, module.find('.')));
  return place && !place->is_installed;
}

bool Sources::is_installed_package(const std::string& module) {
  return is_installed(module) && !locate(module)->folders.empty();
}

std::string_view Sources::text_of(const std::string& module) {
  Place* place = locate(module);
  if (!place || place->file.empty()) return "";
  if (!place->text) place->text = text_or_nothing(place->file);
  return *place->text;
}

bool Sources::mentions(const std::string& module, std::string_view word) {
  if (word.empty()) return false;
  const std::string_view text = text_of(module);
  const auto is_in_name = [&](size_t at) { return at < text.size() && is_identifier_letter(text[at]); };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !is_in_name(at - 1)) && !is_in_name(at + word.size())) return true;
  }
  return false;
}

std::string Sources::text_or_nothing(const fs::path& path) const {
  try {
    return disk_.is_file(path) ? disk_.text(path) : "";
  } catch (const ir::InputError&) {
    return "";
  }
}

}  // namespace shapeproof::python
