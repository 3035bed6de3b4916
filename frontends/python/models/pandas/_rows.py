"""A choice of rows, and what it leaves of a column."""

from typing import Any

import _native
from numpy._array import fixed_values
from numpy._checks import INDEX, require
from numpy._contents import BOUNDED, DRAWN, EXACT, Spread, between
from numpy._conversion import as_array
from numpy._indexing import nonzero_count, require_indices, sliced
from numpy._types import BOOL

from ._columns import NUMBERS, Column, array_of, is_missing, of_array, tally


class Rows:
    """`count` of them: an even progression, or `positions`, or else any. A shuffle `keeps_all`."""

    _is_frozen = True

    def __init__(
        self,
        count: int,
        progression: tuple[int, int] | None = None,
        positions: list[int] | None = None,
        keeps_all: bool = False,
        may_repeat: bool = False,
    ) -> None:
        self.count, self.progression, self.positions = count, progression, positions
        self.keeps_all, self.may_repeat = keeps_all, may_repeat

    def listed(self) -> list[int]:
        """For a choice of columns, which must be known."""
        if self.progression is not None:
            return [self.progression[0] + at * self.progression[1] for at in range(_native.fix(self.count))]
        return _native.give_up("which columns are picked is not followed") if self.positions is None else self.positions


def at_positions(positions: list[int]) -> Rows:
    return Rows(len(positions), positions=positions, may_repeat=len({*positions}) < len(positions))


def of_slice(part: slice, rows: int) -> Rows:
    start, count, step = sliced(part, rows)
    return Rows(count, (start, step), keeps_all=_native.holds(count == rows))


def of_mask(mask: Column, length: int, rows: int) -> Rows:
    require(length == rows, INDEX, "a mask of {} values does not fit a table of {} rows", length, rows)
    items, found = mask.items, tally(mask)
    if items is not None:
        return at_positions([position for position, flag in enumerate(items) if flag])
    count = found.get(True, 0) if found is not None else nonzero_count(array_of(mask, rows))
    return of_slice(slice(None), rows) if _native.holds(count == rows) else Rows(count)


def of_positions(key: Any, rows: int) -> Rows:
    """For a list or an array of integers, or of booleans."""
    array = as_array(key)
    if array.ndim != 1:
        _native.give_up("rows are picked only by a vector")
    if array.dtype is BOOL:
        return of_mask(of_array(array), len(array), rows)
    if _native.holds(len(array) == 0):
        return at_positions([])
    if array.dtype.kind == "f":
        _native.give_up("picking rows by floats is not modelled")
    require_indices(array, 0, (rows,))
    positions = fixed_values(array)
    if positions is not None and _native.is_constant(rows):
        return at_positions([position % rows for position in positions])
    return Rows(len(array), may_repeat=True)


def position_in(key: Any, length: int, what: str) -> int:
    position = _native.index(key)
    require((position >= -length) & (position < length), INDEX, "there is no {} {} among {}", what, position, length)
    return _native.choose(position >= 0, position, position + length)


def _items_at(column: Column, rows: Rows) -> list[Any] | None:
    items = column.items
    if items is None:
        return None
    if rows.positions is not None:
        return [items[position] for position in rows.positions]
    if rows.progression is None or not _native.are_fixed((*rows.progression, rows.count)):
        return None
    start, step = rows.progression
    return items[start::step][: rows.count] if rows.count else []


def _narrowed(column: Column, items: list[Any]) -> Any:
    """A filter may leave just the labels that fit."""
    present = [item for item in dict.fromkeys(items) if item is not None]
    if column.kind != NUMBERS:
        return Spread(BOUNDED, among=present)
    return between(min(present), max(present), EXACT) if present and column.of.kind in "iu" else column.spread.loosely()


def taken(column: Column, rows: Rows) -> Column:
    items = _items_at(column, rows)
    if rows.keeps_all:
        is_same = rows.progression is not None and _native.holds(rows.progression[1] == 1)
        return column if is_same else column.with_cells(column.spread, items, _unordered(column), column.may_miss)
    if items is not None:
        spread = column.spread.loosely() if rows.positions is None else _narrowed(column, items)
        return column.with_cells(spread, items, None, column.may_miss and None in dict.fromkeys(items))
    if column.items is None and column.counts is None and column.spread.kind not in (EXACT, DRAWN):
        return column
    return column.with_cells(column.spread.loosely(), None, None, column.may_miss)


def _unordered(column: Column) -> list[tuple[Any, int]] | None:
    found = tally(column)
    return None if found is None else [*found.items()]


def without_missing(column: Column) -> Column:
    """Of the rows in which it has a value."""
    if not column.may_miss:
        return column
    among = column.spread.among
    spread = column.spread if not among else Spread(BOUNDED, among=[one for one in among if not is_missing(one)])
    return column.with_cells(spread, column.items, column.counts, False)
