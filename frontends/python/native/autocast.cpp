// The lists are PyTorch's, with the operators that it composes of listed ones. A test compares them with the real
// modes.
#include "autocast.h"

#include "../context/decisions.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../eval/iteration.h"
#include "devices.h"
#include "operator_names.h"
#include "recording.h"
#include "shapeproof/ir/aten/operators.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

enum class Cast : uint8_t {
  ToHalf,
  ToSingle,
  ToWidest,
  ToInputs,  ///< No cast, but the kernel takes weights in single precision and keeps the input's type.
  Refused,
  Unmodelled,
};

struct CastRow {
  Cast cast;
  std::string_view names;
};

constexpr auto kCastsEverywhere = std::to_array<CastRow>({
    {Cast::ToHalf,
     " addbmm addmm baddbmm bmm conv1d conv2d conv3d conv_tbc conv_transpose1d conv_transpose2d"
     " conv_transpose3d convolution linalg_matmul linalg_vecdot linear matmul mm prelu"
     " scaled_dot_product_attention "},
    {Cast::ToSingle,
     " binary_cross_entropy_with_logits cdist cosine_embedding_loss cross_entropy_loss hinge_embedding_loss huber_loss"
     " kl_div l1_loss margin_ranking_loss mse_loss multi_margin_loss multilabel_margin_loss nll_loss nll_loss2d"
     " nll_loss_nd poisson_nll_loss prod smooth_l1_loss soft_margin_loss triplet_margin_loss "},
    {Cast::Unmodelled, " affine_grid_generator corrcoef cov inner linalg_matrix_power linalg_pinv matrix_power "},
});

constexpr auto kCastsOnCuda = std::to_array<CastRow>({
    {Cast::ToHalf,
     " addmv addr chain_matmul einsum gru gru_cell linalg_multi_dot lstm lstm_cell mv"
     " rnn_relu rnn_relu_cell rnn_tanh rnn_tanh_cell "},
    {Cast::ToSingle,
     " acos asin cosh cosine_similarity cumprod cumsum cumulative_trapezoid dist erfinv exp expm1 frobenius_norm"
     " group_norm layer_norm linalg_matrix_norm linalg_norm linalg_vector_norm log log10 log1p log2 log_softmax"
     " logsumexp native_layer_norm norm nuclear_norm pairwise_distance pdist pow reciprocal renorm rsqrt sinh softmax"
     " softplus square sum sum_to_size tan trapezoid trapz upsample_bicubic2d upsample_bilinear2d upsample_linear1d"
     " upsample_nearest1d upsample_nearest2d upsample_nearest3d upsample_trilinear3d _upsample_bicubic2d_aa"
     " _upsample_bilinear2d_aa _upsample_nearest_exact1d _upsample_nearest_exact2d _upsample_nearest_exact3d "},
    {Cast::ToWidest, " addcdiv addcmul atan2 bilinear cross dot grid_sampler index_put scatter_add tensordot vdot "},
    {Cast::Refused, " binary_cross_entropy "},
});

constexpr auto kCastsOnCpu = std::to_array<CastRow>({
    {Cast::ToSingle,
     " adaptive_avg_pool3d adaptive_max_pool3d avg_pool3d binary_cross_entropy cholesky cholesky_inverse cholesky_solve"
     " ctc_loss fft_fft fft_fft2 fft_fftn fft_hfft fft_ifft fft_ifft2 fft_ifftn fft_ihfft fft_irfft fft_irfft2"
     " fft_irfftn fft_rfft fft_rfft2 fft_rfftn fractional_max_pool2d fractional_max_pool3d geqrf grid_sampler"
     " grid_sampler_2d grid_sampler_3d inverse linalg_cholesky linalg_cholesky_ex linalg_cond linalg_eig linalg_eigh"
     " linalg_eigvals linalg_eigvalsh linalg_householder_product linalg_inv linalg_inv_ex linalg_lstsq"
     " linalg_matrix_rank linalg_qr linalg_solve linalg_svd linalg_svdvals linalg_tensorinv linalg_tensorsolve lu_solve"
     " max_pool3d max_unpool2d max_unpool3d nanquantile orgqr ormqr pinverse polar qr quantile reflection_pad1d"
     " reflection_pad2d replication_pad1d replication_pad2d replication_pad3d stft svd trace triangular_solve"
     " view_as_complex "},
    {Cast::ToWidest, " index_copy "},
    {Cast::ToInputs, " group_norm layer_norm "},
    {Cast::Unmodelled,
     " bilinear chain_matmul einsum gru gru_cell linalg_multi_dot lstm lstm_cell rnn_relu rnn_relu_cell rnn_tanh"
     " rnn_tanh_cell tensordot "},
});

