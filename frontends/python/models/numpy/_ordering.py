"""Sorting, searching and counting, and arrays as sets."""

from typing import Any

import _native

from ._array import contents_of, fixed_values, is_few, ndarray, new, order_of, permuted, spread_of
from ._checks import (
    ARGUMENT,
    SIZES,
    axis_of,
    check_choice,
    greatest,
    integer,
    is_listing,
    least,
    replaced,
    require,
    require_rank,
)
from ._contents import ANYTHING, DATA, DRAWN, EXACT, UNIFORM, Line, Spread, between
from ._conversion import ArrayLike, as_array, converted, require_castable, unwrapped
from ._joining import concatenate
from ._layout import ROWS
from ._ranges import require_values
from ._shapes import flat, with_rank
from ._types import BOOL, FLOAT64, INT64, OBJECT, is_integral

__all__ = [
    "argpartition", "argsort", "bincount", "digitize", "histogram", "intersect1d", "isin", "lexsort", "partition",
    "searchsorted", "setdiff1d", "setxor1d", "sort", "union1d", "unique",
]  # fmt: skip

_KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")


def _lanes(a: ArrayLike, axis: int | None) -> tuple[ndarray, tuple[int, ...], list[list[Any]] | None]:
    """The array, its axes with that of the lanes last, and the lanes."""
    array = flat(a) if axis is None else as_array(a)
    if array.dtype is OBJECT:
        _native.give_up("sorting objects is not modelled")
    axis = axis_of(-1 if axis is None else axis, array.ndim)
    axes, length = (*replaced(tuple(range(array.ndim)), axis), axis), array.shape[axis]
    items = fixed_values(permuted(array, axes))
    return (
        array,
        axes,
        None if items is None else [items[start : start + length] for start in range(0, len(items), length or 1)],
    )


def _reordered(array: ndarray) -> Spread:
    """Each element is still there, but no longer by chance where it is."""
    spread = spread_of(array)
    return spread.loosely() if spread.kind == DRAWN else spread


def sort(a: ArrayLike, axis: int | None = -1, kind: str | None = None, *, stable: bool | None = None) -> ndarray:
    check_choice(kind, "the kind", _KINDS)
    array, axes, lanes = _lanes(a, axis)
    contents = _reordered(array) if lanes is None else [item for lane in lanes for item in sorted(lane)]
    return new(array.shape, array.dtype, contents, order_of(array), axes)


def _any_order(array: ndarray, axis: int) -> Spread:
    return between(0, array.shape[axis] - 1, EXACT)


def argsort(a: ArrayLike, axis: int | None = -1, kind: str | None = None, *, stable: bool | None = None) -> ndarray:
    check_choice(kind, "the kind", _KINDS)
    array, axes, lanes = _lanes(with_rank(a, 1), axis)
    # The usual sort leaves equal elements in an order that depends on the processor.
    if lanes is None or not (
        stable or kind in ("mergesort", "stable") or all([len({*lane}) == len(lane) for lane in lanes])
    ):
        return new(array.shape, INT64, _any_order(array, axes[-1]))
    places = [place for lane in lanes for _, place in sorted([(item, place) for place, item in enumerate(lane)])]
    return new(array.shape, INT64, places, ROWS, axes)


def _partitioned(a: ArrayLike, kth: ArrayLike, axis: int | None) -> tuple[ndarray, int]:
    (array, axes, _), places = _lanes(a, axis), as_array(kth)
    if places.dtype.kind not in "iu" or places.ndim > 1:
        _native.give_up("partitioning is modelled only at integers")
    size = array.shape[axes[-1]]
    require_values(
        places, -size, size - 1, ARGUMENT, "there is no element number {} among {}", size, is_unused=array.size == 0
    )
    return array, axes[-1]


def partition(a: ArrayLike, kth: ArrayLike, axis: int | None = -1) -> ndarray:
    array, _ = _partitioned(a, kth, axis)
    return new(array.shape, array.dtype, _reordered(array), order_of(array))


def argpartition(a: ArrayLike, kth: ArrayLike, axis: int | None = -1) -> ndarray:
    array, axis = _partitioned(with_rank(a, 1), kth, axis)
    return new(array.shape, INT64, _any_order(array, axis))


def lexsort(keys: Any) -> ndarray:
    stacked = as_array(keys)
    if stacked.ndim != 2 or stacked.shape[0] == 0:
        _native.give_up("lexsort() is modelled only for several vectors")
    return new(stacked.shape[1:], INT64, _any_order(stacked, 1))


def searchsorted(a: ArrayLike, v: ArrayLike, side: str = "left") -> Any:
    line, sought = as_array(a), as_array(v)
    check_choice(side, "the side", ("left", "right"))
    require_rank(line.shape, 1, 1, "the sorted array")
    items, keys = fixed_values(line), fixed_values(sought)
    if items is None or keys is None or items != sorted(items) or len(items) * len(keys) > INT64._most_listed:
        return unwrapped(new(sought.shape, INT64, between(0, line.size)))
    places = [sum([item < key if side == "left" else item <= key for item in items]) for key in keys]
    return unwrapped(new(sought.shape, INT64, places))


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Any:
    edges = fixed_values(as_array(bins))
    if as_array(x).dtype.kind == "c":
        raise TypeError("complex numbers cannot be put into bins")
    if edges is None and spread_of(as_array(bins)).kind != DATA:
        _native.unmodelled("whether these bins are in order")()
    if edges is not None and edges != sorted(edges):
        if edges != sorted(edges, reverse=True):
            raise ValueError("the bins must be in rising or in falling order")
        return len(edges) - searchsorted(edges[::-1], x, "left" if right else "right")
    return searchsorted(bins, x, "left" if right else "right")


