"""`x[...]`, which PyTorch turns into views, `index` and `index_put_`."""

from typing import Any

import _native

from ._operators import aten
from ._tensor import Tensor
from ._types import bfloat16, boolean, float16, int64, uint8

_MAX_LIST_AS_TUPLE = 31


def _is_mask(item: Tensor) -> bool:
    return item.dtype is boolean or item.dtype is uint8


def _is_listed(kind: type) -> bool:
    return _native.defines(kind, "_as_tensor") or _native.defines(kind, "_is_sequence")


def _as_index(item: Any) -> Any:
    if item is None or item is ... or isinstance(item, (slice, Tensor)):
        return item
    if isinstance(item, float):
        raise IndexError("an index is a float, and must be an integer; / gives floats and // does not")
    if isinstance(item, (bool, list, tuple, range)) or _is_listed(type(item)):
        from ._creation import as_tensor

        listed = as_tensor(item, device="cpu")
        if listed.ndim == 0 and _is_mask(listed) and not isinstance(item, bool):
            _native.give_up("a single boolean or byte of NumPy's is not modelled as an index")
        return listed if _is_mask(listed) else listed.long()
    return _native.index(item)


def _items_of(index: Any) -> Any:
    """A short list of anything but numbers counts as a tuple, as it once did in NumPy."""
    if isinstance(index, list) and len(index) <= _MAX_LIST_AS_TUPLE:
        return (index,) if all([isinstance(item, (int, float)) for item in index]) else index
    return index if isinstance(index, tuple) else (index,)


def _axes_taken(item: Any) -> int:
    if item is None or item is ...:
        return 0
    return item.ndim if isinstance(item, Tensor) and _is_mask(item) else 1


def _view(x: Any, index: Any) -> Any:
    """Applies the integers and slices. Also gives the tensor indices by axis, if there are any."""
    items = [_as_index(item) for item in _items_of(index)]
    spare = x.ndim - sum([_axes_taken(item) for item in items])
    if spare < 0:
        raise IndexError(f"there are too many indices for the shape {[*x.shape]}")
    if sum([item is ... for item in items]) > 1:
        _native.give_up("an index with more than one ellipsis is not modelled")
    axis, has_tensor = 0, False
    by_axis: Any = []
    for item in items:
        if isinstance(item, Tensor) and (item.ndim > 0 or _is_mask(item) or item.is_floating_point()):
            if item.ndim == 0 and _is_mask(item):
                x, item = aten.unsqueeze(x, axis), aten.unsqueeze(item, 0)
            axis, has_tensor = axis + _axes_taken(item), True
            by_axis += [item]
            continue
        kept = spare if item is ... else 1
        if item is None:
            x = aten.unsqueeze(x, axis)
        elif isinstance(item, slice):
            if item.start is not None or item.stop is not None or item.step is not None:
                x = aten.slice(x, axis, item.start, item.stop, 1 if item.step is None else item.step)
        elif item is not ...:
            x, kept = aten.select(x, axis, item), 0
        axis += kept
        by_axis += [None] * kept
    return x, by_axis if has_tensor else None


class _Place:
    """A part of an integer tensor at one index of some axes, such as `x[:, :, 0]`. Writing there keeps its values."""

    def __init__(self, whole: Any, picks: Any, part: Any) -> None:
        self.whole, self.picks, self.shapes = whole, picks, (whole.shape, part.shape)

    def absorb(self, part: Any, value: Any) -> Any:
        """Writes a value into the part and gives the part, unless that no longer lies here."""
        if not _native.shares_memory(self.whole, part) or (self.whole.shape, part.shape) != self.shapes:
            return None
        parts = [self.whole]
        for axis, index in self.picks[:-1]:
            parts.append(parts[-1].select(axis, index))
        for axis, index in self.picks[::-1]:
            value = aten.select_scatter(parts.pop(), value, axis, index)
        after = _native.rebind(self.whole, value, True)
        for axis, index in self.picks:
            after = after.select(axis, index)
        return _native.rebind(part, after)


def _place_of(whole: Any, index: Any, part: Any) -> Any:
    if whole.dtype is not int64 or _native.holds_data(whole):
        return None
    items = index if isinstance(index, tuple) else (index,)
    axis, picks = 0, []
    for item in items:
        if isinstance(item, int) and not isinstance(item, bool):
            picks.append((axis, item))
        elif item is ...:
            axis += whole.ndim - len(items) + 1
        elif isinstance(item, slice) and item.start is None and item.stop is None and item.step is None:
            axis += 1
        else:
            return None
    return _Place(whole, picks, part) if picks else None


def _get_item(self: Any, index: Any) -> Any:
    part, by_axis = _view(self, index)
    if by_axis is not None:
        return aten.index(part, by_axis)
    if part is self:
        return aten.alias(self)
    part._place = _place_of(self, index, part)
    return part


def _set_item(self: Any, index: Any, value: Any) -> None:
    if not isinstance(value, (Tensor, int, float)) and _native.defines(type(value), "_as_tensor"):
        is_integer = not _native.defines(type(value), "_shares_memory") and value.dtype.kind in "iu"
        value = value.__index__() if is_integer else value
    if not isinstance(value, (int, float)) and (
        value is None or isinstance(value, (list, tuple, str)) or _native.defines(type(value), "_as_tensor")
    ):
        raise TypeError(f"a tensor takes a tensor or a number, and not a value of type '{type(value).__name__}'")
    if not isinstance(value, (Tensor, int, float)):
        _native.give_up("writing anything but a tensor or a number into a tensor is not modelled")
    if index is False:
        return
    if not isinstance(value, Tensor) and (self.dtype is float16 or self.dtype is bfloat16):
        value = aten.scalar_tensor(value).to(self.dtype)  # It may round to infinity.
    part, by_axis = _view(self, None if index is True else index)
    if by_axis is not None:
        _put(part, by_axis, value)
    else:
        if part is not self:
            part._place = _place_of(self, index, part)
        _assign(part, value)
    # A loop must see that the whole has changed.
    _native.rank(self)


def _without_leading_ones(value: Any, rank: int) -> Any:
    while value.ndim > rank and value.shape[0] == 1:
        value = value.squeeze(0)
    return value


def _put(part: Any, by_axis: Any, value: Any) -> None:
    has_bytes = any([item is not None and item.dtype is uint8 for item in by_axis])
    if has_bytes and (not isinstance(value, Tensor) or value.numel() == 1):
        _native.give_up("writing one number through a mask of bytes may fail; use a mask of bools")
    if isinstance(value, Tensor):
        indices = [item for item in by_axis if item is not None]
        picked_rank = max([1 if _is_mask(item) else item.ndim for item in indices])
        value = _without_leading_ones(value, part.ndim - sum([_axes_taken(item) for item in indices]) + picked_rank)
    aten.index_put_(part, by_axis, value if isinstance(value, Tensor) else aten.scalar_tensor(value, dtype=part.dtype))


def _assign(part: Any, value: Any) -> None:
    if not isinstance(value, Tensor):
        part.fill_(value)
        return
    value = _without_leading_ones(value, part.ndim)
    part.copy_(value.expand_as(part) if _native.shares_memory(part, value) else value)


# By this name the interpreter knows to forget the tensor if it gives up on the call.
_set_item.__name__ = "__setitem__"
Tensor.__getitem__, Tensor.__setitem__ = _get_item, _set_item
