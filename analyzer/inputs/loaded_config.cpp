#include "loaded_config.h"

#include <algorithm>

namespace shapeproof {
namespace {

std::string key_of(const std::string& override) {
  const size_t start = std::min(override.find_first_not_of('+'), override.size());
  return override.substr(start, override.find('=') - start);
}

}  // namespace

LoadedConfig::LoadedConfig(std::vector<std::string> overrides)
    : document_(config::from_overrides(overrides)), overrides_(std::move(overrides)) {
  index(document_.root);
}

LoadedConfig::LoadedConfig(config::Document document, std::vector<std::string> overrides, config::NodePtr written,
                           bool resolves_references)
    : document_(std::move(document)),
      overrides_(std::move(overrides)),
      written_(std::move(written)),
      resolves_references_(resolves_references) {
  if (!resolves_references) document_.root = document_.unresolved;
  index(document_.root);
}

void LoadedConfig::index(const config::NodePtr& node) {
  if (!node) return;
  settings_.emplace(node->key, node);
  for (const auto* parts : {&node->items, &node->operands}) {
    for (const config::NodePtr& part : *parts) index(part);
  }
  for (const config::Node::Entry& entry : node->entries) index(entry.value);
  index(node->rest);
}

config::NodePtr LoadedConfig::setting(const std::string& key) const {
  const auto found = settings_.find(key);
  return found != settings_.end() ? found->second : nullptr;
}

config::NodePtr LoadedConfig::setting(const ir::Cause& cause) const {
  return cause.kind == ir::Cause::Kind::Setting ? setting(cause.name) : nullptr;
}

config::NodePtr LoadedConfig::value_at(const std::string& key) const {
  return setting(key) ? setting(key) : config::find(document_.root, key);
}

std::vector<std::string> LoadedConfig::integer_keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, node] : settings_) {
    if (node->kind == config::Node::Kind::Integer) keys.push_back(key);
  }
  return keys;
}

std::vector<std::string> LoadedConfig::added_keys() const {
  std::vector<std::string> keys;
  std::ranges::transform(overrides_, std::back_inserter(keys), key_of);
  std::erase_if(keys, [&](const std::string& key) { return !setting(key) || written(key); });
  return keys;
}

LoadedConfig LoadedConfig::edited(const Files& files, const std::filesystem::path& path, const std::string& key,
                                  const std::string& json) const {
  const config::NodePtr node = value_at(key);
  std::vector<std::string> overrides = overrides_;
  std::vector<config::Edit> edits;
  node && node->span.file ? edits.push_back({node->key, json, node->span}) : overrides.push_back(key + "=" + json);
  config::Document document =
      document_.files.empty() ? config::from_overrides(overrides) : config::load(files, path, overrides, edits);
  return {std::move(document), std::move(overrides), written_, resolves_references_};
}

config::NodePtr written_config(const Files& files, const std::filesystem::path& path, const config::Document& document,
                               const std::vector<std::string>& overrides) {
  std::vector<std::string> group_choices = overrides;
  std::erase_if(group_choices, [](const std::string& text) { return key_of(text).find('/') == std::string::npos; });
  return group_choices == overrides ? document.root : config::load(files, path, group_choices).root;
}

}  // namespace shapeproof
