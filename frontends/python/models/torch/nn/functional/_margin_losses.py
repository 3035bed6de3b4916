"""The losses that want scores or distances to lie a margin apart."""

from collections.abc import Callable

import _native

from ..._operators import aten
from ..._tensor import Tensor
from .._reduction import stated
from ._losses import _check_reduction, _check_tensors, _number, _reduced


def _check_margin(margin: float) -> None:
    if margin is None or isinstance(margin, str):
        raise TypeError(f"the margin must be a number, and is {margin!r}")
    if _native.is_known(margin) and margin <= 0:
        raise ValueError(f"the margin is {margin}, and must be positive")


def _check_multi_margin(p: int, weight: Tensor | None) -> None:
    if p != 1 and p != 2:
        raise ValueError(f"p is {p}, and must be 1 or 2")
    if weight is not None:
        _check_tensors(weight)
        if weight.ndim != 1:
            raise ValueError(f"the weight must have rank 1, but has shape {[*weight.shape]}")


def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    if not input1.dim() == input2.dim() == target.dim():
        raise RuntimeError(f"the shapes {[*input1.shape]}, {[*input2.shape]} and {[*target.shape]} must have one rank")
    return aten.margin_ranking_loss(input1, input2, target, margin, _number(size_average, reduce, reduction))


def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    return aten.hinge_embedding_loss(input, target, margin, _number(size_average, reduce, reduction))


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    return aten.cosine_embedding_loss(input1, input2, target, margin, _number(size_average, reduce, reduction))


def soft_margin_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
) -> Tensor:
    return aten.soft_margin_loss(input, target, _number(size_average, reduce, reduction))


def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    number = _number(size_average, reduce, reduction)
    _check_multi_margin(p, weight)
    return aten.multi_margin_loss(input, target, p, margin, weight, number)


def multilabel_margin_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
) -> Tensor:
    return aten.multilabel_margin_loss(input, target, _number(size_average, reduce, reduction))


def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    loss = -(target * aten.log_sigmoid(input) + (1 - target) * aten.log_sigmoid(-input))
    if weight is not None:
        loss = loss * weight
    axis = input.ndim - 1
    return _reduced(loss.sum(axis) / input.size(axis), stated(size_average, reduce, reduction))


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    number = _number(size_average, reduce, reduction)
    _check_margin(margin)
    return aten.triplet_margin_loss(anchor, positive, negative, margin, p, eps, swap, number)


def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    _check_reduction(reduction)
    _check_margin(margin)
    _check_tensors(anchor, positive, negative)
    if not anchor.ndim == positive.ndim == negative.ndim:
        shapes = f"{[*anchor.shape]}, {[*positive.shape]} and {[*negative.shape]}"
        raise RuntimeError(f"the shapes {shapes} must have one rank")
    distance = aten.pairwise_distance if distance_function is None else distance_function
    near, far = distance(anchor, positive), distance(anchor, negative)
    if swap:
        far = aten.minimum(far, distance(positive, negative))
    return _reduced(aten.clamp_min(margin + near - far, 0), reduction)
