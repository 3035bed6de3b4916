"""`a[...]`. Integers and slices give a view; arrays of indices and masks then pick from that."""

from typing import Any

import _native

from ._array import (
    broadcast_view,
    common_order,
    copied,
    fixed_values,
    is_few,
    items_at,
    ndarray,
    new,
    order_of,
    permuted,
    require_writeable,
    shows_all,
    spread_of,
    stretched,
    values,
    viewed,
    write,
    write_at,
)
from ._checks import INDEX, SIZES, Shape, at_axes, broadcast_all, greatest, least, product, require
from ._contents import ANYTHING, BOUNDED, DATA, DRAWN, EXACT, UNIFORM, Spread, between
from ._conversion import ArrayLike, as_array, converted, element, is_number, is_tensor, unwrapped
from ._layout import NO_DEPTH, Order, dense_strides, inverse
from ._ranges import require_values
from ._releases import refuse_since
from ._types import BOOL, INT64, OBJECT, generic, is_integral

_OUT_OF_RANGE = "index {} is out of range for axis {} of an array of shape {}"


def require_indices(indices: ndarray, axis: int, shape: Shape, is_unused: bool = False) -> None:
    require_values(indices, -shape[axis], shape[axis] - 1, INDEX, _OUT_OF_RANGE, axis, shape, is_unused=is_unused)


def nonzero_count(mask: ndarray) -> int:
    items = values(mask)
    if items is not None:
        return sum([item != 0 for item in items])
    spread, size = spread_of(mask), mask.size
    bounds = spread.limits(mask.dtype)
    if bounds is not None and (spread.kind == UNIFORM or _native.holds((bounds[0] > 0) | (bounds[1] < 0))):
        return _native.choose(bounds[0] != 0, size, 0)
    if not shows_all(mask) or not _native.holds(size == mask._memory.size):
        return _native.any_int(0, size)
    if mask._memory.count is None:
        mask._memory.count = _native.any_int(0, size)
    return mask._memory.count


