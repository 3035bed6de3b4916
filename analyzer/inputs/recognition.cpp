#include "recognition.h"

#include <algorithm>
#include <array>

#include "shapeproof/frontends/pipeline.h"
#include "shapeproof/frontends/triton.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

bool may_be_hydras(std::string_view text) {
  constexpr std::array kTelltales{"defaults", "_target_", "${oc.", "???"};
  return std::ranges::any_of(kTelltales, [&](const char* word) { return text.find(word) != std::string_view::npos; });
}

/// Whether a config that a folder happens to hold is for a pipeline, or one that Hydra refuses. If it cannot be read,
/// its text decides.
bool is_for_pipeline(const Files& files, const fs::path& path, const Declarations& declared) {
  std::string text;
  try {
    text = files.text(path);
    if (!(config::has_yaml_name(path) && may_be_hydras(text)) && !pipeline::may_be_recognised(text)) return false;
    const Files own = files_for(path, files, declared);
    const config::Document document = config::load(own, path);
    return pipeline::recognise(document.root) || pipeline::loading_of("", document, own, declared.dims).fails();
  } catch (const ir::InputError&) {
    return pipeline::may_be_recognised(text);
  }
}

}  // namespace

bool has_onnx_name(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension == ".onnx";
}

bool has_checkable_name(const fs::path& path) {
  return has_onnx_name(path) || triton::has_config_name(path) || holds_pins({}, path, {}) ||
         (config::has_config_name(path) && path.filename() != Project::kFileName);
}

bool is_plainly_ours(const Files& files, const fs::path& path, const Declarations& declared) {
  // Not even a look may be had at it.
  if (files_for(path, files, declared).access(path) == config::Access::Nothing)
    return path.extension() == ".py" || declared.pipeline;
  if (triton::has_config_name(path)) return triton::is_finished_config(files, path);
  return has_onnx_name(path) || path.extension() == ".py" || declared.pipeline ||
         is_for_pipeline(files, path, declared);
}

bool holds_pins(const Files& files, const fs::path& path, const Declarations& declared) {
  return torch_build::may_hold_pins(path) ||
         (path.filename() == "setup.py" && torch_build::is_packaging_script(files_for(path, files, declared), path));
}

}  // namespace shapeproof
