"""Reductions and normalizations that leave out the elements where a mask is false."""

from collections.abc import Sequence
from typing import Any

import _native

from . import _types
from ._modes import MODES
from ._operators import aten
from ._tensor import Tensor

_INFINITY = _native.float("inf")


def __getattr__(name: str) -> Any:
    return _native.unmodelled(f"torch.masked.{name}")


def _axes(input: Tensor, dim: int | Sequence[int] | None) -> list[int]:
    if dim is None or dim == ():
        return [*range(input.ndim)]
    count = max(input.ndim, 1)
    axes = []
    for axis in (dim,) if isinstance(dim, int) else dim:
        if not -count <= axis < count:
            raise IndexError(f"there is no axis {axis} in the shape {[*input.shape]}")
        axes.append(_native.fix(axis % count))
    return sorted(axes)


def _kept(input: Tensor, mask: Tensor) -> Tensor:
    if mask.ndim > input.ndim:
        raise IndexError(f"the mask {[*mask.shape]} has more axes than the input {[*input.shape]}")
    return mask.broadcast_to(input.shape).bool()


def _filled(input: Tensor, mask: Tensor | None, neutral: float) -> Tensor:
    """An infinite `neutral` stands for that end of an integer type."""
    if mask is None:
        return input
    if not input.is_floating_point() and abs(neutral) == _INFINITY:
        if input.is_complex():
            _native.give_up("masking complex numbers is not modelled here")
        limits = _types.iinfo(input.dtype)
        neutral = limits.max if neutral > 0 else limits.min
    return aten.where(_kept(input, mask), input, input.new_full((), neutral))


def _accumulator(input: Tensor, dtype: _types.dtype | None) -> _types.dtype:
    return dtype or (input.dtype if input.is_floating_point() or input.is_complex() else _types.int64)


def _count(input: Tensor, dim: int | Sequence[int] | None, keepdim: bool | None, mask: Tensor | None) -> Tensor:
    if mask is None:
        return sum(input.new_ones(input.shape, dtype=_types.int64), dim, keepdim=keepdim)
    return _kept(input, mask).sum(dim, bool(keepdim))


