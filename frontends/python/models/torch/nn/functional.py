from typing import Any

import _native
from _native import apply

from .._arguments import check_choice, check_fits, check_flags, check_integers, check_number, check_positive
from .._tensor import FUNCTIONS, as_argument, overwritten, scrambled, unfollowed
from .._types import boolean, int64

_GENERATED: dict[str, Any] = {}


def __getattr__(name: str) -> Any:
    if name in _GENERATED:
        return _GENERATED[name]
    from . import _rare_functions

    found = getattr(_rare_functions, name)
    return found if _native.is_known(found) else _native.unmodelled(f"torch.nn.functional.{name}")


def _activated(name: str, input: Any, inplace: Any) -> Any:
    return overwritten(input, apply(name, input)) if inplace else apply(name, input)


def _add_activation(name: str) -> None:
    _GENERATED[name] = lambda input, inplace=False: _activated(name, input, inplace)


for _name in ("hardsigmoid", "hardswish", "mish", "relu6", "selu", "silu"):
    _add_activation(_name)


def relu(input: Any, inplace: bool = False) -> Any:
    return _activated("relu", input, inplace)


def sigmoid(input: Any) -> Any:
    return apply("sigmoid", input)


def tanh(input: Any) -> Any:
    return apply("tanh", input)


def logsigmoid(input: Any) -> Any:
    return apply("log_sigmoid", input)


def elu(input: Any, alpha: float = 1.0, inplace: bool = False) -> Any:
    check_number(alpha, "alpha")
    return _activated("elu", input, inplace)


def celu(input: Any, alpha: float = 1.0, inplace: bool = False) -> Any:
    check_number(alpha, "alpha")
    check_positive(abs(alpha), "the size of alpha")
    return _activated("celu", input, inplace)


def gelu(input: Any, *, approximate: str = "none") -> Any:
    check_choice(
        approximate, "approximate", ("none", "tanh"), RuntimeError if _native.is_a(approximate, str) else TypeError
    )
    return apply("gelu", input)


