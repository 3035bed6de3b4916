#pragma once

#include <map>

#include "shapeproof/frontends/config.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof {

/// A config as its pipeline sees it, with each value at hand by its key.
class LoadedConfig {
 public:
  LoadedConfig() = default;
  /// The values of `--set` alone, for a script that is checked by itself. Throws ir::InputError.
  explicit LoadedConfig(std::vector<std::string> overrides);
  /// `written` is as written_config() gives it. A framework that knows no `${...}` sees the document unresolved.
  LoadedConfig(config::Document document, std::vector<std::string> overrides, config::NodePtr written,
               bool resolves_references);

  const config::Document& document() const { return document_; }
  const std::vector<std::string>& overrides() const { return overrides_; }

  /// The value that is written at a key, as an ir::Cause names it.
  config::NodePtr setting(const std::string& key) const;
  /// Null for a cause of another kind.
  config::NodePtr setting(const ir::Cause& cause) const;
  /// The setting or, where the key holds a reference, the value that it leads to.
  config::NodePtr value_at(const std::string& key) const;
  /// What the file has at a key, without the overrides.
  config::NodePtr written(const std::string& key) const { return written_ ? config::find(written_, key) : nullptr; }
  /// The keys of the integers, and those that only the overrides have.
  std::vector<std::string> integer_keys() const;
  std::vector<std::string> added_keys() const;

  /// Loaded again from where it came, with one value changed. Throws ir::InputError.
  LoadedConfig edited(const Files& files, const std::filesystem::path& path, const std::string& key,
                      const std::string& json) const;

 private:
  void index(const config::NodePtr& node);

  config::Document document_;
  std::vector<std::string> overrides_;
  config::NodePtr written_;
  bool resolves_references_ = true;
  std::map<std::string, config::NodePtr> settings_;
};

/// A document that was loaded with these overrides, as it is with only those that choose Hydra's groups.
/// Throws ir::InputError.
config::NodePtr written_config(const Files& files, const std::filesystem::path& path, const config::Document& document,
                               const std::vector<std::string>& overrides);

}  // namespace shapeproof
