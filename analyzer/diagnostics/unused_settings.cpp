#include "unused_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <set>

#include "../project/walk.h"
#include "shapeproof/frontends/ignore.h"
#include "shapeproof/frontends/spelling.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxTypos = 3;

std::string hint_for_dim(const std::string& name, const std::vector<DimRange>& ranges,
                         const std::vector<std::string>& keys) {
  const auto key = std::ranges::find_if(
      keys, [&](const std::string& other) { return other == name || other.ends_with("." + name); });
  if (key != keys.end()) return fmt::format("the config holds it, so use --set {}=N", *key);
  std::set<std::string> names;
  for (const DimRange& dim : ranges) names.emplace(ir::without_sample(dim.name));
  if (names.empty()) return "every size is fixed";
  const std::string nearest =
      std::ranges::min(names, {}, [&](const std::string& dim) { return spelling_difference(name, dim); });
  const auto [is_no_part, distance] = spelling_difference(name, nearest);
  if (!is_no_part || distance <= kMaxTypos) return fmt::format("did you mean '{}'?", nearest);
  constexpr size_t kMaxListed = 8;
  return fmt::format("the dims are {}{}", fmt::join(names | std::views::take(kMaxListed), ", "),
                     names.size() > kMaxListed ? ", ..." : "");
}

}  // namespace

std::vector<Diagnostic> warn_of_unknown_dims(const ir::DeclaredDims& declared, const std::vector<DimRange>& ranges,
                                             const std::vector<std::string>& integer_keys) {
  std::vector<Diagnostic> warnings;
  const char* scope = std::ranges::any_of(ranges, &DimRange::is_measured) ? " while sizes come from data" : "";
  for (const std::string& name : std::views::keys(declared)) {
    if (std::ranges::none_of(
            ranges, [&](const DimRange& dim) { return dim.name == name || ir::without_sample(dim.name) == name; }))
      warnings.push_back(
          {"unknown-dim", Severity::Warning,
           fmt::format("no dim is named '{}'{}; {}", name, scope, hint_for_dim(name, ranges, integer_keys))});
  }
  return warnings;
}

Diagnostic warn_of_unused_data() {
  return {"unused-data", Severity::Warning, "--data holds no samples of a kind that the checked files take sizes from"};
}

std::vector<Diagnostic> warn_of_unused_patterns(const Project& project, std::vector<WrittenName> patterns) {
  // One for what git ignores, such as exported graphs, may cover files that are yet to be made, and are then named.
  std::erase_if(patterns, [&](const WrittenName& pattern) {
    const std::filesystem::path example = pattern.text.ends_with('/') ? pattern.text + '*' : pattern.text;
    return config::is_ignored(project.root() / example.relative_path());
  });
  if (patterns.empty()) return {};
  const Walk all = walk(project.root(), [](const std::filesystem::path& /*file*/) { return true; });
  std::vector<Diagnostic> warnings;
  for (const auto& [text, line] : project.covering_none(std::move(patterns), all.files))
    warnings.push_back({"unused-pattern",
                        Severity::Warning,
                        fmt::format("the pattern '{}' covers no file, so its settings apply to nothing", text),
                        {.line = line, .column = 1}});
  return warnings;
}

std::vector<Diagnostic> warn_of_unused_settings(const Input& input, const Analysis& analysis) {
  const std::vector<ir::Cause> used = analysis.causes(analysis.used_tags());
  std::vector<Diagnostic> warnings;
  for (const std::string& key : input.config.added_keys()) {
    if (std::ranges::any_of(
            used, [&](const ir::Cause& cause) { return cause.name == key || cause.name.starts_with(key + "."); }))
      continue;
    const auto nearest =
        std::ranges::min_element(used, {}, [&](const ir::Cause& cause) { return edit_distance(key, cause.name); });
    const bool is_close = nearest != used.end() && edit_distance(key, nearest->name) <= kMaxTypos;
    warnings.push_back({"unused-setting", Severity::Warning,
                        fmt::format("--set adds '{}', on which no size depends{}", key,
                                    is_close ? fmt::format("; did you mean '{}'?", nearest->name) : "")});
  }
  return warnings;
}

}  // namespace shapeproof
