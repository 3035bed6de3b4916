#include "blame.h"

#include <algorithm>

namespace shapeproof {

Blame blame_for(const LoadedConfig& loaded, const Analysis& analysis, Issue::Instance instance) {
  const ir::Finding& finding = *instance.finding;
  Tags causes = finding.causes;
  for (const ir::Hint& hint : instance.call().site.hints) causes |= hint.causes;
  Blame blame;
  for (const ir::Cause& cause : analysis.causes(causes)) {
    const config::NodePtr node = loaded.setting(cause);
    if (node) blame.settings.push_back(node);
    if (cause.kind == ir::Cause::Kind::Dim) blame.dims.push_back(cause.name);
  }
  const std::vector<ir::Cause> kept = analysis.causes(instance.program->kept);
  std::ranges::copy_if(blame.settings, std::back_inserter(blame.editable), [&](const config::NodePtr& node) {
    return std::ranges::count(kept, ir::Cause{ir::Cause::Kind::Setting, node->key}) == 0;
  });
  const std::vector<config::NodePtr> all = blame.settings;
  std::erase_if(blame.settings, [&](const config::NodePtr& outer) {
    return std::ranges::any_of(all, [&](const config::NodePtr& inner) {
      return inner != outer && (outer->key.empty() || inner->key.starts_with(outer->key + "."));
    });
  });
  for (const Symbol symbol : symbols_of(finding.when)) {
    if (std::ranges::find(blame.dims, symbol.name()) == blame.dims.end()) blame.dims.push_back(symbol.name());
  }
  return blame;
}

}  // namespace shapeproof
