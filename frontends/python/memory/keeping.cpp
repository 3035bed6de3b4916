#include "keeping.h"

#include <algorithm>

#include "../autograd/saved.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/schema.h"
#include "shapeproof/ir/aten/types.h"

namespace shapeproof::python {
namespace {

bool is_in(std::string_view op, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, op) != names.end();
}

class Keeper {
 public:
  Keeper(ir::Builder& builder, const Step& step) : builder_(builder), step_(step), op_(step.op) {}

  Keeping run() {
    keeping_.hands_gradient_on =
        is_in(op_, {"add",     "alias",   "cat",       "clone",     "contiguous", "flatten", "mT",
                    "movedim", "numpy_T", "permute",   "reshape",   "reshape_as", "squeeze", "stack",
                    "sum",     "t",       "transpose", "unflatten", "unsqueeze",  "view",    "view_as"});
    if (is_in(op_, {"addmm", "baddbmm", "bmm", "einsum", "linear", "matmul", "mm"})) {
      keep_factors();
    } else if (op_ == "scaled_dot_product_attention") {
      keep_for_attention();
    } else if (op_ == "cross_entropy_loss") {
      // The logarithms of the probabilities, whose gradient is then made beside that of the logits.
      own(first(), true);
      keep(*step_.operands[1].tensor, true);
      keeping_.scratch = bytes_for(first());
    } else if (op_.ends_with("dropout")) {
      const int64_t bytes = step_.is_on_gpu && !step_.is_in_place ? 1 : ir::aten::bytes_per_element(first().type);
      if (!op_.starts_with("feature")) own(first().dims, bytes, true);
    } else if (op_.starts_with("conv") || op_.ends_with("_norm")) {
      keep_for_layer();
    } else if (op_.starts_with("adaptive_avg_pool")) {
      if (!(result().dim(-1).is(1) && result().dim(-2).is(1))) keep(*step_.operands[0].tensor, false);
    } else if (is_in(op_, {"gru", "lstm", "rnn_relu", "rnn_tanh"})) {
      keep_for_recurrence();
    } else {
      keep_by_row();
    }
    return std::move(keeping_);
  }

 private:
  const ir::Tensor& described(const Tensor& tensor) const { return std::get<ir::Tensor>(builder_.value(tensor.id)); }
  const ir::Tensor& first() const { return described(*step_.operands[0].tensor); }
  const ir::Tensor& result() const { return described(*step_.results[0]); }

  const Tensor* operand_named(std::string_view name) const {
    const auto found = std::ranges::find(step_.operands, name, &Step::Operand::name);
    return found != step_.operands.end() ? found->tensor : nullptr;
  }
  /// Whether the call states a number other than 0.
  bool is_set(std::string_view name) const {
    const ir::Call& call = *step_.operation.call;
    for (size_t at = 0; at < call.operands.size(); ++at) {
      if (call.schema->parameters[call.operands[at].parameter].name != name) continue;
      const auto values = ir::known_floats(builder_, step_.operation.inputs[at]);
      return !values || values->empty() || values->front().value != 0;
    }
    return false;
  }

  void keep(const Tensor& tensor, bool is_sure) { keeping_.tensors.push_back({&tensor, is_sure}); }
  void own(const ir::Tensor& like, bool is_sure) { keeping_.own.push_back({bytes_for(like), is_sure}); }
  void own(const ir::Shape& dims, int64_t bytes, bool is_sure) {
    keeping_.own.push_back({bytes_for(dims, bytes), is_sure});
  }

  /// A product folds the axes before the last two into one, or for a layer all but the last.
  bool is_copied_to_fold(const Tensor& factor) const {
    const ir::Tensor& x = described(factor);
    const int64_t folded = x.rank() - (op_ == "linear" ? 1 : 2);
    if (!x.may_be_strided || folded < 2) return false;
    const std::optional<ir::Placement> placement = ir::placement_of(builder_, factor.id);
    for (int64_t axis = 1; placement && axis < folded; ++axis) {
      if (!placement->strides[axis - 1].is(placement->strides[axis] * x.dim(axis))) return true;
    }
    return !placement;
  }

  void keep_factors() {
    std::span<const Step::Operand> factors = step_.operands;
    if (op_ == "linear") factors = factors.first(2);
    if (op_ == "addmm" || op_ == "baddbmm") factors = factors.subspan(1);
    const auto batch_of = [&](const Step::Operand& one) {
      const ir::Shape& dims = described(*one.tensor).dims;
      return ir::Shape(dims.begin(), dims.end() - std::min<int64_t>(std::ssize(dims), 2));
    };
    const bool is_plain =
        op_ != "einsum" && (op_ != "matmul" || ir::is_same(batch_of(factors[0]), batch_of(factors[1])));
    for (const Step::Operand& factor : factors) {
      const auto needs_it = [&](const Step::Operand& other) { return &other != &factor && other.needs_gradient; };
      if (std::ranges::none_of(factors, needs_it)) continue;
      const ir::Tensor& x = described(*factor.tensor);
      is_copied_to_fold(*factor.tensor) ? own(x, false)
                                        : keep(*factor.tensor, is_plain && (!x.may_be_strided || x.rank() == 2));
    }
  }

