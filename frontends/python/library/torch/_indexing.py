from typing import Any

import _native
from _native import apply

from ._creation import tensor
from ._tensor import Tensor, both, method, written
from ._types import boolean


def _as_index(item: Any) -> Any:
    if item is None or item is ... or isinstance(item, (slice, Tensor)):
        return item
    if isinstance(item, float):
        raise IndexError("an index is a float, and must be an integer; / gives floats and // does not")
    if isinstance(item, (list, range)) and len(item) > 0 and all([isinstance(part, int) for part in item]):
        return tensor(item)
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


@method
def __getitem__(self: Any, index: Any) -> Any:
    part, by_axis = _view(self, index)
    if by_axis is not None:
        return apply("index", part, *by_axis)
    return part.detach() if part is self else part


@method
def __setitem__(self: Any, index: Any, value: Any) -> None:
    part, by_axis = _view(self, index)
    target = part if by_axis is None else apply("index", part, *by_axis)
    if isinstance(value, Tensor):
        if by_axis is not None and value.dtype is not self.dtype:
            _native.give_up("writing another type through tensor indices is not modelled")
        while value.ndim > target.ndim and value.shape[0] == 1:
            value = value.squeeze(0)
    elif not isinstance(value, (int, float)):
        _native.give_up("writing anything but a tensor or a number into a tensor is not modelled")
    apply("copy_", target, value)
    written(self, apply("write", self, value))


both(lambda input, dim, index: apply("gather", input, dim, index), "gather")
both(lambda input, dim, index: apply("index_select", input, dim, index), "index_select")
both(lambda input, dim, index, src: apply("scatter", input, dim, index, src), "scatter")
method(lambda self, dim, index, src: written(self, self.scatter(dim, index, src)), "scatter_")
both(lambda input: apply("nonzero", input), "nonzero")
