"""What combines the elements along some axes: sums, extremes, statistics and running totals."""

from typing import Any

import _native

from ._array import common_order, copied, fixed_values, ndarray, new, permuted, spread_of, values
from ._checks import EMPTY, SIZES, at_axes, axes_of, axis_of, product, require
from ._contents import (
    ANYTHING,
    DATA,
    EXACT,
    NOT_NEGATIVE,
    UNIFORM,
    Spread,
    between,
    cast_spread,
    cell,
    cells,
    fitted,
    uniform,
)
from ._conversion import ArrayLike, as_array, converted, unwrapped
from ._elementwise import add, divide, logical_and, logical_or, maximum, minimum, multiply, sqrt, square, subtract
from ._indexing import get_item, nonzero_count, set_item
from ._layout import ROWS, Order
from ._shapes import diagonal, expand_dims, flat, with_rank
from ._types import BOOL, FLOAT64, INT64, UINT64, as_real, common_type, dtype, is_integral, is_numeric, type_or
from ._ufuncs import put_out, ufunc

# From this length on, NumPy adds floats in an order of its own.
_PAIRWISE_FROM = 8


class Lanes:
    """An array, seen as one lane of elements for each place along the axes that are kept."""

    def __init__(self, a: ArrayLike, axis: Any, keepdims: bool = False) -> None:
        array = self.array = as_array(a)
        if not is_numeric(array.dtype):
            _native.give_up("reducing text or objects is not modelled")
        if isinstance(axis, list):
            raise TypeError("several axes must be given as a tuple, and these are a list")
        self.axes = axes_of(None if array.ndim == 0 and isinstance(axis, int) and axis in (0, -1) else axis, array.ndim)
        self.kept = tuple([at for at in range(array.ndim) if at not in self.axes])
        self.length, self._keepdims = product(at_axes(array.shape, self.axes)), keepdims

    def cut(self, items: list[Any] | None) -> list[list[Any]] | None:
        count = product(at_axes(self.array.shape, self.kept))
        return (
            None if items is None else [items[lane * self.length : (lane + 1) * self.length] for lane in range(count)]
        )

    def in_order(self, of: dtype | None = None) -> ndarray:
        lanes = permuted(self.array, self.kept + tuple(sorted(self.axes)))
        return lanes if of in (None, lanes.dtype) else copied(lanes, of=of)

    def require_elements(self, name: str) -> None:
        require(self.length > 0, EMPTY, "{} has no element to choose in an array of shape {}", name, self.array.shape)

    def result(self, of: dtype, contents: "list[Any] | Spread", order: Order = None) -> ndarray:
        """Without an order, it keeps that of the array."""
        rest = permuted(self.array, self.kept)
        made = new(rest.shape, of, contents, common_order([rest], rest.shape) if order is None else order)
        return expand_dims(made, self.axes) if self._keepdims else made


def _total_type(function: ufunc, array: ndarray, stated: Any) -> dtype:
    is_widened = (function is add or function is multiply) and is_integral(array.dtype)
    of = type_or(stated, (UINT64 if array.dtype.kind == "u" else INT64) if is_widened else array.dtype)
    working, result = function._types(of)
    if function.nin != 2 or working is not result:
        _native.give_up(f"numpy.{function.__name__} is not modelled along an axis")
    return result


def _running(function: ufunc, lane: list[Any], of: dtype) -> list[Any] | None:
    kernel, totals = function._kernel_for(of), lane[:1]
    for item in lane[1:]:
        totals.append(None if kernel is None or totals[-1] is None else cell(kernel(totals[-1], item), of))
    return cells(totals, of)


def _folded(function: ufunc, lane: list[Any], of: dtype) -> Any:
    if function is add and len(lane) >= _PAIRWISE_FROM and of.kind == "f" and cells(lane, INT64) != lane:
        return None
    totals = _running(function, lane, of) if lane else [function.identity]
    return None if totals is None else totals[-1]


