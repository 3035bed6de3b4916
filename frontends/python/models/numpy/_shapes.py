"""The same elements in another shape or order of axes, which is mostly a view."""

from typing import Any

import _native

from ._array import broadcast_view, copied, is_in_rows, ndarray, permuted, read_only, stretched, viewed
from ._checks import (
    ARGUMENT,
    RANK,
    RESHAPE,
    SIZES,
    Shape,
    are_same,
    axes_of,
    axis_of,
    broadcast_all,
    check_choice,
    greatest,
    integer,
    integers,
    least,
    product,
    replaced,
    require,
    require_rank,
    sizes_of,
)
from ._conversion import ArrayLike, as_array, order_named
from ._indexing import get_item
from ._layout import NO_DEPTH, dense_strides, is_contiguous, regrouped

__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_arrays", "broadcast_shapes", "broadcast_to", "diagonal",
    "expand_dims", "flip", "fliplr", "flipud", "matrix_transpose", "moveaxis", "ndim", "ravel", "reshape", "rollaxis",
    "rot90", "shape", "size", "squeeze", "swapaxes", "transpose",
]  # fmt: skip


def shape(a: ArrayLike) -> Shape:
    return as_array(a).shape


def ndim(a: ArrayLike) -> int:
    return as_array(a).ndim


def size(a: ArrayLike, axis: int | None = None) -> int:
    array = as_array(a)
    return product([array.shape[at] for at in axes_of(axis, array.ndim)])


