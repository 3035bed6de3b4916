"""What model code uses NumPy for: arithmetic on sizes, and small tables. Its scalars are Python's own, with a mark."""

import builtins
import math
from typing import Any

import _native

from ._array import is_vector, items_of, ndarray
from ._types import bool_, finfo, float32, float64, int32, int64, type_named, uint8  # noqa: F401

pi, e, inf, nan, newaxis = math.pi, math.e, math.inf, math.nan, None
long = int64
_IN_SHAPES = (
    " append concatenate diag empty expand_dims eye full hstack identity meshgrid ogrid ones ones_like outer repeat"
    " reshape squeeze stack tile transpose tril triu vstack zeros zeros_like "
)


_UNKNOWN_MEMBER = _native.unmodelled("a member of NumPy's scalars")


def _of_numpy(method: Any) -> Any:
    return property(lambda self: _native.bind(method, self) if _native.is_numpy(self) else _UNKNOWN_MEMBER)


class _ScalarMembers:
    """Any number may be one of NumPy's now, so these are no longer sure to be missing."""

    dtype = ndim = round = shape = size = tolist = _UNKNOWN_MEMBER
    item = _of_numpy(lambda self: bool(self) if type(self) is bool else int(self) if type(self) is int else float(self))
    astype = _of_numpy(lambda self, dtype: type_named(dtype)(self))


_native.extend(int, _ScalarMembers)
_native.extend(float, _ScalarMembers)


def _each(name: str, function: Any, x: Any) -> Any:
    if isinstance(x, (int, float)):
        return _native.as_numpy(function(x))
    if is_vector(x):
        return ndarray._of([function(item) for item in x])
    return _native.import_module("numpy._tensors").mapped(name, x)


def _real(name: str, is_inside: Any = None) -> Any:
    def compute(x: Any) -> Any:
        if is_inside is not None and _native.is_known(x) and not is_inside(x):
            _native.give_up("NumPy's infinities and NaNs are not modelled")
        return getattr(math, name)(x)

    return lambda x: _each(name, compute, x)


def _rounding(name: str) -> Any:
    return lambda x: _each(name, lambda item: item if isinstance(item, int) else float(getattr(_native, name)(item)), x)


sin, cos, tan, tanh, exp = [_real(name) for name in ("sin", "cos", "tan", "tanh", "exp")]
log, log2, log10 = [_real(name, lambda x: x > 0) for name in ("log", "log2", "log10")]
sqrt = _real("sqrt", lambda x: x >= 0)
ceil, floor, round = [_rounding(name) for name in ("ceil", "floor", "round")]
around = round


def abs(x: Any) -> Any:
    return _each("abs", builtins.abs, x)


def rint(x: Any) -> Any:
    return round(_operand(x) * 1.0)


def power(x1: Any, x2: Any) -> Any:
    return (ndarray._of([x1]) ** x2)[0] if _are_scalars(x1, x2) else _operand(x1) ** _operand(x2)


def divide(x1: Any, x2: Any) -> Any:
    return (ndarray._of([x1]) / x2)[0] if _are_scalars(x1, x2) else _operand(x1) / _operand(x2)


def square(x: Any) -> Any:
    return power(x, 2)


def _are_scalars(*values: Any) -> bool:
    return all([isinstance(value, (int, float)) for value in values])


def _operand(x: Any) -> Any:
    return x if _are_scalars(x) or isinstance(x, ndarray) else array(items_of(x))


def array(object: Any, dtype: Any = None) -> Any:
    if _are_scalars(object):
        _native.give_up("an array without axes is not modelled")
    if not is_vector(object):
        return _native.import_module("numpy._tensors").converted(object, dtype)
    vector = object.copy() if isinstance(object, ndarray) else ndarray._of([*object])
    return vector if dtype is None else vector.astype(dtype)


def asarray(a: Any, dtype: Any = None) -> Any:
    if _native.defines(type(a), "_is_tensor"):
        return asarray(a.numpy(), dtype)
    return a if isinstance(a, ndarray) and (dtype is None or a.dtype == dtype) else array(a, dtype)


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    if all([isinstance(bound, int) for bound in (start, stop, step)]):
        return asarray(ndarray._of([*range(start, stop, step)], int64), dtype)
    if dtype is not None and not type_named(dtype)._is_float:
        _native.give_up("a range of integers with bounds that are floats is not modelled")
    stride = (start + step) - start
    count = math.ceil((stop - start) / step)
    return asarray(ndarray._of([float(start + index * stride) for index in range(count)]), dtype)


def linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Any:
    if num < 0:
        raise ValueError(f"linspace() cannot give {num} numbers")
    step = (stop - start) / builtins.max(num - 1 if endpoint else num, 1)
    last = num - 1 if endpoint and num > 1 else -1
    return ndarray._of([float(stop) if index == last else index * step + start for index in range(num)])


def _vector(values: Any) -> Any:
    if not is_vector(values):
        _native.give_up("this is modelled only for an array that was made from a list or a range")
    return asarray(values)


def diff(a: Any) -> Any:
    vector = _vector(a)
    return vector[1:] - vector[:-1]


def _running(combine: Any) -> Any:
    def accumulate(a: Any, axis: Any = 0) -> Any:
        if axis not in (0, -1, None):
            _native.give_up("running totals along this axis are not modelled")
        totals: Any = []
        for item in _vector(a):
            totals.append(combine(totals[-1], item) if totals else item)
        return ndarray._of(totals, _vector(a).dtype)

    return accumulate


cumsum, cumprod = _running(lambda a, b: a + b), _running(lambda a, b: a * b)


def unique(ar: Any, *, return_counts: bool = False) -> Any:
    vector = _vector(ar)
    values: Any = []
    counts: Any = []
    for item in sorted(vector):
        if values and item == values[-1]:
            counts[-1] += 1
        else:
            values.append(item)
            counts.append(1)
    distinct = ndarray._of(values, vector.dtype)
    return (distinct, ndarray._of(counts, int64)) if return_counts else distinct


def _reduction(name: str) -> Any:
    def reduce(a: Any, axis: int | None = None, dtype: Any = None, **options: Any) -> Any:
        values = _operand([a] if _are_scalars(a) else a)
        is_typed = dtype is not None and (name not in ("prod", "sum") or values.dtype != dtype)
        if options or is_typed or (axis is not None and (values.ndim > 1 or axis not in (0, -1))):
            _native.give_up(f"numpy.{name} is not modelled with these options")
        return getattr(values, name)()

    return reduce


prod, sum, mean, max, min = [_reduction(name) for name in ("prod", "sum", "mean", "max", "min")]


def __getattr__(name: str) -> Any:
    if f" {name} " in _IN_SHAPES:
        return getattr(_native.import_module("numpy._shapes"), name)
    return _native.unmodelled(f"numpy.{name}")
