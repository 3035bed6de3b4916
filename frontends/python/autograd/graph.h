// The graph that autograd records: which operators a tensor's gradient flows through, and what they have saved.
//
// A tensor's Lineage lies on the heap, so it is undone and merged like all state. Nodes never change. What happens to
// them and to the tensors that they saved is a list of events, each of which counts where its operation runs.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "../context/context.h"
#include "truth.h"

namespace shapeproof::python {

struct GradNode {
  struct Edge {
    const GradNode* node;
    Truth when{true};
    ir::ValueId value = ir::kAbsent;  ///< The operand whose gradient goes this way, if an operator has made the edge.
  };
  struct Saved {
    VersionCounter counter;
    Truth when;
    bool is_result = false;
  };

  Truth is_needed;  ///< Whether its tensor requires a gradient.
  std::vector<Edge> inputs{};
  std::vector<Saved> saved{};
  Truth has_saved{};              ///< So that a backward pass uses it up.
  const char* refusal = nullptr;  ///< Why its backward pass fails, as the end of a sentence about its operator.
  Leaf leaf = 0;
  Value backward{};          ///< Of a custom function.
  bool may_be_leaf = false;  ///< It stands for one of several tensors.
  bool may_be_spent = false;
  bool is_assumed = false;  ///< A call that is known only by its row lies on the way.
  ir::OperationId operation = 0;
  size_t serial = 0;
};

class Graph {
 public:
  explicit Graph(Context& in) : in_(in) {}

  /// What a backward pass from some tensors would meet.
  struct Pass {
    /// A node that cannot run, and the operation that is to blame.
    struct Obstacle {
      Truth when;
      const GradNode* node;
      ir::OperationId cause;
      bool is_freed;
      bool is_result = false;
    };

    std::vector<GradNode::Edge> reached;  ///< In the order in which they run.
    std::vector<Obstacle> obstacles;
  };

  /// At the operation that was added last.
  const GradNode* add(GradNode node);
  /// Null if it surely needs no gradient.
  const GradNode* node_of(const Tensor& tensor);

  /// Of a new tensor. A write to it may be one to any of `aliases` too, and the reverse.
  VersionCounter new_counter(std::span<const VersionCounter> aliases = {});
  /// These two happen at the operation that was added last.
  void note_write(VersionCounter counter, Truth when);
  void free(const Pass& pass);
  void note_freezing(Leaf leaf) { frozen_at_[leaf] = nodes_.size(); }
  /// A leaf that is frozen between the two passes gets no gradient.
  bool may_be_frozen_since(const GradNode& leaf) const;

  /// Whether it is a view that autograd cannot give a new history, and its memory has changed since it was made.
  Truth is_outdated_view(const Tensor& tensor) const;
  Pass pass_from(const std::vector<GradNode::Edge>& roots) const;
  /// Whether a backward pass from it may fail.
  bool may_be_spent(const GradNode* node) const;

  /// For a tensor that is `a` where the condition holds, and else `b`.
  Lineage either(Cond condition, const Tensor& a, const Tensor& b);
  Lineage any_of(std::span<const Tensor* const> tensors);

 private:
  struct Event {
    ir::OperationId operation;
    Truth when;
    bool is_in_trial;
  };

  Event now(Truth when) const;
  Truth has_happened(const Event& event, ir::OperationId after) const;
  void find_obstacles(const GradNode& node, Truth is_reached, Pass& pass) const;

  Context& in_;
  std::deque<GradNode> nodes_;
  VersionCounter last_counter_ = 0;
  std::unordered_map<VersionCounter, std::vector<Event>> writes_;
  std::unordered_map<VersionCounter, std::vector<VersionCounter>> originals_, stand_ins_;
  std::unordered_map<const GradNode*, std::vector<Event>> frees_;
  std::unordered_map<Leaf, size_t> frozen_at_;  // the serial of the next node
};

/// What `requires_grad` was set to.
Truth is_flagged(const Tensor& tensor);
Truth needs_gradient(const Tensor& tensor);

}  // namespace shapeproof::python
