// The backward pass, and what the model of PyTorch asks about gradients.
#include <fmt/format.h>

#include <ranges>

#include "../memory/meter.h"
#include "recording.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

Value value_of(In in, Truth truth, const std::string& doubt) {
  return truth.is_doubtful ? Value(in.heap.make_unknown(doubt + " is not followed")) : Value(truth.surely);
}

std::vector<const Tensor*> tensors_in(In in, Value list) {
  std::vector<const Tensor*> tensors;
  for (const Value item : expect<Sequence>(in, list).items) tensors.push_back(&expect<Tensor>(in, item));
  return tensors;
}

void change_gradients(In in, const std::function<void(GradientSets::Set&)>& change) {
  GradientSets& sets = in.host.gradient_sets;
  GradientSets::Set set = sets.set_for(mode(in, "gradients"_n));
  change(set);
  in.budget.spend(std::ssize(set));
  in.heap.store(*in.host.modes, "gradients"_n, Expr(sets.number_of(set)));
}

std::string description_of(In in, ir::OperationId operation) {
  const ir::Call& call = in.builder.program().call_of(operation);
  const std::string name = call.name.substr(call.name.rfind('.') + 1);
  return call.site.source.empty() ? name : fmt::format("{} at {}", name, call.site.source);
}

void refuse_obstacle(In in, const Graph::Pass::Obstacle& obstacle) {
  if (obstacle.node->may_be_spent)
    return refuse_if(in, obstacle.when, "", "whether a graph from an earlier iteration can still be gone through");
  const std::string saver = description_of(in, obstacle.node->operation);
  const std::string cause = description_of(in, obstacle.cause);
  if (obstacle.is_freed) {
    return refuse_if(in, obstacle.when,
                     fmt::format("the backward pass goes through {} a second time, and {} has freed what it saved; "
                                 "detach() what is carried over, or pass retain_graph=True there",
                                 saver, cause),
                     fmt::format("whether {} has freed what {} saved", cause, saver));
  }
  const char* role = obstacle.is_result ? "the result" : "an operand";
  refuse_if(in, obstacle.when,
            fmt::format("the backward pass needs {} of {}, which {} has changed in place", role, saver, cause),
            fmt::format("whether the backward pass needs {} of {}, which {} may change in place,", role, saver, cause));
}

Graph::Pass pass_from(In in, const std::vector<const Tensor*>& outputs) {
  mark(in, "backward");
  std::vector<GradNode::Edge> roots;
  for (const Tensor* output : outputs) {
    const GradNode* node = in.graph.node_of(*output);
    if (node) roots.push_back({node});
    if (node && node->is_assumed) continue;
    refuse_if(
        in, !needs_gradient(*output),
        fmt::format("the result of {} does not require a gradient: all that it comes from is frozen, detached, or "
                    "computed under no_grad()",
                    description_of(in, in.builder.program().values[output->id].producer)),
        "whether this tensor requires a gradient");
  }
  return in.graph.pass_from(roots);
}

/// Keeps the nodes on the ways to these tensors, which are all that run. Gives whether each is reached.
std::vector<Truth> narrow(In in, Graph::Pass& pass, const std::vector<const Tensor*>& inputs) {
  std::vector<Truth> are_reached(inputs.size());
  std::set<const GradNode*> ends;
  for (size_t at = 0; at < inputs.size(); ++at) {
    const GradNode* wanted = in.graph.node_of(*inputs[at]);
    for (const auto& [node, when, value] : pass.reached) {
      if (!wanted || (node != wanted && (!node->leaf || node->leaf != wanted->leaf))) continue;
      ends.insert(node);
      are_reached[at] = are_reached[at] || when;
    }
    // What stands for several tensors has a node that those which were computed from them do not lead to.
    if (inputs[at]->has_twins && !are_reached[at].surely.is_true()) are_reached[at] = Truth::perhaps();
  }
  std::set<const GradNode*> run;
  for (const GradNode::Edge& edge : std::views::reverse(pass.reached)) {
    const auto leads_on = [&](const GradNode::Edge& input) {
      return ends.contains(input.node) || run.contains(input.node);
    };
    if (edge.node->may_be_spent || std::ranges::any_of(edge.node->inputs, leads_on)) run.insert(edge.node);
  }
  std::erase_if(pass.reached, [&](const GradNode::Edge& edge) {
    return !run.contains(edge.node) && !(edge.node->leaf && ends.contains(edge.node));
  });
  std::erase_if(pass.obstacles, [&](const Graph::Pass::Obstacle& one) { return !run.contains(one.node); });
  return are_reached;
}

