"""What is known of the elements in an array's memory: a list of them all, a `Line`, or else their `Spread`."""

import math
from typing import Any

import _native

from ._types import BOOL, FLOAT32, FLOAT64, OBJECT, TEXT, UINT64, dtype, is_integral, is_numeric

Bounds = tuple[Any, Any]

UNIFORM = 0  # Each element is the lower bound.
EXACT = 1  # Both bounds occur.
DRAWN = 2  # Chance can make any element either bound.
BOUNDED = 3
DATA = 4  # The user's, which are taken to be valid as indices and as probabilities.

_LARGEST_UNFOLLOWED = 1 << 48
_EXACT_IN_DOUBLES = 1 << 53
_EXACT_IN_HALVES = 2048


class Spread:
    _is_frozen = _is_value = True

    def __init__(self, kind: int, bounds: Bounds | None = None, age: int = 0, among: list[Any] | None = None) -> None:
        """`age` counts the steps of arithmetic behind the bounds. An array of objects holds some of `among`."""
        self.kind, self.bounds, self.age, self.among = kind, bounds, age, among

    def part(self) -> "Spread":
        """Of some of the elements."""
        return self.loosely() if self.kind == EXACT else self

    def loosely(self) -> "Spread":
        """Of values that lie between the elements, or that were picked by their size."""
        return Spread(BOUNDED, self.bounds, self.age, self.among) if self.kind in (EXACT, DRAWN) else self

    def value(self, of: dtype) -> Any:
        """That of every element, or None."""
        return cell(self.bounds[0], of) if self.kind == UNIFORM and self.bounds is not None else None

    def limits(self, of: dtype) -> Bounds | None:
        """Bounds that one can compute with."""
        if self.bounds is None:
            return of._range if is_integral(of) and of.itemsize <= 2 else None
        lo, hi = self.bounds
        return self.bounds if _is_limit(lo) and _is_limit(hi) else None

    def integer_limits(self, of: dtype) -> Bounds:
        lowest, highest = of._range or (0, 0)
        return self.limits(of) or (_native.max(lowest, -_LARGEST_UNFOLLOWED), _native.min(highest, _LARGEST_UNFOLLOWED))


class Line:
    """Integers that grow evenly with their place in memory."""

    _is_frozen = _is_value = True

    def __init__(self, start: int, step: int) -> None:
        self.start, self.step = start, step


ANYTHING, GIVEN, NOT_NEGATIVE = Spread(BOUNDED), Spread(DATA), Spread(BOUNDED, (0.0, math.inf))


def _is_limit(value: Any) -> bool:
    return _native.is_known(value) and (isinstance(value, int) or (is_fixed(value) and value == value))


def is_fixed(*numbers: Any) -> bool:
    return _native.are_fixed(numbers)


def uniform(value: Any) -> Spread:
    if value is None or not _native.is_known(value):
        return ANYTHING
    return (
        Spread(UNIFORM, (value + 0, value + 0)) if isinstance(value, (int, float)) else Spread(BOUNDED, among=[value])
    )


def between(lo: Any, hi: Any, kind: int = BOUNDED, age: int = 0) -> Spread:
    if not (_is_limit(lo) and _is_limit(hi)):
        return GIVEN if kind == DATA else ANYTHING
    return Spread(UNIFORM if _native.holds(lo == hi) else kind, (lo + 0, hi + 0), age)


def hull(numbers: list[Any]) -> Bounds | None:
    """The least and the greatest."""
    kind = _native.kind_of_numbers(numbers)
    if kind is None or not numbers or (kind is float and not _native.are_fixed(numbers)):
        return None
    lo = hi = numbers[0] + 0
    for value in numbers:
        if kind is not float:
            lo, hi = _native.min(lo, value + 0), _native.max(hi, value + 0)
        elif value != value:
            return None
        else:
            lo, hi = value if value < lo else lo, value if value > hi else hi
    return lo, hi


def spread_of_items(items: list[Any], of: dtype) -> Spread:
    if not is_numeric(of):
        return Spread(BOUNDED, among=[*items])
    if len(items) == 1:
        return uniform(items[0])
    bounds = hull(items)
    return ANYTHING if bounds is None else between(*bounds, EXACT)


def merged(spreads: list[Spread], of: dtype, keeps_all: bool) -> Spread:
    """Of elements from each of these. `keeps_all` if all of them are surely there."""
    if not is_numeric(of):
        is_listed = all([spread.among is not None for spread in spreads])
        return Spread(BOUNDED, among=[item for spread in spreads for item in spread.among or ()] if is_listed else None)
    kinds = [spread.kind for spread in spreads]
    limits = [spread.limits(of) for spread in spreads]
    bounds = hull([end for pair in limits for end in pair or (None,)])
    # Zeros are as valid as any data.
    if DATA in kinds and all([one.kind == DATA or _native.holds(one.value(of) == 0) for one in spreads]):
        return Spread(DATA, bounds)
    if bounds is None:
        return ANYTHING
    kind = BOUNDED
    if keeps_all and max(kinds) <= EXACT:
        kind = EXACT
    elif all([one.kind == DRAWN and _native.holds(one.bounds == bounds) for one in spreads]):
        kind = DRAWN
    return between(*bounds, kind, max([spread.age for spread in spreads]))


