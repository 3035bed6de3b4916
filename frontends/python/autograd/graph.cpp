#include "graph.h"

#include <algorithm>
#include <set>

namespace shapeproof::python {
namespace {

/// A write through a view gives its base, and so each other view, a new history.
const GradNode* history_of(const Lineage& lineage) {
  const bool is_outdated = lineage.base && lineage.base->lineage.history != lineage.history_of_base;
  return is_outdated ? lineage.base->lineage.history : lineage.history;
}

/// Whether all that says that it needs a gradient is a write to a base that it may be a copy of.
bool may_have_missed_write(const Lineage& lineage) {
  return lineage.is_view != Certainty::Yes && history_of(lineage) && history_of(lineage) != lineage.history &&
         !(lineage.history && lineage.history->is_needed.surely.is_true());
}

bool may_be_leaf(const GradNode* node) { return !node || node->leaf != 0 || node->may_be_leaf; }

void add_linked(const std::unordered_map<VersionCounter, std::vector<VersionCounter>>& links,
                std::set<VersionCounter>& found) {
  for (std::vector pending(found.begin(), found.end()); !pending.empty();) {
    const auto next = links.find(pending.back());
    pending.pop_back();
    if (next == links.end()) continue;
    std::ranges::copy_if(next->second, std::back_inserter(pending),
                         [&](VersionCounter one) { return found.insert(one).second; });
  }
}

}  // namespace

Truth is_flagged(const Tensor& tensor) {
  const Value* flag = tensor.attributes.find("_requires_grad"_n);
  if (!flag) return {};
  return flag->boolean() ? Truth{*flag->boolean()} : Truth::perhaps();
}

const GradNode* Graph::add(GradNode node) {
  node.operation = static_cast<ir::OperationId>(in_.builder.program().operations.size() - 1);
  node.serial = nodes_.size();
  node.is_assumed |= std::ranges::any_of(node.inputs, [](const GradNode::Edge& edge) { return edge.node->is_assumed; });
  return &nodes_.emplace_back(std::move(node));
}

const GradNode* Graph::node_of(const Tensor& tensor) {
  const GradNode* history = history_of(tensor.lineage);
  if (may_have_missed_write(tensor.lineage))
    history = add({.is_needed = Truth::perhaps(), .inputs = {{history, Truth::perhaps()}}, .may_be_leaf = true});
  const Truth flag = is_flagged(tensor);
  if (!flag.is_possible() || (history && history->is_needed.surely.is_true())) return history;
  if (!history) return add({.is_needed = flag, .leaf = tensor.lineage.leaf});
  const GradNode* leaf = add({.is_needed = flag, .leaf = tensor.lineage.leaf});
  return add({.is_needed = flag || history->is_needed,
              .inputs = {{history}, {leaf, !history->is_needed}},
              .may_be_leaf = true});
}

Truth needs_gradient(const Tensor& tensor) {
  if (may_have_missed_write(tensor.lineage)) return Truth::perhaps() || is_flagged(tensor);
  const GradNode* history = history_of(tensor.lineage);
  return history ? history->is_needed || is_flagged(tensor) : is_flagged(tensor);
}

VersionCounter Graph::new_counter(std::span<const VersionCounter> aliases) {
  const VersionCounter counter = ++last_counter_;
  for (const VersionCounter alias : aliases) {
    originals_[counter].push_back(alias);
    stand_ins_[alias].push_back(counter);
  }
  return counter;
}

Graph::Event Graph::now(Truth when) const {
  return {static_cast<ir::OperationId>(in_.builder.program().operations.size() - 1), when, in_.builder.is_trial()};
}

void Graph::note_write(VersionCounter counter, Truth when) {
  // Nothing has required a gradient yet.
  if (nodes_.empty()) return;
  std::set reached{counter};
  add_linked(originals_, reached);
  add_linked(stand_ins_, reached);
  in_.budget.spend(std::ssize(reached));
  for (const VersionCounter each : reached) writes_[each].push_back(now(each == counter ? when : when.doubted()));
}

void Graph::free(const Pass& pass) {
  for (const auto& [node, when, value] : pass.reached) {
    if (node->has_saved.is_possible()) frees_[node].push_back(now(when && node->has_saved));
  }
}

Truth Graph::has_happened(const Event& event, ir::OperationId after) const {
  const std::vector<ir::Operation>& operations = in_.builder.program().operations;
  const Cond guard = operations[event.operation].guard;
  // A trial that was taken back may stand for the iterations that a loop leaps over.
  if (guard.is_false() && event.is_in_trial && !operations[after].guard.is_false()) return event.when.doubted();
  const Truth happens = event.when && Truth{guard};
  return happens.is_possible() && guard.node() && in_.builder.holds(!guard) ? Truth{} : happens;
}

bool Graph::may_be_frozen_since(const GradNode& leaf) const {
  const auto found = frozen_at_.find(leaf.leaf);
  return found != frozen_at_.end() && leaf.serial < found->second;
}

Truth Graph::is_outdated_view(const Tensor& tensor) const {
  const Lineage& lineage = tensor.lineage;
  if (!lineage.base || lineage.view == ViewKind::Plain) return {};
  const auto is_written_to = [&](VersionCounter counter) {
    Truth is_written;
    const auto written = writes_.find(counter);
    if (written == writes_.end()) return is_written;
    for (const Event& event : written->second) {
      if (event.operation > lineage.viewed_at) is_written = is_written || has_happened(event, lineage.viewed_at);
    }
    return is_written;
  };
  Truth is_written = is_written_to(lineage.counter);
  // Where two paths have met, the view has a new counter, which lacks the writes from before.
  if (const VersionCounter of_base = lineage.base->lineage.counter; of_base != lineage.counter)
    is_written = is_written || is_written_to(of_base).doubted();
  const Truth is_outdated = is_written && needs_gradient(*lineage.base);
  return lineage.is_view == Certainty::Yes ? is_outdated : is_outdated.doubted();
}

void Graph::find_obstacles(const GradNode& node, Truth is_reached, Pass& pass) const {
  const auto add_obstacle = [&](const Event& event, Truth applies, bool is_freed, bool is_result) {
    const Truth when = is_reached && applies && has_happened(event, node.operation);
    if (when.is_possible()) pass.obstacles.push_back({when, &node, event.operation, is_freed, is_result});
    return when.surely.is_true();
  };
  if (node.may_be_spent) pass.obstacles.push_back({is_reached.doubted(), &node, node.operation, true});
  if (const auto freed = frees_.find(&node); freed != frees_.end()) {
    for (const Event& event : freed->second) {
      if (add_obstacle(event, {true}, true, false)) return;
    }
  }
  for (const GradNode::Saved& saved : node.saved) {
    const auto written = writes_.find(saved.counter);
    if (written == writes_.end()) continue;
    const std::vector<Event>& events = written->second;
    for (auto event = std::ranges::upper_bound(events, node.operation, {}, &Event::operation); event != events.end();
         ++event) {
      if (add_obstacle(*event, saved.when, false, saved.is_result)) return;
    }
  }
}

Graph::Pass Graph::pass_from(const std::vector<GradNode::Edge>& roots) const {
  // A node's inputs are older than it, so the newest that is pending has been reached in every way that it will be.
  std::map<size_t, GradNode::Edge, std::greater<>> pending;
  const auto reach = [&](const GradNode* node, Truth when) {
    if (!when.is_possible()) return;
    Truth& known = pending.try_emplace(node->serial, node, Truth{}).first->second.when;
    known = known || when;
  };
  for (const auto& [node, when, value] : roots) reach(node, when);
  Pass pass;
  while (!pending.empty()) {
    in_.budget.spend(1);
    const GradNode& node = *pending.begin()->second.node;
    const Truth is_reached = pending.begin()->second.when && node.is_needed;
    pending.erase(pending.begin());
    pass.reached.push_back({&node, is_reached});
    find_obstacles(node, is_reached, pass);
    for (const auto& [input, when, value] : node.inputs) reach(input, is_reached && when);
  }
  return pass;
}

bool Graph::may_be_spent(const GradNode* node) const { return node && !pass_from({{node}}).obstacles.empty(); }

Lineage Graph::any_of(std::span<const Tensor* const> tensors) {
  std::vector<VersionCounter> counters;
  GradNode choice{.is_needed = {true}};
  Certainty is_inference = tensors.front()->lineage.is_inference;
  for (const Tensor* tensor : tensors) {
    counters.push_back(tensor->lineage.counter);
    if (tensor->lineage.is_inference != is_inference) is_inference = Certainty::Perhaps;
    const GradNode* node = node_of(*tensor);
    if (node) choice.inputs.push_back({node, Truth::perhaps()});
    if (!node || !node->is_needed.surely.is_true()) choice.is_needed = Truth::perhaps();
    choice.may_be_leaf |= may_be_leaf(node);
  }
  return {.history = choice.inputs.empty() ? nullptr : add(std::move(choice)),
          .counter = new_counter(counters),
          .leaf = new_counter(),
          .is_inference = is_inference};
}

Lineage Graph::either(Cond condition, const Tensor& a, const Tensor& b) {
  const Lineage& first = a.lineage;
  const Lineage& second = b.lineage;
  Lineage both{
      .counter = first.counter == second.counter ? first.counter : new_counter({{first.counter, second.counter}}),
      .leaf = first.leaf == second.leaf ? first.leaf : new_counter(),
      .is_inference = first.is_inference == second.is_inference ? first.is_inference : Certainty::Perhaps};
  if (first.base == second.base && first.view == second.view) {
    both.base = first.base;
    both.history_of_base = first.base ? first.base->lineage.history : nullptr;
    both.viewed_at = std::min(first.viewed_at, second.viewed_at);
    both.view = first.view;
    const bool is_one_view = first.viewed_at == second.viewed_at || first.view == ViewKind::Plain;
    both.is_view = std::min({first.is_view, second.is_view, is_one_view ? Certainty::Yes : Certainty::Perhaps});
  } else if (const Lineage& view = first.base && (!second.base || first.view != ViewKind::Plain) ? first : second;
             view.base) {
    both.base = view.base;
    both.history_of_base = view.base->lineage.history;
    both.viewed_at = view.viewed_at;
    both.view = view.view;
    both.is_view = Certainty::Perhaps;
  }
  const GradNode* one = node_of(a);
  const GradNode* other = node_of(b);
  if (!one && !other) return both;
  GradNode choice{.is_needed = {}, .may_be_leaf = may_be_leaf(one) || may_be_leaf(other)};
  for (const auto& [node, when, value] : {GradNode::Edge{one, {condition}}, {other, {!condition}}}) {
    if (!node) continue;
    choice.inputs.push_back({node, when});
    choice.is_needed = choice.is_needed || (when && node->is_needed);
  }
  if (one && other) choice.is_needed = choice.is_needed || (one->is_needed && other->is_needed);
  both.history = add(std::move(choice));
  return both;
}

}  // namespace shapeproof::python
