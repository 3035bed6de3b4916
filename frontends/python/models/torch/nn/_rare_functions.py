"""The part of `torch.nn.functional` that most models never ask for, and so never have to read."""

from typing import Any

import _native
from _native import apply

from .._arguments import check_flags, check_integers, check_number, check_positive
from .._tensor import as_argument, in_any_layout, scrambled, unfollowed
from . import functional as F
from .modules.utils import _pair


def _channel_dropout(*ranks: int) -> Any:
    def dropout(input: Any, p: float = 0.5, training: bool = True, inplace: bool = False) -> Any:
        if input.ndim not in ranks:
            _native.give_up("dropping channels at this rank is not modelled")
        return F.dropout(input, p, training, inplace)

    return dropout


dropout1d, dropout2d, dropout3d = _channel_dropout(2, 3), _channel_dropout(2, 3, 4, 5), _channel_dropout(4, 5)


def alpha_dropout(input: Any, p: float = 0.5, training: bool = False, inplace: bool = False) -> Any:
    return F.dropout(input, p, training, inplace)


def hardshrink(input: Any, lambd: float = 0.5) -> Any:
    check_number(lambd, "lambd")
    return unfollowed(apply("softplus", input))


def softsign(input: Any) -> Any:
    return input / (input.abs() + 1)


def tanhshrink(input: Any) -> Any:
    return input - input.tanh()


def softmin(input: Any, dim: Any = None, *, dtype: Any = None) -> Any:
    return F.softmax(-input, dim, dtype=dtype)


def threshold(input: Any, threshold: float, value: float, inplace: bool = False) -> Any:
    check_number(threshold, "the threshold")
    check_number(value, "the value")
    return scrambled(F.relu(input, inplace))


def prelu(input: Any, weight: Any) -> Any:
    channels = input.size(1) if input.ndim > 1 else 1
    if weight.ndim > 1 or weight.dtype is not input.dtype:
        _native.give_up("prelu with a weight of this rank or type is not modelled")
    if (weight.numel() != 1) & (weight.numel() != channels):
        raise RuntimeError(f"the input {[*input.shape]} gives {channels} channels to a layer that takes {len(weight)}")
    return unfollowed(apply("leaky_relu", input))


def rms_norm(input: Any, normalized_shape: Any, weight: Any = None, eps: Any = None) -> Any:
    normalized = unfollowed(F.layer_norm(input, normalized_shape, weight, None, 1e-5 if eps is None else eps))
    # Only the fused kernel makes it contiguous.
    return in_any_layout(normalized) if _native.may_be_strided(input) else normalized