def sum(
    input: Tensor,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    return _filled(input, mask, 0).sum(_axes(input, dim), bool(keepdim), dtype=_accumulator(input, dtype))


def prod(
    input: Tensor,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    axes = _axes(input, dim)
    result = _filled(input, mask, 1).to(dtype=_accumulator(input, dtype))
    if len(set(axes)) < len(axes):
        _native.give_up("an axis that is named twice is not modelled here")
    for axis in axes[::-1]:
        result = result.prod(axis, bool(keepdim))
    return result


def cumsum(input: Tensor, dim: int, *, dtype: _types.dtype | None = None, mask: Tensor | None = None) -> Tensor:
    return _filled(input, mask, 0).cumsum(_axes(input, dim)[0], dtype=dtype or input.dtype)


def cumprod(input: Tensor, dim: int, *, dtype: _types.dtype | None = None, mask: Tensor | None = None) -> Tensor:
    return _filled(input, mask, 1).cumprod(_axes(input, dim)[0], dtype=dtype or input.dtype)


def amax(
    input: Tensor,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    return _filled(input, mask, -_INFINITY).amax(_axes(input, dim), bool(keepdim)).to(dtype=dtype)


def amin(
    input: Tensor,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    return _filled(input, mask, _INFINITY).amin(_axes(input, dim), bool(keepdim)).to(dtype=dtype)


def argmax(
    input: Tensor,
    dim: int | None = None,
    *,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    return _filled(input, mask, -_INFINITY).argmax(dim, bool(keepdim)).to(dtype=dtype or input.dtype)


def argmin(
    input: Tensor,
    dim: int | None = None,
    *,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    return _filled(input, mask, _INFINITY).argmin(dim, bool(keepdim)).to(dtype=dtype or input.dtype)


def mean(
    input: Tensor,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    dtype = dtype or input.dtype
    if not (dtype.is_floating_point or dtype.is_complex):
        raise ValueError(f"the tensor must be float, but is {dtype}")
    return sum(input, dim, keepdim=keepdim, dtype=dtype, mask=mask) / _count(input, dim, keepdim, mask)


def median(
    input: Tensor,
    dim: int = -1,
    *,
    keepdim: bool = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    axis = _axes(input, dim)[0]
    if input.is_floating_point():
        return _filled(input, mask, _native.float("nan")).nanmedian(axis, keepdim).values
    if mask is not None:
        _native.give_up("the median of integers fails if the mask leaves out a whole row")
    return input.float().nanmedian(axis, keepdim).values.to(dtype=dtype or input.dtype)


def logsumexp(
    input: Tensor,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    return _filled(input, mask, -_INFINITY).logsumexp(_axes(input, dim), keepdim).to(dtype=dtype or input.dtype)


def logaddexp(
    input: Tensor,
    other: Tensor,
    *,
    dtype: _types.dtype | None = None,
    input_mask: Tensor | None = None,
    other_mask: Tensor | None = None,
) -> Tensor:
    total = _filled(input, input_mask, -_INFINITY).logaddexp(_filled(other, other_mask, -_INFINITY))
    return total.to(dtype=dtype or input.dtype)


def norm(
    input: Tensor,
    ord: float | None = 2.0,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    terms = _filled(input, mask, _INFINITY if ord == -_INFINITY else 0)
    return aten.linalg_vector_norm(terms, ord, _axes(input, dim), bool(keepdim), dtype=dtype or input.dtype)


def var(
    input: Tensor,
    dim: int | Sequence[int] | None = None,
    unbiased: bool | None = None,
    *,
    correction: float | None = None,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    assert unbiased is None or correction is None, "it takes either unbiased or correction"
    dtype = dtype or (input.dtype if input.is_floating_point() or input.is_complex() else MODES.default_type)
    if not (dtype.is_floating_point or dtype.is_complex):
        _native.give_up("a variance in integers is not modelled")
    deviations = input - mean(input, dim, keepdim=True, dtype=dtype, mask=mask)
    squares = sum(deviations * deviations.conj(), dim, keepdim=keepdim, dtype=dtype, mask=mask)
    lost = int(unbiased is None or bool(unbiased)) if correction is None else float(correction)
    return (squares / _count(input, dim, keepdim, mask).sub(lost).clamp(0)).to(dtype=dtype)


def std(
    input: Tensor,
    dim: int | Sequence[int] | None = None,
    unbiased: bool | None = None,
    *,
    correction: int | None = None,
    keepdim: bool | None = False,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    return var(input, dim, unbiased, correction=correction, keepdim=keepdim, dtype=dtype, mask=mask).sqrt()


def softmax(input: Tensor, dim: int, *, dtype: _types.dtype | None = None, mask: Tensor | None = None) -> Tensor:
    return _filled(input, mask, -_INFINITY).softmax(_axes(input, dim)[0], dtype)


def log_softmax(input: Tensor, dim: int, *, dtype: _types.dtype | None = None, mask: Tensor | None = None) -> Tensor:
    return _filled(input, mask, -_INFINITY).log_softmax(_axes(input, dim)[0], dtype)


def softmin(input: Tensor, dim: int, *, dtype: _types.dtype | None = None, mask: Tensor | None = None) -> Tensor:
    return _filled(input, mask, _INFINITY).neg().softmax(_axes(input, dim)[0], dtype)


def normalize(
    input: Tensor,
    ord: float,
    dim: int,
    *,
    eps: float = 1e-12,
    dtype: _types.dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    lengths = norm(input, ord, dim, keepdim=True, dtype=dtype, mask=mask)
    return _filled(input, mask, 0) / lengths.maximum(lengths.new_full((), eps))