def resolved_shape(array: ndarray, stated: Any) -> Shape:
    sizes = integers(stated)
    free = [axis for axis, size in enumerate(sizes) if size < 0]
    require(len(free) <= 1, ARGUMENT, "only one size of the shape {} can be left to NumPy", sizes)
    count, text = product(replaced(sizes, free[0]) if free else sizes), "cannot reshape an array of shape {} to {}"
    if not free:
        require(count == array.size, RESHAPE, text, array.shape, sizes)
        return sizes
    divisor = greatest(count, 1)
    require((count > 0) & (array.size % divisor == 0), RESHAPE, text, array.shape, sizes)
    return replaced(sizes, free[0], array.size // greatest(count, 1))


def _densely(array: ndarray, sizes: Shape) -> ndarray:
    return viewed(array, sizes, dense_strides(sizes), tuple(range(len(sizes))))


def reshaped_view(array: ndarray, sizes: Shape) -> ndarray | None:
    if are_same(array.shape, sizes):
        return viewed(array, sizes, array._strides, array._depths)
    if array._memory.is_vague and not all([_native.holds(stride >= 0) for stride in array._strides]):
        _native.give_up("whether NumPy copies this reversed array to reshape it is not followed")
    if array._memory.is_vague or _native.holds(is_contiguous(array.shape, array._strides)):
        return _densely(array, sizes)
    axes = [*zip(array.shape, array._strides, array._depths, strict=False)]
    found = regrouped(axes, sizes, _native.holds)
    if found is None and array.size == 0:
        return _densely(array, sizes)
    found = found or regrouped(axes, sizes, bool)
    return None if found is None else viewed(array, sizes, *found)


def _reversed_axes(array: ndarray) -> ndarray:
    return permuted(array, tuple(range(array.ndim))[::-1])


def reshape(a: ArrayLike, /, shape: Any, order: str = "C") -> ndarray:
    array = as_array(a)
    check_choice(order, "the order", ("C", "F", "A"))
    sizes = resolved_shape(array, shape)
    if order_named(order, array, array.ndim):
        return _reversed_axes(reshape(_reversed_axes(array), sizes[::-1]))
    view = reshaped_view(array, sizes)
    return _densely(copied(array), sizes) if view is None else view


def _listed_in(array: ndarray, order: str) -> ndarray:
    axes = order_named(order, array, array.ndim)
    return permuted(array, axes) if axes else array


def flatten(a: ArrayLike, order: str = "C") -> ndarray:
    array = _listed_in(as_array(a), order)
    return _densely(copied(array), (array.size,))


def ravel(a: ArrayLike, order: str = "C") -> ndarray:
    array = _listed_in(as_array(a), order)
    return (
        reshape(array, (array.size,))
        if array._memory.is_vague
        else _densely(array if is_in_rows(array) else copied(array), (array.size,))
    )


def flat(a: ArrayLike) -> ndarray:
    """For reading only, since it does not say whether it is a view."""
    array = as_array(a)
    return array if array.ndim == 1 else flatten(array)


def transpose(a: ArrayLike, axes: Any = None) -> ndarray:
    array = as_array(a)
    if axes is None:
        return _reversed_axes(array)
    stated = integers(axes)
    require(len(stated) == array.ndim, RANK, "the axes {} do not fit an array of shape {}", stated, array.shape)
    return permuted(array, axes_of(stated, array.ndim))


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> ndarray:
    array = as_array(a)
    axes, first, second = [*range(array.ndim)], axis_of(axis1, array.ndim), axis_of(axis2, array.ndim)
    axes[first], axes[second] = second, first
    return permuted(array, axes)


def matrix_transpose(x: ArrayLike, /) -> ndarray:
    require_rank(shape(x), 2, None, "a stack of matrices")
    return swapaxes(x, -1, -2)


def moveaxis(a: ArrayLike, source: Any, destination: Any) -> ndarray:
    array = as_array(a)
    sources, places = axes_of(integers(source), array.ndim), axes_of(integers(destination), array.ndim)
    require(len(sources) == len(places), ARGUMENT, "cannot move the axes {} to {}", sources, places)
    rest = iter([axis for axis in range(array.ndim) if axis not in sources])
    return permuted(array, [sources[places.index(at)] if at in places else next(rest) for at in range(array.ndim)])


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> ndarray:
    rank = ndim(a)
    moved, place = axis_of(axis, rank), start if start == rank else axis_of(start, rank)
    return moveaxis(a, moved, place - (moved < place))


def expand_dims(a: ArrayLike, axis: Any) -> ndarray:
    array, stated = as_array(a), integers(axis)
    added = axes_of(stated, array.ndim + len(stated))
    view: ndarray = get_item(
        array, (*[None if at in added else slice(None) for at in range(array.ndim + len(added))], ...)
    )
    return view


def squeeze(a: ArrayLike, axis: Any = None) -> ndarray:
    array = as_array(a)
    if axis is None or (array.ndim == 0 and axis in (0, -1)):
        return permuted(array, [at for at, size in enumerate(array.shape) if size != 1])
    dropped = axes_of(axis, array.ndim)
    for at in dropped:
        require(array.shape[at] == 1, SIZES, "cannot squeeze axis {} of an array of shape {}", at, array.shape)
    return permuted(array, [at for at in range(array.ndim) if at not in dropped])


def with_rank(a: ArrayLike, rank: int) -> ndarray:
    array = as_array(a)
    while array.ndim < rank:
        array = expand_dims(array, 0 if array.ndim < 2 else -1)
    return array


def _at_least(rank: int) -> Any:
    return lambda *arys: with_rank(arys[0], rank) if len(arys) == 1 else tuple([with_rank(one, rank) for one in arys])


atleast_1d, atleast_2d, atleast_3d = _at_least(1), _at_least(2), _at_least(3)


def broadcast_shapes(*args: Any) -> Shape:
    return broadcast_all([sizes_of(one) for one in args])


def broadcast_to(array: ArrayLike, shape: Any) -> ndarray:
    view = broadcast_view(as_array(array), sizes_of(shape))
    return read_only(permuted(view, tuple(range(view.ndim))))


def broadcast_arrays(*args: ArrayLike) -> tuple[ndarray, ...]:
    arrays = [as_array(one) for one in args]
    sizes = broadcast_all([array.shape for array in arrays])
    return tuple([stretched(array, sizes) for array in arrays])


def flip(m: ArrayLike, axis: Any = None) -> Any:
    array = as_array(m)
    axes = axes_of(axis, array.ndim)
    return get_item(array, tuple([slice(None, None, -1 if at in axes else 1) for at in range(array.ndim)]))


def flipud(m: ArrayLike) -> Any:
    return flip(m, 0)


def fliplr(m: ArrayLike) -> Any:
    return flip(m, 1)


def rot90(m: ArrayLike, k: int = 1, axes: Any = (0, 1)) -> Any:
    array, plane = as_array(m), integers(axes)
    require(len(plane) == 2, ARGUMENT, "a rotation needs two axes, and gets {}", plane)
    (first, second), turns = axes_of(plane, array.ndim), k % 4
    if turns == 0:
        return flip(array, ())
    if turns == 2:
        return flip(array, (first, second))
    return swapaxes(flip(array, second) if turns == 1 else flip(array, first), first, second)


def writeable_diagonal(array: ndarray, offset: int, first: int, second: int) -> ndarray:
    rest = permuted(array, [axis for axis in range(array.ndim) if axis not in (first, second)])
    down, right = greatest(-offset, 0), greatest(offset, 0)
    length = greatest(least(array.shape[first] - down, array.shape[second] - right), 0)
    steps, depths = (array._strides[first], array._strides[second]), (array._depths[first], array._depths[second])
    depth = max(depths) if NO_DEPTH in depths else min(depths)
    return viewed(
        array,
        (*rest.shape, length),
        (*rest._strides, sum(steps)),
        (*rest._depths, depth),
        down * steps[0] + right * steps[1],
    )


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    array = as_array(a)
    require_rank(array.shape, 2, None, "an array with a diagonal")
    return read_only(writeable_diagonal(array, integer(offset), *axes_of((axis1, axis2), array.ndim)))
