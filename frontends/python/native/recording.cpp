#include "recording.h"

#include <algorithm>

#include "../autograd/saved.h"
#include "../context/decisions.h"
#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/operators.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

Truth truth_from(Certainty certainty) { return {certainty == Certainty::Yes, certainty == Certainty::Perhaps}; }

Certainty certainty_of(Truth truth) {
  if (truth.surely.is_true()) return Certainty::Yes;
  return truth.is_possible() ? Certainty::Perhaps : Certainty::No;
}

class Recorder {
 public:
  Recorder(In in, const Match& match)
      : in_(in),
        overloads_(*match.schema->owner),
        op_(overloads_.row()->name()),
        is_enabled_(is_in_mode(in, "is_grad_enabled"_n) && !is_in_mode(in, "is_inference"_n)),
        is_inference_(is_in_mode(in, "is_inference"_n)) {
    const Differentiated differentiated = operands_differentiated_by(op_);
    bool is_first = true;
    for (size_t at = 0; at < match.values.size(); ++at) {
      const ir::aten::Parameter& parameter = match.schema->parameters[at];
      if (parameter.kind != ir::aten::Kind::Tensor && parameter.kind != ir::aten::Kind::Tensors) continue;
      const auto* list = match.values[at].as<Sequence>();
      const bool gets_gradient =
          differentiated == Differentiated::All || (differentiated == Differentiated::First && is_first);
      for (const Value& value : list ? std::span(list->items) : std::span(&match.values[at], 1)) {
        if (const auto* tensor = value.as<Tensor>())
          operands_.push_back({tensor, is_first, gets_gradient ? is_enabled_ && needs_gradient(*tensor) : Truth{}});
      }
      is_first = false;
    }
    for (const Operand& operand : operands_) is_needed_ = is_needed_ || operand.is_needed;
  }

  void check_views(std::span<const Value> results) const {
    const auto is_float = [&](Value result) { return result.as<Tensor>() && is_differentiable(*result.as<Tensor>()); };
    // A conversion to integers does not look at its operand's history.
    const bool is_sure = results.empty() || std::ranges::any_of(results, is_float);
    for (const Operand& operand : operands_) {
      if (!operand.is_needed.is_possible()) continue;
      const Truth is_outdated = operand.is_needed && in_.graph.is_outdated_view(*operand.tensor);
      refuse_if(in_, is_sure ? is_outdated : is_outdated.doubted(),
                "a view that was made without gradients, or as one of several, is used after its base has been changed "
                "in place",
                "whether the base of this view has been changed in place");
    }
  }

  void make(std::span<const Value> results) {
    std::vector<std::pair<const Tensor*, Lineage>> made;
    for (const Value result : results) {
      const auto* tensor = result.as<Tensor>();
      if (tensor && std::ranges::count(operands_, tensor, &Operand::tensor) == 0)
        made.emplace_back(tensor, lineage_for(*tensor));
    }
    if (made.size() > 1) second_result_ = made[1].second.counter;
    const GradNode* shared = nullptr;
    for (auto& [tensor, lineage] : made) {
      const Tensor* source = source_of(*tensor);
      // Each view has just its own source behind it.
      if (source && lineage.view == ViewKind::WithoutGradients) {
        const Truth is_needed = needs_gradient(*source) && truth_from(lineage.is_view);
        if (is_needed.is_possible()) lineage.history = in_.graph.add({.is_needed = is_needed, .may_be_leaf = true});
      } else if (source && lineage.base && results.size() > 1 && operands_.size() > 1) {
        const GradNode* node = is_enabled_.is_possible() ? in_.graph.node_of(*source) : nullptr;
        if (node) lineage.history = in_.graph.add({.is_needed = is_enabled_ && node->is_needed, .inputs = {{node}}});
      } else if (is_needed_.is_possible() && is_differentiable(*tensor)) {
        lineage.history = shared = shared ? shared : node_for(lineage.counter, nullptr);
      }
      in_.heap.set(*tensor, &Tensor::lineage, lineage);
    }
  }

  void change(const Tensor& target) {
    const bool is_in_place = overloads_.form() == ir::aten::Form::InPlace;
    Lineage lineage = target.lineage;
    if (op_ == "detach")
      return in_.heap.set(target, &Tensor::lineage, Lineage{.counter = lineage.counter, .leaf = lineage.leaf});
    if (!is_in_place) {
      refuse_if(in_, is_needed_ || (is_enabled_ && needs_gradient(target)),
                "an operator with out= cannot be differentiated, and one of its tensors requires a gradient",
                "whether a tensor of an operator with out= requires a gradient");
    }
    check_change(target);
    in_.graph.note_write(lineage.counter, {true});
    if (!is_in_place || !is_needed_.is_possible() || !is_differentiable(target)) return;
    lineage.history = node_for(lineage.counter, &target);
    if (const Tensor* base = lineage.base) {
      const Truth is_view = truth_from(lineage.is_view);
      GradNode whole{.is_needed = (is_view && is_needed_) || needs_gradient(*base),
                     .inputs = {{lineage.history, is_view}},
                     .has_saved = is_view && is_needed_};
      if (const GradNode* earlier = in_.graph.node_of(*base)) whole.inputs.push_back({earlier});
      Lineage of_base = base->lineage;
      lineage.history_of_base = of_base.history = in_.graph.add(std::move(whole));
      in_.heap.set(*base, &Tensor::lineage, of_base);
    }
    in_.heap.set(target, &Tensor::lineage, lineage);
  }