/// `backward(outputs, inputs, retains, accumulates)`.
Value backward(In in, Args args) {
  Graph::Pass pass = pass_from(in, tensors_in(in, args[0]));
  std::vector<Value> are_reached;
  if (!args[1].is_none()) {
    for (const Truth truth : narrow(in, pass, tensors_in(in, args[1])))
      are_reached.push_back(value_of(in, truth, "whether the result depends on this tensor"));
  }
  for (const Graph::Pass::Obstacle& obstacle : pass.obstacles) refuse_obstacle(in, obstacle);
  if (!args[2].boolean()->is_true()) in.graph.free(pass);
  if (in.host.meter) in.host.meter->note_backward(pass, !args[2].boolean()->is_true(), args[3].boolean()->is_true());
  std::vector<Value> callbacks;
  std::map<Leaf, Truth> leaves;
  for (const auto& [node, when, value] : pass.reached) {
    if (node->refusal) {
      const std::string op = description_of(in, node->operation);
      refuse_if(in, when, fmt::format("the backward pass goes through {}, which {}", op, node->refusal),
                fmt::format("whether the backward pass goes through {}", op));
    }
    if (node->leaf)
      leaves[node->leaf] = leaves[node->leaf] || (in.graph.may_be_frozen_since(*node) ? when.doubted() : when);
    if (node->is_assumed || node->may_be_spent) in.heap.store(*in.host.modes, "has_unseen_gradients"_n, Cond(true));
    if (!node->backward.is_none())
      callbacks.emplace_back(in.heap.make_sequence(in.types().tuple, {node->backward, Cond(when.surely.is_true())}));
  }
  if (args[3].boolean()->is_true()) {
    change_gradients(in, [&](GradientSets::Set& set) {
      for (const auto& [leaf, when] : leaves) {
        const bool is_sure =
            when.surely.is_true() || (when.surely.node() && !when.surely.is_false() && in.builder.holds(when.surely));
        if (when.is_possible()) set[leaf] = std::max(set[leaf], is_sure ? Certainty::Yes : Certainty::Perhaps);
      }
    });
  }
  return in.heap.make_sequence(in.types().tuple, {in.heap.make_sequence(in.types().list, std::move(callbacks)),
                                                  in.heap.make_sequence(in.types().list, std::move(are_reached))});
}

/// `first_unreached(outputs, leaves)`.
Value first_unreached(In in, Args args) {
  std::vector<GradNode::Edge> roots;
  for (const Tensor* output : tensors_in(in, args[0])) {
    if (const GradNode* node = in.graph.node_of(*output)) roots.push_back({node});
  }
  std::map<Leaf, Truth> reached;
  Truth unseen;
  for (const auto& [node, when, value] : in.graph.pass_from(roots).reached) {
    if (node->leaf) reached[node->leaf] = reached[node->leaf] || when;
    if (node->is_assumed || node->may_be_spent) unseen = Truth::perhaps();
  }
  const std::vector<const Tensor*> leaves = tensors_in(in, args[1]);
  const auto is_reached = [&](const Tensor* leaf) { return reached[leaf->lineage.leaf] || unseen; };
  const auto is_sure = [&](const Tensor* leaf) { return in.builder.holds(is_reached(leaf).surely); };
  const auto is_possible = [&](const Tensor* leaf) { return is_reached(leaf).is_possible(); };
  if (std::ranges::none_of(leaves, is_possible) || std::ranges::all_of(leaves, is_sure)) return {};
  const auto missed = std::ranges::find_if_not(leaves, is_possible);
  const bool is_certain = missed != leaves.end() && std::ranges::any_of(leaves, is_sure);
  const auto first = is_certain ? missed : std::ranges::find_if_not(leaves, is_sure);
  return in.heap.make_sequence(in.types().tuple, {Expr(first - leaves.begin()), Cond(is_certain)});
}

Value has_gradient(In in, Args args) {
  const auto& tensor = expect<Tensor>(in, args[0]);
  const Certainty known = in.host.gradient_sets.has(mode(in, "gradients"_n), tensor.lineage.leaf);
  const bool is_stand_in = tensor.has_twins || tensor.stands_for_many;
  return known == Certainty::Perhaps || (is_stand_in && known == Certainty::No) ? Value()
                                                                                : Cond(known == Certainty::Yes);
}

/// `set_gradients(tensors, have_one)`.
Value set_gradients(In in, Args args) {
  change_gradients(in, [&](GradientSets::Set& set) {
    for (const Value item : expect<Sequence>(in, args[0]).items) {
      if (!item.as<Tensor>()) continue;
      const Leaf leaf = item.as<Tensor>()->lineage.leaf;
      args[1].boolean()->is_true() ? void(set[leaf] = Certainty::Yes) : void(set.erase(leaf));
      if (in.host.meter) in.host.meter->drop_gradient(*item.as<Tensor>());
    }
  });
  return {};
}

