#include "blame.h"

#include <algorithm>

namespace shapeproof {
namespace {

void drop_containers_of_others(std::vector<config::NodePtr>& settings) {
  std::erase_if(settings, [all = settings](const config::NodePtr& outer) {
    return std::ranges::any_of(all, [&](const config::NodePtr& inner) {
      return inner != outer && (outer->key.empty() || inner->key.starts_with(outer->key + "."));
    });
  });
}

}  // namespace

Tags causes_of(Issue::Instance instance) {
  Tags causes = instance.finding->causes;
  for (const ir::Hint& hint : instance.call().site.hints) causes |= hint.causes;
  return causes;
}

Blame blame_for(const LoadedConfig& loaded, const Analysis& analysis, Issue::Instance instance) {
  const ir::Finding& finding = *instance.finding;
  Blame blame;
  for (const ir::Cause& cause : analysis.causes(causes_of(instance))) {
    const config::NodePtr node = loaded.setting(cause);
    if (node) blame.settings.push_back(node);
    if (cause.kind == ir::Cause::Kind::Dim) blame.dims.push_back(cause.name);
  }
  const std::vector<ir::Cause> kept = analysis.causes(instance.program->kept);
  std::ranges::copy_if(blame.settings, std::back_inserter(blame.editable), [&](const config::NodePtr& node) {
    return std::ranges::count(kept, ir::Cause{ir::Cause::Kind::Setting, node->key}) == 0;
  });
  drop_containers_of_others(blame.settings);
  for (const Symbol symbol : symbols_of(finding.when)) {
    if (std::ranges::find(blame.dims, symbol.name()) == blame.dims.end()) blame.dims.push_back(symbol.name());
  }
  return blame;
}

}  // namespace shapeproof
