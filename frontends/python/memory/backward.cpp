// The backward pass: each step makes its operands' gradients, and then frees its own and what it had saved.
#include "meter.h"

namespace shapeproof::python {

namespace memory = ir::memory;

class Meter::Backward {
 public:
  Backward(Meter& meter, bool frees_graph, bool accumulates)
      : meter_(meter), lifetimes_(meter.lifetimes_), frees_graph_(frees_graph), accumulates_(accumulates) {}

  void run(const Graph::Pass& pass) {
    for (const GradNode::Edge& edge : pass.reached) {
      const auto found = meter_.nodes_.find(edge.node);
      if (found == meter_.nodes_.end()) continue;
      if (const std::optional<size_t> checkpoint = found->second.checkpoint)
        of_checkpoint_[*checkpoint].push_back(&found->second);
    }
    for (const GradNode::Edge& edge : pass.reached) {
      meter_.next_moment(memory::Phase::Backward);
      const std::vector<std::pair<ir::ValueId, Hold>> incoming = std::move(waiting_[edge.node]);
      waiting_.erase(edge.node);
      for (const auto& [value, gradient] : incoming) lifetimes_.stamp(gradient);
      is_sure_ = edge.when.surely.is_true();
      const std::optional<Hold> gradient = incoming.empty() ? std::nullopt : std::optional(incoming[0].second);
      edge.node->leaf != 0 ? accumulate(edge.node->leaf, gradient) : differentiate(*edge.node, gradient);
    }
  }

 private:
  memory::Block& block(Hold hold) { return meter_.trace_.blocks[hold.block]; }

  void accumulate(Leaf leaf, std::optional<Hold> gradient) {
    if (!gradient || !accumulates_ || lifetimes_.gradients.contains(leaf)) return;
    // The leaf takes it over, or a copy if others have it too.
    const memory::Block like = block(*gradient);
    const auto own = for_leaves_.find(gradient->block);
    if (own != for_leaves_.end()) block(*gradient).until = block(*gradient).sure_until = lifetimes_.now() - 1;
    lifetimes_.gradients[leaf] = meter_.storages_.allocate(own != for_leaves_.end() ? own->second : like.bytes,
                                                           like.device, is_sure_, memory::Kind::Gradients);
  }

  /// A checkpoint runs its function again when the first of its steps needs what it would have saved.
  void recompute(size_t checkpoint) {
    std::map<BlockId, Hold> copies;
    for (Node* node : std::exchange(of_checkpoint_[checkpoint], {})) {
      for (const Hold hold : node->recomputed) {
        const memory::Block like = block(hold);
        const bool is_input = std::ranges::count(meter_.checkpoints_[checkpoint], hold.block, &Hold::block) > 0;
        if (is_input || like.kind != memory::Kind::Activations) continue;
        if (!copies.contains(hold.block))
          copies.emplace(hold.block, meter_.storages_.allocate(like.bytes, like.device, false, like.kind));
        again_[node].push_back(copies.at(hold.block));
      }
    }
  }

  void differentiate(const GradNode& node, std::optional<Hold> gradient) {
    const auto found = meter_.nodes_.find(&node);
    const Node* known = found != meter_.nodes_.end() ? &found->second : nullptr;
    if (known && known->checkpoint) recompute(*known->checkpoint);
    for (const Hold hold : again_[known]) lifetimes_.stamp(hold);
    if (known) meter_.storages_.allocate(known->scratch, known->device, false);
    for (const GradNode::Edge& edge : node.inputs) {
      const std::optional<Hold> own =
          known && edge.value != ir::kAbsent ? gradient_for(edge, *known, gradient) : gradient;
      if (own) deliver(edge, *own);
    }
    const auto saved = lifetimes_.saved.find(&node);
    if (saved == lifetimes_.saved.end()) return;
    for (const Hold hold : saved->second) lifetimes_.stamp(hold);
    if (frees_graph_) lifetimes_.saved.erase(saved);
  }

  /// Only that of a leaf is sure, since a kernel may give any other as a view.
  Hold gradient_for(const GradNode::Edge& edge, const Node& node, std::optional<Hold> incoming) {
    const memory::Bytes bytes = bytes_for(std::get<ir::Tensor>(meter_.in_.builder.value(edge.value)));
    const bool is_for_leaf = edge.node->leaf != 0;
    if (node.hands_gradient_on && incoming && !is_for_leaf) return *incoming;
    const Hold own = meter_.storages_.allocate(bytes, node.device, false,
                                               is_for_leaf ? memory::Kind::Gradients : memory::Kind::Other);
    if (is_for_leaf) for_leaves_[own.block] = bytes;
    return own;
  }

  /// A second one for the same tensor is added to the first.
  void deliver(const GradNode::Edge& edge, Hold gradient) {
    std::vector<std::pair<ir::ValueId, Hold>>& all = waiting_[edge.node];
    const auto receiver = meter_.nodes_.find(edge.node);
    const bool has_several = receiver != meter_.nodes_.end() && receiver->second.has_several_results;
    const auto is_same = [&](const auto& one) { return !has_several || one.first == edge.value; };
    if (std::ranges::none_of(all, is_same)) all.emplace_back(edge.value, gradient);
  }

  Meter& meter_;
  Lifetimes& lifetimes_;
  bool frees_graph_;
  bool accumulates_;
  bool is_sure_ = false;
  std::unordered_map<const GradNode*, std::vector<std::pair<ir::ValueId, Hold>>> waiting_;
  std::unordered_map<BlockId, memory::Bytes> for_leaves_;
  std::map<size_t, std::vector<Node*>> of_checkpoint_;
  std::unordered_map<const Node*, std::vector<Hold>> again_;
};

void Meter::note_backward(const Graph::Pass& pass, bool frees_graph, bool accumulates) {
  if (is_paused()) return;
  has_trained_ = true;
  Backward(*this, frees_graph, accumulates).run(pass);
}

}  // namespace shapeproof::python
