"""An array is a view of some memory. Here is how one is made, read and written; _methods.py has the rest."""

from typing import TYPE_CHECKING, Any

import _native

from ._checks import Shape, are_same, at_axes, product, require_broadcasts
from ._contents import EXACT, UNIFORM, Line, Spread, between, cast_spread, cells, merged, spread_of_items
from ._layout import (
    NO_DEPTH,
    ROWS,
    Order,
    agreed_order,
    axes_by_depth,
    dense_strides,
    inverse,
    is_ascending,
    is_contiguous,
    is_one,
)
from ._types import TEXT, dtype, is_numeric

Contents = list[Any] | Line | Spread


def torch_side() -> Any:
    return _native.import_module("numpy._torch")


class Memory:
    _is_value = True
    tensor: Any = None  # One of the tensors that lie over it.
    count: int | None = None  # Of the elements that are not 0, once it was asked, so that two uses of a mask agree.

    def __init__(self, size: int, contents: Contents, is_vague: bool) -> None:
        """If it is vague, we do not know the order of its axes. What we take for a view of it may then be a copy."""
        self.size, self.contents, self.is_vague = size, contents, is_vague


class ndarray:
    _is_value = _shares_memory = _takes_unknown_floats = True
    _real_module = "numpy"
    shape: Shape
    ndim: int
    dtype: dtype
    _memory: Memory
    _strides: Shape
    _depths: Shape
    _offset: int
    _is_writeable: bool

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __iter__(self) -> Any: ...
        def __len__(self) -> int: ...

    @property
    def size(self) -> int:
        return product(self.shape)


def set_axes(array: ndarray, shape: Shape, strides: Shape, depths: Shape) -> ndarray:
    _native.store(array, "shape", shape)
    _native.store(array, "ndim", len(shape))
    _native.store(array, "_strides", strides)
    _native.store(array, "_depths", depths)
    return array


def _over(memory: Memory, kind: type[ndarray], of: dtype, offset: int, is_writeable: bool) -> ndarray:
    array: ndarray = _native.allocate(kind)
    _native.store(array, "_memory", memory)
    _native.store(array, "dtype", of)
    _native.store(array, "_offset", offset)
    _native.store(array, "_is_writeable", is_writeable)
    return array


def viewed(array: ndarray, shape: Shape, strides: Shape, depths: Shape, shift: int = 0) -> ndarray:
    view = _over(array._memory, type(array), array.dtype, array._offset + shift, array._is_writeable)
    return set_axes(view, shape, strides, depths)


def read_only(array: ndarray) -> ndarray:
    _native.store(array, "_is_writeable", False)
    return array


def is_few(shape: Shape, of: dtype) -> bool:
    return _native.are_fixed(shape) and product(shape) <= of._most_listed


def new(shape: Shape, of: dtype, contents: Contents, order: Order = ROWS, listed_by: Order = ROWS) -> ndarray:
    """A list of contents goes through the axes in the order `listed_by`."""
    strides = dense_strides(shape, order)
    is_vague = order is None and len(shape) > 1
    if isinstance(contents, list) and (is_vague or not is_few(shape, of)):
        contents = spread_of_items(contents, of)
    elif isinstance(contents, list) and (order or listed_by):
        axes = listed_by or tuple(range(len(shape)))
        items, contents = contents, [*contents]
        for position, item in zip(
            _native.positions(0, at_axes(shape, axes), at_axes(strides, axes)) or (), items, strict=False
        ):
            contents[position] = item
    array = _over(Memory(product(shape), contents, is_vague), ndarray, of, 0, True)
    return set_axes(array, shape, strides, inverse(order) if order else tuple(range(len(shape))))


def permuted(array: ndarray, axes: "Shape | list[int]") -> ndarray:
    return viewed(array, at_axes(array.shape, axes), at_axes(array._strides, axes), at_axes(array._depths, axes))


