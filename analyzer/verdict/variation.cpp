#include "variation.h"

#include <algorithm>

#include "fixes.h"

namespace shapeproof {
namespace {

// A map has two axes.
constexpr size_t kMaxChosen = 2;
constexpr int64_t kLeastNumberReach = 64;
// Each length of a list of layers is a case of its own.
constexpr int64_t kLeastListReach = 8;

ir::Range range_for(const config::Node& node, int64_t least_reach) {
  return {1, std::max(least_reach, 2 * std::min(pipeline::size_of(node).value_or(1), ir::kLargestSize / 2))};
}

void vary(Variation& variation, const std::string& name, const config::NodePtr& node, ir::Range range) {
  if (std::ranges::count(variation.varied, node, &pipeline::Varied::node) > 0)
    throw ir::InputError("--vary " + name + ": that value is varied already");
  if (variation.dims.contains(name)) throw ir::InputError("--vary " + name + ": a dim of that name is declared too");
  variation.varied.push_back({name, node});
  variation.dims[name] = range;
}

void add_involved(Variation& variation, const Input& input) {
  Analysis analysis(input);
  const std::vector<Judgement> judgements = judge_breaks(analysis);
  const auto is_free = [&](const config::NodePtr& node) { return !variation.dims.contains(node->key); };
  if (!judgements.empty()) {
    const auto worst = std::ranges::max_element(judgements, {}, &Judgement::is_error);
    const Issue::Instance instance = analysis.breaks()[worst - judgements.begin()].at(worst->counterexample);
    std::vector<Lever> levers;
    // An offer says that no number is at fault.
    if (instance.program->offers.empty())
      levers = find_levers(input, blame_for(input.config, analysis, instance), worst->counterexample);
    for (const Lever& lever : levers) {
      if (variation.varied.size() < kMaxChosen && is_free(lever.node))
        vary(variation, lever.node->key, lever.node,
             range_for(*lever.node,
                       std::max(lever.values[0], lever.node->items.empty() ? kLeastNumberReach : kLeastListReach)));
    }
  }
  for (const ir::Cause& cause : analysis.causes(analysis.used_tags())) {
    const config::NodePtr node = input.config.setting(cause);
    if (variation.varied.empty() && node && node->key.ends_with("batch_size") &&
        node->kind == config::Node::Kind::Integer && is_free(node))
      vary(variation, node->key, node, default_range(*node));
  }
}

}  // namespace

ir::Range default_range(const config::Node& node) { return range_for(node, kLeastNumberReach); }

Variation choose_variation(const Input& input, const std::vector<VaryRequest>& requests) {
  Variation variation{.dims = input.dims};
  for (const auto& [key, range] : requests) {
    if (input.is_graph()) throw ir::InputError("--vary is for configs; a graph's sizes take --dim");
    const config::NodePtr node = config::find(input.config.document().root, key);
    if (!node)
      throw ir::InputError("--vary " + key + ": the config has no such key; add it with --set, or use --dim for a dim");
    if (!pipeline::size_of(*node))
      throw ir::InputError("--vary " + key + ": only an integer or a list with entries can vary");
    vary(variation, key, node, range.value_or(default_range(*node)));
  }
  if (requests.empty() && !input.is_graph()) add_involved(variation, input);
  return variation;
}

}  // namespace shapeproof
