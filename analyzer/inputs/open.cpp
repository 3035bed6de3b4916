#include "open.h"

#include <ranges>

#include "../project/libraries.h"
#include "recognition.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

/// A file of another name is a graph if it reads as one, and is otherwise none of our business.
std::optional<Input> open_graph(const Files& files, const fs::path& path, const Declarations& declared) {
  try {
    return Input{path, files, declared.dims, "onnx", LoadedGraph{onnx::load(files, path)}};
  } catch (const ir::InputError&) {
    if (has_onnx_name(path) || !files.is_file(path)) throw;
    return std::nullopt;
  }
}

std::optional<Input> open_triton_model(const Files& files, const fs::path& path, const Declarations& declared) {
  const std::optional<triton::Deployment> deployment = triton::Deployment::open(files, path, declared.overrides);
  if (!deployment) return std::nullopt;
  const auto lower = [model = *deployment](ir::Builder& builder) { model.lower(builder); };
  Input input{path, files, deployment->with_batch(declared.dims), "triton", LoadedGraph{lower, deployment}};
  // As its parts, the graphs are not checked again at sizes that the server does not let through.
  input.parts = deployment->graphs();
  return input;
}

pipeline::Script script_named(const Files& files, const PipelineName& name, const fs::path& checked,
                              std::vector<fs::path> folders) {
  if (name.file.empty()) return pipeline::Script(name.builtin);
  folders.insert(folders.begin(), name.file.parent_path());
  try {
    return {files, name.file, std::move(folders)};
  } catch (const ir::InputError& error) {
    if (name.file == checked) throw;
    throw ir::InputError("its pipeline " + name.file.string() + ": " + error.what());
  }
}

NamedProgram program_of(const std::optional<launch::Command>& command) {
  if (!command || command->python.find('/') == std::string::npos) return {};
  return {command->folder / command->python, !command->words.front().place.path.empty()};
}

/// The declared folders, and then the libraries that are found. Those may be read like the ones that the user names.
std::vector<fs::path> import_folders_for(const fs::path& script, const Declarations& declared, Files& files) {
  std::vector<fs::path> folders = declared.python_paths;
  if (folders.empty()) return folders;
  config::Bounds bounds = declared.bounds.around(script, declared.project_root);
  for (const fs::path& found :
       find_libraries(script, declared.project_root, declared.python_paths, program_of(declared.command))) {
    bounds.named.push_back(found);
    const bool is_inside = config::is_within(found, declared.project_root);
    folders.push_back(is_inside ? (folders[0] / found.lexically_relative(declared.project_root)).lexically_normal()
                                : found);
  }
  files = files.within(std::move(bounds));
  return folders;
}

/// Only the summary of transformers knows how vLLM splits a model.
std::optional<pipeline::Script> script_from_source(const PipelineName& name, const Declarations& declared,
                                                   const Files& files, const std::vector<fs::path>& folders) {
  if (name.builtin.empty() || declared.dims.contains("tensor_parallel")) return std::nullopt;
  return pipeline::Script::from_source(name.builtin, files, folders);
}

/// `--build` takes the place of the pipeline that is named.
Input open_pipeline(Files files, const fs::path& path, const Declarations& declared, PipelineName name,
                    config::Loading loading) {
  GeneratedScript generated;
  if (declared.model_call) {
    generated = script_for(*declared.model_call, files, path);
    files = files.with_text(generated.path, generated.text);
    name = {.file = generated.path};
  }
  // Whoever names a built-in pipeline gets it, whatever is installed.
  const bool is_named = name.file.empty() && declared.pipeline;
  const std::vector<fs::path> folders = is_named ? std::vector<fs::path>{} : import_folders_for(path, declared, files);
  const std::optional<pipeline::Script> from_source = script_from_source(name, declared, files, folders);
  const auto own_script = [&]() -> std::optional<pipeline::Script> {
    return declared.command ? pipeline::Script(files, *declared.command, folders)
                            : script_named(files, name, path, folders);
  };
  LoadedPipeline loaded{
      .loading = std::move(loading),
      .script = from_source ? from_source : own_script(),
      .footing = from_source ? pipeline::Footing{} : pipeline::footing_of(name.builtin, name.release, files, folders),
      .reach = {path, declared.project_root, declared.data_paths, declared.bounds.allowed},
      .scanner = declared.scanner,
      .effects = declared.effects,
      .command = declared.command,
      .capacity = declared.capacity,
      .has_real_tensors = name.builtin.empty() || from_source};
  if (!name.file.empty()) loaded.users_script = UsersScript{name.file, generated.text, declared.python_paths};
  return {path, std::move(files), declared.dims, declared.model_call ? "--build" : name.builtin + name.file.string(),
          std::move(loaded)};
}

Input open_script(const Files& files, const fs::path& path, const Declarations& declared) {
  LoadedConfig overrides(declared.overrides);
  Input input = open_pipeline(files, path, declared, {.file = path}, {});
  input.config = std::move(overrides);
  return input;
}

std::optional<PipelineName> pipeline_for(const config::Document& document, const Declarations& declared) {
  if (declared.pipeline) return declared.pipeline;
  const std::optional<std::string_view> recognised = pipeline::recognise(document.root);
  return recognised ? std::optional(PipelineName{std::string(*recognised)}) : std::nullopt;
}

std::optional<Input> open_config(const Files& files, const fs::path& path, const Declarations& declared) {
  config::Document document = config::load(files, path, declared.overrides);
  const config::NodePtr written = written_config(files, path, document, declared.overrides);
  const std::optional<PipelineName> name = pipeline_for(document, declared);
  const config::Loading loading = pipeline::loading_of(name ? name->builtin : "", document, files, declared.dims);
  const bool has_pipeline = name || declared.model_call;
  if (!has_pipeline && !loading.fails()) return std::nullopt;

  Input input = has_pipeline ? open_pipeline(files, path, declared, name.value_or(PipelineName{}), loading)
                             : Input{path, files, declared.dims, "hydra", LoadedPipeline{loading}};
  for (const auto& part : document.files | std::views::drop(1)) input.parts.emplace_back(part->path);
  input.config = {std::move(document), declared.overrides, written, loading.loader != config::Loader::PyYaml};
  return input;
}

}  // namespace

std::optional<Input> open_input(const Files& all, const fs::path& path, const Declarations& declared) {
  const Files files = files_for(path, all, declared);
  if (declared.command || path.extension() == ".py") return open_script(files, path, declared);
  if (config::has_config_name(path)) return open_config(files, path, declared);
  if (path.extension() == ".pbtxt") return open_triton_model(files, path, declared);
  return open_graph(files, path, declared);
}

Input open_named(const fs::path& path, const Declarations& flags) {
  if (!flags.command && torch_build::may_hold_pins(path))
    throw ir::InputError("it has no sizes; `check --gpu NAME` checks its torch pin");
  std::optional<Input> input =
      open_input({}, path, declarations_for(path, open_project({}, path, flags.bounds), flags));
  if (input) return std::move(*input);
  if (path.extension() == ".pbtxt") throw ir::InputError("it is not the config of a Triton model");
  // Reading it as a graph once more gives the reason why it is none.
  if (!config::has_config_name(path)) onnx::load({}, path);
  throw ir::InputError("no built-in pipeline recognises it; name one, or your own, with --pipeline");
}

}  // namespace shapeproof
