#include "models.h"

#include <algorithm>
#include <ranges>

#include "../inputs/open.h"
#include "../project/walk.h"
#include "../verdict/severity.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

bool holds_word(const Files& files, const fs::path& file, std::string_view word) {
  try {
    return files.bytes(file).view().find(word) != std::string::npos;
  } catch (const ir::InputError&) {
    return false;
  }
}

std::vector<FoundModel> classes_under(const Files& files, const fs::path& root) {
  const auto may_define = [&](const fs::path& file) {
    return file.extension() == ".py" && holds_word(files, file, "def forward");
  };
  std::vector<FoundModel> classes;
  for (const fs::path& file : walk(root, may_define, is_beside_the_point).files) {
    try {
      for (pipeline::ModuleClass& found : pipeline::module_classes_in(files, file))
        classes.emplace_back(file.lexically_normal(), std::move(found));
    } catch (const ir::InputError&) {
      continue;
    }
  }
  return classes;
}

void add_parts(const FoundModel& model, const std::vector<FoundModel>& classes, std::set<const FoundModel*>& parts) {
  for (const FoundModel& other : classes) {
    const std::string& name = other.definition.name;
    if (name != model.definition.name && model.definition.mentions.contains(name) && parts.insert(&other).second)
      add_parts(other, classes, parts);
  }
}

/// Gives a config to each class that one of its sections builds. A section inside another is only a part.
void note_targets(const config::NodePtr& node, const std::string& key, const fs::path& file,
                  std::vector<FoundModel>& classes) {
  const config::NodePtr target = node->entries.empty() ? nullptr : config::find(node, "_target_");
  for (FoundModel& model : classes) {
    if (!target || !target->text.ends_with("." + model.definition.name)) continue;
    if (model.configs.empty()) model.key = key;
    if (model.key == key) model.configs.push_back(file);
    return;
  }
  for (const auto& [name, value] : node->entries)
    note_targets(value, key + (key.empty() ? "" : ".") + name->text, file, classes);
}

void note_configs(const Files& files, const fs::path& root, std::vector<FoundModel>& classes) {
  const auto may_build = [&](const fs::path& file) {
    return config::has_config_name(file) &&
           (holds_word(files, file, "_target_") || holds_word(files, file, "defaults"));
  };
  std::map<fs::path, config::NodePtr> configs;
  std::set<fs::path> groups;
  for (const fs::path& file : walk(root, may_build, is_beside_the_point).files) {
    try {
      const config::Document document = config::load(files, file);
      configs.emplace(file.lexically_normal(), document.root);
      for (const auto& inclusion : document.inclusions) groups.insert(config::real_path(inclusion.path).parent_path());
    } catch (const ir::InputError&) {
      continue;
    }
  }
  for (const auto& [file, top] : configs) {
    // The options of a group are checked as part of the config that chooses among them.
    const bool is_option =
        groups.contains(config::real_path(file).parent_path()) && !holds_word(files, file, "defaults");
    if (top && !is_option) note_targets(top, "", file, classes);
  }
}

}  // namespace

bool is_beside_the_point(const fs::path& path) {
  const std::string name = path.filename();
  return name == "tests" || name == "test" || name.starts_with("test_") || name == "site-packages";
}

std::vector<FoundModel> find_models(const fs::path& root, const Declarations& flags) {
  const Files files = files_for(root / Project::kFileName, {}, flags);
  std::vector<FoundModel> classes = classes_under(files, root);
  note_configs(files, root, classes);
  std::set<const FoundModel*> used;
  std::multimap<std::pair<bool, size_t>, const FoundModel*, std::greater<>> ranked;
  for (const FoundModel& model : classes) {
    std::set<const FoundModel*> parts;
    add_parts(model, classes, parts);
    ranked.emplace(std::pair(!model.configs.empty(), parts.size()), &model);
    parts.erase(&model);
    used.merge(parts);
  }
  std::vector<FoundModel> models;
  for (const FoundModel* model : std::views::values(ranked)) {
    if (!model->configs.empty() || !used.contains(model)) models.push_back(*model);
  }
  return models;
}

std::optional<ModelInput> guess_input(const fs::path& script, const std::string& text, const fs::path& checked,
                                      const Declarations& declared) {
  for (const char* form : {"batch,features", "batch,length:long", "batch,channels,height,width",
                           "batch,channels,length", "batch,channels,frames,height,width"}) {
    ModelInput guess = parse_input(form);
    const Files files = Files().with_text(script, text + "model(" + arguments_text({guess}) + ")\n");
    Declarations trial = declared;
    trial.pipeline = {.file = script};
    trial.dims["batch"] = {2, 3};
    const std::optional<Input> input = open_input(files, checked, trial);
    if (!input) break;
    Analysis analysis(*input);
    const auto only = [&](const ir::Dim& dim) { return only_value(analysis.solver(), analysis.passes(), dim.symbol); };
    // Without its batch axis, a convolution takes the batch for the channels.
    const auto pins_batch = [&](const ir::Dim& dim) { return dim.symbol.name() == "batch" && only(dim); };
    if (!analysis.gaps().empty() || analysis.solver().is_valid(!analysis.passes()) ||
        std::ranges::any_of(analysis.dims(), pins_batch))
      continue;
    for (const ir::Dim& dim : analysis.dims()) {
      if (const std::optional<int64_t> size = only(dim))
        std::ranges::replace(guess.sizes, dim.symbol.name(), std::to_string(*size));
    }
    return guess;
  }
  return std::nullopt;
}

}  // namespace shapeproof
