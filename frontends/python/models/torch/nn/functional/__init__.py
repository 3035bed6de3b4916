"""torch.nn.functional. Each file is read when one of its functions is first named."""

from typing import Any

import _native

# The functions that PyTorch writes in Python, by the file that models them.
_HOMES: dict[str, str] = {
    "_activations": " celu elu glu gumbel_softmax hardsigmoid hardswish hardtanh leaky_relu log_softmax mish relu relu6"
    " rrelu selu sigmoid silu softmax softmin softsign tanh tanhshrink threshold ",
    "_attention": " _canonical_mask _in_projection _in_projection_packed _none_or_dtype multi_head_attention_forward ",
    "_dropout": " alpha_dropout dropout dropout1d dropout2d dropout3d feature_alpha_dropout ",
    "_embedding": " embedding embedding_bag ",
    "_losses": " binary_cross_entropy binary_cross_entropy_with_logits cross_entropy ctc_loss gaussian_nll_loss"
    " huber_loss kl_div l1_loss mse_loss nll_loss poisson_nll_loss smooth_l1_loss ",
    "_margin_losses": " cosine_embedding_loss hinge_embedding_loss margin_ranking_loss multi_margin_loss"
    " multilabel_margin_loss multilabel_soft_margin_loss soft_margin_loss triplet_margin_loss"
    " triplet_margin_with_distance_loss ",
    "_normalization": " batch_norm group_norm instance_norm layer_norm local_response_norm normalize rms_norm ",
    "_pooling": " adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d adaptive_max_pool1d_with_indices"
    " adaptive_max_pool2d adaptive_max_pool2d_with_indices adaptive_max_pool3d adaptive_max_pool3d_with_indices"
    " max_pool1d max_pool1d_with_indices max_pool2d max_pool2d_with_indices max_pool3d max_pool3d_with_indices ",
    "_rare_pooling": " fractional_max_pool2d fractional_max_pool2d_with_indices fractional_max_pool3d"
    " fractional_max_pool3d_with_indices lp_pool1d lp_pool2d lp_pool3d max_unpool1d max_unpool2d max_unpool3d ",
    "_resampling": " affine_grid grid_sample interpolate upsample upsample_bilinear upsample_nearest ",
    "_windows": " fold pad unfold ",
}
# Those that are operators themselves, by where PyTorch binds them.
_OPERATORS = {
    "torch": " bilinear celu_ channel_shuffle conv1d conv2d conv3d conv_tbc conv_transpose1d conv_transpose2d"
    " conv_transpose3d adaptive_avg_pool1d avg_pool1d cosine_similarity hardshrink native_channel_shuffle"
    " pairwise_distance pdist pixel_shuffle pixel_unshuffle prelu relu_ rrelu_ selu_ threshold_ ",
    "nn": " avg_pool2d avg_pool3d elu_ gelu hardtanh_ leaky_relu_ linear logsigmoid one_hot"
    " scaled_dot_product_attention softplus softshrink ",
}


def _find(name: str) -> Any:
    if name == "_Reduction":
        return _native.import_module("torch.nn._reduction")
    spaced = f" {name} "
    for home in _HOMES:
        if spaced in _HOMES[home]:
            return getattr(_native.import_module(f"torch.nn.functional.{home}"), name)
    for space in _OPERATORS:
        if spaced in _OPERATORS[space]:
            return _native.operator(space, "log_sigmoid" if name == "logsigmoid" else name)
    return None


def __getattr__(name: str) -> Any:
    found = _find(name)
    if found is None:
        return _native.unmodelled(f"torch.nn.functional.{name}")
    _native.remember(_native.import_module("torch.nn.functional"), name, found)
    return found
