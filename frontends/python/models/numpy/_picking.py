"""The functions that read or write where indices or a mask say."""

from typing import Any

import _native

from ._array import common_order, copied, fixed_values, ndarray, new, spread_of, stretched, values
from ._checks import ARGUMENT, RANK, axis_of, broadcast_all, check_choice, product, require, require_rank, sizes_of
from ._contents import ANYTHING, cast_spread, merged
from ._conversion import ArrayLike, as_array, converted, is_weak, of_number, require_castable, unwrapped
from ._creation import counting, tri
from ._elementwise import add, floor_divide, maximum, minimum, multiply, remainder
from ._indexing import get_item, nonzero_positions, set_item, taken
from ._joining import stack
from ._layout import dense_strides
from ._ranges import require_values
from ._shapes import expand_dims, flat, transpose, with_rank, writeable_diagonal
from ._types import BOOL, INT64, common_type

__all__ = [
    "argwhere", "compress", "copyto", "fill_diagonal", "flatnonzero", "nonzero", "put_along_axis", "ravel_multi_index",
    "select", "take", "take_along_axis", "tril", "triu", "unravel_index", "where",
]  # fmt: skip

_NO_PLACE = "there is no place {} in the shape {}"


def argwhere(a: ArrayLike) -> ndarray:
    array = as_array(a)
    rows = transpose(stack(nonzero_positions(with_rank(array, 1))))
    return rows if array.ndim else get_item(rows, (slice(None), slice(0)))


def nonzero(a: ArrayLike) -> tuple[ndarray, ...]:
    array = as_array(a)
    require_rank(array.shape, 1, None, "an array whose elements are looked for")
    columns = nonzero_positions(array)
    # They are the columns of one table, and so have gaps.
    return tuple(
        [column if array.ndim == 1 else get_item(stack([column] * array.ndim, 1), (..., 0)) for column in columns]
    )


def flatnonzero(a: ArrayLike) -> ndarray:
    return nonzero_positions(flat(a))[0]


def where(condition: ArrayLike, /, *choices: ArrayLike) -> Any:
    if not choices:
        return nonzero(condition)
    if len(choices) != 2:
        raise (ValueError if len(choices) == 1 else TypeError)(
            "where() takes a condition, and then two choices or none"
        )
    types = [as_array(one).dtype for one in choices if not is_weak(one)]
    mask, of = converted(as_array(condition), BOOL), common_type(types, [one for one in choices if is_weak(one)])
    arrays = [of_number(one, of) if is_weak(one) else as_array(one) for one in choices]
    shape = broadcast_all([mask.shape, arrays[0].shape, arrays[1].shape])
    order = common_order([as_array(condition), *arrays], shape)
    flags = fixed_values(stretched(mask, shape))
    first, second = [None if flags is None else values(stretched(converted(one, of), shape)) for one in arrays]
    if flags is not None and first is not None and second is not None:
        return new(shape, of, [x if flag else y for flag, x, y in zip(flags, first, second, strict=False)], order)
    spreads = [cast_spread(spread_of(one), one.dtype, of).loosely() for one in arrays]
    return new(shape, of, merged(spreads, of, False), order)


def select(condlist: Any, choicelist: Any, default: ArrayLike = 0) -> Any:
    require(
        len(condlist) == len(choicelist) > 0,
        ARGUMENT,
        "select() has {} conditions and {} choices",
        len(condlist),
        len(choicelist),
    )
    chosen = default
    for condition, choice in [*zip(condlist, choicelist, strict=False)][::-1]:
        if as_array(condition).dtype is not BOOL:
            raise TypeError("the conditions of select() must be booleans")
        chosen = where(condition, choice, chosen)
    given = [one for one in (*choicelist, default) if not is_weak(one)]
    return copied(
        chosen,
        of=common_type([as_array(one).dtype for one in given], [one for one in (*choicelist, default) if is_weak(one)]),
    )


def tril(m: ArrayLike, k: int = 0) -> Any:
    return _on_triangle(as_array(m), k, True)


def triu(m: ArrayLike, k: int = 0) -> Any:
    return _on_triangle(as_array(m), k - 1, False)


def _on_triangle(array: ndarray, offset: int, keeps_it: bool) -> Any:
    if array.ndim == 0:
        raise TypeError("an array without axes has no triangle")
    mask, zero = tri(array.shape[-min(array.ndim, 2)], array.shape[-1], offset, BOOL), converted([0], array.dtype)
    return where(mask, array, zero) if keeps_it else where(mask, zero, array)