def stretched(array: ndarray, shape: Shape) -> ndarray:
    """Broadcasts it to a shape that it is known to fit."""
    if are_same(array.shape, shape):
        return array
    added = len(shape) - array.ndim
    strides, depths = [0] * added, [NO_DEPTH] * added
    for axis, size in enumerate(array.shape):
        is_kept = size == shape[added + axis]
        strides.append(_native.choose(is_kept, array._strides[axis], 0))
        depths.append(NO_DEPTH if is_one(size) and not _native.holds(is_kept) else array._depths[axis])
    return viewed(array, shape, tuple(strides), tuple(depths))


def broadcast_view(array: ndarray, shape: Shape) -> ndarray:
    require_broadcasts(array.shape, shape)
    return stretched(array, shape)


def is_in_rows(array: ndarray) -> bool:
    if array._memory.is_vague:
        _native.give_up("how this array lies in memory is not followed")
    return is_contiguous(array.shape, array._strides)


def is_in_columns(array: ndarray) -> bool:
    return is_in_rows(permuted(array, tuple(range(array.ndim))[::-1]))


def order_of(array: ndarray) -> Order:
    """That which a copy keeps."""
    if array._memory.is_vague:
        return None
    if _native.holds(is_contiguous(array.shape, array._strides)):
        return ROWS
    return axes_by_depth(array.shape, array._depths)


def common_order(arrays: list[ndarray], shape: Shape, is_outward: bool = True) -> Order:
    """That of a result which is computed from these, element by element."""
    voters = [array for array in arrays if array.ndim > 1]
    if any([array._memory.is_vague for array in voters]):
        return None
    if all([is_ascending(array._depths) for array in voters]):
        return ROWS
    first = voters[0]
    # Where they agree, it does not matter which sizes are 1.
    agree = all([array._depths == first._depths for array in voters]) and (
        not is_outward or are_same(first.shape, shape)
    )
    rows = []
    for array in voters:
        pairs = zip(array.shape, array._depths, strict=False)
        depths = [NO_DEPTH if (is_one(size) if agree else size == 1) else depth for size, depth in pairs]
        rows.append((*[NO_DEPTH] * (len(shape) - array.ndim), *depths))
    return agreed_order(rows, is_outward)


def contents_of(array: ndarray) -> Contents:
    memory = array._memory
    if memory.tensor is not None and _native.was_written(memory.tensor):
        _blend(memory, torch_side().spread_of_tensor(memory.tensor), array.dtype)
    return memory.contents


def _spread_in(memory: Memory, of: dtype) -> Spread:
    contents = memory.contents
    if isinstance(contents, Line):
        ends = (contents.start, contents.start + (memory.size - 1) * contents.step)
        return between(*(ends if contents.step > 0 else ends[::-1]), EXACT)
    return spread_of_items(contents, of) if isinstance(contents, list) else contents


def _blend(memory: Memory, written: Spread, of: dtype) -> None:
    """After a write at places that we do not know."""
    memory.contents, memory.count = merged([_spread_in(memory, of), written], of, False), None


def shows_all(array: ndarray) -> bool:
    sizes = [size for size, depth in zip(array.shape, array._depths, strict=False) if depth != NO_DEPTH]
    return _native.holds(product(sizes) == array._memory.size)


def positions_of(array: ndarray) -> list[int] | None:
    return _native.positions(array._offset, array.shape, array._strides) if is_few(array.shape, array.dtype) else None


def _repeated(value: Any, positions: list[int]) -> list[Any] | None:
    return None if value is None and positions else [value for _ in positions]


def items_at(array: ndarray, positions: list[int] | None) -> list[Any] | None:
    contents = contents_of(array)
    if positions is None:
        return None
    if isinstance(contents, Line):
        return [contents.start + position * contents.step for position in positions]
    if isinstance(contents, Spread):
        return _repeated(contents.value(array.dtype), positions)
    items = [contents[position] for position in positions]
    return items if not is_numeric(array.dtype) or _native.kind_of_numbers(items) is not None else None


