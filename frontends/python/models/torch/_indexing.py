from typing import Any

import _native
from _native import apply

from ._arguments import check_fits, check_flags
from ._creation import as_tensor, tensor
from ._tensor import Tensor, both, method, overwritten, written
from ._types import boolean, int64


def _as_index(item: Any) -> Any:
    if item is None or item is ... or isinstance(item, (slice, Tensor)):
        return item
    if isinstance(item, float):
        raise IndexError("an index is a float, and must be an integer; / gives floats and // does not")
    if isinstance(item, (list, range)) and len(item) > 0 and all([isinstance(part, int) for part in item]):
        return tensor(item)
    if _native.defines(type(item), "_as_tensor"):
        return item._as_tensor()
    return _native.unmodelled("indexing by a bool")() if isinstance(item, bool) else _native.index(item)


def _axes_taken(item: Any) -> Any:
    if item is None or item is ...:
        return 0
    return item.ndim if isinstance(item, Tensor) and item.dtype is boolean else 1


def _view(x: Any, index: Any) -> Any:
    """Applies the integers and slices. Also gives the tensor indices by axis, if there are any."""
    items = [_as_index(item) for item in (index if isinstance(index, tuple) else (index,))]
    spare = x.ndim - sum([_axes_taken(item) for item in items])
    if spare < 0:
        raise IndexError(f"there are too many indices for the shape {[*x.shape]}")
    if sum([item is ... for item in items]) > 1:
        _native.give_up("an index with more than one ellipsis is not modelled")
    axis, has_tensor = 0, False
    by_axis: Any = []
    for item in items:
        if isinstance(item, Tensor) and (item.ndim > 0 or item.dtype is boolean):
            axis, has_tensor = axis + _axes_taken(item), True
            by_axis += [item]
            continue
        kept = spare if item is ... else 1
        if item is None:
            x = apply("unsqueeze", x, axis)
        elif isinstance(item, slice):
            if item.start is not None or item.stop is not None or item.step is not None:
                x = apply("slice", x, axis, item.start, item.stop, 1 if item.step is None else item.step)
        elif item is not ...:
            x, kept = apply("select", x, axis, item), 0
        axis += kept
        by_axis += [None] * kept
    return x, by_axis if has_tensor else None


class _Place:
    """A part of an integer tensor at one index of some axes, such as `x[:, :, 0]`. Writing there keeps its values."""

    def __init__(self, whole: Any, picks: Any, part: Any) -> None:
        self.whole, self.picks, self.shapes = whole, picks, (whole.shape, part.shape)

    def holds(self, part: Any) -> Any:
        return _native.shares_memory(self.whole, part) and (self.whole.shape, part.shape) == self.shapes

    def write(self, value: Any) -> Any:
        """Gives the part as it is afterwards."""
        parts = [self.whole]
        for axis, index in self.picks[:-1]:
            parts.append(parts[-1].select(axis, index))
        for axis, index in self.picks[::-1]:
            value = apply("select_scatter", parts.pop(), value, axis, index)
        part = written(self.whole, value)
        for axis, index in self.picks:
            part = part.select(axis, index)
        return part


def _place_of(whole: Any, index: Any, part: Any) -> Any:
    if whole.dtype is not int64 or _native.holds_data(whole):
        return None
    items = index if isinstance(index, tuple) else (index,)
    axis, picks = 0, []
    for item in items:
        if isinstance(item, int):
            picks.append((axis, item))
        elif item is ...:
            axis += whole.ndim - len(items) + 1
        elif isinstance(item, slice) and item.start is None and item.stop is None and item.step is None:
            axis += 1
        else:
            return None
    return _Place(whole, picks, part) if picks else None


@method
def __getitem__(self: Any, index: Any) -> Any:
    part, by_axis = _view(self, index)
    if by_axis is not None:
        return apply("index", part, *by_axis)
    if part is self:
        return part.detach()
    part._place = _place_of(self, index, part)
    return part


@method
def __setitem__(self: Any, index: Any, value: Any) -> None:
    part, by_axis = _view(self, index)
    target = part if by_axis is None else apply("index", part, *by_axis)
    if isinstance(value, Tensor):
        if by_axis is not None and value.dtype is not self.dtype:
            _native.give_up("writing another type through tensor indices is not modelled")
        if by_axis is not None and _native.shares_memory(self, value):
            _native.unmodelled("writing a view of a tensor into it through tensor indices")()
        while value.ndim > target.ndim and value.shape[0] == 1:
            value = value.squeeze(0)
    elif not isinstance(value, (int, float)):
        _native.give_up("writing anything but a tensor or a number into a tensor is not modelled")
    if not self.is_floating_point():
        check_fits(value, self.dtype)
    apply("copy_", target, value, expands=1)
    place = _place_of(self, index, part) if isinstance(value, (Tensor, int)) else None
    if place is None:
        written(self, apply("write", self, value))
    else:
        place.write(as_tensor(value).to(int64).expand(part.shape))


both(lambda input, dim, index: apply("gather", input, dim, index), "gather")
both(lambda input, dim, index: apply("index_select", input, dim, index), "index_select")


@both
def scatter(input: Any, dim: int, index: Any, src: Any) -> Any:
    if _native.is_a(src, Tensor) and src.ndim == 0:
        _native.give_up("scattering a tensor without axes is not modelled")
    return apply("scatter", input, dim, index, src)


method(lambda self, dim, index, src: overwritten(self, self.scatter(dim, index, src)), "scatter_")


@both
def nonzero(input: Any, *, as_tuple: bool = False) -> Any:
    check_flags(as_tuple=as_tuple)
    if not as_tuple:
        return apply("nonzero", input)
    return apply("nonzero", input.unsqueeze(0) if input.ndim == 0 else input).unbind(1)