 private:
  struct Operand {
    const Tensor* tensor;
    bool is_first;
    Truth is_needed;
  };

  const ir::Tensor& described(const Tensor& tensor) const { return std::get<ir::Tensor>(in_.builder.value(tensor.id)); }
  bool is_differentiable(const Tensor& tensor) const { return !ir::integer_range(described(tensor).type); }

  /// The operand that a result is a view of.
  const Tensor* source_of(const Tensor& result) const {
    const ir::aten::Derivation* derivation = in_.builder.program().values[result.id].derivation.get();
    if (!derivation || !derivation->shares_memory) return nullptr;
    const auto source =
        std::ranges::find(operands_, derivation->source, [](const Operand& one) { return one.tensor->id; });
    return source != operands_.end() ? source->tensor : nullptr;
  }

  Lineage lineage_for(const Tensor& result) const {
    const Tensor* source = source_of(result);
    const Leaf leaf = result.lineage.leaf;
    if (!source) return {.counter = result.lineage.counter, .leaf = leaf, .is_inference = certainty_of(is_inference_)};
    const Lineage& old = source->lineage;
    if (op_ == "detach") {
      // Outside inference mode, what is detached from one of its tensors gets a counter, and may be changed.
      const Certainty stays = is_inference_.surely.is_true() ? Certainty::Yes : Certainty::Perhaps;
      return {.counter = old.counter, .leaf = leaf, .is_inference = std::min(old.is_inference, stays)};
    }
    const bool is_sure = !may_copy(op_) || !described(*source).may_be_strided;
    const Tensor* base = old.base ? old.base : source;
    const ViewKind recorded = gives_several_views(op_) ? ViewKind::OneOfSeveral : ViewKind::Plain;
    const ViewKind own = is_enabled_.is_possible() ? recorded : ViewKind::WithoutGradients;
    return {.base = base,
            .history_of_base = base->lineage.history,
            .viewed_at = static_cast<ir::OperationId>(in_.builder.program().operations.size() - 1),
            .counter = is_sure ? old.counter : in_.graph.new_counter({{old.counter}}),
            .leaf = leaf,
            .view = own == ViewKind::Plain && old.base ? old.view : own,
            .is_view = std::min(is_sure ? Certainty::Yes : Certainty::Perhaps, old.base ? old.is_view : Certainty::Yes),
            .is_inference =
                is_sure || old.is_inference == certainty_of(is_inference_) ? old.is_inference : Certainty::Perhaps};
  }

  void check_change(const Tensor& target) {
    const Lineage& lineage = target.lineage;
    refuse_if(in_, truth_from(lineage.is_inference) && !is_inference_,
              "a tensor that was made in inference mode cannot be changed in place outside it; clone() it first",
              "whether this tensor was made in inference mode");
    if (!is_needed_.is_possible() || !is_differentiable(target)) return;
    const Truth is_view = lineage.base ? truth_from(lineage.is_view) : Truth{};
    if (lineage.base && lineage.view != ViewKind::Plain) {
      refuse_if(in_, is_view && is_needed_,
                lineage.view == ViewKind::OneOfSeveral
                    ? "one of several views that an operator gave at once cannot be changed in place while gradients "
                      "are recorded"
                    : "a view that was made without gradients cannot be changed in place while they are recorded",
                "whether this view may be changed in place");
    }
    if (lineage.base)
      refuse_leaf(*lineage.base, is_view && (needs_gradient(*lineage.base) || needs_gradient(target)), "a view of a");
    refuse_leaf(target, !is_view && needs_gradient(target), "a");
  }

  void refuse_leaf(const Tensor& root, Truth is_needed, const std::string& article) const {
    const GradNode* history = root.lineage.history;
    const Truth is_leaf{!history, history && history->may_be_leaf};
    refuse_if(in_, is_enabled_ && is_leaf && is_needed,
              article + " leaf tensor that requires a gradient is changed in place; do that under torch.no_grad()",
              "whether the tensor that is changed in place is a leaf that requires a gradient");
  }

  /// It comes after the input and the weight.
  std::span<const Operand> without_bias() const {
    const bool has_bias = operands_.size() > 2 && (op_ == "linear" || op_.starts_with("conv"));
    return std::span(operands_).first(has_bias ? 2 : operands_.size());
  }

  Truth is_kept(const Operand& operand, uint8_t kept) const {
    if (kept & (operand.is_first ? kFirstOperand : kOtherOperands)) return {true};
    Truth is_factor;
    for (const Operand& other : without_bias()) {
      if (&other != &operand && (kept & kFactors)) is_factor = is_factor || other.is_needed;
    }
    return is_factor;
  }

