// Finds a model's backend, versions, graphs and steps in the folders around its config.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "model.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof::triton {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOnnx = "onnxruntime";
constexpr std::string_view kOnnxPlatform = "onnxruntime_onnx";
constexpr std::string_view kOnnxFile = "model.onnx";
constexpr int64_t kLatest = -1;
constexpr size_t kMaxEnsembleDepth = 32;

struct Backend {
  std::string_view name;
  std::string_view platform;
  std::string_view file;
};

/// In the order in which the server tries them.
constexpr auto kBackends = std::to_array<Backend>({
    {"tensorflow", "tensorflow_savedmodel", "model.savedmodel"},
    {"tensorflow", "tensorflow_graphdef", "model.graphdef"},
    {"tensorrt", "tensorrt_plan", "model.plan"},
    {kOnnx, kOnnxPlatform, kOnnxFile},
    {"openvino", "", "model.xml"},
    {"pytorch", "pytorch_libtorch", "model.pt"},
    {"pytorch", "torch_aoti", "model.pt2"},
    {"python", "", "model.py"},
});

/// A name that stays within its folder.
bool is_plain(const std::string& name) { return name != "." && name != ".." && name.find('/') == std::string::npos; }

std::vector<std::string> subfolders(const Files& files, const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& path : files.list_folders(folder)) names.push_back(path.filename());
  return names;
}

/// The newest first.
Dims versions_among(const std::vector<std::string>& names) {
  Dims versions;
  for (const std::string& name : names) {
    int64_t number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (std::to_string(number) == name) versions.push_back(number);
  }
  std::ranges::sort(versions, std::greater());
  return versions;
}

Dims chosen_by(const VersionPolicy& policy, Dims versions) {
  if (policy.latest) versions.resize(std::min(versions.size(), static_cast<size_t>(*policy.latest)));
  if (const std::optional<Dims>& wanted = policy.specific)
    std::erase_if(versions, [&](int64_t version) { return std::ranges::count(*wanted, version) == 0; });
  return versions;
}

void note_strangers(const Config& config, Remarks& remarks) {
  for (const auto& [name, place] : config.strangers) {
    remarks.advice.push_back(
        {ir::Problem::PipelineAdvice,
         fmt::format("'{}' is not a known field here, and the server refuses a field that it lacks", name),
         {place}});
    remarks.assumptions.push_back(fmt::format("the server knows the field '{}'", name));
  }
  for (const std::string& key : config.idle_overrides)
    remarks.advice.push_back(
        {ir::Problem::PipelineAdvice, fmt::format("--set {} changes nothing: no such value is read here", key), {}});
}

class Loader {
 public:
  explicit Loader(const Files& files) : files_(files) {}

  /// All that the policy picks, or the one that a step asks for.
  std::vector<Model> load(const fs::path& folder, const Config& config, std::optional<int64_t> wanted = {}) {
    Model model{(fs::absolute(folder) / "").lexically_normal().parent_path().filename(), "", config};
    const std::vector<std::string> inside = subfolders(files_, folder);
    const Dims present = versions_among(inside);
    const Dims versions = chosen_by(config.versions, present);
    note_strangers(config, model.remarks);
    if (config.encoding != config::Encoding::Utf8)
      model.remarks.refuse(config.encoding == config::Encoding::Utf16
                               ? "the server refuses a config in UTF-16"
                               : "the server refuses a config that starts with a byte order mark",
                           config.written->place, "save it as UTF-8, without a byte order mark");
    check_scheduling(config, model.remarks);
    check_settings(config, model.remarks);
    // A config with no version beside it may be copied into its folder later.
    if (!present.empty() && !config.name.value.empty() && config.name.value != model.name)
      model.remarks.refuse(
          fmt::format("the model is named '{}', but its folder is '{}'", config.name.value, model.name),
          config.name.place, "make them the same, or leave the name out");
    if (!present.empty() && versions.empty())
      model.remarks.refuse(fmt::format("version_policy picks none of the versions {}", dims_text(present)),
                           config.versions.place);
    if (!versions.empty() && wanted.value_or(kLatest) != kLatest && std::ranges::count(versions, wanted) == 0)
      return {};

    if (config.ensemble || config.platform.value == "ensemble") {
      if (present.empty()) model.remarks.assumptions.emplace_back("the ensemble gets a version folder");
      load_ensemble(folder, model);
      return {model};
    }
    const std::string backend = backend_of(config, inside.empty() ? fs::path() : folder / inside[0]);
    check_platform(config, backend, model.remarks);
    check_instances(config, backend, model.remarks);
    if (backend != kOnnx || versions.empty()) {
      load_without_graph(folder, backend, versions, model);
      if (model.remarks.faults.empty()) check_startup(files_, folder, model);
      return {model};
    }
    std::vector<Model> models;
    for (const int64_t version : versions) {
      if (!wanted || version == (*wanted == kLatest ? versions[0] : *wanted))
        load_graph(folder, version, models.emplace_back(model));
    }
    return models;
  }