def _as_float(value: Any, of: dtype) -> Any:
    if isinstance(value, int) and is_fixed(value) and not -_EXACT_IN_DOUBLES <= value <= _EXACT_IN_DOUBLES:
        return None
    real = _native.float(value)
    if of is FLOAT64 or of is FLOAT32:
        return real if of is FLOAT64 else _native.to_single(real)
    is_small = of.kind == "f" and is_fixed(real) and -_EXACT_IN_HALVES <= real <= _EXACT_IN_HALVES
    return real if is_small and real == _native.trunc(real) else None


def cell(value: Any, of: dtype) -> Any:
    """A number as an element of a type. None if we do not follow it there."""
    if of is OBJECT or of is TEXT:
        return value
    if value is None or not _native.is_known(value):
        return None
    if of._range is None:
        return _as_float(value, of)
    if of is BOOL:
        return _native.truth(value)
    lowest, highest = of._range
    if isinstance(value, float):
        # A float that does not fit gives what the processor makes of it.
        if is_fixed(value) and not -_EXACT_IN_DOUBLES < value < _EXACT_IN_DOUBLES:
            return None
        whole = _native.trunc(value)
        return whole if _native.holds((whole >= lowest) & (whole <= highest)) else None
    value = _native.trunc(value)
    if of.itemsize == 8:  # Sizes are taken to fit, as their arrays would not fit in memory first.
        return value if _native.holds(value >= lowest) or (lowest < 0 and not is_fixed(value)) else None
    return (
        value
        if _native.holds((value >= lowest) & (value <= highest))
        else (value - lowest) % (highest - lowest + 1) + lowest
    )


def cells(items: "list[Any] | None", of: dtype) -> list[Any] | None:
    found = None if items is None else [cell(item, of) for item in items]
    return found if found is None or not is_numeric(of) or _native.kind_of_numbers(found) is not None else None


def fitted(spread: Spread, of: dtype) -> Spread:
    """For bounds that were computed as Python would, and that the type may not hold."""
    if spread.bounds is None:
        return spread
    lo, hi = spread.bounds
    if spread.kind == UNIFORM:
        return uniform(cell(lo, of))
    if of is BOOL:
        if _native.holds((lo > 0) | (hi < 0)):
            return uniform(True)
        return spread if isinstance(lo + hi, int) and _native.holds((lo == 0) & (hi == 1)) else ANYTHING
    if of.kind == "c":
        return between(None, None, spread.kind)
    if of._range is None:
        return between(cell(lo, of), cell(hi, of), spread.kind, spread.age)
    kind = BOUNDED if spread.kind == DRAWN and isinstance(hi, float) else spread.kind
    if isinstance(lo + hi, float):
        lo, hi = cell(lo, of), cell(hi, of)
    fits = lo is not None and hi is not None and _native.holds((lo >= of._range[0]) & (hi <= of._range[1]))
    return between(lo, hi, kind, spread.age) if fits else between(None, None, kind)


def cast_spread(spread: Spread, source: dtype, target: dtype) -> Spread:
    if source is target:
        return spread
    if not is_numeric(source) or not is_numeric(target):
        _native.give_up("converting text or objects is modelled only where an array's elements are known")
    if spread.kind == UNIFORM:
        return uniform(cell(spread.value(source), target))
    bounds = spread.limits(source)
    if bounds is None:
        is_kept = spread.kind == DATA or (spread.bounds is None and source.kind == target.kind == "f")
        return Spread(spread.kind) if is_kept else ANYTHING
    return fitted(Spread(spread.kind, bounds, spread.age), target)


def any_element(spread: Spread, of: dtype) -> Any:
    """As one of Python's values. Another read of the same element may differ, so none counts as a draw."""
    if not is_numeric(of):
        if not spread.among:
            _native.give_up("the objects in this array are not followed")
        return spread.among[_native.any_int(0, len(spread.among) - 1)]
    value = spread.value(of)
    if value is not None:
        return value
    if of.kind == "c":
        _native.give_up("complex numbers of Python's are not modelled")
    if not is_integral(of):
        return _native.any_float()
    if of is UINT64 and spread.bounds is None:
        _native.give_up("an integer of type uint64 that may have wrapped around is not followed")
    some = _native.any_int(*spread.integer_limits(of))
    return some != 0 if of is BOOL else some