def local_response_norm(input: Any, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> Any:
    if input.ndim < 3:
        raise ValueError(f"local_response_norm needs three axes or more, and got {[*input.shape]}")
    if type(size) is not int or size < 1 or not input.is_floating_point():
        _native.give_up("local_response_norm with these arguments is not modelled")
    for value, role in ((alpha, "alpha"), (beta, "beta"), (k, "k")):
        check_number(value, role)
    return unfollowed(input.cos())


def cosine_similarity(x1: Any, x2: Any, dim: int = 1, eps: float = 1e-8) -> Any:
    check_number(eps, "eps")
    product = as_argument(x1, "cosine_similarity") * as_argument(x2, "cosine_similarity")
    check_integers(dim=dim)
    if product.is_complex():
        raise RuntimeError("cosine_similarity takes no complex numbers")
    return unfollowed(product.mean(dim))


def _windows(sides: Any, kernel_size: Any, dilation: Any, padding: Any, stride: Any) -> Any:
    """How many elements a window has, and how many windows there are."""
    settings = [_pair(setting) for setting in (sides, kernel_size, dilation, padding, stride)]
    if any([len(setting) != 2 for setting in settings]):
        _native.give_up("windows over other than two axes are not modelled")
    area = count = 1
    for side, kernel, spacing, margin, step in zip(*settings, strict=True):
        check_integers(kernel_size=kernel, dilation=spacing, padding=margin, stride=step)
        if (kernel <= 0) | (spacing <= 0) | (margin < 0) | (step <= 0):
            raise RuntimeError("the kernel, dilation and stride must be positive, and the padding not negative")
        extent, padded = spacing * (kernel - 1) + 1, side + 2 * margin
        if padded < extent:
            raise RuntimeError(f"a window of {extent} does not fit a padded input of {padded}")
        area, count = area * kernel, count * ((padded - extent) // step + 1)
    return area, count


def _check_windowed(name: str, input: Any, rank: int) -> None:
    if input.ndim not in (rank - 1, rank):
        raise RuntimeError(f"{name} needs rank {rank - 1} or {rank}, and got the shape {[*input.shape]}")
    if input.numel() == 0 or not input.is_floating_point():
        _native.give_up(f"{name} of integers or of an empty tensor is not modelled")


def unfold(input: Any, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1) -> Any:
    _check_windowed("unfold", input, 4)
    area, count = _windows(input.shape[-2:], kernel_size, dilation, padding, stride)
    return unfollowed(input.new_empty((*input.shape[:-3], input.shape[-3] * area, count)))


def fold(input: Any, output_size: Any, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1) -> Any:
    _check_windowed("fold", input, 3)
    area, count = _windows(output_size, kernel_size, dilation, padding, stride)
    *batch, rows, columns = input.shape
    if (rows % area != 0) | (columns != count):
        raise RuntimeError(f"the input {[*input.shape]} does not hold {count} windows of {area} for each channel")
    return unfollowed(input.new_empty((*batch, rows // area, *_pair(output_size))))


def _in_any_format(input: Any, output: Any) -> Any:
    """For a kernel that may keep a channels-last input's format."""
    copy = output.contiguous().clone()
    return in_any_layout(copy) if _native.may_be_strided(input) else copy


def pixel_unshuffle(input: Any, downscale_factor: int) -> Any:
    check_integers(downscale_factor=downscale_factor)
    factor = downscale_factor
    if input.ndim < 3 or factor <= 0:
        raise RuntimeError(f"cannot unshuffle the shape {[*input.shape]} by {factor}")
    if input.numel() == 0:
        _native.give_up("unshuffling an empty tensor is not modelled")
    *batch, channels, height, width = input.shape
    blocks = input.reshape(*batch, channels, height // factor, factor, width // factor, factor)
    blocks = blocks.permute(*range(len(batch)), -5, -3, -1, -4, -2)
    return _in_any_format(input, blocks.reshape(*batch, channels * factor * factor, height // factor, width // factor))


def channel_shuffle(input: Any, groups: int) -> Any:
    check_integers(groups=groups)
    if input.ndim < 3 or groups <= 0 or input.size(1) % groups != 0:
        raise RuntimeError(f"cannot shuffle the channels of {[*input.shape]} in {groups} groups")
    if input.numel() == 0:
        _native.give_up("shuffling an empty tensor is not modelled")
    grouped = input.reshape(len(input), groups, input.size(1) // groups, *input.shape[2:])
    return _in_any_format(input, grouped.transpose(1, 2).reshape(input.shape))


def grid_sample(
    input: Any, grid: Any, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: Any = None
) -> Any:
    if mode not in ("bilinear", "nearest", "bicubic") or padding_mode not in ("zeros", "border", "reflection"):
        raise ValueError(f"grid_sample has no mode '{mode}' with the padding '{padding_mode}'")
    check_flags(align_corners=False if align_corners is None else align_corners)
    ranks = (4,) if mode == "bicubic" else (4, 5)
    if (
        input.ndim not in ranks
        or grid.ndim != input.ndim
        or (len(grid) != len(input)) | (grid.size(-1) != grid.ndim - 2)
    ):
        raise RuntimeError(f"the grid {[*grid.shape]} does not fit the input {[*input.shape]}")
    if input.numel() == 0 or grid.dtype is not input.dtype or not input.is_floating_point():
        _native.give_up("grid_sample of an empty tensor or of these types is not modelled")
    return unfollowed(input.new_empty((*input.shape[:2], *grid.shape[1:-1])))


def affine_grid(theta: Any, size: Any, align_corners: Any = None) -> Any:
    check_flags(align_corners=False if align_corners is None else align_corners)
    axes = len(size) - 2
    if axes not in (2, 3) or not theta.is_floating_point() or not _native.holds(min(size) > 0):
        _native.give_up("affine_grid with these arguments is not modelled")
    if theta.shape != (size[0], axes, axes + 1):
        raise ValueError(f"theta has shape {[*theta.shape]}, and must have {[size[0], axes, axes + 1]}")
    return unfollowed(theta.new_empty((size[0], *size[2:], axes)))


def huber_loss(input: Any, target: Any, reduction: str = "mean", delta: float = 1.0) -> Any:
    check_positive(delta, "delta")
    return unfollowed(F._GENERATED["mse_loss"](input, target, reduction=reduction))


def kl_div(input: Any, target: Any, *, reduction: str = "mean", log_target: bool = False) -> Any:
    check_flags(log_target=log_target)
    reduction = "sum" if reduction == "batchmean" else reduction
    return unfollowed(F._GENERATED["mse_loss"](input, target, reduction=reduction))