def nonzero_positions(mask: ndarray) -> list[ndarray]:
    items = fixed_values(mask)
    if items is None:
        count = nonzero_count(mask)
        kind = EXACT if _native.holds(count == mask.size) else BOUNDED
        return [new((count,), INT64, between(0, size - 1, kind)) for size in mask.shape]
    flat = [position for position, item in enumerate(items) if item]
    pairs = zip(mask.shape, dense_strides(mask.shape), strict=False)
    return [new((len(flat),), INT64, [position // step % size for position in flat]) for size, step in pairs]


def _classified(item: Any) -> Any:
    """None, an ellipsis, a slice, an integer, or an array of integers or booleans."""
    if isinstance(item, int) and not isinstance(item, bool):
        return _native.index(item)
    if not is_number(item) and (item is None or item is ... or isinstance(item, slice)):
        return item
    if is_tensor(item) and item.ndim > 0 and is_integral(as_array(item).dtype) and item.numel() == 1:
        return _native.index(int(item))  # NumPy first asks it whether it is an integer.
    array = as_array(item)
    if array.dtype.kind not in "iu" and not isinstance(item, ndarray) and array.size == 0:
        return new(array.shape, INT64, ANYTHING)
    require(
        is_integral(array.dtype),
        INDEX,
        "an index must be of integers or booleans, and is {}",
        array.dtype.type.__name__,
    )
    if array.ndim == 0 and array.dtype is BOOL:
        _native.give_up("indexing by a single boolean is not modelled")
    return array


def _axes_taken(item: Any) -> int:
    if isinstance(item, ndarray):
        return item.ndim if item.dtype is BOOL else 1
    return 0 if item is None or item is ... else 1


def _slice_end(stated: Any, size: int, first: int, last: int, default: int) -> int:
    if stated is None:
        return default
    end = _native.index(stated)
    if _native.holds(end >= 0):
        return least(end, last)
    return _native.choose(end < 0, greatest(end + size, first), least(end, last))


def sliced(part: slice, size: int) -> tuple[int, int, int]:
    """The start, the count and the step."""
    if isinstance(part.start, float) or isinstance(part.stop, float) or isinstance(part.step, float):
        raise TypeError("a slice of an array needs integers, and got a float; / gives floats and // does not")
    step = 1 if part.step is None else _native.index(part.step)
    if step == 0:
        raise ValueError("the step of a slice must not be zero")
    first, last = (0, size) if step > 0 else (-1, size - 1)
    start = _slice_end(part.start, size, first, last, first if step > 0 else last)
    stop = _slice_end(part.stop, size, first, last, last if step > 0 else first)
    count = greatest(stop - start if _native.holds(step == 1) else -((start - stop) // step), 0)
    return start, count, step if step > 0 else _native.choose(count == 0, 1, step)


def _position(item: "int | ndarray", axis: int, shape: Shape) -> int:
    size = shape[axis]
    if isinstance(item, ndarray):
        if spread_of(item).kind == DATA:
            require_indices(item, axis, shape)
            return _native.any_int(0, size - 1)
        item = _native.index(element(item))
    require((item >= -size) & (item < size), INDEX, _OUT_OF_RANGE, item, axis, shape)
    return _native.choose(item >= 0, item, item + size)


class _Selection:
    """A view, and the arrays of indices that apply to some of its axes."""

    def __init__(self, array: ndarray, index: Any) -> None:
        stated = [_classified(item) for item in (index if isinstance(index, tuple) else (index,))]
        spare = array.ndim - sum([_axes_taken(item) for item in stated])
        require(spare >= 0, INDEX, "there are too many indices for an array of shape {}", array.shape)
        ellipses = [None for item in stated if item is ...]
        require(len(ellipses) <= 1, INDEX, "an index can have only one ellipsis")
        self.has_ellipsis = bool(ellipses)
        self.picks: list[tuple[int, ndarray]] = []
        self.is_masked = False
        self._unchecked: list[tuple[ndarray, int]] = []
        self._axes: list[tuple[int, int, int]] = []
        self._shift = self._first = axis = 0
        places = []
        for place, item in enumerate(stated if ellipses else [*stated, ...]):
            if isinstance(item, (int, ndarray)):
                places.append(place)
                self._first = len(self._axes) if len(places) == 1 else self._first
            count = spare if item is ... else _axes_taken(item)
            self._add(array, item, axis, count)
            axis += count
        # Indices with anything between them send their axes to the front.
        if not places or places[-1] - places[0] >= len(places):
            self._first = 0
        shape, strides, depths = zip(*self._axes, strict=False) if self._axes else ((), (), ())
        self.view = viewed(array, shape, strides, depths, self._shift)
        self.picked = broadcast_all([indices.shape for _, indices in self.picks], (IndexError, "broadcast"))
        for indices, axis in self._unchecked:
            require_indices(indices, axis, array.shape, product(self.picked) == 0)

    def _add(self, array: ndarray, item: Any, axis: int, count: int) -> None:
        if item is None:
            self._axes.append((1, 0, NO_DEPTH))
        elif isinstance(item, slice):
            start, length, step = sliced(item, array.shape[axis])
            self._shift += start * array._strides[axis]
            self._axes.append((length, step * array._strides[axis], array._depths[axis]))
        elif isinstance(item, int) or (item is not ... and item.ndim == 0):
            self._shift += _position(item, axis, array.shape) * array._strides[axis]
        else:
            if item is not ...:
                self._pick(array, item, axis)
            self._axes += [(array.shape[at], array._strides[at], array._depths[at]) for at in range(axis, axis + count)]

    def _pick(self, array: ndarray, item: ndarray, axis: int) -> None:
        if item.dtype is not BOOL:
            self.picks.append((len(self._axes), item))
            self._unchecked.append((item, axis))
            return
        self.is_masked = True
        for at, size in enumerate(item.shape):
            text = "a mask of shape {} does not fit axis {} of an array of shape {}"
            require((size == array.shape[axis + at]) | (size == 0), INDEX, text, item.shape, axis + at, array.shape)
        self.picks += [(len(self._axes) + at, indices) for at, indices in enumerate(nonzero_positions(item))]

    def rest(self) -> ndarray:
        """The view without the axes that are picked from."""
        taken = [axis for axis, _ in self.picks]
        return permuted(self.view, [axis for axis in range(self.view.ndim) if axis not in taken])

    def arrangement(self) -> Shape:
        """Where the result's axes are among the picked ones, followed by the rest."""
        count, rank = len(self.picked), len(self.picked) + self.view.ndim - len(self.picks)
        return (*range(count, count + self._first), *range(count), *range(count + self._first, rank))

    def positions(self, rest: ndarray) -> list[int] | None:
        """In memory, by the picked axes and then the rest."""
        if not is_few(self.picked + rest.shape, rest.dtype) or not _native.are_fixed(
            (*self.view.shape, *self.view._strides)
        ):
            return None
        inner, starts = _native.positions(rest._offset, rest.shape, rest._strides), [0] * product(self.picked)
        for axis, indices in self.picks:
            listed = fixed_values(stretched(indices, self.picked))
            if listed is None:
                return None
            size, stride = self.view.shape[axis], self.view._strides[axis]
            starts = [start + index % size * stride for start, index in zip(starts, listed, strict=False)]
        return None if inner is None else [start + position for start in starts for position in inner]

    def order(self, rest: ndarray) -> Order:
        outer, inner = common_order([indices for _, indices in self.picks], self.picked), order_of(rest)
        count = len(self.picked)
        if (outer is None and count > 1) or (inner is None and rest.ndim > 1):
            return None
        if outer and rest.size != 1:
            outer = ()
        return (*(outer or range(count)), *[count + axis for axis in inner or range(rest.ndim)])

    def spread(self) -> Spread:
        whole = spread_of(self.view)
        if self.is_masked:  # The mask may say what they are.
            return whole.loosely()
        axis, order = self.picks[0][0], spread_of(self.picks[0][1])
        is_shuffle = len(self.picks) == 1 and self.view.ndim == 1 and order.kind == DRAWN
        if whole.kind == EXACT and is_shuffle and _native.holds(order.bounds == (0, self.view.shape[axis] - 1)):
            return Spread(DRAWN, whole.bounds, whole.age)
        # An order that was computed from the elements may pick just the small ones.
        return (
            whole.part()
            if all([spread_of(one).kind in (UNIFORM, EXACT, DRAWN) for _, one in self.picks])
            else whole.loosely()
        )


def get_item(array: ndarray, index: Any) -> Any:
    selection = _Selection(array, index)
    if not selection.picks:
        return selection.view if selection.has_ellipsis else unwrapped(selection.view)
    rest = selection.rest()
    items = items_at(array, selection.positions(rest))
    made = new(
        selection.picked + rest.shape,
        array.dtype,
        selection.spread() if items is None else items,
        selection.order(rest),
    )
    return permuted(made, selection.arrangement())


def _without_leading_ones(value: ndarray, rank: int) -> ndarray:
    while value.ndim > rank and value.shape[0] == 1:
        value = permuted(value, tuple(range(1, value.ndim)))
    return value


def set_item(array: ndarray, index: Any, value: ArrayLike) -> None:
    require_writeable(array)
    selection = _Selection(array, index)
    is_single = selection.view.ndim == 0 and not selection.has_ellipsis
    if is_single and array.dtype is OBJECT:
        return write(selection.view, new((), OBJECT, [value]))
    is_typed = not is_number(value) and isinstance(value, (ndarray, generic))
    source = as_array(value) if is_typed else converted(value, array.dtype)
    if is_single and source.ndim > 0:
        require(is_typed and source.size == 1, SIZES, "one element cannot take a value of shape {}", source.shape)
        refuse_since((2, 4), ValueError(f"one element cannot take an array of shape {[*source.shape]}"))
    if not selection.picks:
        if isinstance(value, (list, tuple)):
            require(
                source.ndim <= selection.view.ndim,
                SIZES,
                "a list of shape {} has more axes than the shape {}",
                source.shape,
                selection.view.shape,
            )
        return write(selection.view, _without_leading_ones(source, selection.view.ndim))
    rest, arrangement = selection.rest(), selection.arrangement()
    if isinstance(index, ndarray) and index.dtype is BOOL and index.ndim == array.ndim and source.ndim > 1:
        raise TypeError(f"a mask over all of an array takes at most one axis of values, and these have {source.ndim}")
    shape = at_axes(selection.picked + rest.shape, arrangement)
    spread = broadcast_view(_without_leading_ones(source, len(shape)), shape)
    return write_at(array, selection.positions(rest), permuted(spread, inverse(arrangement)))


def along(array: ndarray, axis: int, index: Any) -> ndarray:
    part: ndarray = get_item(array, (*[slice(None)] * axis, index, ...))
    return part


def taken(array: ndarray, axis: int, indices: ndarray) -> ndarray:
    """In row-major order."""
    return copied(along(array, axis, indices))
