"""The functions that make, reshape and join arrays of any number of axes."""

from typing import Any

import _native

from . import asarray
from ._array import items_of, ndarray
from ._tensors import (
    array_of,
    aten,
    fresh_copy,
    in_row_order,
    parts_of,
    refuse_handlers,
    sizes_of,
    tensor_of,
    torch_type,
    viewed,
)


def _array(a: Any) -> Any:
    """Of a tensor, some of these would call its own method."""
    return a if isinstance(a, ndarray) else asarray(items_of(a))


def _filled(make: Any, shape: Any, dtype: Any, *value: Any) -> Any:
    refuse_handlers()
    return array_of(make(sizes_of(shape), *value, dtype=torch_type(dtype or float)))


def empty(shape: Any, dtype: Any = None) -> Any:
    return _filled(aten.empty, shape, dtype)


def zeros(shape: Any, dtype: Any = None) -> Any:
    return _filled(aten.zeros, shape, dtype)


def ones(shape: Any, dtype: Any = None) -> Any:
    return _filled(aten.ones, shape, dtype)


def full(shape: Any, fill_value: float, dtype: Any = None) -> Any:
    made = empty(shape, dtype or asarray([fill_value]).dtype)
    made[...] = fill_value
    return made


def zeros_like(a: Any, dtype: Any = None) -> Any:
    return zeros(in_row_order(tensor_of(a)).shape, dtype or asarray(a).dtype)


def ones_like(a: Any, dtype: Any = None) -> Any:
    return ones(in_row_order(tensor_of(a)).shape, dtype or asarray(a).dtype)


def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> Any:
    if k != 0:
        return tril(triu(ones((N, N if M is None else M), dtype), k), k)
    return _filled(lambda sizes, dtype: aten.eye(*sizes, dtype=dtype), (N, N if M is None else M), dtype)


def identity(n: int, dtype: Any = None) -> Any:
    return eye(n, dtype=dtype)


def reshape(a: Any, shape: Any, /) -> Any:
    return _array(a).reshape(shape)


def transpose(a: Any, axes: Any = None) -> Any:
    return _array(a).transpose(axes)


def expand_dims(a: Any, axis: int) -> Any:
    return viewed(asarray(a), lambda tensor: tensor.unsqueeze(_native.index(axis)))


def squeeze(a: Any, axis: int | None = None) -> Any:
    array = _array(a)
    if axis is not None and array.shape[axis] != 1:
        raise ValueError(f"axis {axis} of the shape {[*array.shape]} is not of size 1")
    return viewed(array, lambda tensor: tensor.squeeze() if axis is None else tensor.squeeze(axis))


def diag(v: Any, k: int = 0) -> Any:
    if _array(v).ndim != 1:
        _native.give_up("the diagonal of a matrix, which cannot be written to, is not modelled")
    return array_of(aten.diag(tensor_of(v), _native.index(k)))


def _triangle(name: str) -> Any:
    def triangle(m: Any, k: int = 0) -> Any:
        if _array(m).ndim < 2:
            _native.give_up(f"numpy.{name} of a vector is not modelled")
        return array_of(getattr(aten, name)(in_row_order(tensor_of(m)), _native.index(k)))

    return triangle


tril, triu = _triangle("tril"), _triangle("triu")


def stack(arrays: Any, axis: int = 0) -> Any:
    return array_of(aten.stack(parts_of(arrays), _native.index(axis)))


def concatenate(arrays: Any, /, axis: int = 0) -> Any:
    parts = parts_of(arrays)
    for part in parts:
        if part.ndim != parts[0].ndim:
            raise ValueError(f"cannot join arrays of shapes {[*parts[0].shape]} and {[*part.shape]}")
    return array_of(aten.cat(parts, _native.index(axis)))


def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    if axis is not None:
        return concatenate((arr, values), axis)
    return concatenate(
        [asarray([part] if isinstance(part, (int, float)) else part).flatten() for part in (arr, values)]
    )


def hstack(tup: Any) -> Any:
    return concatenate(tup, 0 if parts_of(tup)[0].ndim == 1 else 1)


def vstack(tup: Any) -> Any:
    return concatenate([part[None] if part.ndim == 1 else part for part in map(asarray, items_of(tup))])


def tile(A: Any, reps: Any) -> Any:
    return array_of(aten.tile(in_row_order(tensor_of(A)), sizes_of(reps)))


def repeat(a: Any, repeats: int, axis: int | None = None) -> Any:
    tensor = tensor_of(a) if axis is not None else tensor_of(a).flatten()
    return array_of(aten.repeat_interleave(tensor.contiguous(), _native.index(repeats), _native.index(axis or 0)))


def outer(a: Any, b: Any) -> Any:
    return asarray(a).flatten()[:, None] * asarray(b).flatten()


class _OpenGrid:
    _is_frozen = True

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else ()
        if not parts or not all([isinstance(part, slice) and part.start is part.step is None for part in parts]):
            _native.give_up("numpy.ogrid is modelled only for several slices from 0")
        lines = [aten.arange(max(_native.index(part.stop), 0)) for part in parts]
        axes = range(len(lines))
        return tuple([array_of(lines[at].view([len(lines[at]) if axis == at else 1 for axis in axes])) for at in axes])


ogrid = _OpenGrid()


def meshgrid(*xi: Any, indexing: str = "xy") -> Any:
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid() has no indexing '{indexing}'")
    lines = [tensor_of(line).flatten() for line in xi]
    axes = [1, 0, *range(2, len(lines))] if indexing == "xy" and len(lines) > 1 else [*range(len(lines))]
    shape = [len(lines[axis]) for axis in axes]

    def spread(line: Any, axis: int) -> Any:
        upright = line.reshape([len(line) if other == axis else 1 for other in range(len(shape))])
        return array_of(fresh_copy(upright.expand(shape)))

    return tuple([spread(line, axis) for line, axis in zip(lines, axes, strict=True)])
