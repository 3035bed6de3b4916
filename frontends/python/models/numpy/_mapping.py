"""Loops of Python's over the elements or the lanes of an array."""

import itertools
from typing import Any

import _native

from ._array import common_order, copied, ndarray, new, stretched
from ._checks import ARGUMENT, EMPTY, Shape, axis_of, broadcast_all, product, require, sizes_of
from ._contents import ANYTHING
from ._conversion import ArrayLike, as_array, converted
from ._indexing import get_item
from ._shapes import flat, moveaxis, reshape
from ._types import is_numeric, type_or


def ndindex(*shape: Any) -> Any:
    return itertools.product(*[range(size) for size in sizes_of(shape[0] if len(shape) == 1 else shape)])


def ndenumerate(arr: ArrayLike) -> Any:
    array = as_array(arr)
    return ((index, get_item(array, index)) for index in ndindex(array.shape))


def _gathered(results: list[Any], shape: Shape, stated: Any = None) -> ndarray:
    """The first result decides the type."""
    rows = converted(results, type_or(stated, as_array(results[0]).dtype))
    return reshape(rows, shape + rows.shape[1:])


def apply_along_axis(func1d: Any, axis: int, arr: ArrayLike, *args: Any, **kwargs: Any) -> ndarray:
    axis = axis_of(axis, as_array(arr).ndim)
    lanes = moveaxis(arr, axis, -1)
    outer = lanes.shape[:-1]
    require(product(outer) > 0, EMPTY, "an array of shape {} has no lanes along axis {}", as_array(arr).shape, axis)
    results = []
    for place in range(product(outer)):
        index = [place // product(outer[at + 1 :]) % size for at, size in enumerate(outer)]
        results.append(as_array(_native.call_for_user(func1d, get_item(lanes, (*index, ...)), *args, **kwargs)))
    if not _native.holds(all([result.shape == results[0].shape for result, _ in _native.runs(results)])):
        _native.give_up("results of different shapes along an axis are not modelled")
    made = _gathered(results, outer)
    inner = range(len(outer), made.ndim)
    return moveaxis(made, inner, range(axis, axis + len(inner)))


class vectorize:
    def __init__(self, pyfunc: Any, otypes: Any = None) -> None:
        if otypes is not None and len(otypes) != 1:
            _native.give_up("vectorize() is modelled only for one result")
        self.pyfunc, self._type = pyfunc, None if otypes is None else otypes[0]

    def __call__(self, *args: ArrayLike) -> ndarray:
        arrays = [as_array(one) for one in args]
        shape = broadcast_all([array.shape for array in arrays])
        require((self._type is not None) | (product(shape) > 0), ARGUMENT, "vectorize() needs otypes for no elements")
        if product(shape) == 0:
            return new(shape, type_or(self._type, arrays[0].dtype), ANYTHING)
        lines = [flat(stretched(array, shape)) for array in arrays]
        # A first call, with NumPy's scalars, only tells the type.
        if self._type is None:
            probe = as_array(_native.call_for_user(self.pyfunc, *[get_item(line, 0) for line in lines]))
        results = []
        for place in range(product(shape)):
            results.append(_native.call_for_user(self.pyfunc, *[line.item(place) for line in lines]))
        made = _gathered(results, shape, probe.dtype if self._type is None else self._type)
        if made.ndim > len(shape) or not is_numeric(made.dtype):
            _native.give_up("vectorize() is modelled only for a function that gives a number")
        return copied(made, common_order(arrays, shape))