std::optional<Cast> cast_for(In in, const Match& match, bool is_on_gpu) {
  const std::string_view op = match.schema->owner->name();
  if (const std::optional<size_t> mode = match.schema->position_of("mode"); op == "pad" && !is_on_gpu && mode) {
    const std::string kind = match.values[*mode].is_none() ? "" : bytes_of(in, match.values[*mode]);
    return kind == "reflect" || kind == "replicate" ? std::optional(Cast::Unmodelled) : std::nullopt;
  }
  const std::span<const CastRow> own = is_on_gpu ? std::span<const CastRow>(kCastsOnCuda) : kCastsOnCpu;
  for (const std::span<const CastRow> rows : {own, std::span<const CastRow>(kCastsEverywhere)}) {
    const auto row = std::ranges::find_if(rows, [&](const CastRow& one) { return is_named_in(one.names, op); });
    if (row != rows.end()) return row->cast;
  }
  return std::nullopt;
}

/// Calls `visit` on each tensor that autocast may convert, and puts what it gives in its place.
void replace_floats(In in, Match& match, const std::function<Value(Value)>& visit) {
  const auto replaced = [&](Value value) {
    const ir::DType type = value.as<Tensor>() ? described_tensor(in, value).type : ir::DType::Unknown;
    const bool is_eligible = type == ir::DType::Float32 || type == ir::DType::Float16 || type == ir::DType::BFloat16;
    return is_eligible ? visit(value) : value;
  };
  for (size_t at = 0; at < match.values.size(); ++at) {
    Value& value = match.values[at];
    const ir::aten::Kind kind = match.schema->parameters[at].kind;
    if (kind == ir::aten::Kind::Tensor) value = replaced(value);
    if (kind != ir::aten::Kind::Tensors || value.is_none()) continue;
    std::vector<Value> items = collect(in, value);
    std::ranges::transform(items, items.begin(), replaced);
    value = in.heap.make_sequence(in.types().tuple, std::move(items));
  }
}

Value target_type(In in, Match match, Cast cast, Value half) {
  if (cast == Cast::ToHalf) return half;
  if (cast == Cast::ToInputs) return get_attribute(in, match.values[0], "dtype"_n);
  bool is_single = cast == Cast::ToSingle;
  replace_floats(in, match, [&](Value tensor) {
    is_single |= described_tensor(in, tensor).type == ir::DType::Float32;
    return tensor;
  });
  return is_single ? mode(in, "single_precision"_n) : half;
}

}  // namespace

std::optional<Match> under_autocast(In in, const Match& match) {
  const Value on_cpu = mode(in, "autocast_on_cpu"_n);
  const Value on_cuda = mode(in, "autocast_on_cuda"_n);
  if (on_cpu.is_none() && on_cuda.is_none()) return std::nullopt;
  for (size_t at = 0; at < match.values.size(); ++at) {
    if (match.schema->parameters[at].kind == ir::aten::Kind::Out && !match.values[at].is_none()) return std::nullopt;
  }
  const std::optional<Expr> device = device_of_operands(in, match);
  if (!device || device->is(devices::kMeta)) return std::nullopt;
  const bool may_be_anywhere = places_freely(in) || device->is(devices::kAnywhere);
  const bool is_on_gpu = (may_be_anywhere && !on_cuda.is_none()) || decide(in, *device > devices::kCpu);
  const Value half = is_on_gpu ? on_cuda : on_cpu;
  const std::optional<Cast> cast = half.is_none() ? std::nullopt : cast_for(in, match, is_on_gpu);
  if (!cast) return std::nullopt;
  const std::string op(match.schema->owner->name());
  if (cast == Cast::Unmodelled) in.gaps.give_up("which types autocast chooses for " + op + "() is not modelled");
  // cuDNN's recurrent layers have not always followed the mode's type.
  if (is_named_in(" gru lstm rnn_relu rnn_tanh ", op) &&
      std::get<int64_t>(attribute_of(in, half)) != static_cast<int64_t>(ir::DType::Float16))
    in.gaps.give_up("a recurrent layer is modelled under autocast only for float16");
  if (cast == Cast::Refused) {
    mark(in, "autocast");
    refuse_if(in, {true}, "autocast on CUDA refuses " + op + "(); use the form with logits, such as BCEWithLogitsLoss",
              "whether autocast is on here");
    return std::nullopt;
  }
  const Value type = target_type(in, match, *cast, in.gaps.known(half));
  Match converted = match;
  replace_floats(in, converted, [&](Value tensor) { return call(in, mode(in, "convert"_n), {tensor, type}); });
  return converted;
}

}  // namespace shapeproof::python
