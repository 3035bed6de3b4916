"""What model code uses NumPy for: arithmetic on a few numbers. Its scalars are Python's own, with a mark."""

import builtins
import math
from typing import Any

import _native

from ._vectors import each, float32, float64, int32, int64, items_of, ndarray  # noqa: F401

pi, e, inf, nan, newaxis = math.pi, math.e, math.inf, math.nan, None


class _ScalarMembers:
    """Any number may be one of NumPy's now, so these are no longer sure to be missing."""

    astype = dtype = item = ndim = round = shape = size = tolist = _native.unmodelled("a member of NumPy's scalars")


_native.extend(int, _ScalarMembers)
_native.extend(float, _ScalarMembers)


def _real(function: Any, is_inside: Any = None) -> Any:
    def compute(x: Any) -> Any:
        if is_inside is not None and _native.is_known(x) and not is_inside(x):
            _native.give_up("NumPy's infinities and NaNs are not modelled")
        return function(x)

    return lambda x: each(compute, x)


def _rounding(to_integer: Any) -> Any:
    return lambda x: each(lambda item: item if isinstance(item, int) else float(to_integer(item)), x)


sin, cos, tan, tanh, exp = [_real(function) for function in (math.sin, math.cos, math.tan, math.tanh, math.exp)]
log, log2, log10 = [_real(function, lambda x: x > 0) for function in (math.log, math.log2, math.log10)]
sqrt = _real(math.sqrt, lambda x: x >= 0)
ceil, floor, round = [_rounding(function) for function in (_native.ceil, _native.floor, _native.round)]
around = round


def abs(x: Any) -> Any:
    return each(builtins.abs, x)


def power(x1: Any, x2: Any) -> Any:
    return (ndarray.of([x1]) ** x2)[0] if _are_scalars(x1, x2) else _operand(x1) ** _operand(x2)


def divide(x1: Any, x2: Any) -> Any:
    return (ndarray.of([x1]) / x2)[0] if _are_scalars(x1, x2) else _operand(x1) / _operand(x2)


def _are_scalars(*values: Any) -> bool:
    return all([isinstance(value, (int, float)) for value in values])


def _operand(x: Any) -> Any:
    return x if _are_scalars(x) else array(x)


def array(object: Any, dtype: Any = None) -> Any:
    if _are_scalars(object):
        _native.give_up("an array without axes is not modelled")
    vector = ndarray.of(items_of(object))
    return vector if dtype is None else vector.astype(dtype)


def asarray(a: Any, dtype: Any = None) -> Any:
    return a if isinstance(a, ndarray) and dtype is None else array(a, dtype)


def arange(start: Any, stop: Any = None, step: Any = 1) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    if all([isinstance(bound, int) for bound in (start, stop, step)]):
        return ndarray.of([*range(start, stop, step)], int64)
    stride = (start + step) - start
    return ndarray.of([float(start + index * stride) for index in range(math.ceil((stop - start) / step))])


def linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Any:
    if num < 0:
        raise ValueError(f"linspace() cannot give {num} numbers")
    step = (stop - start) / builtins.max(num - 1 if endpoint else num, 1)
    last = num - 1 if endpoint and num > 1 else -1
    return ndarray.of([float(stop) if index == last else index * step + start for index in range(num)])


def _running(combine: Any) -> Any:
    def accumulate(a: Any, axis: Any = 0) -> Any:
        if axis not in (0, -1, None):
            _native.give_up("arrays with several axes are not modelled")
        totals: Any = []
        for item in array(a):
            totals.append(combine(totals[-1], item) if totals else item)
        return ndarray.of(totals, array(a).dtype)

    return accumulate


cumsum, cumprod = _running(lambda a, b: a + b), _running(lambda a, b: a * b)


def unique(ar: Any, *, return_counts: bool = False) -> Any:
    vector = array(ar)
    values: Any = []
    counts: Any = []
    for item in sorted(vector):
        if values and item == values[-1]:
            counts[-1] += 1
        else:
            values.append(item)
            counts.append(1)
    distinct = ndarray.of(values, vector.dtype)
    return (distinct, ndarray.of(counts, int64)) if return_counts else distinct


def _reduction(name: str) -> Any:
    return lambda a: getattr(asarray([a] if _are_scalars(a) else a), name)()


prod, sum, mean, max, min = [_reduction(name) for name in ("prod", "sum", "mean", "max", "min")]