  void keep_for_attention() {
    const ir::Tensor& query = first();
    const int64_t bytes = ir::aten::bytes_per_element(query.type);
    const Tensor* mask = operand_named("attn_mask");
    ir::Shape scores = query.dims;
    scores.back() = described(*step_.operands[1].tensor).dim(-2);
    const auto learns_mask = [&](const Step::Operand& one) { return one.tensor == mask && one.needs_gradient; };
    const bool drops = is_set("dropout_p");
    const bool is_fused =
        query.rank() == 4 && (step_.is_on_gpu || (!drops && std::ranges::none_of(step_.operands, learns_mask) &&
                                                  query.dim(-1).is(result().dim(-1))));
    if (is_fused) {
      // Only on the CPU is it certain which kernel runs.
      for (const Step::Operand& operand : std::span(step_.operands).first(3))
        keep(*operand.tensor, !step_.is_on_gpu && !described(*operand.tensor).may_be_strided);
      keep(*step_.results[0], false);
      if (mask)
        described(*mask).type == ir::DType::Bool ? own(described(*mask).dims, bytes, false) : keep(*mask, false);
      return own({query.dims.begin(), query.dims.end() - 1}, 4, false);
    }
    // Written out, it scales the queries and the keys, and works in float32.
    for (const Step::Operand& operand : std::span(step_.operands).first(3))
      own(described(*operand.tensor).dims, 4, false);
    for (int copy = 0; copy < (drops ? 3 : 1); ++copy) own(scores, 4, drops && !step_.is_on_gpu && copy == 0);
    keeping_.scratch = bytes_for(scores, drops ? 4 : 8);
  }

  void keep_for_layer() {
    const bool is_direct = op_.starts_with("conv") ? first().rank() > 3 : is_in(op_, {"batch_norm", "layer_norm"});
    keep(*step_.operands[0].tensor, is_direct || !first().may_be_strided);
    if (const Tensor* weight = operand_named("weight")) keep(*weight, false);
    if (op_ == "layer_norm") own({first().dims.begin(), first().dims.end() - 1}, 8, false);
    if (op_ == "rms_norm" && !step_.is_on_gpu) own(first(), false);
  }

  /// The gates and the states of each layer at each step.
  void keep_for_recurrence() {
    const int64_t gates = op_.starts_with("rnn") ? 1 : 7;
    const bool is_batched = step_.results.size() > 1;
    ir::Shape all = result().dims;
    all.push_back(gates * (is_batched ? described(*step_.results[1]).dim(0) : 1));
    keep(*step_.operands[0].tensor, false);
    own(all, ir::aten::bytes_per_element(result().type), false);
  }

  void keep_by_row() {
    const Saving saving = saving_of(op_);
    const uint8_t likely = op_ == "pow" && step_.operands.size() == 1 ? saving.surely : likely_kept(saving);
    const auto weigh = [&](uint8_t kept, const auto& act) {
      if (likely & kept) act((saving.surely & kept) != 0);
    };
    weigh(kResult, [&](bool is_sure) { keep(*step_.results[0], is_sure); });
    if (step_.results.size() > 1) weigh(kIndices, [&](bool is_sure) { keep(*step_.results[1], is_sure); });
    if (op_.starts_with("max_pool") && step_.results.size() == 1) own(result().dims, 8, op_ != "max_pool1d");
    for (const Step::Operand& operand : step_.operands) {
      const bool is_first = &operand == step_.operands.data();
      const auto needs_it = [&](const Step::Operand& other) { return &other != &operand && other.needs_gradient; };
      const uint8_t roles =
          (is_first ? kFirstOperand : kOtherOperands) | (std::ranges::any_of(step_.operands, needs_it) ? kFactors : 0);
      weigh(roles, [&](bool is_sure) {
        if (!is_first || !step_.is_in_place) return keep(*operand.tensor, is_sure);
        // It keeps a copy of what it overwrites, unless its result does as well.
        const bool takes_result = (saving.surely & kOwnTensors) != 0 && (saving.surely & kFirstOperand) != 0;
        takes_result ? keep(*operand.tensor, false) : own(first(), is_sure);
      });
    }
    if (op_ == "pow" || op_ == "square")
      keeping_.scratch = bytes_for(first().dims, 2 * ir::aten::bytes_per_element(first().type));
  }

  uint8_t likely_kept(Saving saving) const {
    if (is_in(op_, {"max", "min"}) && step_.results.size() > 1) return kIndices;
    if (op_ == "pad") return kNothingKept;
    const bool is_unlisted = saving.perhaps == (kOwnTensors | kFirstOperand | kOtherOperands | kResult);
    return is_unlisted ? kFirstOperand | kOtherOperands : saving.surely | saving.perhaps;
  }

  ir::Builder& builder_;
  const Step& step_;
  std::string_view op_;
  Keeping keeping_;
};

}  // namespace

Keeping keeping_of(ir::Builder& builder, const Step& step) { return Keeper(builder, step).run(); }

}  // namespace shapeproof::python
