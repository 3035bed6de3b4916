"""Arrays that are put together from others, repeated, or cut into parts."""

from collections.abc import Callable
from typing import Any

import _native

from ._array import (
    broadcast_view,
    common_order,
    copied,
    fixed_values,
    is_few,
    is_in_columns,
    is_in_rows,
    ndarray,
    new,
    spread_of,
    stretched,
    values,
    write,
)
from ._checks import (
    ARGUMENT,
    EMPTY,
    RANK,
    SIZES,
    TYPES,
    Shape,
    axis_of,
    check_choice,
    integer,
    integers,
    is_listing,
    product,
    replaced,
    require,
    require_broadcasts,
    require_rank,
    sizes_of,
)
from ._contents import ANYTHING, UNIFORM, cast_spread, merged
from ._conversion import (
    ArrayLike,
    Run,
    as_array,
    converted,
    is_number,
    is_weak,
    joined_contents,
    require_castable,
    runs_of,
)
from ._creation import counting, range_of_slice
from ._elementwise import invert
from ._indexing import along, get_item, require_indices, sliced, taken
from ._layout import ROWS, Order
from ._ranges import require_values
from ._shapes import expand_dims, flat, reshape, transpose, with_rank
from ._types import BOOL, INT64, common_type, is_integral, type_or

__all__ = [
    "append", "array_split", "c_", "column_stack", "concat", "concatenate", "delete", "dsplit", "dstack", "hsplit",
    "hstack", "insert", "pad", "r_", "repeat", "resize", "roll", "split", "stack", "tile", "unstack", "vsplit",
    "vstack",
]  # fmt: skip


def _parts(arrays: Any, prepare: Callable[[ndarray], ndarray] = as_array) -> list[Run]:
    if isinstance(arrays, ndarray):
        require_rank(arrays.shape, 1, None, "an array whose rows are joined")
        if not is_few(arrays.shape[:1], arrays.dtype) and arrays.shape[0] > 0:
            row = get_item(arrays, (_native.any_int(0, arrays.shape[0] - 1), ...))
            any_row = new(row.shape, arrays.dtype, spread_of(arrays).part(), common_order([row], row.shape))
            return [(prepare(any_row), arrays.shape[0])]
    if is_number(arrays) or not _native.defines(type(arrays), "__getitem__") or isinstance(arrays, dict):
        raise TypeError("NumPy joins a list or a tuple of arrays, which a generator is not")
    parts = [(prepare(as_array(item)), count) for item, count in runs_of(arrays)]
    require(sum([count for _, count in parts]) > 0, EMPTY, "there are no arrays to join")
    return [(part, count) for part, count in parts if len(parts) == 1 or _native.holds(count > 0) or count > 0]


def _joined(parts: list[Run], stated_axis: int, stated: Any = None, casting: str = "same_kind") -> ndarray:
    first = parts[0][0]
    require(first.ndim > 0, RANK, "arrays without axes cannot be concatenated; stack them")
    axis, length = axis_of(stated_axis, first.ndim), 0
    text = "cannot join arrays of shapes {} and {} along axis {}"
    for part, count in parts:
        require(part.ndim == first.ndim, RANK, text + ", since their ranks differ", first.shape, part.shape, axis)
        require(replaced(part.shape, axis) == replaced(first.shape, axis), SIZES, text, first.shape, part.shape, axis)
        length += part.shape[axis] * count
    arrays = [part for part, _ in parts]
    of = type_or(stated, common_type([part.dtype for part in arrays], []))
    for part in arrays if stated is not None else ():
        require_castable(part.dtype, of, casting)
    shape, axes = (
        replaced(first.shape, axis, length),
        (axis, *replaced(tuple(range(first.ndim)), axis)) if axis else ROWS,
    )
    return new(shape, of, joined_contents(parts, shape, axes, of), common_order(arrays, shape, False), axes)


def concatenate(arrays: Any, /, axis: int | None = 0, *, dtype: Any = None, casting: str = "same_kind") -> ndarray:
    return _joined(_parts(arrays, flat if axis is None else as_array), 0 if axis is None else axis, dtype, casting)


concat = concatenate


def stack(arrays: Any, axis: int = 0, *, dtype: Any = None, casting: str = "same_kind") -> ndarray:
    parts = _parts(arrays)
    first = parts[0][0].shape
    for part, _ in parts:
        require(part.shape == first, SIZES, "cannot stack arrays of different shapes: {} and {}", first, part.shape)
    return _joined([(expand_dims(part, integer(axis)), count) for part, count in parts], axis, dtype, casting)


