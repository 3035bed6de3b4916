// Follows the tensor storage that a run allocates and frees. docs/memory.md says what counts.
#pragma once

#include "keeping.h"

namespace shapeproof::python {

class Meter final : public Watcher {
 public:
  explicit Meter(Context& in);

  void lets_go(Value value) override;
  void lets_go_of_all(const Object& holder) override;
  size_t begin_loop() override;
  void end_iteration(size_t loop) override;
  bool has_seen_enough(size_t loop) const override;
  void leap(size_t loop, Expr iterations) override;
  void end_loop(size_t loop) override;
  void pause() override { ++pauses_; }
  void resume() override { --pauses_; }

  /// After it has been recorded, and before its targets take its results.
  void note_operator(Step step, std::span<const Tensor* const> targets, bool has_gradients);
  void note_device(const Tensor& tensor);
  /// A custom function's.
  void note_saved(const GradNode& node, std::span<const Tensor* const> tensors);
  /// Until end_checkpoint(), the graph keeps only these, and computes the rest again.
  void begin_checkpoint(std::span<const Tensor* const> inputs);
  void end_checkpoint();

  void note_backward(const Graph::Pass& pass, bool frees_graph, bool accumulates);
  void drop_gradient(const Tensor& leaf);
  /// How many tensors like each parameter an optimizer keeps, and how many more it needs while it works on that.
  struct Update {
    int64_t kept;
    int64_t scratch;
    bool is_for_all_at_once;
  };
  void note_update(const Object& owner, std::span<const Tensor* const> parameters, Update update);
  /// For as long as `owner` lives, there is a tensor like each of these.
  void reserve(const Object& owner, std::span<const Tensor* const> tensors, ir::memory::Kind kind);

  /// `roots` are alive to the end.
  ir::memory::Trace finish(std::span<const Value> roots);

 private:
  struct Node {
    Expr device;
    ir::memory::Bytes scratch{};
    bool hands_gradient_on = false;
    bool has_several_results = false;
    std::optional<size_t> checkpoint{};
    std::vector<Hold> recomputed{};
  };
  struct Loop {
    ir::Site site{};
    std::vector<Time> ends{};  ///< When it began, and of its iterations before the first leap.
    bool was_idle = false;     ///< Its last iteration ran no operator.
    Expr leaped = 0;
    Time end = ir::memory::kNever;
  };
  class Backward;

  bool is_paused() const { return pauses_ > 0; }
  void next_moment(ir::memory::Phase phase);
  void keep_for(const GradNode& node, const Step& step, bool is_sure);
  void add_growth(const Loop& loop);

  Context& in_;
  ir::memory::Trace trace_;
  Storages storages_{in_, trace_};
  Lifetimes lifetimes_;
  std::unordered_map<const GradNode*, Node> nodes_;
  std::unordered_map<Leaf, bool> has_state_;
  std::vector<std::vector<Hold>> checkpoints_;  // the inputs of each
  std::vector<Loop> loops_;
  int open_checkpoints_ = 0;
  int pauses_ = 0;
  bool has_trained_ = false;
};

}  // namespace shapeproof::python
