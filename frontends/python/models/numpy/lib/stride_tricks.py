from typing import Any

from .._array import ndarray, read_only, viewed
from .._checks import ARGUMENT, EMPTY, at_axes, axis_of, integers, require, sizes_of
from .._conversion import ArrayLike, as_array


def sliding_window_view(x: ArrayLike, window_shape: Any, axis: Any = None) -> ndarray:
    array, windows = as_array(x), sizes_of(window_shape)
    axes = [*range(array.ndim)] if axis is None else [axis_of(one, array.ndim) for one in integers(axis)]
    require(len(axes) == len(windows), ARGUMENT, "windows of shape {} do not fit the axes {}", windows, axes)
    counts = [*array.shape]
    for at, window in zip(axes, windows, strict=False):
        require(window <= counts[at], EMPTY, "windows of shape {} do not fit in the shape {}", windows, array.shape)
        counts[at] -= window - 1
    strides, depths = [own + at_axes(own, axes) for own in (array._strides, array._depths)]
    return read_only(viewed(array, (*counts, *windows), strides, depths))
