"""The losses that compare predictions with targets."""

from collections.abc import Sequence

import _native

from ..._operators import aten
from ..._tensor import Tensor
from .._reduction import get_enum, stated

_check_binary_target = _native.operator("aten", "F.binary_cross_entropy")
_check_variances = _native.operator("aten", "F.gaussian_nll_loss")


def _number(size_average: bool | None, reduce: bool | None, reduction: str) -> int:
    return get_enum(stated(size_average, reduce, reduction))


def _check_reduction(reduction: str) -> None:
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"there is no reduction '{reduction}'")


def _reduced(loss: Tensor, reduction: str) -> Tensor:
    _check_reduction(reduction)
    return loss if reduction == "none" else loss.mean() if reduction == "mean" else loss.sum()


def _check_tensors(*operands: Tensor) -> None:
    for operand in operands:
        if _native.is_a(operand, (int, float, list, tuple, dict, str, type(None))):
            raise AttributeError(f"a loss needs tensors, and got a value of type '{type(operand).__name__}'")


def _check_weight(weight: Tensor, input: Tensor) -> None:
    _check_tensors(weight)
    if weight.shape != input.shape:
        raise ValueError(f"the weight has shape {[*weight.shape]}, and must have that of the input, {[*input.shape]}")


def _paired(input: Tensor, target: Tensor) -> Sequence[Tensor]:
    """The operators broadcast too, but would let a scalar count for less in the type of the result."""
    _check_tensors(input, target)
    return (input, target) if input.dtype is target.dtype else aten.broadcast_tensors([input, target])


def _weighted_mean(errors: Tensor, weight: Tensor, input: Tensor, reduction: str) -> Tensor:
    _check_weight(weight, input)
    return (errors * weight).sum() / weight.sum() if reduction == "mean" else _reduced(errors * weight, reduction)


def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    reduction = stated(size_average, reduce, reduction)
    x, y = _paired(input, target)
    if weight is None:
        return aten.l1_loss(x, y, get_enum(reduction))
    return _weighted_mean((x - y).abs(), weight, input, reduction)


def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    reduction = stated(size_average, reduce, reduction)
    x, y = _paired(input, target)
    if weight is None:
        return aten.mse_loss(x, y, get_enum(reduction))
    return _weighted_mean((x - y).pow(2), weight, input, reduction)


def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    x, y = _paired(input, target)
    number = _number(size_average, reduce, reduction)
    if _native.is_known(beta) and _native.holds(beta == 0):
        return aten.l1_loss(x, y, number)
    return aten.smooth_l1_loss(x, y, number, beta)


def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0, weight: Tensor | None = None
) -> Tensor:
    x, y = _paired(input, target)
    if weight is None:
        return aten.huber_loss(x, y, get_enum(reduction), delta)
    _check_weight(weight, input)
    return _reduced(aten.huber_loss(x, y, get_enum("none"), delta) * weight, reduction)


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    return aten.nll_loss_nd(input, target, weight, _number(size_average, reduce, reduction), ignore_index)


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    number = _number(size_average, reduce, reduction)
    return aten.cross_entropy_loss(input, target, weight, number, ignore_index, label_smoothing)


def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    number = _number(size_average, reduce, reduction)
    _check_binary_target(input, target)
    return aten.binary_cross_entropy(input, target, weight, number)


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    number = _number(size_average, reduce, reduction)
    _check_binary_target(input, target)
    return aten.binary_cross_entropy_with_logits(input, target, weight, pos_weight, number)


def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    is_batch_mean = reduction == "batchmean"
    number = _number(size_average, reduce, "sum" if is_batch_mean else reduction)
    loss = aten.kl_div(input, target, number, log_target=log_target)
    return loss / input.size(0) if is_batch_mean and input.ndim > 0 else loss


def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-8,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = stated(size_average, reduce, reduction)
    _check_reduction(reduction)
    return aten.poisson_nll_loss(input, target, log_input, full, eps, get_enum(reduction))


def _variances(var: Tensor | float, input: Tensor) -> Tensor:
    """In a shape that broadcasts to the input's."""
    if _native.is_float(var):
        if _native.is_known(var) and var < 0:
            raise ValueError(f"the variance is {var}, and cannot be negative")
        return aten.ones_like(input) * var
    if not isinstance(var, Tensor):
        raise TypeError(f"the variance must be a tensor or a float, and is of type '{type(var).__name__}'")
    _check_variances(var)
    if var.ndim == input.ndim - 1 and var.shape == input.shape[:-1]:
        return var.unsqueeze(-1)
    # PyTorch wants the sizes that differ to add up to 1.
    differing = [size * (size != wanted) for size, wanted in zip(var.shape, input.shape, strict=False)]
    if var.ndim != input.ndim or (var.shape != input.shape and sum(differing) != 1):
        raise ValueError(f"variances of shape {[*var.shape]} do not fit the input {[*input.shape]}")
    return var


def gaussian_nll_loss(
    input: Tensor, target: Tensor, var: Tensor | float, full: bool = False, eps: float = 1e-6, reduction: str = "mean"
) -> Tensor:
    _check_tensors(input)
    variances = _variances(var, input)
    _check_reduction(reduction)
    variances = variances.clone().clamp_(min=eps)
    loss = 0.5 * (variances.log() + (input - target) ** 2 / variances)
    return _reduced(loss + 0.9189385332046727 if full else loss, reduction)  # Half the logarithm of 2 pi.


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    return aten.ctc_loss(log_probs, targets, input_lengths, target_lengths, blank, get_enum(reduction), zero_infinity)