def bincount(x: ArrayLike, /, weights: ArrayLike = None, minlength: int = 0) -> ndarray:
    line = as_array(x)
    require_rank(line.shape, 1, 1, "the array for bincount()")
    if not is_integral(line.dtype) and not isinstance(x, ndarray):
        _native.give_up("counting a list of floats is not modelled")
    require_castable(line.dtype, INT64, "safe")
    require(integer(minlength) >= 0, ARGUMENT, "the least length is {}", minlength)
    require_values(line, 0, None, ARGUMENT, "bincount() cannot count the negative number {}")
    if weights is not None:
        require(
            as_array(weights).shape == line.shape,
            SIZES,
            "weights of shape {} do not fit {}",
            as_array(weights).shape,
            line.shape,
        )
    spread, items = spread_of(line), fixed_values(line)
    lo, hi = spread.integer_limits(line.dtype)
    top = hi if spread.kind <= EXACT else _native.any_int(greatest(lo, 0), hi)
    shape = (greatest(_native.choose(line.size == 0, 0, top + 1), minlength),)
    if weights is not None:
        return new(shape, FLOAT64, ANYTHING)
    if items is None or not is_few(shape, INT64):
        return new(shape, INT64, between(0, line.size))
    counts = [0 for _ in range(shape[0])]
    for item in items:
        counts[item] += 1
    return new(shape, INT64, counts)


def histogram(a: ArrayLike, bins: Any = 10, range: Any = None, density: bool | None = None) -> tuple[ndarray, ndarray]:
    array = as_array(a)
    edges = fixed_values(as_array(bins)) if is_listing(bins) else None
    if isinstance(bins, str) or (is_listing(bins) and (edges is None or as_array(bins).ndim > 1 or not edges)):
        _native.give_up("a histogram with these bins is not modelled")
    if (edges is not None and edges != sorted(edges)) or (edges is None and range is not None and range[0] > range[1]):
        raise ValueError("the edges of the bins must rise")
    count = integer(bins) if edges is None else len(edges) - 1
    require(count >= (edges is None), ARGUMENT, "a histogram cannot have {} bins", count)
    limits = (
        new((count + 1,), FLOAT64 if is_integral(array.dtype) else array.dtype, ANYTHING)
        if edges is None
        else as_array(bins)
    )
    return new((count,), FLOAT64, ANYTHING) if density else new((count,), INT64, between(0, array.size)), limits


def _distinct_count(line: ndarray, length: int) -> int:
    spread = spread_of(line)
    if isinstance(contents_of(line), Line) and line.ndim == 1 and _native.holds(line._strides[0] != 0):
        return length
    bounds = (
        spread.limits(line.dtype) if line.ndim == 1 and (is_integral(line.dtype) or spread.kind == UNIFORM) else None
    )
    most = (
        length
        if bounds is None
        else least(length, 1 if spread.kind == UNIFORM else greatest(bounds[1] - bounds[0] + 1, 1))
    )
    return _native.any_int(least(length, 1), most)


def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> Any:
    array = as_array(ar)
    if array.dtype is OBJECT:
        _native.give_up("sorting objects is not modelled")
    along = 0 if axis is None else axis_of(axis, array.ndim)
    line = flat(array) if axis is None else array
    length, items = line.shape[along], fixed_values(line) if line.ndim == 1 else None
    contents: list[list[Any] | Spread]
    if items is None:
        count = _distinct_count(line, length)
        contents = [_reordered(line), between(0, length - 1), between(0, count - 1, EXACT), between(1, length)]
    else:
        places: dict[Any, list[int]] = {}
        for place, item in enumerate(items):
            places.setdefault(item, []).append(place)
        keys = sorted(places)
        count, ranks = len(keys), {key: rank for rank, key in enumerate(keys)}
        contents = [
            keys,
            [places[key][0] for key in keys],
            [ranks[item] for item in items],
            [len(places[key]) for key in keys],
        ]
    order = (along, *replaced(tuple(range(line.ndim)), along))
    results = [new(replaced(line.shape, along, count), array.dtype, contents[0], order if along else ROWS)]
    shapes = ((count,), array.shape if axis is None else (length,), (count,))
    for is_wanted, shape, own in zip((return_index, return_inverse, return_counts), shapes, contents[1:], strict=False):
        results += [new(shape, INT64, own)] if is_wanted else []
    return tuple(results) if len(results) > 1 else results[0]


def isin(element: ArrayLike, test_elements: ArrayLike, assume_unique: bool = False, invert: bool = False) -> ndarray:
    array = as_array(element)
    items, members = fixed_values(array), fixed_values(as_array(test_elements))
    if items is None or members is None:
        return new(array.shape, BOOL, ANYTHING)
    known = {*members}
    return new(array.shape, BOOL, [(item in known) != invert for item in items])


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Any:
    return unique(concatenate((ar1, ar2), None))


def _set_operation(combine: Any, promotes: bool) -> Any:
    def operate(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> ndarray:
        first, second = flat(ar1), flat(ar2)
        both = concatenate((first, second)) if promotes else first
        a, b = fixed_values(first), fixed_values(second)
        if a is None or b is None or assume_unique:
            return new(
                (_native.any_int(0, both.size if promotes and combine({0}, {1}) else first.size),),
                both.dtype,
                spread_of(both).loosely(),
            )
        return converted(sorted(combine({*a}, {*b})), both.dtype)

    return operate


intersect1d = _set_operation(lambda a, b: a & b, True)
setdiff1d = _set_operation(lambda a, b: a - b, False)
setxor1d = _set_operation(lambda a, b: (a - b) | (b - a), True)
