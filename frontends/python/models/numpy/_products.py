"""Sums of products. Each is a contraction, in which every axis has a label."""

from typing import Any

import _native

from ._array import common_order, copied, ndarray, new, order_of, permuted, viewed
from ._checks import (
    ARGUMENT,
    RANK,
    SIZES,
    Shape,
    axes_of,
    broadcast,
    broadcast_size,
    check_choice,
    greatest,
    integers,
    is_listing,
    least,
    require,
    require_rank,
)
from ._contents import ANYTHING
from ._conversion import ArrayLike, as_array, converted, unwrapped
from ._elementwise import add, multiply
from ._layout import NO_DEPTH, ROWS, Order
from ._shapes import expand_dims, flat, moveaxis, reshape, with_rank
from ._types import common_type, dtype, is_integral, is_numeric

__all__ = ["convolve", "correlate", "cross", "dot", "einsum", "inner", "kron", "matmul", "outer", "tensordot", "vdot"]

Labels = list[Any]


def _aligned(array: ndarray, own: Labels, labels: Labels) -> ndarray:
    """A view with an axis for each of the labels. One that it has twice gives a diagonal."""
    shape, strides, depths = [], [], []
    for label in labels:
        axes = [axis for axis in range(array.ndim) if own[axis] == label]
        shape.append(array.shape[axes[0]] if axes else 1)
        strides.append(sum([array._strides[axis] for axis in axes]))
        depths.append(min([array._depths[axis] for axis in axes], default=NO_DEPTH))
    return viewed(array, tuple(shape), tuple(strides), tuple(depths))


def _type_of(arrays: list[ndarray]) -> dtype:
    of = common_type([array.dtype for array in arrays], [])
    return of if is_numeric(of) else _native.give_up("products of text or objects are not modelled")


def _contracted(operands: list[tuple[ndarray, Labels]], kept: Labels, order: Order = ROWS) -> ndarray:
    """The sizes are known to fit."""
    labels = [*kept]
    for _, own in operands:
        labels += [label for label in dict.fromkeys(own) if label not in labels]
    views = [_aligned(array, own, labels) for array, own in operands]
    of, sizes = _type_of(views), views[0].shape
    for view in views:
        sizes = tuple([broadcast_size(x, y) for x, y in zip(sizes, view.shape, strict=False)])
    shape = sizes[: len(kept)]
    if order is None:
        by_all = common_order(views, sizes)
        order = by_all and tuple([axis for axis in by_all if axis < len(kept)])
    # BLAS adds floats in an order of its own.
    if not is_integral(of) and len(labels) > len(kept):
        return new(shape, of, ANYTHING, order)
    terms = converted(views[0], of)
    for view in views[1:]:
        terms = multiply.apply((terms, view))
    sums: Any = add.reduce(terms, tuple(range(len(kept), len(labels))), of, keepdims=True)  # type: ignore[attr-defined]
    return copied(permuted(as_array(sums), tuple(range(len(kept)))), order)


def _require_inner(a: ndarray, first: int, b: ndarray, second: int) -> None:
    text = "cannot multiply arrays of shapes {} and {}: the inner sizes {} and {} differ"
    require(a.shape[first] == b.shape[second], SIZES, text, a.shape, b.shape, a.shape[first], b.shape[second])


def _paired(a: ndarray, firsts: Shape, b: ndarray, seconds: Shape) -> ndarray:
    require(len(firsts) == len(seconds), ARGUMENT, "cannot pair the axes {} with {}", firsts, seconds)
    left, right = [*range(a.ndim)], [*range(a.ndim, a.ndim + b.ndim)]
    for first, second in zip(firsts, seconds, strict=False):
        _require_inner(a, first, b, second)
        right[second] = first
    return _contracted([(a, left), (b, right)], [label for label in left + right if label not in firsts])


def matmul(x1: ArrayLike, x2: ArrayLike, /) -> Any:
    a, b = as_array(x1), as_array(x2)
    for operand in (a, b):
        require_rank(operand.shape, 1, None, "an operand of @")
    _require_inner(a, -1, b, -min(b.ndim, 2))
    batch = broadcast(a.shape[:-2], b.shape[:-2])
    left, right = (
        [*range(2 - a.ndim, 0), *["row", "inner"][-a.ndim :]],
        [*range(2 - b.ndim, 0), *["inner", "column"][: b.ndim]],
    )
    kept = [*range(-len(batch), 0), *["row"][: a.ndim - 1], *["column"][: b.ndim - 1]]
    outer = common_order([permuted(one, tuple(range(one.ndim - 2))) for one in (a, b)], batch)
    order = outer and (*outer, *range(len(batch), len(kept)))
    result = _contracted([(a, left), (b, right)], kept, order or ROWS)
    return unwrapped(result if outer is not None else copied(result, None))


def dot(a: ArrayLike, b: ArrayLike) -> Any:
    x, y = as_array(a), as_array(b)
    if x.ndim == 0 or y.ndim == 0:
        scaled = multiply.apply((x, y))
        return unwrapped(copied(scaled, order_of(scaled) and None))
    return unwrapped(_paired(x, (x.ndim - 1,), y, (max(y.ndim - 2, 0),)))


def inner(a: ArrayLike, b: ArrayLike, /) -> Any:
    x, y = as_array(a), as_array(b)
    return dot(x, y) if x.ndim == 0 or y.ndim == 0 else unwrapped(_paired(x, (x.ndim - 1,), y, (y.ndim - 1,)))