def _stacker(rank: int, axis: int) -> Any:
    def stack_along(tup: Any, *, dtype: Any = None, casting: str = "same_kind") -> ndarray:
        parts = _parts(tup, lambda part: with_rank(part, rank))
        return _joined(parts, min(axis, parts[0][0].ndim - 1), dtype, casting)

    return stack_along


hstack, vstack, dstack = _stacker(1, 1), _stacker(2, 0), _stacker(3, 2)


def _as_columns(part: ndarray) -> ndarray:
    return transpose(with_rank(part, 2)) if part.ndim < 2 else part


def column_stack(tup: Any) -> ndarray:
    return _joined(_parts(tup, _as_columns), 1)


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> ndarray:
    return concatenate((arr, values), axis)


class _Concatenator:
    _is_frozen = True

    def __init__(self, prepare: Callable[[ndarray], ndarray], axis: int) -> None:
        self._prepare, self._axis = prepare, axis

    def __getitem__(self, key: Any) -> ndarray:
        items = key if isinstance(key, tuple) else (key,)
        if any([isinstance(item, str) for item in items]):
            _native.give_up("a directive in r_[] or c_[] is not modelled")
        arrays = [range_of_slice(item) if isinstance(item, slice) else as_array(item) for item in items]
        types = [array.dtype for array, item in zip(arrays, items, strict=False) if not is_weak(item)]
        of = common_type(types, [item for item in items if is_weak(item)])
        return _joined([(self._prepare(converted(array, of)), 1) for array in arrays], self._axis)


r_, c_ = _Concatenator(lambda part: with_rank(part, 1), 0), _Concatenator(_as_columns, -1)


def _split_axis(array: ndarray, axis: int) -> int:
    require(
        -array.ndim <= axis < array.ndim,
        (IndexError, "index"),
        "there is no axis {} in an array of shape {}",
        axis,
        array.shape,
    )
    return axis_of(axis, array.ndim)


