"""The types of columns, and conversions between them."""

from typing import Any

import _native
from numpy._contents import ANYTHING, BOUNDED, DATA, GIVEN, Spread, between, cast_spread, cell, merged, uniform
from numpy._types import BOOL, FLOAT64, INT64, OBJECT, is_numeric, sized, type_named

from ._columns import (
    ANY_TEXTS,
    DATES,
    NUMBERS,
    OBJECTS,
    TEXTS,
    UNTYPED,
    Column,
    as_objects,
    is_plain,
    mapped,
    np,
    numbers,
    of_values,
    tally,
)
from ._releases import IS_THIRD
from ._rows import without_missing
from ._untyped import assume_numbers


class ExtensionDtype:
    _is_frozen = True

    def __init__(self, name: str, kind: str, *other_names: Any) -> None:
        self.name, self.kind, self._names = name, kind, (name, *other_names)

    def __eq__(self, other: object) -> bool:
        return other is self or other in self._names

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name


TEXT_TYPE = ExtensionDtype("str", "O", "string", str) if IS_THIRD else OBJECT
CATEGORY = ExtensionDtype("category", "O")


def dtype_of(column: Column) -> Any:
    if column.categories is not None:
        return CATEGORY
    if column.kind == DATES:
        return _native.unmodelled("the type of a column of dates")
    return TEXT_TYPE if column.kind == TEXTS else column.of


def names_text(spec: Any) -> bool:
    return spec is str or (spec is TEXT_TYPE and IS_THIRD) or (isinstance(spec, str) and spec in ("str", "string"))


def is_of_type(column: Column, spec: Any) -> bool:
    """As `select_dtypes` asks."""
    if _native.is_text(spec, "category") or column.categories is not None:
        return _native.is_text(spec, "category") and column.categories is not None
    if isinstance(spec, str) and spec.startswith("datetime"):
        return column.kind == DATES
    if spec is np.number or _native.is_text(spec, "number"):
        return column.of.kind in "iufc"
    if names_text(spec):
        return column.kind == TEXTS
    if spec in (int, float, "int", "float"):
        return column.of.kind == ("i" if spec in (int, "int") else "f") and column.of.itemsize >= 4
    return column.kind != DATES and np.issubdtype(column.of, spec)


def categories_of(column: Column) -> tuple[Any, ...]:
    found = tally(column)
    if found is None:
        _native.give_up("which values this column holds is not followed")
    return tuple(sorted([value for value in found if value is not None]))


def codes_of(column: Column, categories: tuple[Any, ...], of: Any = INT64) -> Column:
    codes = {value: code for code, value in enumerate(categories)}
    known = mapped(column, lambda value: codes.get(value, -1))
    return _retyped(known or numbers(INT64, between(-int(column.may_miss), len(categories) - 1)), of)


def type_of_codes(categories: tuple[Any, ...]) -> Any:
    return sized("i", 1 if len(categories) < 127 else 2)


def _retyped(column: Column, of: Any) -> Column:
    spread = cast_spread(column.spread, column.of, of)
    if column.of.kind == "f" and of.kind == "f":
        return Column(NUMBERS, of, spread, None if of is not FLOAT64 else column.items, None, column.may_miss)
    known = mapped(column, lambda value: cell(value, of)) if tally(column) is not None else None
    if known is None or known.may_miss:
        return numbers(of, spread)
    return Column(NUMBERS, of, known.spread if spread.kind == DATA else spread, known.items, known.counts)


def _number_in(value: Any, of: Any) -> Any:
    if not isinstance(value, str):
        return value
    number = _native.float(value) if of.kind == "f" else _native.parse_int(value, 10)
    if number is None:
        raise ValueError(f"a column holds text that is no number of type {of.name}")
    return number


def _parsed(column: Column, of: Any) -> Column:
    known = None if column.kind == DATES or of is BOOL else mapped(column, lambda value: _number_in(value, of))
    if known is None or known.kind != NUMBERS:
        _native.give_up("converting text or objects to numbers is modelled only where they are known")
    return known


def cast(column: Column, spec: Any) -> Column:
    if _native.is_text(spec, "category"):
        categories = column.categories or categories_of(column)
        return Column(column.kind, column.of, column.spread, column.items, column.counts, column.may_miss, categories)
    if names_text(spec):
        keeps_missing = IS_THIRD or _native.is_text(spec, "string")
        is_exact = column.kind in (TEXTS, UNTYPED) or column.of.kind in "iub"
        known = (
            mapped(column, lambda value: None if keeps_missing and value is None else _as_text(value))
            if is_exact
            else None
        )
        return known or ANY_TEXTS.with_cells(ANYTHING, None, None, column.may_miss and keeps_missing)
    of = type_named(spec)
    if not is_numeric(of):
        return as_objects(column)
    if column.kind == UNTYPED:
        assume_numbers()
        return numbers(of, GIVEN)
    source = column if column.kind == NUMBERS else _parsed(column, of)
    if source.may_miss and of.kind in "iu":
        if None in (tally(source) or ()):
            raise ValueError(f"a column with missing values cannot be converted to {of.name}")
        _native.unmodelled("whether a column that is converted to integers has missing values")()
    if source.may_miss and of is BOOL:
        return numbers(BOOL, ANYTHING)
    return source if source.of is of and source.categories is None else _retyped(source, of)


def _as_text(value: Any) -> str:
    return "nan" if value is None else str(value)


def as_numbers(column: Column, coerces: bool) -> Column:
    """As `to_numeric` reads it."""

    def read(value: Any) -> Any:
        whole = _native.parse_int(value, 10) if isinstance(value, str) else value
        if whole is not None or value is None:
            return whole
        return _native.float(value) if coerces else _number_in(value, FLOAT64)

    known = column if column.kind == NUMBERS else mapped(column, read)
    return known or _native.give_up("converting text to numbers is modelled only where it is known")


def filled(column: Column, value: Any) -> Column:
    """With a value in place of each missing one."""
    if not column.may_miss or value is None:
        return column
    own = of_values([value])
    if own.may_miss or column.categories is not None or (own.kind != column.kind and column.kind != OBJECTS):
        _native.give_up("filling a column with a value of another type is not modelled")
    known = mapped(column, lambda one: value if one is None else one) if is_plain(value) else None
    items, counts = (None, None) if known is None else (known.items, known.counts)
    rest = without_missing(column).spread
    if column.kind != NUMBERS:
        spread = Spread(BOUNDED, among=rest.among and [*rest.among, value])
    else:
        spread = GIVEN if rest.kind == DATA else merged([rest, uniform(cell(value, column.of))], column.of, False)
    return column.with_cells(spread, items, counts, False)