 private:
  bool exists(const fs::path& path) const { return files_.is_file(path) || files_.is_folder(path); }

  /// Empty if nothing says.
  std::string backend_of(const Config& config, const fs::path& first_subfolder) const {
    if (!config.backend.value.empty()) return config.backend.value;
    const std::string& platform = config.platform.value;
    const bool goes_by_files = platform.empty() && config.filename.value.empty() && !first_subfolder.empty();
    for (const Backend& backend : kBackends) {
      if ((!platform.empty() && platform == backend.platform) || config.filename.value == backend.file ||
          (goes_by_files && exists(first_subfolder / backend.file)))
        return std::string(backend.name);
    }
    return "";
  }

  static void check_platform(const Config& config, const std::string& backend, Remarks& remarks) {
    const auto& [platform, place] = config.platform;
    const bool has_platforms = std::ranges::any_of(
        kBackends, [&](const Backend& known) { return known.name == backend && !known.platform.empty(); });
    if (has_platforms && !platform.empty() && (backend == kOnnx) != (platform == kOnnxPlatform))
      remarks.refuse(fmt::format("platform '{}' does not go with backend '{}'", platform, backend), place,
                     "the backend alone is enough");
    if (backend.empty() && platform.starts_with("onnx"))
      remarks.refuse(fmt::format("there is no platform '{}'", platform), place, R"(write `backend: "onnxruntime"`)");
  }

  void load_without_graph(const fs::path& folder, const std::string& backend, const Dims& versions,
                          Model& model) const {
    const Config& config = model.config;
    const Place& place = config.backend.value.empty() ? config.platform.place : config.backend.place;
    if (backend == kOnnx) {
      model.remarks.doubt(fmt::format("there is no graph to check: '{}' has no version folder", model.name), place);
    } else if (backend.empty()) {
      model.remarks.doubt(fmt::format("nothing shows that '{}' is an ONNX model", model.name), place);
    } else {
      model.remarks.doubt(
          fmt::format("'{}' runs on the {} backend, and only ONNX graphs are followed", model.name, backend), place);
    }
    const auto completes_itself = [&](int64_t version) {
      const std::string file = is_plain(config.filename.value) ? config.filename.value : "";
      const fs::path script = folder / std::to_string(version) / (file.empty() ? "model.py" : file);
      return files_.is_file(script) && files_.bytes(script).view().find("auto_complete_config") != std::string::npos;
    };
    model.is_settled = config.lists_both_sides() &&
                       (backend == kOnnx || (backend == "python" && std::ranges::none_of(versions, completes_itself)));
    if (model.is_settled) check_ports(config, model.remarks);
  }

  void load_graph(const fs::path& folder, int64_t version, Model& model) const {
    const Config& config = model.config;
    const std::string file = config.filename.value.empty() ? std::string(kOnnxFile) : config.filename.value;
    model.version = std::to_string(version);
    fs::path path = (folder / model.version / file).lexically_normal();
    try {
      if (fs::path(file).is_absolute() || std::ranges::count(fs::path(file), "..") > 0)
        throw ir::InputError("it lies outside the version's folder");
      if (files_.is_folder(path)) path /= kOnnxFile;
      model.graph = std::make_shared<onnx::Session>(files_, path);
    } catch (const ir::InputError& error) {
      model.remarks.doubt(fmt::format("there is no graph to check: {}: {}", path.string(), error.what()),
                          config.filename.value.empty() ? config.backend.place : config.filename.place);
    }
    if (config.files_by_gpu)
      model.remarks.doubt("the graphs for particular GPUs are not checked", *config.files_by_gpu);
    model.is_settled = config.lists_both_sides();
    if (model.graph && !model.is_settled) complete_from_graph(model);
    if (!model.is_settled) return;
    check_ports(config, model.remarks);
    if (model.graph && model.remarks.faults.empty()) check_against_graph(model);
    if (model.remarks.faults.empty()) check_startup(files_, folder, model);
  }