/// An optimizer changes each parameter that has a gradient.
Value note_step(In in, Args args) {
  mark(in, "the optimizer's step");
  const Value number = mode(in, "gradients"_n);
  for (const Value item : expect<Sequence>(in, args[0]).items) {
    const auto* parameter = item.as<Tensor>();
    const Certainty has_one = parameter ? in.host.gradient_sets.has(number, parameter->lineage.leaf) : Certainty::No;
    if (has_one != Certainty::No)
      in.graph.note_write(parameter->lineage.counter, {has_one == Certainty::Yes, has_one == Certainty::Perhaps});
  }
  return {};
}

/// `attach(outputs, inputs, saved, backward)`: one step of the graph that no operator makes.
Value attach(In in, Args args) {
  mark(in, args[3].is_none() ? "a step" : "a custom function");
  GradNode node{.is_needed = {}, .backward = args[3]};
  for (const Tensor* input : tensors_in(in, args[1])) {
    const GradNode* earlier = in.graph.node_of(*input);
    if (!earlier) continue;
    node.inputs.push_back({earlier});
    node.is_needed = node.is_needed || earlier->is_needed;
  }
  node.is_needed = node.is_needed && is_in_mode(in, "is_grad_enabled"_n);
  for (const Tensor* saved : tensors_in(in, args[2])) node.saved.push_back({saved->lineage.counter, {true}});
  node.has_saved = {!node.saved.empty()};
  const GradNode* history = node.is_needed.is_possible() ? in.graph.add(std::move(node)) : nullptr;
  if (history && in.host.meter) in.host.meter->note_saved(*history, tensors_in(in, args[2]));
  for (const Tensor* output : tensors_in(in, args[0])) {
    const Lineage& old = output->lineage;
    in.heap.set(
        *output, &Tensor::lineage,
        Lineage{.history = history, .counter = old.counter, .leaf = old.leaf, .is_inference = old.is_inference});
  }
  return {};
}

/// `blur_lineage(tensor, sources)`.
Value blur_lineage(In in, Args args) {
  const auto& tensor = expect<Tensor>(in, args[0]);
  if (!is_in_mode(in, "is_grad_enabled"_n).is_possible() || ir::integer_range(described_tensor(in, args[0]).type))
    return args[0];
  GradNode node{.is_needed = Truth::perhaps(), .is_assumed = true};
  for (const Tensor* source : tensors_in(in, args[1])) {
    if (const GradNode* earlier = in.graph.node_of(*source)) node.inputs.push_back({earlier, Truth::perhaps()});
  }
  in.heap.set(
      tensor, &Tensor::lineage,
      Lineage{
          .history = in.graph.add(std::move(node)), .counter = tensor.lineage.counter, .leaf = tensor.lineage.leaf});
  return args[0];
}

Value is_leaf(In in, Args args) {
  const GradNode* node = in.graph.node_of(expect<Tensor>(in, args[0]));
  if (!node || node->leaf) return Cond(true);
  const Truth is_computed = node->may_be_leaf ? Truth::perhaps() : node->is_needed;
  return value_of(in, !is_computed, "whether this tensor is a leaf");
}

Value requires_grad(In in, Args args) {
  return value_of(in, needs_gradient(expect<Tensor>(in, args[0])), "whether this tensor requires a gradient");
}

Value check_flag(In in, Args args) {
  check_may_require_gradient(in, expect<Tensor>(in, args[0]));
  return {};
}

Value note_freezing(In in, Args args) {
  in.graph.note_freezing(expect<Tensor>(in, args[0]).lineage.leaf);
  return {};
}

/// As `.data` gives it: autograd sees none of its changes.
Value untrack(In in, Args args) {
  const auto& tensor = expect<Tensor>(in, args[0]);
  in.heap.set(
      tensor, &Tensor::lineage,
      Lineage{
          .counter = in.graph.new_counter(), .leaf = tensor.lineage.leaf, .is_inference = tensor.lineage.is_inference});
  return args[0];
}

Value register_modes(In in, Args args) {
  in.host.modes = args[0].object();
  return args[0];
}

constexpr auto kGradientPrimitives = std::to_array<Primitive>({
    {"attach", 4, attach},
    {"backward", 4, backward},
    {"blur_lineage", 2, blur_lineage},
    {"check_may_require_gradient", 1, check_flag},
    {"first_unreached", 2, first_unreached},
    {"has_gradient", 1, has_gradient},
    {"is_leaf", 1, is_leaf},
    {"note_freezing", 1, note_freezing},
    {"note_step", 1, note_step},
    {"register_modes", 1, register_modes},
    {"requires_grad", 1, requires_grad},
    {"set_gradients", 2, set_gradients},
    {"untrack", 1, untrack},
});

}  // namespace

std::span<const Primitive> gradient_primitives() { return kGradientPrimitives; }

}  // namespace shapeproof::python