def values(array: ndarray) -> list[Any] | None:
    """The elements in row-major order, if they are few and known."""
    contents = contents_of(array)
    is_unknown = isinstance(contents, Spread) and contents.kind != UNIFORM and not _native.holds(array.size == 0)
    return None if is_unknown else items_at(array, positions_of(array))


def fixed_values(array: ndarray) -> list[Any] | None:
    """The same, if they can be compared without splitting cases."""
    items = values(array)
    if items is None or array.dtype is TEXT:
        return items
    return items if _native.are_fixed(items) and all([item == item for item in items]) else None


def spread_of(array: ndarray) -> Spread:
    contents = contents_of(array)
    if isinstance(contents, Line):
        lo = hi = contents.start + array._offset * contents.step
        for size, stride in zip(array.shape, array._strides, strict=False):
            slope = stride * contents.step
            lo += (size - 1) * _native.choose(slope >= 0, 0, slope)
            hi += (size - 1) * _native.choose(slope >= 0, slope, 0)
        return between(lo, hi, EXACT)
    items = values(array) if isinstance(contents, list) else None
    if items is not None:
        return spread_of_items(items, array.dtype)
    whole = _spread_in(array._memory, array.dtype)
    return whole if whole.kind != EXACT or shows_all(array) else whole.part()


def elements_of(array: ndarray, of: dtype) -> list[Any] | Spread:
    """The best that is known of them, as elements of a type."""
    contents = contents_of(array)
    items = None if isinstance(contents, Spread) and is_numeric(of) else values(array)
    if items is not None and of is not array.dtype:
        items = cells(items if is_numeric(array.dtype) and is_numeric(of) else _parsed(items, of), of)
    return cast_spread(spread_of(array), array.dtype, of) if items is None else items


def _parsed(items: list[Any], target: dtype) -> list[Any]:
    """Where either type is text or objects."""
    if target is TEXT:
        return [str(item) for item in items]
    if not is_numeric(target):
        return items
    if target.kind not in "iuf" or not all([isinstance(item, (int, float, str)) for item in items]):
        _native.give_up(f"converting these objects to {target.name} is not modelled")
    return [float(item) if target.kind == "f" else int(item) for item in items]


def copied(array: ndarray, order: Order = ROWS, of: dtype | None = None) -> ndarray:
    of = of or array.dtype
    contents = contents_of(array)
    if isinstance(contents, Line) and array.ndim == 1 and of is array.dtype:
        start = contents.start + array._offset * contents.step
        return new(array.shape, of, Line(start, array._strides[0] * contents.step))
    return new(array.shape, of, elements_of(array, of), order)


def require_writeable(array: ndarray) -> None:
    if not array._is_writeable:
        raise ValueError("this array is read-only; write into a copy of it")


def write_at(target: ndarray, positions: list[int] | None, source: ndarray, replaces_all: bool = False) -> None:
    """Puts the elements of `source` at some positions of the target's memory, or else at some that we do not know."""
    require_writeable(target)
    memory, of = target._memory, target.dtype
    if of is TEXT:
        _native.give_up("writing into an array of text, which may cut it short, is not modelled")
    before, written = contents_of(target), elements_of(source, of)
    spread = spread_of_items(written, of) if isinstance(written, list) else written
    if memory.tensor is not None:
        torch_side().note_write(memory.tensor, spread, of)
    if replaces_all and not memory.is_vague and not isinstance(written, list):
        memory.contents, memory.count = spread, None
        return
    if positions is not None and not memory.is_vague and is_few((memory.size,), of):
        everything = before if isinstance(before, list) else items_at(target, [*range(memory.size)])
        if everything is None and replaces_all:
            everything = [*positions]
        items = written if isinstance(written, list) else _repeated(spread.value(of), positions)
        if everything is not None and items is not None:
            for position, item in zip(positions, items, strict=False):
                everything[position] = item
            memory.contents, memory.count = everything, None
            return
    _blend(memory, spread, of)


def write(target: ndarray, source: ndarray) -> None:
    write_at(target, positions_of(target), broadcast_view(source, target.shape), shows_all(target))