  void load_ensemble(const fs::path& folder, Model& model) {
    const Config& config = model.config;
    Remarks& remarks = model.remarks;
    if (!config.ensemble) return remarks.refuse("an ensemble needs ensemble_scheduling", config.platform.place);
    const auto& [steps, place] = *config.ensemble;
    if (config.platform.value != "ensemble")
      remarks.refuse(R"(ensemble_scheduling needs `platform: "ensemble"`)", place);
    if (!config.backend.value.empty()) remarks.refuse("an ensemble cannot have a backend", config.backend.place);
    for (const Name& field : config.backend_settings)
      remarks.refuse("an ensemble cannot have " + field.value, field.place);
    if (steps.empty()) return remarks.refuse("the ensemble has no step", place);
    check_ports(config, remarks);
    check_flow(config, steps, remarks);
    if (!remarks.faults.empty()) return;

    if (open_.size() >= kMaxEnsembleDepth) throw ir::InputError("its ensembles are nested more than 32 deep");
    open_.push_back(model.name);
    for (const Step& step : steps) model.steps.push_back(load_step(folder, step, remarks));
    open_.pop_back();
    model.is_settled = true;
    if (remarks.faults.empty()) check_steps(model, steps);
  }

  std::shared_ptr<const Model> load_step(const fs::path& ensemble, const Step& step, Remarks& remarks) {
    const auto& [name, place] = step.model;
    const fs::path folder = (ensemble / ".." / name).lexically_normal();
    if (std::ranges::count(open_, name) > 0) {
      remarks.refuse(fmt::format("ensemble '{}' is a step of itself", name), place);
      return nullptr;
    }
    if (!is_plain(name) || !files_.is_folder(folder)) {
      remarks.doubt(fmt::format("there is no model '{}' beside the ensemble", name), place);
      return nullptr;
    }
    const auto [entry, is_new] = steps_.try_emplace({name, step.version.value});
    if (is_new) {
      std::vector<Model> found = load(folder, config_in(folder), step.version.value);
      if (!found.empty()) entry->second = std::make_shared<Model>(std::move(found[0]));
    }
    if (!entry->second) {
      remarks.refuse(fmt::format("version {} of '{}' is not loaded", step.version.value, name), step.version.place,
                     "`model_version: -1` takes the latest; left out, it is 0");
    } else if (const std::vector<Remark>& faults = entry->second->remarks.faults; !faults.empty()) {
      Remark& fault = remarks.faults.emplace_back(faults[0]);
      fault.message = fmt::format("in step '{}', {}", name, fault.message);
      fault.places.insert(fault.places.begin(), place);
    }
    return entry->second;
  }

  /// The server completes a config that is not there.
  Config config_in(const fs::path& folder) const {
    const fs::path path = folder / "config.pbtxt";
    try {
      return files_.is_file(path) ? read_config(files_, path) : Config{};
    } catch (const ir::InputError& error) {
      throw ir::InputError(fmt::format("its step {}: {}", path.string(), error.what()));
    }
  }

  const Files& files_;
  std::vector<std::string> open_;
  std::map<std::pair<std::string, int64_t>, std::shared_ptr<const Model>> steps_;
};

bool is_alternative(const fs::path& path) {
  return path.filename() != "config.pbtxt" && path.parent_path().filename() == "configs";
}

}  // namespace

bool has_config_name(const fs::path& path) {
  return path.filename() == "config.pbtxt" || (path.extension() == ".pbtxt" && is_alternative(path));
}

fs::path folder_of(const fs::path& config) {
  const fs::path folder = config.has_parent_path() ? config.parent_path() : ".";
  return is_alternative(fs::absolute(config).lexically_normal()) ? (folder / "..").lexically_normal() : folder;
}

bool is_finished_config(const Files& files, const fs::path& path) {
  if (is_alternative(path) && versions_among(subfolders(files, folder_of(path))).empty()) return false;
  const std::string text = files.text(path);
  try {
    if (text.find("${") != std::string::npos) read_config(files, path);
    return true;
  } catch (const ir::InputError&) {
    return false;
  }
}

std::vector<Model> load_versions(const Files& files, const fs::path& folder, const Config& config) {
  return Loader(files).load(folder, config);
}

}  // namespace shapeproof::triton