def array_split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    array = as_array(ary)
    axis = _split_axis(array, axis)
    size = array.shape[axis]
    if is_listing(indices_or_sections):
        cuts = [0, *integers(indices_or_sections), size]
    else:
        count = int(indices_or_sections)
        require(count > 0, ARGUMENT, "cannot split an array into {} sections", count)
        count = _native.fix(count)
        cuts = [size // count * part + _native.min(part, size % count) for part in range(count + 1)]
    return [along(array, axis, slice(cuts[part], cuts[part + 1])) for part in range(len(cuts) - 1)]


def split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    array = as_array(ary)
    if not is_listing(indices_or_sections):
        size, count = array.shape[_split_axis(array, axis)], int(indices_or_sections)
        if count == 0:
            raise ZeroDivisionError("cannot split an array into 0 sections")
        require(size % count == 0, SIZES, "an axis of size {} does not divide into {} equal sections", size, count)
    return array_split(array, indices_or_sections, axis)


def _splitter(rank: int, axis: int) -> Any:
    def split_along(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
        array = as_array(ary)
        require_rank(array.shape, rank, None, "the array that is split")
        return split(array, indices_or_sections, min(axis, array.ndim - 1))

    return split_along


hsplit, vsplit, dsplit = _splitter(1, 1), _splitter(2, 0), _splitter(3, 2)


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Any, ...]:
    array = as_array(x)
    axis = axis_of(axis, array.ndim)
    return tuple([get_item(array, (*[slice(None)] * axis, index)) for index in range(array.shape[axis])])


def _remapped(array: ndarray, axis: int, length: int, source_of: Callable[[int], int], keeps_all: bool) -> ndarray:
    """Each place along an axis gets what is at another."""
    shape = replaced(array.shape, axis, length)
    if is_few(shape, array.dtype) and is_few((length,), INT64) and values(array) is not None:
        return taken(array, axis, new((length,), INT64, [source_of(place) for place in range(length)]))
    return new(shape, array.dtype, spread_of(array) if keeps_all else spread_of(array).loosely())


def tile(A: ArrayLike, reps: Any) -> ndarray:
    array = as_array(A)
    if any([count < 0 for count in integers(reps)]) and array.size == 0:
        _native.give_up("tiling an empty array a negative number of times is not modelled")
    counts = sizes_of(reps)
    added = len(counts) - array.ndim
    array, counts = expand_dims(array, tuple(range(added))), (1,) * -added + counts
    if all([_native.holds(count == 1) for count in counts]):
        return copied(array, common_order([array], array.shape))
    pairs = tuple([size for pair in zip(counts, array.shape, strict=False) for size in pair])
    copies = copied(stretched(expand_dims(array, tuple(range(0, len(pairs), 2))), pairs))
    return reshape(copies, [count * size for count, size in zip(counts, array.shape, strict=False)])


def _flat_unless(a: ArrayLike, axis: int | None) -> tuple[ndarray, int]:
    array = flat(a) if axis is None else with_rank(a, 1)
    return array, axis_of(0 if axis is None else axis, array.ndim)


def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> ndarray:
    (array, axis), counts = _flat_unless(a, axis), as_array(repeats)
    if isinstance(repeats, ndarray):
        require_castable(counts.dtype, INT64, "safe")
    counts, size = converted(counts, INT64), array.shape[axis]
    require_rank(counts.shape, 0, 1, "the repeats")
    require_broadcasts(counts.shape, (size,))
    require_values(counts, 0, None, ARGUMENT, "cannot repeat an element {} times", is_unused=size == 0)
    each, listed = spread_of(counts).value(INT64), values(stretched(counts, (size,)))
    length = size * each if each is not None else _native.any_int(0, 1 << 48) if listed is None else sum(listed)
    if listed is None or not _native.are_fixed(listed) or not is_few((length,), INT64):
        whole = spread_of(array)
        return new(replaced(array.shape, axis, length), array.dtype, whole.loosely() if each is None else whole)
    sources = [place for place, count in enumerate(listed) for _ in range(count)]
    return _remapped(array, axis, length, lambda place: sources[place], 0 not in listed)


def roll(a: ArrayLike, shift: Any, axis: Any = None) -> ndarray:
    array = as_array(a)
    if axis is None:
        return reshape(roll(flat(array), shift, 0), array.shape)
    shifts, axes, rolled = integers(shift), [axis_of(one, array.ndim) for one in integers(axis)], array
    require(
        (len(shifts) == len(axes)) | (len(shifts) == 1) | (len(axes) == 1),
        ARGUMENT,
        "the shifts {} do not fit the axes {}",
        shifts,
        axes,
    )
    for at in range(max(len(shifts), len(axes)) if shifts and axes else 0):
        rolled = _rolled(rolled, axes[at % len(axes)], shifts[at % len(shifts)])
    return copied(rolled, common_order([array], array.shape))


def _rolled(array: ndarray, axis: int, shift: int) -> ndarray:
    size = array.shape[axis]
    return _remapped(array, axis, size, lambda place: (place - shift) % size, True)


def resize(a: ArrayLike, new_shape: Any) -> ndarray:
    line, shape = flat(a), sizes_of(new_shape)
    if line.size == 0:
        return new(shape, line.dtype, spread_of(converted(0, line.dtype)))
    return reshape(_remapped(line, 0, product(shape), lambda place: place % line.size, False), shape)


def _outer_order(array: ndarray) -> Order:
    """Several functions keep a column-major order, and no other."""
    if array._memory.is_vague:
        return None
    return tuple(range(array.ndim))[::-1] if is_in_columns(array) & (not is_in_rows(array)) else ROWS


def _edited(arr: ArrayLike, axis: int | None) -> tuple[ndarray, int]:
    return (flat(arr), 0) if axis is None else (as_array(arr), axis_of(axis, as_array(arr).ndim))


def delete(arr: ArrayLike, obj: Any, axis: int | None = None) -> ndarray:
    array, axis = _edited(arr, axis)
    size = array.shape[axis]
    if isinstance(obj, slice):
        start, count, step = sliced(obj, size)
        dropped = counting(count, start, step)
    else:
        dropped = flat(obj)
        if dropped.dtype is BOOL:
            require(
                as_array(obj).shape == (size,),
                SIZES,
                "a mask of shape {} does not fit an axis of size {}",
                dropped.shape,
                size,
            )
            return along(array, axis, invert.apply((dropped,)))
        require(
            is_integral(dropped.dtype) | (dropped.size == 0),
            (IndexError, "type"),
            "the places to delete must be integers",
        )
        require_indices(converted(dropped, INT64), axis, array.shape)
        count = (
            dropped.size
            if _native.holds(dropped.size <= 1)
            else _native.any_int(_native.min(dropped.size, 1), _native.min(dropped.size, size))
        )
    listed = fixed_values(dropped)
    if listed is None or not is_few((size,), INT64):
        kept = new(replaced(array.shape, axis, size - count), array.dtype, spread_of(array).loosely())
    else:
        gone = {place % size for place in listed}
        kept = taken(array, axis, converted([place for place in range(size) if place not in gone], INT64))
    is_picked = not isinstance(obj, slice) and array.ndim > 1 and dropped.size != 1
    return copied(
        kept, common_order([along(array, axis, counting(0))], kept.shape) if is_picked else _outer_order(array)
    )


def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> ndarray:
    array, axis = _edited(arr, axis)
    if not isinstance(obj, int):
        _native.give_up("insert() is modelled only at one place")
    size, added = array.shape[axis], converted(values, array.dtype)
    require(
        (obj >= -size) & (obj <= size), (IndexError, "index"), "cannot insert at {} into an axis of size {}", obj, size
    )
    added = expand_dims(added, tuple(range(array.ndim - added.ndim)))
    added = transpose(added, (*range(1, axis + 1), 0, *range(axis + 1, added.ndim)))
    shape = replaced(array.shape, axis, added.shape[axis])
    require_broadcasts(added.shape, shape)
    parts = (along(array, axis, slice(obj)), stretched(added, shape), along(array, axis, slice(obj, None)))
    return copied(concatenate(parts, axis), _outer_order(array))


def _bounced(place: int, period: int, turn: int) -> int:
    return min(place % period, turn - place % period) if period else 0


# For each mode, which element a place beyond an axis of some size gets.
_SOURCES: dict[str, Callable[[int, int], int]] = {
    "edge": lambda place, size: min(max(place, 0), size - 1),
    "reflect": lambda place, size: _bounced(place, 2 * size - 2, 2 * size - 2),
    "symmetric": lambda place, size: _bounced(place, 2 * size, 2 * size - 1),
    "wrap": lambda place, size: place % size,
}
_COMPUTED_MODES = ("empty", "linear_ramp", "maximum", "mean", "median", "minimum")


def _extended(array: ndarray, axis: int, before: int, after: int, mode: str) -> ndarray:
    size = array.shape[axis]
    return _remapped(array, axis, before + size + after, lambda place: _SOURCES[mode](place - before, size), True)


def _for_each_end(stated: ndarray, rank: int) -> ndarray:
    is_flat = stated.ndim < 3 and stated.size <= 2 and stated.shape != (2, 1)
    return broadcast_view(flat(stated) if is_flat else stated, (rank, 2))


def pad(array: ArrayLike, pad_width: Any, mode: str = "constant", *, constant_values: ArrayLike = None) -> ndarray:
    inner, widths = as_array(array), as_array(pad_width)
    require(widths.dtype.kind == "i", TYPES, "the widths for pad() must be integers, and are {}", widths.dtype.name)
    listed = values(_for_each_end(widths, inner.ndim))
    if listed is None or not isinstance(mode, str):
        _native.give_up("padding by widths that are not followed, or by a function, is not modelled")
    pairs = [(listed[2 * axis], listed[2 * axis + 1]) for axis in range(inner.ndim)]
    require_values(widths, 0, None, ARGUMENT, "cannot pad an array by {}")
    check_choice(mode, "the mode", ("constant", *_SOURCES, *_COMPUTED_MODES))
    if constant_values is not None and mode != "constant":
        raise ValueError(f"the mode '{mode}' takes no constant_values")
    shape = tuple([before + size + after for size, (before, after) in zip(inner.shape, pairs, strict=False)])
    if mode == "constant":
        return _padded_with(inner, pairs, shape, as_array(0 if constant_values is None else constant_values))
    padded = inner
    for axis, (before, after) in enumerate(pairs):
        fits = (inner.shape[axis] > 0) | (before + after == 0) | (mode == "empty")
        require(fits, EMPTY, "cannot extend the empty axis {} of an array of shape {}", axis, inner.shape)
        padded = _extended(padded, axis, before, after, mode) if mode in _SOURCES else padded
    return (
        copied(padded, _outer_order(inner))
        if mode in _SOURCES
        else new(shape, inner.dtype, ANYTHING, _outer_order(inner))
    )


def _padded_with(inner: ndarray, pairs: list[tuple[int, int]], shape: Shape, filler: ndarray) -> ndarray:
    _for_each_end(filler, inner.ndim)
    border = cast_spread(spread_of(filler), filler.dtype, inner.dtype).loosely()
    if border.kind != UNIFORM or not is_few(shape, inner.dtype) or values(inner) is None:
        return new(shape, inner.dtype, merged([border, spread_of(inner)], inner.dtype, False), _outer_order(inner))
    padded = new(shape, inner.dtype, border, _outer_order(inner))
    middle = [slice(before, before + size) for size, (before, _) in zip(inner.shape, pairs, strict=False)]
    write(get_item(padded, (*middle, ...)), inner)
    return padded