def take(a: ArrayLike, indices: ArrayLike, axis: int | None = None, *, mode: str = "raise") -> Any:
    array, places = flat(a) if axis is None else with_rank(a, 1), as_array(indices)
    axis = axis_of(0 if axis is None else axis, array.ndim)
    check_choice(mode, "the mode", ("raise", "wrap", "clip"))
    if isinstance(indices, ndarray):
        require_castable(places.dtype, INT64, "same_kind")
    places, size = converted(places, INT64), array.shape[axis]
    if mode != "raise":
        places = (
            remainder.apply((places, size)) if mode == "wrap" else minimum.apply((maximum.apply((places, 0)), size - 1))
        )
    if product(array.shape[:axis]) == 0:
        return new((*array.shape[:axis], *places.shape, *array.shape[axis + 1 :]), array.dtype, ANYTHING)
    return unwrapped(taken(array, axis, places))


def compress(condition: ArrayLike, a: ArrayLike, axis: int | None = None) -> Any:
    require_rank(as_array(condition).shape, 1, 1, "the condition")
    return take(a, flatnonzero(condition), axis)


def _index_along(array: ndarray, indices: ndarray, axis: int) -> tuple[ndarray, ...]:
    axis = axis_of(axis, array.ndim)
    require(
        indices.dtype.kind in "iu", (IndexError, "type"), "the indices must be integers, and are {}", indices.dtype.name
    )
    require(
        indices.ndim == array.ndim,
        RANK,
        "indices of shape {} do not fit an array of shape {}",
        indices.shape,
        array.shape,
    )
    axes = range(array.ndim)
    lines = [expand_dims(counting(array.shape[at]), tuple([other for other in axes if other != at])) for at in axes]
    return (*lines[:axis], indices, *lines[axis + 1 :])


def take_along_axis(arr: ndarray, indices: ndarray, axis: int | None = -1) -> Any:
    array = flat(arr) if axis is None else arr
    return get_item(array, _index_along(array, indices, 0 if axis is None else axis))


def put_along_axis(arr: ndarray, indices: ndarray, values: ArrayLike, axis: int) -> None:
    set_item(arr, _index_along(arr, indices, axis), values)


def copyto(dst: ndarray, src: ArrayLike, casting: str = "same_kind") -> None:
    if not isinstance(dst, ndarray):
        raise TypeError("copyto() writes into an array")
    source = converted(src, common_type([dst.dtype], [src]) if is_weak(src) else None)
    require_castable(source.dtype, dst.dtype, casting)
    set_item(dst, ..., source)


def fill_diagonal(a: ndarray, val: ArrayLike) -> None:
    require_rank(a.shape, 2, None, "an array with a diagonal")
    if a.ndim > 2 or as_array(val).ndim > 0:
        _native.give_up("fill_diagonal() is modelled only for a matrix and a number")
    set_item(writeable_diagonal(a, 0, 0, 1), ..., val)


def unravel_index(indices: ArrayLike, shape: Any) -> tuple[Any, ...]:
    places, sizes = as_array(indices), sizes_of(shape)
    require_values(places, 0, product(sizes) - 1, (ValueError, "index"), _NO_PLACE, sizes)
    found = [
        remainder.apply((floor_divide.apply((converted(places, INT64), step)), size))
        for size, step in zip(sizes, dense_strides(sizes), strict=False)
    ]
    return tuple([get_item(stack([one] * len(sizes), -1), (..., 0)) if one.ndim else unwrapped(one) for one in found])


def ravel_multi_index(multi_index: Any, dims: Any) -> Any:
    sizes, total = sizes_of(dims), as_array(0)
    require(len(multi_index) == len(sizes), ARGUMENT, "{} indices do not fit the shape {}", len(multi_index), sizes)
    is_unused = product(broadcast_all([as_array(stated).shape for stated in multi_index])) == 0
    for stated, size in zip(multi_index, sizes, strict=False):
        places = as_array(stated)
        require_values(places, 0, size - 1, (ValueError, "index"), _NO_PLACE, sizes, is_unused=is_unused)
        total = add.apply((multiply.apply((total, size)), converted(places, INT64)))
    return unwrapped(total)
