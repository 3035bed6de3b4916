"""Functions of the elements that are no ufuncs."""

import math
from typing import Any

import _native

from ._array import common_order, copied, fixed_values, ndarray, new, order_of, permuted, read_only, stretched
from ._checks import ARGUMENT, EMPTY, SIZES, axes_of, axis_of, integer, replaced, require, require_rank
from ._contents import ANYTHING, cell, uniform
from ._conversion import ArrayLike, as_array, is_weak, require_castable, unwrapped
from ._elementwise import (
    UFUNCS,
    absolute,
    add,
    divide,
    equal,
    isfinite,
    isnan,
    less_equal,
    logical_and,
    logical_or,
    maximum,
    minimum,
    multiply,
    not_equal,
    rint,
    subtract,
)
from ._indexing import along, get_item
from ._joining import concatenate
from ._reductions import METHODS
from ._shapes import flat, moveaxis, with_rank
from ._types import BOOL, FLOAT64, as_inexact, as_real, common_type, generic, is_integral, type_named
from ._ufuncs import put_out

__all__ = [
    "allclose", "angle", "around", "array_equal", "clip", "corrcoef", "cov", "diff", "ediff1d", "finfo", "gradient",
    "iinfo", "imag", "interp", "isclose", "iscomplexobj", "isneginf", "isposinf", "isrealobj", "isscalar", "iterable",
    "nan_to_num", "polyval", "real", "sinc", "trapezoid",
]  # fmt: skip


def _like(array: ndarray, of: Any = None) -> ndarray:
    return new(array.shape, of or array.dtype, ANYTHING, common_order([array], array.shape))


def clip(
    a: ArrayLike,
    a_min: ArrayLike = None,
    a_max: ArrayLike = None,
    out: Any = None,
    *,
    min: ArrayLike = None,
    max: ArrayLike = None,
) -> Any:
    array = as_array(a)
    limits = [(maximum, min if a_min is None else a_min), (minimum, max if a_max is None else a_max)]
    of = common_type(
        [array.dtype, *[as_array(limit).dtype for _, limit in limits if limit is not None and not is_weak(limit)]],
        [limit for _, limit in limits if is_weak(limit)],
    )
    result = copied(array, common_order([array], array.shape), of)
    for function, limit in limits:
        ends = array.dtype._range if is_weak(limit) and isinstance(limit, int) and array.dtype is not BOOL else None
        is_idle = ends is not None and _native.holds(limit <= ends[0] if function is maximum else limit >= ends[1])
        result = result if limit is None or is_idle else function.apply((result, limit))
    return unwrapped(result) if out is None else put_out(result, out)


def around(a: ArrayLike, decimals: int = 0) -> Any:
    if _native.is_float(a) and _native.holds(integer(decimals) == 0):
        return rint(a)
    array, scale = as_array(a), 10.0 ** abs(integer(decimals))
    if array.dtype.kind in "iu" and decimals >= 0:
        return unwrapped(copied(array, order_of(array)))
    if decimals == 0:
        return rint(array)
    if array.dtype is BOOL:
        raise TypeError("booleans cannot be rounded to decimals")
    up, down = (multiply, divide) if decimals > 0 else (divide, multiply)
    return unwrapped(
        copied(down.apply((rint.apply((up.apply((array, scale)),)), scale)), order_of(array) and None, array.dtype)
    )


def _part(is_real: bool) -> Any:
    def part(val: ArrayLike) -> Any:
        if is_weak(val):
            return val if is_real else val * 0
        array = as_array(val)
        if array.dtype.kind == "c":
            made = new(array.shape, as_real(array.dtype), ANYTHING, order_of(array))
            made._memory.is_vague = True  # It has gaps.
        else:
            made = (
                array
                if is_real
                else read_only(new(array.shape, array.dtype, uniform(cell(0, array.dtype)), order_of(array) and None))
            )
        return made if isinstance(val, ndarray) else unwrapped(made)

    return part


real, imag = _part(True), _part(False)


