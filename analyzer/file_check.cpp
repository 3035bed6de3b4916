#include "file_check.h"

#include "gpu_check.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

/// Whether a config that a folder happens to hold is for a pipeline. If it cannot be read, its text decides.
bool is_for_pipeline(const Files& files, const fs::path& path, const Declarations& declared) {
  std::string text;
  try {
    text = files.text(path);
    const bool may_compose = path.extension() != ".json" && text.find("defaults") != std::string::npos;
    if (!may_compose && !pipeline::may_be_recognised(text)) return false;
    const Files own = files_for(path, files, declared);
    const config::Document document = config::load(own, path);
    return pipeline::recognise(document.root) ||
           (document.is_composed && pipeline::loading_of("", document, own, declared.dims).fails());
  } catch (const ir::InputError&) {
    return pipeline::may_be_recognised(text);
  }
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

}  // namespace

bool has_checkable_name(const fs::path& path) {
  return has_onnx_name(path) || triton::has_config_name(path) || holds_pins({}, path, {}) ||
         (config::has_config_name(path) && path.filename() != Project::kFileName);
}

std::string cause_of(const std::exception& error) {
  if (dynamic_cast<const ir::InputError*>(&error) || dynamic_cast<const Overflow*>(&error)) return error.what();
  if (dynamic_cast<const std::bad_alloc*>(&error)) return "there is not enough memory to check it";
  return std::string("shapeproof failed on it, which is a bug: ") + error.what();
}

FileReport unreadable(const fs::path& path, std::string cause) {
  return {path, Verdict::Unreadable, "", std::move(cause)};
}

FileReport skipped(const fs::path& path, std::string reason) {
  return {.path = path, .verdict = Verdict::Skipped, .scope = std::move(reason)};
}

FileCheck::FileCheck(Files files, fs::path path, Declarations declared, bool is_named)
    : files_(std::move(files)), path_(std::move(path)), declared_(std::move(declared)), is_named_(is_named) {
  if (holds_pins(files_, path_, declared_)) return;
  if (is_named_ || is_plainly_ours(files_, path_, declared_)) subject_ = Subject::open(files_, path_, declared_);
}

Analysis& FileCheck::analysis() {
  if (!analysis_) analysis_ = std::make_unique<Analysis>(subject()->lowering(), subject()->dims());
  return *analysis_;
}

FileReport FileCheck::report(Edits edits) {
  if (subject_) return diagnose(*subject_, analysis(), analysis().breaks(), edits);
  return holds_pins(files_, path_, declared_) ? check_pins() : skipped(path_, "nothing recognises it");
}

FileReport FileCheck::check_pins() const {
  const Files files = files_for(path_, files_, declared_);
  if (declared_.gpus.empty()) {
    // A file that was named must at least be there.
    if (is_named_) files.text(path_);
    return skipped(path_, "name a GPU with --gpu to check its torch pin");
  }
  return check_installations(path_, torch_build::find_installations(files, path_, is_named_), declared_.gpus)
      .value_or(skipped(path_, "it does not install torch"));
}

}  // namespace shapeproof
