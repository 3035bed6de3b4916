#include "subject.h"

#include <algorithm>

#include "shapeproof/frontends/onnx.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

/// A file of another name is a graph if it reads as one, and is otherwise none of our business.
std::function<void(ir::Builder&)> try_graph(const Files& files, const fs::path& path) {
  try {
    return onnx::load(files, path);
  } catch (const ir::InputError&) {
    if (has_onnx_name(path) || !files.is_file(path)) throw;
    return {};
  }
}

std::string key_of(const std::string& override) {
  const size_t start = std::min(override.find_first_not_of('+'), override.size());
  return override.substr(start, override.find('=') - start);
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

}  // namespace

bool has_onnx_name(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension == ".onnx";
}

std::optional<Subject> Subject::open(const Files& all, const fs::path& path, const Declarations& declared) {
  const Files files = files_for(path, all, declared);
  Subject subject;
  subject.job_.path = path;
  subject.job_.files = files;
  subject.job_.reach = {path, declared.project_root, declared.data_paths, declared.bounds.allowed};
  subject.job_.scanner = declared.scanner;
  subject.dims_ = declared.dims;
  subject.overrides_ = declared.overrides;
  std::optional<PipelineName> name = declared.pipeline;
  if (path.extension() == ".py") {
    name = {.file = path};
    subject.adopt(config::from_overrides(declared.overrides));
  } else if (config::has_config_name(path)) {
    subject.adopt(config::load(files, path, declared.overrides));
    std::vector<std::string> group_choices = declared.overrides;
    std::erase_if(group_choices, [](const std::string& text) { return key_of(text).find('/') == std::string::npos; });
    subject.written_ =
        group_choices == declared.overrides ? subject.document_.root : config::load(files, path, group_choices).root;
    const std::optional<std::string_view> recognised =
        name ? std::nullopt : pipeline::recognise(subject.document_.root);
    if (recognised) name = {std::string(*recognised)};
    subject.loading_ = pipeline::loading_of(name ? name->builtin : "", subject.document_, files, declared.dims);
    if (subject.loading_.loader == config::Loader::PyYaml) subject.adopt(subject.document_);
    if (!name && !declared.harness) {
      subject.pipeline_name_ = "hydra";
      return subject.loading_.fails() ? std::optional(subject) : std::nullopt;
    }
  } else if (path.extension() == ".pbtxt") {
    const std::optional<triton::Deployment> deployment = triton::Deployment::open(files, path, declared.overrides);
    if (!deployment) return std::nullopt;
    subject.adopt(*deployment);
    return subject;
  } else {
    subject.pipeline_name_ = "onnx";
    subject.graph_ = try_graph(files, path);
    return subject.graph_ ? std::optional(subject) : std::nullopt;
  }
  PipelineName chosen = name.value_or(PipelineName{});
  if (declared.harness) {
    const HarnessScript script = script_for(*declared.harness, files, path);
    subject.job_.files = files.with_text(script.path, script.text);
    subject.users_script_.text = script.text;
    chosen = {.file = script.path};
  }
  subject.pipeline_name_ = declared.harness ? "--build" : chosen.builtin + chosen.file.string();
  subject.users_script_.path = chosen.file;
  subject.users_script_.python_paths = declared.python_paths;
  subject.job_.release = chosen.release;
  subject.script_ = script_named(subject.files(), chosen, path, declared.python_paths);
  return subject;
}

void Subject::adopt(const triton::Deployment& deployment) {
  deployment_ = deployment;
  pipeline_name_ = "triton";
  dims_ = deployment.with_batch(dims_);
  overrides_.clear();
  graph_ = [deployment](ir::Builder& builder) { deployment.lower(builder); };
  // As parts of the config, the graphs are not checked again at sizes that the server does not let through.
  document_.files.push_back(std::make_shared<config::File>(path(), ""));
  for (const fs::path& graph : deployment.graphs())
    document_.files.push_back(std::make_shared<config::File>(graph, ""));
}

void Subject::adopt(config::Document document) {
  document_ = std::move(document);
  if (loading_.loader == config::Loader::PyYaml) document_.root = document_.unresolved;
  job_.config = document_.root;
  settings_.clear();
  index(document_.root);
}

void Subject::index(const config::NodePtr& node) {
  if (!node) return;
  settings_.emplace(node->key, node);
  for (const auto* parts : {&node->items, &node->operands}) {
    for (const config::NodePtr& part : *parts) index(part);
  }
  for (const config::Node::Entry& entry : node->entries) index(entry.value);
  index(node->rest);
}

config::NodePtr Subject::setting(const std::string& key) const {
  const auto found = settings_.find(key);
  return found != settings_.end() ? found->second : nullptr;
}

config::NodePtr Subject::value_at(const std::string& key) const {
  return setting(key) ? setting(key) : config::find(document_.root, key);
}

std::vector<std::string> Subject::integer_keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, node] : settings_) {
    if (node->kind == config::Node::Kind::Integer) keys.push_back(key);
  }
  return keys;
}

std::vector<std::string> Subject::added_keys() const {
  std::vector<std::string> keys;
  std::ranges::transform(overrides_, std::back_inserter(keys), key_of);
  std::erase_if(keys, [&](const std::string& key) { return !setting(key) || written(key); });
  return keys;
}

Lowering Subject::lowering(std::vector<pipeline::Varied> varied) const {
  Lowering lowering{graph_};
  if (is_graph()) return lowering;
  pipeline::Job job = job_;
  job.varied = std::move(varied);
  job.measured = lowering.measured;
  // What a built-in pipeline's framework reads is among the objections.
  job.dangling_raises = loading_.dangling_raises && !is_builtin();
  lowering.run = [loading = loading_,
                  run = script_ ? script_->lowering(std::move(job)) : nullptr](ir::Builder& builder) {
    pipeline::lower(loading, builder);
    if (run) run(builder);
  };
  return lowering;
}

std::optional<triton::GraphRun> Subject::run_of(const std::string& node, const std::map<std::string, int64_t>& sizes,
                                                ir::Fill fill) const {
  return deployment_ ? deployment_->run_of(node, sizes, fill) : triton::GraphRun{path(), node};
}

Subject Subject::edited(const std::string& key, const std::string& json) const {
  Subject result = *this;
  const config::NodePtr node = value_at(key);
  std::vector<config::Edit> edits;
  node && node->span.file ? edits.push_back({node->key, json, node->span})
                          : result.overrides_.push_back(key + "=" + json);
  result.adopt(document_.files.empty() ? config::from_overrides(result.overrides_)
                                       : config::load(files(), path(), result.overrides_, edits));
  return result;
}

Subject open_named(const fs::path& path, const Declarations& flags) {
  if (torch_build::may_hold_pins(path))
    throw ir::InputError("it has no sizes; `check --gpu NAME` checks its torch pin");
  const std::optional<Subject> subject =
      Subject::open({}, path, declarations_for(path, open_project({}, path, flags.bounds), flags));
  if (subject) return *subject;
  if (path.extension() == ".pbtxt") throw ir::InputError("it is not the config of a Triton model");
  // Reading it as a graph once more gives the reason why it is none.
  if (!config::has_config_name(path)) onnx::load({}, path);
  throw ir::InputError("no built-in pipeline recognises it; name one, or your own, with --pipeline");
}

}  // namespace shapeproof