def angle(z: ArrayLike, deg: bool = False) -> Any:
    array = as_array(z)
    return unwrapped(_like(array, FLOAT64 if array.dtype is BOOL else as_real(as_inexact(array.dtype))))


def sinc(x: ArrayLike) -> Any:
    return unwrapped(_like(multiply.apply((as_array(x), math.pi))))


def nan_to_num(x: ArrayLike, copy: bool = True, nan: float = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    array = as_array(x)
    if not copy:
        _native.give_up("nan_to_num() in place is not modelled")
    items = fixed_values(array)
    is_clean = is_integral(array.dtype) or (items is not None and all([math.isfinite(item) for item in items]))
    return unwrapped(
        copied(array, order_of(array)) if is_clean else new(array.shape, array.dtype, ANYTHING, order_of(array))
    )


def isclose(a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Any:
    y = b * 1.0 if is_weak(b) else multiply.apply((b, 1.0))
    is_near = less_equal.apply(
        (absolute.apply((subtract.apply((a, y)),)), add.apply((atol, multiply(rtol, absolute(y)))))
    )
    is_close = logical_or.apply((logical_and.apply((is_near, isfinite.apply((y,)))), equal.apply((a, y))))
    return logical_or(is_close, logical_and(isnan(a), isnan(y))) if equal_nan else unwrapped(is_close)


def allclose(a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> bool:
    return bool(METHODS["all"](isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1: ArrayLike, a2: ArrayLike) -> bool:
    a, b = as_array(a1), as_array(a2)
    return a.shape == b.shape and bool(METHODS["all"](equal.apply((a, b))))


def diff(a: ArrayLike, n: int = 1, axis: int = -1, prepend: ArrayLike = None, append: ArrayLike = None) -> Any:
    if n == 0:
        return a
    array = as_array(a)
    require(n > 0, ARGUMENT, "there is no difference of order {}", n)
    require_rank(array.shape, 1, None, "the array for diff()")
    axis = axis_of(axis, array.ndim)
    parts = [as_array(part) for part in (prepend, array, append) if part is not None]
    if len(parts) > 1:
        array = concatenate(
            [part if part.ndim else stretched(part, replaced(array.shape, axis, 1)) for part in parts], axis
        )
    for _ in range(n):
        pair = along(array, axis, slice(1, None)), along(array, axis, slice(-1))
        array = (not_equal if array.dtype is BOOL else subtract).apply(pair)
    return array


def ediff1d(ary: ArrayLike) -> Any:
    line = flat(ary)
    return subtract(along(line, 0, slice(1, None)), along(line, 0, slice(-1)))


def gradient(f: ArrayLike, *, axis: Any = None) -> Any:
    array = as_array(f)
    axes, of = axes_of(axis, array.ndim), FLOAT64 if is_integral(array.dtype) else array.dtype
    if array.dtype is BOOL:
        _native.give_up("a gradient of booleans is not modelled")
    for at in axes:
        require(array.shape[at] >= 2, EMPTY, "a gradient needs 2 elements along axis {} of {}", at, array.shape)
    slopes = tuple([new(array.shape, of, ANYTHING, order_of(array)) for _ in axes])
    return slopes[0] if len(slopes) == 1 else slopes


def trapezoid(y: ArrayLike, x: ArrayLike = None, dx: float = 1.0, axis: int = -1) -> Any:
    heights = as_array(y)
    if heights.ndim == 0 or (x is not None and as_array(x).ndim != 1):
        _native.give_up("trapezoid() is modelled only along a vector of places")
    lanes = moveaxis(heights, axis, -1)
    pairs = add.apply((get_item(lanes, (..., slice(1, None))), get_item(lanes, (..., slice(-1)))))
    return METHODS["sum"](divide.apply((multiply.apply((dx if x is None else diff(x), pairs)), 2.0)), -1)


def interp(x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left: Any = None, right: Any = None) -> Any:
    points, places, heights = as_array(x), as_array(xp), as_array(fp)
    require_castable(common_type([points.dtype, places.dtype], []), FLOAT64, "safe")
    require_rank(places.shape, 1, 1, "the places of the samples")
    require(
        places.shape == heights.shape,
        SIZES,
        "samples of shape {} do not fit their places, of shape {}",
        heights.shape,
        places.shape,
    )
    require((places.size > 0) | (points.size == 0), ARGUMENT, "there are no samples to interpolate between")
    return unwrapped(new(points.shape, common_type([FLOAT64, heights.dtype], []), ANYTHING))


def polyval(p: ArrayLike, x: ArrayLike) -> Any:
    points = as_array(x)
    total = new(points.shape, points.dtype, uniform(cell(0, points.dtype)), order_of(points))
    for coefficient in as_array(p):
        total = add.apply((multiply.apply((total, points)), coefficient))
    return unwrapped(total) if len(as_array(p)) > 0 else total


def cov(m: ArrayLike, y: ArrayLike = None, rowvar: bool = True, bias: bool = False, ddof: int | None = None) -> ndarray:
    tables = [as_array(one) for one in (m, y) if one is not None]
    for table in tables:
        require_rank(table.shape, 0, 2, "a table of observations")
    rows = concatenate(
        [with_rank(table, 2) if rowvar or table.ndim < 2 else permuted(table, (1, 0)) for table in tables]
    )
    count = rows.shape[0]
    of = FLOAT64 if count == 0 else common_type([FLOAT64, rows.dtype], [])
    return new(() if count == 1 else (count, count), of, ANYTHING)


def corrcoef(x: ArrayLike, y: ArrayLike = None, rowvar: bool = True) -> Any:
    return unwrapped(cov(x, y, rowvar))


def isposinf(x: ArrayLike) -> Any:
    return logical_and(UFUNCS["isinf"](x), less_equal(0, _of_reals(x)))


def isneginf(x: ArrayLike) -> Any:
    return logical_and(UFUNCS["isinf"](x), less_equal(_of_reals(x), 0))


def _of_reals(x: ArrayLike) -> ArrayLike:
    if iscomplexobj(x):
        raise TypeError("a complex number has no sign")
    return x


def iscomplexobj(x: ArrayLike) -> bool:
    return as_array(x).dtype.kind == "c"


def isrealobj(x: ArrayLike) -> bool:
    return not iscomplexobj(x)


def isscalar(element: Any) -> bool:
    return isinstance(element, (int, float, str, generic))


def iterable(y: Any) -> bool:
    if isinstance(y, (int, float, ndarray, generic)):
        return isinstance(y, ndarray) and y.ndim > 0
    return (
        isinstance(y, (list, tuple, str, dict, set))
        or _native.defines(type(y), "__iter__")
        or _native.defines(type(y), "__getitem__")
    )


class finfo:
    _is_frozen = True

    def __init__(self, dtype: Any) -> None:
        of = self.dtype = as_real(type_named(dtype))
        if of.kind != "f":
            raise ValueError(f"finfo() needs a type of floats, and got {of.name}")
        self.bits = 8 * of.itemsize
        self.nmant, exponent, self.precision = {2: (10, 15, 3), 4: (23, 127, 6), 8: (52, 1023, 15)}[of.itemsize]
        largest = (2 - 2.0**-self.nmant) * 2.0**exponent
        self.eps, self.max, self.min = of.type(2.0**-self.nmant), of.type(largest), of.type(-largest)
        self.tiny = self.smallest_normal = of.type(2.0 ** (1 - exponent))
        self.resolution = of.type(10.0**-self.precision)


class iinfo:
    _is_frozen = True

    def __init__(self, type: Any) -> None:
        of = self.dtype = type_named(type)
        if of._range is None or of is BOOL:
            raise ValueError(f"iinfo() needs a type of integers, and got {of.name}")
        self.bits, self.min = 8 * of.itemsize, of._range[0]
        self.max = (1 << self.bits) - 1 if of.kind == "u" else of._range[1]