def vdot(a: ArrayLike, b: ArrayLike, /) -> Any:
    return inner(flat(a), flat(b))


def outer(a: ArrayLike, b: ArrayLike) -> ndarray:
    return multiply.apply((expand_dims(flat(a), 1), flat(b)))


def tensordot(a: ArrayLike, b: ArrayLike, axes: Any = 2) -> ndarray:
    x, y = as_array(a), as_array(b)
    firsts, seconds = (
        [integers(one) for one in axes] if is_listing(axes) else (tuple(range(-axes, 0)), tuple(range(axes)))
    )
    require(len(firsts) == len(seconds), ARGUMENT, "cannot pair the axes {} with {}", firsts, seconds)
    return _paired(x, axes_of(firsts, x.ndim), y, axes_of(seconds, y.ndim))


def kron(a: ArrayLike, b: ArrayLike) -> Any:
    x, y = as_array(a), as_array(b)
    if x.ndim == 0 or y.ndim == 0:
        return multiply(x, y)
    rank = max(x.ndim, y.ndim)
    labels = [(axis, side) for axis in range(-rank, 0) for side in (0, 1)]
    own = [[(axis, side) for axis in range(-one.ndim, 0)] for side, one in enumerate((x, y))]
    pairs = multiply.apply((_aligned(x, own[0], labels), _aligned(y, own[1], labels)))
    return reshape(pairs, [pairs.shape[2 * axis] * pairs.shape[2 * axis + 1] for axis in range(rank)])


def _labels_of(term: str, rank: int | None, spare: int = 0) -> Labels:
    """The axes of an ellipsis are numbered from the end."""
    before, dots, after = term.partition("...")
    if not (before + after + "x").isalpha():
        raise ValueError(f"'{term}' is no term of einsum()")
    if rank is not None:
        spare = rank - len(before + after)
        require(
            spare == 0 or (spare > 0 and bool(dots)),
            RANK,
            "the term '{}' of einsum() does not fit an array of rank {}",
            term,
            rank,
        )
    elif spare and not dots:
        raise ValueError("the result of einsum() lacks the '...' that an operand has")
    return [*before, *range(-spare, 0), *after]


def einsum(subscripts: str, /, *operands: ArrayLike, optimize: Any = False) -> Any:
    if not isinstance(subscripts, str):
        _native.give_up("einsum() with lists of axes is not modelled")
    terms, arrow, result = subscripts.replace(" ", "").partition("->")
    arrays = [as_array(operand) for operand in operands]
    require(
        len(terms.split(",")) == len(arrays), ARGUMENT, "einsum('{}') does not fit {} operands", subscripts, len(arrays)
    )
    labelled = [(array, _labels_of(term, array.ndim)) for array, term in zip(arrays, terms.split(","), strict=False)]
    sizes: dict[Any, int] = {}
    for array, own in labelled:
        for axis, label in enumerate(own):
            size, known = array.shape[axis], sizes.get(label, 1)
            fits = ((size == known) | (size == 1) | (known == 1)) & (size == array.shape[own.index(label)])
            text = "in einsum('{}'), axis {} of an array of shape {} does not fit the size {}"
            require(fits, SIZES, text, subscripts, axis, array.shape, known)
            sizes[label] = broadcast_size(known, size)
    if not arrow:
        result = "..." + "".join(
            sorted([label for label in sizes if isinstance(label, str) and terms.count(label) == 1])
        )
    kept = _labels_of(result, None, len([label for label in sizes if isinstance(label, int)]))
    if len({*kept}) < len(kept) or any([label not in sizes for label in kept]):
        raise ValueError(f"the result of einsum('{subscripts}') repeats a label, or has one that no operand has")
    if len(arrays) == 1 and len(kept) == len(sizes):
        return unwrapped(_aligned(*labelled[0], kept))
    made = _contracted(labelled, kept, None)
    return unwrapped(copied(made, None) if optimize else made)


def cross(a: ArrayLike, b: ArrayLike, axis: int = -1) -> ndarray:
    x, y = moveaxis(a, axis, -1), moveaxis(b, axis, -1)
    for one in (x, y):
        require(
            (one.shape[-1] == 2) | (one.shape[-1] == 3),
            SIZES,
            "cross() needs vectors of 3, and gets the shape {}",
            one.shape,
        )
        if one.shape[-1] == 2:
            _native.give_up("cross() of vectors of 2, which NumPy 2.5 refuses, is not modelled")
    return moveaxis(new(broadcast(x.shape, y.shape), _type_of([x, y]), ANYTHING), -1, axis)


def _sliding(a: ndarray, v: ndarray, mode: str) -> ndarray:
    check_choice(mode, "the mode", ("full", "same", "valid"))
    for line in (a, v):
        require_rank(line.shape, 1, 1, "a signal")
        require(line.size > 0, ARGUMENT, "a signal must not be empty")
    longer, shorter = greatest(a.size, v.size), least(a.size, v.size)
    length = {"full": a.size + v.size - 1, "same": longer, "valid": longer - shorter + 1}[mode]
    return new((length,), _type_of([a, v]), ANYTHING)


def convolve(a: ArrayLike, v: ArrayLike, mode: str = "full") -> ndarray:
    return _sliding(with_rank(a, 1), with_rank(v, 1), mode)


def correlate(a: ArrayLike, v: ArrayLike, mode: str = "valid") -> ndarray:
    return _sliding(as_array(a), as_array(v), mode)
