#include "saved.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

namespace shapeproof::python {
namespace {

constexpr uint8_t kOperands = kFirstOperand | kOtherOperands;

struct SavingRow {
  std::string_view names;
  Saving saving;
};

constexpr auto kSavingRows = std::to_array<SavingRow>({
    {"DataParallel.gather DataParallel.scatter any_layout samples", {}},
    {"add ceil clone constant_pad_nd contiguous copy_ cumsum fill flip floor mean neg positive repeat roll round rsub "
     "sign sub sum tile to tril triu trunc type_as zero_",
     {}},
    {"cat hstack stack vstack pad_sequence pixel_shuffle pixel_unshuffle", {}},
    {"alias broadcast_tensors broadcast_to chunk diagonal expand expand_as flatten mT movedim narrow numpy_T permute "
     "ravel reshape reshape_as select slice split split_with_sizes squeeze t tensor_split transpose unbind unflatten "
     "unfold unsqueeze view view_as view_as_complex view_as_real",
     {}},
    {"upsample_bicubic2d upsample_bilinear2d upsample_linear1d upsample_nearest1d upsample_nearest2d "
     "upsample_nearest3d upsample_trilinear3d",
     {}},
    {"exp expm1 log_softmax reciprocal relu rsqrt sigmoid softmax sqrt tan tanh", {kResult}},
    {"abs cos erf gelu glu hardsigmoid hardswish hardtanh log log10 log1p log2 log_sigmoid mish relu6 silu sin "
     "softplus "
     "square",
     {kFirstOperand}},
    {"celu elu leaky_relu selu", {kFirstOperand | kOwnTensors}},
    {"avg_pool1d avg_pool2d avg_pool3d max_pool2d max_pool3d", {kFirstOperand}},
    {"adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d pad", {kNothingKept, kFirstOperand}},
    {"adaptive_max_pool1d adaptive_max_pool2d max_pool1d", {kOwnTensors, kFirstOperand}},
    {"clamp clamp_max clamp_min maximum minimum mse_loss smooth_l1_loss huber_loss", {kOperands}},
    {"pow", {kOperands, kResult}},
    {"mul", {kFactors, kOwnTensors}},
    {"div", {kFactors | kOtherOperands | kOwnTensors}},
    {"bmm dot mm mv", {kFactors}},
    {"addmm baddbmm einsum linear matmul", {kOwnTensors, kFactors}},
    {"conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d batch_norm group_norm instance_norm "
     "layer_norm rms_norm",
     {kOwnTensors, kOperands}},
    {"cross_entropy_loss nll_loss nll_loss_nd binary_cross_entropy binary_cross_entropy_with_logits l1_loss kl_div",
     {kOwnTensors, kOperands}},
    {"embedding index index_select masked_fill", {kOtherOperands}},
    {"gather", {kOperands}},
    {"sort topk", {kOwnTensors | kIndices}},
    {"where", {kFirstOperand}},
    {"index_put scatter scatter_add index_add index_copy", {kOwnTensors, kOtherOperands}},
    {"alpha_dropout dropout feature_alpha_dropout feature_dropout", {kNothingKept, kOwnTensors}},
    {"gru lstm rnn_relu rnn_tanh gru_cell lstm_cell rnn_relu_cell rnn_tanh_cell scaled_dot_product_attention max min "
     "amax amin std var norm linalg_vector_norm logsumexp",
     {kOwnTensors, kOperands | kResult}},
});

bool is_among(std::string_view op, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, op) != names.end();
}

}  // namespace

Saving saving_of(std::string_view op) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, Saving> all;
    for (const auto& [names, saving] : kSavingRows) {
      for (const auto name : std::views::split(names, ' '))
        all.emplace(std::string_view(name.begin(), name.end()), saving);
    }
    return all;
  }();
  const auto found = kByName.find(op);
  return found != kByName.end() ? found->second : Saving{kNothingKept, kOwnTensors | kOperands | kResult};
}

Differentiated operands_differentiated_by(std::string_view op) {
  if (op.ends_with("_like") || op.starts_with("new_") || is_among(op, {"detach", "linspace", "logspace", "bincount"}))
    return Differentiated::None;
  return is_among(op, {"expand_as", "reshape_as", "resize_as_", "to", "type_as", "view_as"}) ? Differentiated::First
                                                                                             : Differentiated::All;
}

bool has_derivative(std::string_view op) {
  return !is_among(
      op, {"_unique2", "aminmax", "floor_divide", "geqrf", "heaviside", "histogram", "histogramdd", "linalg_ldl_factor",
           "linalg_ldl_factor_ex", "linalg_ldl_solve", "nextafter", "unique_consecutive", "unique_dim"});
}

bool gives_several_views(std::string_view op) { return is_among(op, {"chunk", "split", "split_with_sizes", "unbind"}); }

bool may_copy(std::string_view op) {
  return is_among(op, {"contiguous", "flatten", "ravel", "reshape", "reshape_as", "to"});
}

}  // namespace shapeproof::python
