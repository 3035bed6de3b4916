"""What a Series and an Index have in common: one column, and its length."""

from typing import TYPE_CHECKING, Any

import _native
from numpy._array import read_only
from numpy._checks import SIZES, require
from numpy._contents import between
from numpy._types import INT64

from ._casts import cast, dtype_of
from ._columns import (
    ANY_FLAGS,
    NUMBERS,
    OBJECTS,
    UNTYPED,
    Column,
    array_of,
    cell_at,
    cells_of,
    flags,
    is_missing,
    is_plain,
    listed,
    mapped,
    np,
    numbers,
    of_counts,
    of_values,
    tally,
)
from ._releases import IS_THIRD

_MOST_MAPPED = 1024


class _MayBeView:
    """Stands for whether an array may be written to."""

    _is_frozen = True

    def __bool__(self) -> bool:
        _native.give_up("a write to the values of a table, which may be a view of it, is not modelled; copy() them")


_MAY_BE_VIEW = _MayBeView()


def as_possible_view(array: Any) -> Any:
    _native.store(array, "_is_writeable", _MAY_BE_VIEW)
    return array


def exported(array: Any, dtype: Any, copy: bool | None) -> Any:
    return array if dtype is None and not copy else np.array(array, dtype, copy=copy or None)


def distinct(column: Column, rows: int, keeps_missing: bool) -> tuple[Column, Column, int]:
    """Its values in the order of their first rows, how often each occurs, and how many they are."""
    found = tally(column)
    if found is not None:
        keys = [value for value in found if keeps_missing or value is not None]
        values = column.with_cells(column.spread, keys, None, None in keys)
        return values, of_values([found[key] for key in keys]), len(keys)
    bounds = column.spread.limits(column.of) if column.of.kind in "iub" else None
    most = len(column.spread.among or ()) + column.may_miss if column.spread.among else rows
    most = _native.min(rows, most if bounds is None else bounds[1] - bounds[0] + 1)
    least = 0 if column.may_miss and not keeps_missing else _native.min(rows, 1)
    return column, numbers(INT64, between(1, rows)), _native.any_int(least, most)


def looked_up(column: Column, table: dict[Any, Any]) -> Column:
    """What is not in the table becomes a missing value."""
    known = None if _native.has_own(type(table), "__missing__") else mapped(column, table.get)
    if known is not None:
        return known
    among = column.spread.among
    if among and all([is_plain(value) and value in table for value in among]) and not column.may_miss:
        any_of = of_counts([(table[value], 1) for value in among])
        return any_of.with_cells(any_of.spread.loosely(), None, None, any_of.may_miss)
    _native.give_up("whether each value of this column is in the mapping is not followed")


def applied(column: Column, rows: int, function: Any, skips_missing: bool = False) -> Column:
    """A function of the user's that changes nothing is called once for each value."""

    def call(value: Any) -> Any:
        return value if skips_missing and is_missing(value) else _native.call_for_user(function, value)

    found = tally(column)
    if found is None or len(found) > _MOST_MAPPED or column.kind == OBJECTS:
        return of_values([call(cell_at(column, row, False)) for row in range(rows)])
    results = {}
    for key, value in zip(found, listed(distinct(column, rows, True)[0]) or (), strict=True):
        result = _native.call_for_many(lambda value=value: call(value))
        if not result:
            return of_values([call(cell_at(column, row, False)) for row in range(rows)])
        results[key] = result[0]
    return mapped(column, results.get) or column


def members(column: Column, values: Any) -> Column:
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        raise TypeError("isin() takes a list of values")
    items = [*values]
    if _native.has_runs(items) or not all([is_plain(item) for item in items]):
        return ANY_FLAGS
    wanted = {None if is_missing(item) else item for item in items}
    return flags(column, lambda value: value in wanted)


class Vector:
    _unmodelled = " _ "
    _takes_unknown_floats = True
    __hash__ = None  # type: ignore[assignment]
    ndim = 1
    _column: Column

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def _holding(self, column: Column) -> Any: ...

    shape = property(lambda self: (len(self),))
    size = property(lambda self: len(self))
    empty = property(lambda self: len(self) == 0)
    dtype = property(lambda self: dtype_of(self._column))

    @property
    def values(self) -> Any:
        array = array_of(self._column, len(self))
        if self._column.kind == UNTYPED:
            return array
        return read_only(array) if IS_THIRD and self._column.kind in (NUMBERS, OBJECTS) else as_possible_view(array)

    def to_numpy(self, dtype: Any = None, copy: bool = False) -> Any:
        if dtype is not None and self._column.kind != NUMBERS:
            return array_of(cast(self._column, dtype), len(self))
        return exported(self.values, dtype, copy)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self.to_numpy(dtype, copy)

    def tolist(self) -> list[Any]:
        return cells_of(self._column, len(self))

    to_list = tolist

    def _as_list(self) -> list[Any]:
        return self.tolist()

    def __iter__(self) -> Any:
        column = self._column
        return map(lambda row: cell_at(column, row, False), range(len(self)))  # noqa: C417

    def __bool__(self) -> bool:
        raise ValueError(f"a {type(self).__name__} is neither true nor false; use any(), all() or empty")

    def __repr__(self) -> Any:
        return _native.unknown_text("the text of a table")

    def item(self) -> Any:
        require(len(self) == 1, SIZES, "item() needs one value, and gets {}", len(self))
        return cell_at(self._column, 0, False)

    def nunique(self, dropna: bool = True) -> int:
        return distinct(self._column, len(self), not dropna)[2]

    def map(self, func: Any, na_action: str | None = None) -> Any:
        if isinstance(func, dict):
            return self._holding(looked_up(self._column, func))
        if isinstance(func, Vector):
            return self._holding(looked_up(self._column, func.to_dict()))  # type: ignore[attr-defined]
        return self._holding(applied(self._column, len(self), func, na_action == "ignore"))
