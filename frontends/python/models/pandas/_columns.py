"""What is known of the cells of a column. A column never changes, and leaves its length to the table that holds it."""

import math
from typing import Any

import _native
from numpy._array import fixed_values, new, spread_of
from numpy._array import values as elements
from numpy._contents import ANYTHING, BOUNDED, DATA, EXACT, GIVEN, Spread, any_element, between, cast_spread, merged
from numpy._conversion import as_array, boxed, of_number, unwrapped
from numpy._types import BOOL, FLOAT64, INT64, OBJECT, OF_PYTHON, TEXT, is_numeric, promoted

from ._untyped import UntypedArray

np: Any = _native.import_module("numpy")

NUMBERS, TEXTS, DATES, OBJECTS, UNTYPED = "numbers", "text", "dates", "objects", "of an absent file"
# A value, which is None for a missing one, and how often it occurs. A value may be listed again.
Counts = list[tuple[Any, int]]

_MOST_LABELS = 1 << 16
_MOST_BOUNDED = 64


class Column:
    _is_frozen = _is_value = True

    def __init__(
        self,
        kind: str,
        of: Any,
        spread: Any,
        items: list[Any] | None = None,
        counts: Counts | None = None,
        may_miss: bool = False,
        categories: "tuple[Any, ...] | None" = None,
    ) -> None:
        """`of` is NumPy's type. `items` and `counts` have constants only. A categorical column has `categories`."""
        self.kind, self.of, self.spread, self.items, self.counts = kind, of, spread, items, counts
        self.may_miss, self.categories = may_miss, categories

    def with_cells(self, spread: Any, items: list[Any] | None, counts: Counts | None, may_miss: bool) -> "Column":
        return Column(self.kind, self.of, spread, items, counts, may_miss, self.categories)


class Moment:
    """Stands for each date in an array."""

    _is_frozen = True


ANY_DATES = Column(DATES, OBJECT, Spread(BOUNDED, among=[Moment()]))
ANY_TEXTS = Column(TEXTS, OBJECT, ANYTHING)
ANY_UNTYPED = Column(UNTYPED, _native.unknown_value("what type a column of an absent table has is not known"), ANYTHING)
ANY_FLAGS = Column(NUMBERS, BOOL, ANYTHING)
ANY_OBJECTS = Column(OBJECTS, OBJECT, ANYTHING, may_miss=True)


def numbers(of: Any, spread: Any, may_miss: bool = False) -> Column:
    return Column(NUMBERS, of, spread, may_miss=may_miss)


def is_missing(value: Any) -> bool:
    return value is None or (_native.is_a(value, float) and _native.is_constant(value) and value != value)


def is_plain(value: Any) -> bool:
    """Whether it can be compared without splitting cases."""
    if not _native.is_known(value):
        return False
    return _native.is_constant(value) if isinstance(value, (int, float)) else value is None or isinstance(value, str)


def tally(column: Column) -> dict[Any, int] | None:
    """In the order of their first rows."""
    found: dict[Any, int] = {}
    if column.counts is not None:
        for value, count in column.counts:
            found[value] = found.get(value, 0) + count
    for value in column.items or () if column.counts is None else ():
        found[value] = found.get(value, 0) + 1
    return None if column.counts is None and column.items is None else found


def _kind_of(values: list[Any], may_miss: bool) -> tuple[str, Any]:
    if values and all([isinstance(value, str) for value in values]):
        return TEXTS, OBJECT
    if values and all([_native.is_a(value, Moment) or _is_date(value) for value in values]):
        return DATES, OBJECT
    if not all([isinstance(value, (int, float, np.number)) for value in values]):
        return OBJECTS, OBJECT
    flags = [isinstance(value, bool) for value in values]
    if any(flags) and (may_miss or not all(flags)):
        return OBJECTS, OBJECT
    kind = _native.kind_of_numbers(values)
    of = OF_PYTHON[kind] if kind is not None else as_array(values).dtype
    return NUMBERS, FLOAT64 if may_miss and of.kind != "f" else of


def _is_date(value: Any) -> bool:
    return not isinstance(value, (int, float)) and _native.defines(type(value), "isoformat")


def _of_distinct(values: list[Any], items: list[Any] | None, counts: Counts | None, is_whole: bool) -> Column:
    """`is_whole` if each of the values is surely there."""
    if not all([_native.is_known(one) or _native.is_float(one) or _native.is_unknown_text(one) for one in values]):
        return Column(OBJECTS, _native.unmodelled("the type of a column of unknown values"), ANYTHING, may_miss=True)
    present = [value for value in values if not (_native.is_known(value) and is_missing(value))]
    may_miss = len(present) < len(values)
    kind, of = _kind_of(present, may_miss)
    if kind == DATES:
        return ANY_DATES.with_cells(ANY_DATES.spread, None, None, may_miss)
    if kind != NUMBERS:
        return Column(kind, of, Spread(BOUNDED, among=present), items, counts, may_miss)
    spread = ANYTHING if may_miss or not present else _spread_among(present, of)
    return Column(kind, of, spread if is_whole else spread.loosely(), items, counts, may_miss)