def _spread_of_totals(function: ufunc, lanes: Lanes, of: dtype, is_running: bool) -> Spread:
    spread, count = cast_spread(spread_of(lanes.array), lanes.array.dtype, of), lanes.length
    bounds, is_sure = spread.limits(of), _native.holds(count > 0)
    if function in (maximum, minimum) or (function in (logical_or, logical_and) and is_sure):
        if spread.kind == EXACT and bounds is not None and not lanes.kept and not is_running:
            return uniform(bounds[function is maximum or function is logical_or])
        return spread.loosely()
    if bounds is None:
        return ANYTHING
    if function in (logical_or, logical_and):
        return spread if spread.kind == UNIFORM and _native.holds(bounds[0] == function.identity) else ANYTHING
    if function is add and is_integral(of):
        if spread.kind == UNIFORM and not is_running:
            return uniform(cell(bounds[0] * count, of))
        lo, hi = bounds[0] * count, bounds[1] * count
        return fitted(
            between(_native.min(lo, bounds[0]), _native.max(hi, bounds[1])) if is_running else between(lo, hi), of
        )
    if function not in (add, multiply) or not _native.holds(bounds[0] >= 0):
        return ANYTHING
    return fitted(between(0, 1) if function is multiply and _native.holds(bounds[1] <= 1) else NOT_NEGATIVE, of)


def _reduced(function: ufunc, lanes: Lanes, stated: Any = None, initial: Any = None) -> ndarray:
    of = _total_type(function, lanes.array, stated)
    if function.identity is None and initial is None:
        lanes.require_elements(function.__name__)
    listed = lanes.cut(values(lanes.in_order(of)))
    if initial is not None and function.identity is None and lanes.length == 0:
        return lanes.result(of, uniform(cell(initial, of)))
    items = None if listed is None else cells([_folded(function, lane, of) for lane in listed], of)
    made = lanes.result(of, _spread_of_totals(function, lanes, of, False) if items is None else items)
    return made if initial is None else function.apply((made, converted(initial, of)))


def _given_back(result: ndarray, out: Any) -> Any:
    if out is None:
        return unwrapped(result)
    require(
        as_array(out).shape == result.shape,
        SIZES,
        "out has shape {}, and the result {}",
        as_array(out).shape,
        result.shape,
    )
    return put_out(result, out, "unsafe")


class _AlongAxes:
    def reduce(
        self: Any,
        array: ArrayLike,
        axis: Any = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
    ) -> Any:
        return _given_back(_reduced(self, Lanes(array, axis, keepdims), dtype, initial), out)

    def accumulate(self: Any, array: ArrayLike, axis: int = 0, dtype: Any = None, out: Any = None) -> Any:
        if as_array(array).ndim == 0:
            raise TypeError("cannot accumulate an array without axes")
        lanes = Lanes(array, axis_of(axis, as_array(array).ndim))
        source, of = lanes.array, _total_type(self, lanes.array, dtype)
        listed = lanes.cut(values(lanes.in_order(of)))
        items = (
            None
            if listed is None
            else cells([total for lane in listed for total in _running(self, lane, of) or [None] * len(lane)], of)
        )
        contents = _spread_of_totals(self, lanes, of, True) if items is None else items
        return _given_back(
            new(source.shape, of, contents, common_order([source], source.shape), lanes.kept + lanes.axes), out
        )

    def at(self: Any, a: ndarray, indices: Any, b: ArrayLike = None, /) -> None:
        # A place may be picked more than once.
        picked = as_array(get_item(a, indices))
        result = self.apply((picked, b)[: self.nin])
        set_item(a, indices, new(result.shape, result.dtype, ANYTHING))


_native.extend(ufunc, _AlongAxes)


def _totaller(function: ufunc) -> Any:
    def total(
        a: ArrayLike, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False, initial: Any = None
    ) -> Any:
        return _given_back(_reduced(function, Lanes(a, axis, keepdims), dtype, initial), out)

    return total


def _chooser(function: ufunc) -> Any:
    def choose(a: ArrayLike, axis: Any = None, out: Any = None, keepdims: bool = False, initial: Any = None) -> Any:
        return _given_back(_reduced(function, Lanes(a, axis, keepdims), None, initial), out)

    return choose