  /// A matrix product or a convolution keeps its very operands, unless it has to copy them first.
  bool keeps_operands_as_they_are() const {
    constexpr auto kPlain = std::to_array<std::string_view>({"conv2d", "layer_norm", "linear"});
    const auto is_plain = [&](const Operand& operand) { return !described(*operand.tensor).may_be_strided; };
    return std::ranges::count(kPlain, op_) > 0 && std::ranges::all_of(operands_, is_plain);
  }

  const char* refusal() const {
    if (!has_derivative(op_)) return "has no derivative";
    const bool compares = (op_ == "mse_loss" || op_ == "huber_loss") && operands_.size() == 2;
    const bool is_mixed = compares && described(*operands_[0].tensor).type != described(*operands_[1].tensor).type;
    return is_mixed ? "needs an input and a target of one type; convert the target, as with .float()" : nullptr;
  }

  const GradNode* node_for(VersionCounter result, const Tensor* target) {
    GradNode node{.is_needed = target ? is_needed_ || needs_gradient(*target) : is_needed_};
    for (const Operand& operand : operands_) {
      if (operand.is_needed.is_possible())
        node.inputs.push_back({.node = in_.graph.node_of(*operand.tensor), .value = operand.tensor->id});
    }
    const Saving saving = saving_of(op_);
    node.refusal = refusal();
    // A checkpoint computes again what it needs.
    const bool is_exact = !is_in_mode(in_, "may_save_copies"_n).is_possible();
    const auto weigh = [&](Truth surely, Truth perhaps) {
      return is_exact ? surely || perhaps.doubted() : (surely || perhaps).doubted();
    };
    const auto has = [&](Kept kept) { return weigh({(saving.surely & kept) != 0}, {(saving.perhaps & kept) != 0}); };
    node.has_saved = has(kOwnTensors) || has(kResult);
    if (has(kResult).is_possible()) node.saved.push_back({result, has(kResult), true});
    if (second_result_ && has(kIndices).is_possible()) node.saved.push_back({*second_result_, has(kIndices), true});
    for (const Operand& operand : without_bias()) {
      const Truth perhaps = is_kept(operand, saving.perhaps);
      const bool is_plain = &operand - operands_.data() <= 1 && keeps_operands_as_they_are();
      const Truth when = weigh(is_plain ? perhaps : is_kept(operand, saving.surely), perhaps);
      if (!when.is_possible()) continue;
      node.has_saved = node.has_saved || when;
      // In place, an operator keeps a copy of what it overwrites, or else its result.
      if (operand.tensor == target) {
        if (has(kOwnTensors).is_possible() && (saving.surely & kFirstOperand))
          node.saved.push_back({result, when, true});
        continue;
      }
      node.saved.push_back({operand.tensor->lineage.counter, when});
      refuse_if(in_, is_needed_ && when && truth_from(operand.tensor->lineage.is_inference),
                "a tensor that was made in inference mode cannot be saved for the backward pass; clone() it first",
                "whether a tensor that was made in inference mode is saved for the backward pass");
    }
    return in_.graph.add(std::move(node));
  }

  In in_;
  const ir::aten::Overloads& overloads_;
  std::string_view op_;
  Truth is_enabled_;
  Truth is_inference_;
  std::vector<Operand> operands_;
  Truth is_needed_;
  std::optional<VersionCounter> second_result_;
};

}  // namespace

Value mode(In in, Name name) { return *in.host.modes->attributes.find(name); }

Truth is_in_mode(In in, Name name) {
  const Value value = mode(in, name);
  return value.boolean() ? Truth{*value.boolean()} : Truth::perhaps();
}

void refuse_if(In in, Truth when, const std::string& claim, const std::string& doubt) {
  if (!when.is_possible()) return;
  // Code that was not followed may have changed a mode or a flag.
  if (!in.builder.program().gaps.empty()) when = when.doubted();
  if (in.stack.is_catching() && decide(in, when.surely))
    in.exceptions.raise(in.exceptions.make("RuntimeError"_n, in.heap.make_str(claim)));
  if (!when.surely.is_false()) {
    // A replay has neither gradients nor devices, so its operator would run.
    if (in.builder.program().operations.back().call->schema) mark(in, "python");
    in.builder.require(!when.surely, ir::Problem::Exception, {"RuntimeError: {}", {claim}});
  }
  if (when.is_doubtful) in.gaps.use(in.heap.make_unknown(doubt + " is not followed"));
}

void check_may_require_gradient(In in, const Tensor& tensor) {
  refuse_if(in, truth_from(tensor.lineage.is_inference) && !is_in_mode(in, "is_inference"_n),
            "a tensor that was made in inference mode cannot require a gradient outside it; clone() it first",
            "whether this tensor was made in inference mode");
}

void record(In in, const Match& match, std::span<const Value> results, std::span<const Tensor* const> targets) {
  // Our own step, by which a model forgets values, changes nothing for autograd.
  if (match.schema->owner->name() == "write") return;
  Recorder recorder(in, match);
  recorder.check_views(results);
  if (targets.empty()) recorder.make(results);
  for (const Tensor* target : targets) recorder.change(*target);
}

}  // namespace shapeproof::python