def of_counts(counts: Counts) -> Column:
    return _of_distinct([value for value, _ in counts], None, counts, True)


def of_values(values: list[Any]) -> Column:
    """With the type that pandas infers. The list may be of symbolic length."""
    if _native.has_runs(values) or not all([is_plain(value) for value in values]):
        return _of_distinct([value for value, _ in _native.runs(values)], None, None, False)
    items = [None if value != value else value for value in values]
    # A set would take 1, 1.0 and True for one value.
    distinct = [value for _, value in dict.fromkeys([(type(value), value) for value in items])]
    return _of_distinct(distinct, items, None, True)


def _spread_among(values: list[Any], of: Any) -> Any:
    """A value that data decides may be another in each row. Bounds are kept for those that may be labels."""
    if not _native.values_vary(values):
        return spread_of(as_array(values).astype(of))
    are_integers = of.kind == "i" and len(values) <= _MOST_BOUNDED and _native.kind_of_numbers(values) is int
    if not are_integers or not all([_native.holds((value >= 0) & (value < _MOST_LABELS)) for value in values]):
        return ANYTHING
    lo, hi = 0, _MOST_LABELS
    while lo < hi:
        middle = (lo + hi) // 2
        lo, hi = (lo, middle) if all([_native.holds(value <= middle) for value in values]) else (middle + 1, hi)
    return between(0, hi)


def of_scalar(value: Any, rows: int) -> Column:
    if is_plain(value) and _native.is_constant(rows):
        return of_counts([(None if is_missing(value) else value, rows)])
    return _of_distinct([value], None, None, True)


def of_array(line: Any, may_miss: bool = False) -> Column:
    """An array's floats are taken to be there, unless they are known."""
    if is_numeric(line.dtype):
        items, known = fixed_values(line), elements(line) if line.dtype.kind == "f" else None
        if items is None and any([is_missing(value) for value in known or [spread_of(line).value(line.dtype) or 0]]):
            return numbers(line.dtype, ANYTHING, True)
        return Column(NUMBERS, line.dtype, spread_of(line), items and [*items], None, may_miss and items is None)
    items = elements(line)
    among = spread_of(line).among
    if items is None and not among:
        return ANY_TEXTS if line.dtype is TEXT else ANY_OBJECTS
    column = _of_distinct(among, None, None, False) if items is None else of_values(items)
    return as_objects(column) if column.kind == NUMBERS else column


def listed(column: Column) -> list[Any] | None:
    """Its cells as a program sees them."""
    items, counts = column.items, column.counts
    if items is None and counts is not None and len(counts) == 1 and counts[0][1] <= INT64._most_listed:
        items = [counts[0][0] for _ in range(counts[0][1])]
    if items is None or column.kind == OBJECTS or not (column.may_miss or column.of.kind == "f"):
        return items
    return [math.nan if item is None else item * 1.0 if column.kind == NUMBERS else item for item in items]


def _candidates(column: Column) -> list[Any] | None:
    among = column.spread.among
    if column.kind == TEXTS and not among:
        among = [_native.unknown_text("the text in a table")]
    return [*among, math.nan] if among and column.may_miss else among


def array_of(column: Column, rows: int) -> Any:
    if column.kind == UNTYPED:
        return UntypedArray((rows,))
    if column.kind != NUMBERS:
        items = listed(column)
        return new((rows,), column.of, Spread(BOUNDED, among=_candidates(column)) if items is None else [*items])
    # Floats from a file stay the user's data.
    is_listed = column.items is not None and column.spread.kind != DATA and rows <= column.of._most_listed
    return new((rows,), column.of, [*(listed(column) or ())] if is_listed else column.spread)


def cell_at(column: Column, position: int, is_numpys: bool = True) -> Any:
    """Iteration gives Python's numbers, and indexing NumPy's."""
    if column.kind == UNTYPED:
        return _native.unknown_value("what a cell of an absent table holds is not known")
    if column.kind == DATES:
        return _native.import_module("pandas._dates").any_timestamp()
    has_items = column.items is not None and (column.of.kind != "f" or _native.is_constant(position))
    if has_items:
        value = (column.items or [])[position]
        if column.may_miss and column.kind != OBJECTS and value is None:
            value = math.nan
        if column.kind != NUMBERS:
            return value
        return unwrapped(of_number(value, column.of)) if is_numpys else value * 1.0 if column.of.kind == "f" else value
    if column.kind != NUMBERS:
        among = _candidates(column) or _native.give_up("the objects in this column are not followed")
        return among[_native.any_int(0, len(among) - 1)]
    spread = column.spread.part()
    if is_numpys and spread.kind == DATA and column.of is not FLOAT64:
        return boxed(new((), column.of, spread))
    return unwrapped(new((), column.of, spread)) if is_numpys else any_element(spread, column.of)