def _accumulator(function: Any) -> Any:
    def accumulate(a: ArrayLike, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
        return function.accumulate(
            flat(a) if axis is None else with_rank(a, 1), 0 if axis is None else axis, dtype, out
        )

    return accumulate


def _strict_lanes(a: ArrayLike, axis: Any, keepdims: bool) -> Lanes:
    axes_of(axis, as_array(a).ndim)
    return Lanes(a, axis, keepdims)


def _real_type(array: ndarray) -> dtype:
    return FLOAT64 if is_integral(array.dtype) else array.dtype


def _within(lanes: Lanes, of: dtype) -> Spread:
    """Of values between the least and the greatest of each lane."""
    return (
        cast_spread(spread_of(lanes.array), lanes.array.dtype, of).loosely()
        if _native.holds(lanes.length > 0)
        else ANYTHING
    )


def _mean(lanes: Lanes, stated: Any = None) -> ndarray:
    of = type_or(stated, _real_type(lanes.array))
    if values(lanes.array) is None:
        within = _within(lanes, of)
        return lanes.result(of, ANYTHING if within.kind == DATA else within)
    return converted(divide.apply((_reduced(add, lanes, of), lanes.length)), of)


def mean(a: ArrayLike, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return _given_back(_mean(_strict_lanes(a, axis, keepdims), dtype), out)


def _variance(is_root: bool) -> Any:
    def variance(
        a: ArrayLike, axis: Any = None, dtype: Any = None, out: Any = None, ddof: float = 0, keepdims: bool = False
    ) -> Any:
        lanes = _strict_lanes(a, axis, keepdims)
        of = as_real(type_or(dtype, _real_type(lanes.array)))
        is_defined = _native.holds(lanes.length > ddof)
        if values(lanes.array) is None or of is not FLOAT64 or not is_defined:
            return _given_back(lanes.result(of, fitted(NOT_NEGATIVE, of) if is_defined else ANYTHING), out)
        squares = square.apply((subtract.apply((lanes.array, _mean(Lanes(lanes.array, axis, True), of))),))
        result = divide.apply((_reduced(add, Lanes(squares, axis, keepdims)), lanes.length - ddof))
        return _given_back(sqrt.apply((result,)) if is_root else result, out)

    return variance


def average(a: ArrayLike, axis: Any = None, weights: ArrayLike = None, *, keepdims: bool = False) -> Any:
    lanes = _strict_lanes(a, axis, keepdims)
    array = lanes.array
    if weights is None:
        if lanes.kept and product(at_axes(array.shape, lanes.kept)) == 0:
            raise ZeroDivisionError("average() would give no element")
        return unwrapped(_mean(lanes))
    scales = as_array(weights)
    if scales.shape != array.shape:
        if axis is None:
            raise TypeError(f"weights of shape {[*scales.shape]} need an axis in an array of shape {[*array.shape]}")
        require(
            scales.shape == at_axes(array.shape, lanes.axes),
            SIZES,
            "weights of shape {} do not fit the axes {} of {}",
            scales.shape,
            lanes.axes,
            array.shape,
        )
        scales = expand_dims(permuted(scales, sorted(range(scales.ndim), key=lambda at: lanes.axes[at])), lanes.kept)
    of = common_type([_real_type(array), scales.dtype], [])
    totals = _reduced(add, Lanes(scales, axis, keepdims), of)
    listed, bounds = values(totals), spread_of(scales).limits(scales.dtype)
    if listed is not None and 0 in listed:
        raise ZeroDivisionError("the weights add up to 0")
    if (
        listed is None
        and spread_of(scales).kind != DATA
        and not (bounds and _native.holds((bounds[0] > 0) & (lanes.length > 0)))
    ):
        _native.unmodelled("whether these weights add up to 0")()
    return divide(_reduced(add, Lanes(multiply.apply((array, converted(scales, of))), axis, keepdims)), totals)


def median(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
    lanes = _strict_lanes(a, axis, keepdims)
    of, listed = _real_type(lanes.array), lanes.cut(fixed_values(lanes.in_order()))
    middle = (lanes.length - 1) // 2, lanes.length // 2
    items = (
        cells([(lane[middle[0]] + lane[middle[1]]) / 2 for lane in map(sorted, listed)], of)
        if listed and lanes.length
        else None
    )
    return unwrapped(lanes.result(of, _within(lanes, of) if items is None else items))


def _quantiles(most: int) -> Any:
    def quantile(a: ArrayLike, q: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        lanes, levels = _strict_lanes(a, axis, keepdims), as_array(q)
        bounds = spread_of(levels).limits(levels.dtype)
        if bounds is None or lanes.array.dtype is BOOL or lanes.array.dtype.kind == "c" or levels.ndim > 1:
            _native.give_up("these quantiles are not modelled")
        if spread_of(levels).kind <= EXACT and (bounds[0] < 0 or bounds[1] > most):
            raise ValueError(f"a level must lie between 0 and {most}")
        require(lanes.length > 0, (IndexError, "small"), "an array of shape {} has no quantiles", lanes.array.shape)
        of = common_type(
            [
                _real_type(lanes.array),
                *([] if isinstance(q, (int, float)) and not _native.is_numpy(q) else [_real_type(levels)]),
            ],
            [],
        )
        one = lanes.result(of, ANYTHING)
        return unwrapped(new(levels.shape + one.shape, of, _within(lanes, of), None))

    return quantile


def ptp(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
    lanes = Lanes(a, axis, keepdims)
    return subtract(_reduced(maximum, lanes), _reduced(minimum, lanes))


def _position_of_extreme(is_max: bool) -> Any:
    def position(a: ArrayLike, axis: int | None = None, *, keepdims: bool = False) -> Any:
        lanes = Lanes(a, None if axis is None else axis_of(axis, max(as_array(a).ndim, 1)), keepdims)
        lanes.require_elements("argmax" if is_max else "argmin")
        listed = lanes.cut(fixed_values(lanes.in_order()))
        if listed is None:
            return unwrapped(lanes.result(INT64, between(0, lanes.length - 1), ROWS))
        return unwrapped(lanes.result(INT64, [lane.index(max(lane) if is_max else min(lane)) for lane in listed], ROWS))

    return position


def count_nonzero(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
    if axis is None and not keepdims:
        return _native.as_numpy(nonzero_count(as_array(a)))
    return unwrapped(_reduced(add, Lanes(converted(as_array(a), BOOL), axis, keepdims)))


def total(
    a: ArrayLike, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False, initial: Any = None
) -> Any:
    lanes = Lanes(a, axis, keepdims)
    # The sum of a mask is the length of what it picks.
    if lanes.array.dtype is BOOL and axis is dtype is out is initial is None and not keepdims:
        return count_nonzero(lanes.array)
    return _given_back(_reduced(add, lanes, dtype, initial), out)


def trace(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None) -> Any:
    return total(diagonal(a, offset, axis1, axis2), -1, dtype)


def _skipping_nans(function: Any) -> Any:
    def skip_nans(a: ArrayLike, *args: Any, **kwargs: Any) -> Any:
        array = as_array(a)
        if array.ndim == 0 or (function.__name__ == "quantile" and array.size == 0):
            _native.give_up("skipping NaNs in a single number or in none is not modelled")
        is_clean = is_integral(array.dtype) or fixed_values(array) is not None
        return function(
            array if is_clean else new(array.shape, array.dtype, ANYTHING, common_order([array], array.shape)),
            *args,
            **kwargs,
        )

    return skip_nans


# These are methods too, and NumPy hands them over to an object that has a method of their name.
METHODS = {
    "all": _chooser(logical_and),
    "any": _chooser(logical_or),
    "argmax": _position_of_extreme(True),
    "argmin": _position_of_extreme(False),
    "cumprod": _accumulator(multiply),
    "cumsum": _accumulator(add),
    "max": _chooser(maximum),
    "mean": mean,
    "min": _chooser(minimum),
    "prod": _totaller(multiply),
    "std": _variance(True),
    "sum": total,
    "trace": trace,
    "var": _variance(False),
}
REDUCTIONS = METHODS | {
    "amax": METHODS["max"],
    "amin": METHODS["min"],
    "average": average,
    "count_nonzero": count_nonzero,
    "median": median,
    "percentile": _quantiles(100),
    "ptp": ptp,
    "quantile": _quantiles(1),
}
for _name in "cumprod cumsum max mean median min percentile prod quantile std sum var".split():  # noqa: SIM905
    REDUCTIONS[f"nan{_name}"] = _skipping_nans(REDUCTIONS[_name])
