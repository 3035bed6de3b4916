#include "meter.h"

#include <algorithm>

#include "shapeproof/ir/aten/operators.h"

namespace shapeproof::python {
namespace {

namespace memory = ir::memory;
using memory::Phase;

/// Two iterations after the first show what each leaves behind.
constexpr size_t kIterationsToSee = 3;

enum class Standing : uint8_t { Real, Likely, OnlyOurs };

/// Whether the real program runs an operator that is called here. The models compute with tensors for their own ends
/// too.
Standing standing_of(const Frame& top) {
  static constexpr auto kFaithful = std::to_array<std::string_view>(
      {"torch._creation", "torch._indexing", "torch._modes", "torch._random", "torch._tensor", "torch.amp",
       "torch.nn.containers", "torch.nn.functional._activations", "torch.nn.functional._dropout",
       "torch.nn.functional._embedding", "torch.nn.functional._losses", "torch.nn.functional._normalization",
       "torch.nn.functional._pooling", "torch.nn.functional._resampling", "torch.nn.functional._windows",
       "torch.nn.module", "torch.nn.parameter", "torch.utils.checkpoint"});
  static constexpr auto kWithFastPaths = std::to_array<std::string_view>({".attention", ".rnn", ".transformer"});
  Standing standing = Standing::Real;
  for (const Frame* frame = &top; frame && frame->is_modelled(); frame = frame->caller) {
    const std::string& name = frame->module->name;
    if (!name.starts_with("torch") && !name.starts_with("_amendments") && !name.starts_with("accelerate"))
      return frame == &top ? Standing::OnlyOurs : standing;
    const auto is_end = [&](std::string_view end) { return name.ends_with(end); };
    const bool is_layer = name.starts_with("torch.nn.modules.") && std::ranges::none_of(kWithFastPaths, is_end);
    if (!is_layer && std::ranges::count(kFaithful, name) == 0) standing = Standing::Likely;
    // Whoever calls a layer has no bearing on what that does.
    if (name == "torch.nn.module" && frame->scope->code->name == "__call__"_n) break;
  }
  return standing;
}

/// Where data decides, both ways were followed. The estimate takes the one on which more is allocated.
void keep_one_way(ir::Builder& builder, memory::Trace& trace) {
  constexpr size_t kMostWays = 32;
  const ir::Program& program = builder.program();
  const auto guard_of = [&](const memory::Block& block) {
    return program.operations[trace.moments[block.birth].operation].guard;
  };
  using Way = std::pair<Cond, std::vector<memory::Block*>>;
  std::vector<Way> ways;
  for (memory::Block& block : trace.blocks) {
    if (block.birth >= std::ssize(trace.moments) || guard_of(block).is_true()) continue;
    const auto is_its = [&](const Way& way) { return way.first.is(guard_of(block)); };
    const auto found = std::ranges::find_if(ways, is_its);
    (found != ways.end() ? *found : ways.emplace_back(guard_of(block), std::vector<memory::Block*>{}))
        .second.push_back(&block);
  }
  std::ranges::stable_sort(ways, std::greater{}, [](const Way& way) { return way.second.size(); });
  std::vector<Cond> taken;
  for (const Way& way : std::span(ways).first(std::min(ways.size(), kMostWays))) {
    const Cond guard = way.first;
    if (std::ranges::none_of(taken, [&](Cond other) { return builder.holds(!(other && guard)); })) {
      taken.push_back(guard);
      continue;
    }
    for (memory::Block* block : way.second) {
      if (block->kind == memory::Kind::Activations || block->kind == memory::Kind::Other) block->until = memory::kNever;
    }
  }
}

bool is_gpu(Expr device) {
  return !device.is(devices::kCpu) && !device.is(devices::kAnywhere) && !device.is(devices::kMeta);
}

}  // namespace

Meter::Meter(Context& in)
    : in_(in), lifetimes_(in, trace_, [this](const Tensor& tensor) { return storages_.of(tensor); }) {
  trace_.cpu = devices::kCpu;
  trace_.moments.push_back({0, Phase::Forward, false});
}

void Meter::lets_go(Value value) {
  if (!trace_.blocks.empty()) lifetimes_.stamp(value);
}

void Meter::lets_go_of_all(const Object& holder) {
  if (!trace_.blocks.empty()) lifetimes_.stamp_parts(holder);
}

void Meter::next_moment(Phase phase) {
  const auto operation = static_cast<ir::OperationId>(in_.builder.program().operations.size() - 1);
  // A handler may be there to go on with a smaller batch.
  trace_.moments.push_back({operation, phase, lifetimes_.is_sure() && !in_.stack.is_catching()});
}

void Meter::note_operator(Step step, std::span<const Tensor* const> targets, bool has_gradients) {
  const Standing standing = standing_of(in_.frame());
  for (size_t at = 0; at < targets.size() && at < step.results.size(); ++at) {
    const bool is_reshaped = step.operation.call->schema->owner->row()->memory == ir::aten::Memory::View;
    if (!is_reshaped) storages_.share(step.results[at]->id, *targets[at]);
  }
  if (is_paused() || standing == Standing::OnlyOurs) return;
  next_moment(has_trained_ && !has_gradients ? Phase::Validation : Phase::Forward);
  for (const Step::Operand& operand : step.operands) {
    lifetimes_.stamp_parts(*operand.tensor);
    const std::optional<Hold> storage = storages_.of(*operand.tensor);
    if (storage && operand.tensor->type->name == "Parameter")
      trace_.blocks[storage->block].kind = memory::Kind::Weights;
  }
  for (const Tensor* result : step.results) storages_.add_result(*result, standing == Standing::Real);
  if (!targets.empty()) step.results.assign(targets.begin(), targets.end());
  const GradNode* node = step.results.empty() ? nullptr : step.results[0]->lineage.history;
  if (!node || node->operation != trace_.moments.back().operation || nodes_.contains(node)) return;
  for (Step::Operand& operand : step.operands)
    operand.needs_gradient = std::ranges::count(node->inputs, operand.tensor->id, &GradNode::Edge::value) > 0;
  step.is_on_gpu = is_gpu(step.results[0]->device);
  keep_for(*node, step, standing == Standing::Real && node->is_needed.surely.is_true());
}

void Meter::keep_for(const GradNode& node, const Step& step, bool is_sure) {
  const Keeping keeping = keeping_of(in_.builder, step);
  const Expr device = step.results[0]->device;
  std::vector<Hold> held;
  for (const auto& [tensor, is_kept] : keeping.tensors) {
    if (const std::optional<Hold> storage = storages_.of(*tensor)) held.push_back({storage->block, is_sure && is_kept});
  }
  for (const auto& [bytes, is_kept] : keeping.own)
    held.push_back(storages_.allocate(bytes, device, is_sure && is_kept));
  for (const Hold hold : held) {
    memory::Kind& kind = trace_.blocks[hold.block].kind;
    if (kind == memory::Kind::Other) kind = memory::Kind::Activations;
  }
  Node& own = nodes_[&node] = {device, keeping.scratch, keeping.hands_gradient_on, step.results.size() > 1};
  if (open_checkpoints_ > 0 && !held.empty()) {
    own.checkpoint = checkpoints_.size() - 1;
    own.recomputed = std::exchange(held, checkpoints_.back());
  }
  lifetimes_.saved[&node] = std::move(held);
}

void Meter::note_device(const Tensor& tensor) {
  if (!is_paused()) storages_.note_device(tensor);
}

void Meter::note_saved(const GradNode& node, std::span<const Tensor* const> tensors) {
  for (const Tensor* tensor : tensors) {
    const std::optional<Hold> storage = is_paused() || open_checkpoints_ > 0 ? std::nullopt : storages_.of(*tensor);
    if (storage) lifetimes_.saved[&node].push_back({storage->block, node.is_needed.surely.is_true()});
  }
}

void Meter::begin_checkpoint(std::span<const Tensor* const> inputs) {
  if (open_checkpoints_++ > 0) return;
  checkpoints_.emplace_back();
  for (const Tensor* input : inputs) {
    const std::optional<Hold> storage = storages_.of(*input);
    if (!storage) continue;
    checkpoints_.back().push_back(*storage);
    memory::Kind& kind = trace_.blocks[storage->block].kind;
    if (kind == memory::Kind::Other) kind = memory::Kind::Activations;
  }
}

void Meter::end_checkpoint() { --open_checkpoints_; }

void Meter::drop_gradient(const Tensor& leaf) {
  const auto found = lifetimes_.gradients.find(leaf.lineage.leaf);
  if (is_paused() || found == lifetimes_.gradients.end()) return;
  lifetimes_.stamp(found->second);
  lifetimes_.gradients.erase(found);
}

void Meter::reserve(const Object& owner, std::span<const Tensor* const> tensors, memory::Kind kind) {
  for (const Tensor* tensor : is_paused() ? std::span<const Tensor* const>() : tensors) {
    const memory::Bytes bytes = bytes_for(std::get<ir::Tensor>(in_.builder.value(tensor->id)));
    lifetimes_.owned[&owner].push_back(storages_.allocate(bytes, tensor->device, true, kind));
  }
}

void Meter::note_update(const Object& owner, std::span<const Tensor* const> parameters, Update update) {
  if (is_paused()) return;
  next_moment(Phase::OptimizerStep);
  lifetimes_.stamp(&owner);
  std::vector<const Tensor*> trained;
  for (const Tensor* parameter : parameters) {
    const auto gradient = lifetimes_.gradients.find(parameter->lineage.leaf);
    if (gradient == lifetimes_.gradients.end()) continue;
    trained.push_back(parameter);
    if (std::exchange(has_state_[parameter->lineage.leaf], true)) continue;
    const memory::Block like = trace_.blocks[gradient->second.block];
    const memory::Bytes bytes{like.bytes.least * update.kept, like.bytes.most * update.kept};
    lifetimes_.owned[&owner].push_back(storages_.allocate(bytes, like.device, true, memory::Kind::OptimizerState));
  }
  std::optional<Hold> last;
  for (const Tensor* parameter : update.scratch > 0 ? trained : std::vector<const Tensor*>{}) {
    const memory::Bytes one = bytes_for(std::get<ir::Tensor>(in_.builder.value(parameter->id)));
    // In a loop over the parameters, the last one's result is still there while the next is worked out.
    if (!update.is_for_all_at_once) next_moment(Phase::OptimizerStep);
    if (last && !update.is_for_all_at_once) lifetimes_.stamp(*last);
    last = storages_.allocate(one, parameter->device, false);
    if (!update.is_for_all_at_once) storages_.allocate({0, one.most * (update.scratch - 1)}, parameter->device, false);
  }
  lifetimes_.stamp(&owner);
}

size_t Meter::begin_loop() {
  loops_.push_back({.ends = {lifetimes_.now()}});
  return loops_.size() - 1;
}

void Meter::end_iteration(size_t loop) {
  std::vector<Time>& ends = loops_[loop].ends;
  loops_[loop].was_idle = ends.back() == lifetimes_.now();
  if (ends.size() > kIterationsToSee || loops_[loop].was_idle) return;
  // What the iteration has let go of by now is not alive at this moment.
  trace_.moments.push_back({trace_.moments.back().operation, trace_.moments.back().phase, false});
  ends.push_back(lifetimes_.now());
}

bool Meter::has_seen_enough(size_t loop) const {
  return loops_[loop].was_idle || loops_[loop].ends.size() > kIterationsToSee;
}

void Meter::leap(size_t loop, Expr iterations) {
  // Its own pause is still on.
  if (pauses_ > 1) return;
  loops_[loop].site = in_.stack.site();
  loops_[loop].site.hints.clear();
  loops_[loop].leaped = loops_[loop].leaped + iterations;
}

void Meter::end_loop(size_t loop) {
  loops_[loop].end = lifetimes_.now();
  if (loop + 1 == loops_.size() && loops_[loop].leaped.is(0)) loops_.pop_back();
}

/// What the second iteration has made, and the third has not freed, stands for what each of those leaped over has left.
void Meter::add_growth(const Loop& loop) {
  if (loop.leaped.is(0) || loop.ends.size() <= kIterationsToSee) return;
  const Time measured_at = loop.ends[kIterationsToSee];
  memory::Growth growth{
      loop.site,
      {},
      measured_at,
      kIterationsToSee,
      is_over_dims(loop.leaped >= 1) ? std::optional(loop.leaped + int64_t{kIterationsToSee + 1}) : std::nullopt};
  for (BlockId id = 0; id < trace_.blocks.size(); ++id) {
    const memory::Block& block = trace_.blocks[id];
    const bool is_kept = block.kind == memory::Kind::Activations || block.kind == memory::Kind::Other;
    if (is_kept && block.birth > loop.ends[1] && block.birth <= loop.ends[2] && block.until >= measured_at)
      growth.blocks.push_back(id);
  }
  const memory::Bytes count = bytes_for({loop.leaped}, 1);
  for (const BlockId id : growth.blocks) {
    const memory::Block one = trace_.blocks[id];
    trace_.blocks.push_back({{0, one.bytes.most * count.most},
                             one.device,
                             memory::Kind::EarlierSteps,
                             measured_at + 1,
                             memory::kNever,
                             loop.end});
  }
  if (!growth.blocks.empty()) trace_.growths.push_back(std::move(growth));
}

memory::Trace Meter::finish(std::span<const Value> roots) {
  for (const Value root : roots) lifetimes_.stamp(root);
  lifetimes_.settle();
  keep_one_way(in_.builder, trace_);
  for (const Loop& loop : loops_) add_growth(loop);
  for (const memory::Block& block : trace_.blocks) {
    const auto is_it = [&](Expr device) { return device.is(block.device); };
    if (is_gpu(block.device) && std::ranges::none_of(trace_.gpus, is_it)) trace_.gpus.push_back(block.device);
  }
  // What suits any device is with the model.
  for (memory::Block& block : trace_.blocks) {
    if (!block.device.is(devices::kAnywhere)) continue;
    block.device = trace_.gpus.empty() ? trace_.cpu : trace_.gpus[0];
    if (!trace_.gpus.empty()) block.bytes.least = 0;
  }
  return std::move(trace_);
}

}  // namespace shapeproof::python