def hardtanh(input: Any, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> Any:
    check_number(min_val, "min_val")
    check_number(max_val, "max_val", min_val if _native.is_known(min_val) else None, None, ValueError)
    return _activated("hardtanh", input, inplace)


def leaky_relu(input: Any, negative_slope: float = 0.01, inplace: bool = False) -> Any:
    check_number(negative_slope, "negative_slope")
    return _activated("leaky_relu", input, inplace)


def softplus(input: Any, beta: float = 1.0, threshold: float = 20.0) -> Any:
    check_number(beta, "beta")
    check_number(threshold, "the threshold")
    return apply("softplus", input)


def relu_(input: Any) -> Any:
    return relu(input, True)


def leaky_relu_(input: Any, negative_slope: float = 0.01) -> Any:
    return leaky_relu(input, negative_slope, True)


def _softmax_axis(input: Any, dim: Any) -> Any:
    return int(input.ndim not in (0, 1, 3)) if dim is None else dim


def softmax(input: Any, dim: Any = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
    return input.softmax(_softmax_axis(input, dim), dtype)


def log_softmax(input: Any, dim: Any = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
    return input.log_softmax(_softmax_axis(input, dim), dtype)


def glu(input: Any, dim: int = -1) -> Any:
    return apply("glu", input, dim)


def _check_probability(p: Any) -> None:
    check_number(p, "the dropout probability", 0, 1, ValueError)


def dropout(input: Any, p: float = 0.5, training: bool = True, inplace: bool = False) -> Any:
    _check_probability(p)
    check_flags(training=training)
    as_argument(input, "dropout")
    if not training or (_native.is_known(p) and _native.holds(p == 0)):
        return input
    if not input.is_floating_point():
        _native.give_up("dropout of integers is not modelled")
    # A `p` that is not followed may be 0, and the result is then the input itself.
    return scrambled(input) if inplace else unfollowed(input.clone() if _native.is_known(p) else input)


def normalize(input: Any, p: Any = 2.0, dim: Any = 1, eps: float = 1e-12) -> Any:
    check_number(eps, "eps")
    return input / input.norm(p, dim, keepdim=True)


def linear(input: Any, weight: Any, bias: Any = None) -> Any:
    return apply("linear", input, weight, bias)


def embedding(
    input: Any,
    weight: Any,
    padding_idx: Any = None,
    max_norm: Any = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Any:
    if padding_idx is not None and padding_idx != 0:
        check_integers(padding_idx=padding_idx)
        assert -len(weight) <= padding_idx < len(weight), "padding_idx lies outside the table"
    if max_norm is not None:
        check_number(max_norm, "max_norm")
        check_number(norm_type, "norm_type")
        scrambled(weight)
    check_flags(scale_grad_by_freq=scale_grad_by_freq, sparse=sparse)
    return apply("embedding", weight, input)


def one_hot(tensor: Any, num_classes: int = -1) -> Any:
    return apply("one_hot", tensor, num_classes)


def scaled_dot_product_attention(
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: Any = None,
    enable_gqa: bool = False,
) -> Any:
    check_number(dropout_p, "dropout_p", None, 1)
    if _native.is_known(dropout_p) and dropout_p < 0:
        _native.give_up("only some kernels refuse a negative dropout_p")
    check_number(scale or 1, "the scale")
    check_flags(is_causal=is_causal, enable_gqa=enable_gqa)
    if enable_gqa:
        heads = query.size(-3)
        if (heads % key.size(-3) != 0) | (heads % value.size(-3) != 0):
            raise RuntimeError(f"{heads} query heads do not divide among {key.size(-3)} and {value.size(-3)} heads")
        key, value = [part.repeat_interleave(heads // part.size(-3), -3) for part in (key, value)]
    if attn_mask is not None and attn_mask.dtype is not boolean and attn_mask.dtype is not query.dtype:
        _native.give_up("only some kernels take a mask of another type than the query")
    if attn_mask is not None and is_causal:
        _native.give_up("only some kernels take a mask together with is_causal")
    return apply("scaled_dot_product_attention", query, key, value, attn_mask)


def _stride(stride: Any, kernel_size: Any) -> Any:
    return kernel_size if stride is None or (isinstance(stride, (list, tuple)) and not stride) else stride


def _pooled(output: Any, with_indices: bool) -> Any:
    return (output, unfollowed(FUNCTIONS["empty_like"](output, dtype=int64))) if with_indices else output


def _add_windowed(axes: int) -> None:
    def conv(
        input: Any, weight: Any, bias: Any = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int = 1
    ) -> Any:
        if isinstance(padding, str):
            check_choice(padding, "the padding", ("same", "valid"))
        elif padding is None:
            raise TypeError("the padding must be numbers or a name, and is None")
        amount = {"same": None, "valid": 0}[padding] if isinstance(padding, str) else padding
        return apply(f"conv{axes}d", input, weight, bias, stride, amount, dilation, groups)

    def conv_transpose(
        input: Any,
        weight: Any,
        bias: Any = None,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        dilation: Any = 1,
    ) -> Any:
        return apply(f"conv_transpose{axes}d", input, weight, bias, stride, padding, output_padding, groups, dilation)

    def max_pool(
        input: Any,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        dilation: Any = 1,
        ceil_mode: bool = False,
        return_indices: bool = False,
    ) -> Any:
        step = _stride(stride, kernel_size)
        return _pooled(
            apply(f"max_pool{axes}d", input, kernel_size, step, padding, dilation, ceil_mode), return_indices
        )

    def avg_pool(
        input: Any,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: Any = None,
    ) -> Any:
        if divisor_override is not None and (axes == 1 or type(divisor_override) is not int or divisor_override == 0):
            _native.give_up("this divisor_override is not modelled")
        check_flags(count_include_pad=count_include_pad)
        mean = apply(f"avg_pool{axes}d", input, kernel_size, _stride(stride, kernel_size), padding, ceil_mode)
        return mean if divisor_override is None else unfollowed(mean)

    def adaptive(name: str) -> Any:
        def pool(input: Any, output_size: Any, return_indices: bool = False) -> Any:
            if output_size is None and axes > 1:
                raise TypeError("the output size is None; only one of several may be")
            given = output_size if isinstance(output_size, (list, tuple)) else (output_size,) * axes
            sizes = [input.size(axis - axes) if size is None else size for axis, size in enumerate(given)]
            return _pooled(apply(name, input, sizes), return_indices)

        return pool if "max" in name else lambda input, output_size: pool(input, output_size)

    for definition in (conv, conv_transpose, max_pool, avg_pool):
        _GENERATED[f"{definition.__name__}{axes}d"] = definition
    for name in (f"adaptive_avg_pool{axes}d", f"adaptive_max_pool{axes}d"):
        _GENERATED[name] = adaptive(name)


for _axes in (1, 2, 3):
    _add_windowed(_axes)


def pad(input: Any, pad: Any, mode: str = "constant", value: Any = None) -> Any:
    if mode not in ("constant", "reflect", "replicate", "circular") or (mode != "constant" and value):
        raise RuntimeError(f"there is no padding in mode '{mode}' with these arguments")
    if value is not None:
        check_number(value, "the value")
        check_fits(value, input.dtype)
    return apply("pad", input, pad, value, mode=mode)


def pixel_shuffle(input: Any, upscale_factor: int) -> Any:
    return apply("pixel_shuffle", input, upscale_factor)


_RESIZED_AXES = {
    "nearest": (1, 2, 3),
    "nearest-exact": (1, 2, 3),
    "area": (1, 2, 3),
    "linear": (1,),
    "bilinear": (2,),
    "bicubic": (2,),
    "trilinear": (3,),
}


def interpolate(
    input: Any,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: Any = None,
    recompute_scale_factor: Any = None,
    antialias: bool = False,
) -> Any:
    axes = input.ndim - 2
    given = scale_factor if size is None else size
    if (size is None) == (scale_factor is None):
        raise ValueError("interpolate needs either a size or a scale_factor")
    if recompute_scale_factor and size is not None:
        raise ValueError("recompute_scale_factor does not go with a size")
    if mode not in _RESIZED_AXES:
        raise NotImplementedError(f"interpolate has no mode '{mode}'")
    if align_corners is not None and len(_RESIZED_AXES[mode]) > 1:
        raise ValueError(f"align_corners does not go with the mode '{mode}'")
    check_flags(align_corners=False if align_corners is None else align_corners)
    each = given if isinstance(given, (list, tuple)) else (given,) * axes
    if len(each) != max(axes, 0):
        raise ValueError(f"interpolate got {len(each)} sizes for an input of shape {[*input.shape]}")
    if axes not in _RESIZED_AXES[mode] or (antialias and mode not in ("bilinear", "bicubic")):
        raise NotImplementedError(f"the mode '{mode}' cannot resize an input of shape {[*input.shape]} like this")
    if size is None:
        each = [_native.floor(side * scale) for side, scale in zip(input.shape[2:], each, strict=True)]
    return (
        apply(f"adaptive_avg_pool{axes}d", input, each) if mode == "area" else apply("upsample", input, each, mode=mode)
    )


def _update_statistics(mean: Any, variance: Any, is_training: Any) -> None:
    if (mean is None) != (variance is None):
        _native.give_up("one running statistic without the other is not modelled")
    for statistic in (mean, variance) if is_training and mean is not None else ():
        if not _native.holds_data(statistic):
            scrambled(statistic)


def batch_norm(
    input: Any,
    running_mean: Any,
    running_var: Any,
    weight: Any = None,
    bias: Any = None,
    training: bool = False,
    momentum: Any = 0.1,
    eps: float = 1e-5,
) -> Any:
    check_positive(eps, "eps", ValueError)
    check_number(momentum, "the momentum")
    _update_statistics(running_mean, running_var, training)
    if not training and running_mean is None:
        raise RuntimeError("batch_norm needs running statistics outside training")
    return apply("batch_norm", input, weight, bias, running_mean, running_var, training)


def instance_norm(
    input: Any,
    running_mean: Any = None,
    running_var: Any = None,
    weight: Any = None,
    bias: Any = None,
    use_input_stats: bool = True,
    momentum: Any = 0.1,
    eps: float = 1e-5,
) -> Any:
    check_number(eps, "eps")
    check_number(momentum, "the momentum")
    _update_statistics(running_mean, running_var, use_input_stats)
    if not use_input_stats and running_mean is None:
        raise RuntimeError("instance_norm needs running statistics unless it uses those of the input")
    return apply("instance_norm", input, weight, bias, running_mean, running_var, use_input_stats)


def group_norm(input: Any, num_groups: int, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Any:
    check_number(eps, "eps")
    return apply("group_norm", input, num_groups, weight, bias)


def layer_norm(input: Any, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Any:
    check_number(eps, "eps")
    return apply("layer_norm", input, normalized_shape, weight, bias)


def _checked(reduction: str) -> str:
    if reduction == "elementwise_mean":
        return "mean"
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"there is no reduction '{reduction}'")
    return reduction


def _loss(name: str, *weights: str) -> Any:
    def loss(input: Any, target: Any, *, reduction: str = "mean", **options: Any) -> Any:
        for option, value in options.items():
            if (option, name) == ("beta", "smooth_l1_loss"):
                check_number(value, "beta", 0)
            elif value is not None or option not in ("size_average", "reduce", *weights):
                _native.give_up(f"{name} with {option} is not modelled")
        return apply(name, input, target, reduction=_checked(reduction))

    return loss


for _name in ("l1_loss", "mse_loss", "binary_cross_entropy"):
    _GENERATED[_name] = _loss(_name, "weight")
smooth_l1_loss = _loss("smooth_l1_loss")
binary_cross_entropy_with_logits = _loss("binary_cross_entropy_with_logits", "weight", "pos_weight")


def _class_reduction(size_average: Any, reduce: Any, reduction: str) -> str:
    if size_average is not None or reduce is not None:
        _native.give_up("size_average and reduce are not modelled")
    return _checked(reduction)


def nll_loss(
    input: Any,
    target: Any,
    weight: Any = None,
    size_average: Any = None,
    ignore_index: int = -100,
    reduce: Any = None,
    reduction: str = "mean",
) -> Any:
    reduction = _class_reduction(size_average, reduce, reduction)
    return apply("nll_loss", input, target, weight, ignore_index, reduction=reduction)


def cross_entropy(
    input: Any,
    target: Any,
    weight: Any = None,
    size_average: Any = None,
    ignore_index: int = -100,
    reduce: Any = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Any:
    reduction = _class_reduction(size_average, reduce, reduction)
    check_number(label_smoothing, "label_smoothing", None, 1)
    return apply("cross_entropy_loss", input, target, weight, ignore_index, reduction=reduction)