def cells_of(column: Column, rows: int) -> list[Any]:
    items = listed(column)
    return [cell_at(column, row, False) for row in range(rows)] if items is None else [*items]


def mapped(column: Column, function: Any) -> Column | None:
    """For a function of our own, which gets None for a missing value. None unless the cells are known."""
    found = tally(column)
    if found is None:
        return None
    results = {value: function(value) for value in found}
    if not all([is_plain(results[value]) for value in results]):
        return _of_distinct([results[value] for value in results], None, None, False)
    counts = [(None if is_missing(results[value]) else results[value], found[value]) for value in found]
    images = dict(zip(found, [value for value, _ in counts], strict=True))
    items = None if column.items is None else [images[item] for item in column.items]
    return _of_distinct([value for value, _ in counts], items, counts, True)


def flags(column: Column, test: Any) -> Column:
    found = mapped(column, test)
    return ANY_FLAGS if found is None or found.of is not BOOL else found


def missing_flags(column: Column, rows: int) -> Column:
    return flags(column, lambda value: value is None) if column.may_miss else of_scalar(False, rows)


def as_objects(column: Column) -> Column:
    if column.kind != NUMBERS:
        return Column(
            OBJECTS, OBJECT, Spread(BOUNDED, among=_candidates(column)), column.items, column.counts, column.may_miss
        )
    found = tally(column)
    among = None if found is None else [math.nan if value is None else value for value in found]
    return Column(OBJECTS, OBJECT, Spread(BOUNDED, among=among), column.items, column.counts, column.may_miss)


def common_type(columns: list[Column]) -> Any:
    """That of the array which holds them all. Unlike NumPy, pandas mixes no booleans with numbers."""
    types = [*dict.fromkeys([column.of for column in columns])]
    if len(types) > 1 and (BOOL in types or OBJECT in types):
        return OBJECT
    found = types[0] if types else FLOAT64
    for other in types:
        found = promoted(found, other)
    return found


def common_spread(columns: list[Column], of: Any, keeps_all: bool) -> Any:
    if of is OBJECT:
        return merged([as_objects(column).spread for column in columns], of, False)
    spreads = [*dict.fromkeys([column.spread for column in columns])]
    if GIVEN in spreads and of.kind == "f":
        return GIVEN
    spreads = [cast_spread(column.spread, column.of, of) for column in columns]
    return spreads[0] if len(spreads) == 1 else merged(spreads, of, keeps_all) if spreads else ANYTHING


def joined(columns: list[Column], keeps_all: bool = True) -> Column:
    """One below the other. Without `keeps_all`, it has some of the cells of each."""
    if len(columns) == 1 and keeps_all:
        return columns[0]
    typed = [one for one in columns if not one.may_miss or [*(tally(one) or ())] != [None]] or columns
    if len(typed) < len(columns) and typed[0].kind != NUMBERS:  # Missing values alone take on the others' type.
        columns = [
            one if one in typed else typed[0].with_cells(typed[0].spread, one.items, one.counts, True)
            for one in columns
        ]
    of, kinds = common_type(columns), {column.kind for column in columns}
    kind = NUMBERS if of is not OBJECT else columns[0].kind if len(kinds) == 1 and NUMBERS not in kinds else OBJECTS
    if any([column.categories is not None for column in columns]):
        _native.give_up("joining categorical columns is not modelled")
    items = counts = None
    if keeps_all and all([listed(column) is not None for column in columns]):
        items = [None if is_missing(item) else item for column in columns for item in listed(column) or ()]
    elif keeps_all and all([tally(column) is not None for column in columns]):
        counts = [pair for column in columns for pair in (tally(column) or {}).items()]
    if kind in (NUMBERS, OBJECTS):
        spread = common_spread(columns, of, keeps_all)
    else:
        spread = merged([column.spread for column in columns], of, False)
    return Column(kind, of, spread, items, counts, any([column.may_miss for column in columns]))


def progression(start: int, step: int, rows: int) -> Column:
    last = start + (rows - 1) * step
    is_few = _native.are_fixed((start, step, rows)) and rows <= INT64._most_listed
    spread = between(*((start, last) if step > 0 else (last, start)), EXACT)
    return Column(NUMBERS, INT64, spread, [*range(start, last + step, step)] if is_few else None)
