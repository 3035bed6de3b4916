"""The rows that share a value, and windows that slide over rows."""

from typing import Any

import _native
from numpy._contents import ANYTHING, between
from numpy._types import BOOL, FLOAT64, INT64

from ._casts import categories_of
from ._columns import NUMBERS, Column, numbers, of_values, tally
from ._frame import frame_of
from ._index import Index, index_of, is_scalar
from ._series import series_of
from ._vectors import distinct

_SUMMARIES = ("max", "mean", "median", "min", "std", "sum", "var")


def _summary(name: str, column: Column) -> Column:
    if name in ("count", "nunique"):
        return numbers(INT64, ANYTHING)
    if name in ("first", "last") or (name in ("max", "min") and column.kind == NUMBERS):
        return column.with_cells(column.spread.loosely(), None, None, column.may_miss)
    if column.kind != NUMBERS or name not in _SUMMARIES or (column.of.itemsize < 4 and column.of is not BOOL):
        _native.give_up(f"{name}() of these groups is not modelled")
    if name == "sum":
        return numbers(INT64 if column.of is BOOL else column.of, ANYTHING)
    return numbers(column.of if column.of.kind == "f" else FLOAT64, ANYTHING, column.may_miss or name in ("std", "var"))


class Groups:
    """`picked` is the label of a column, a list of labels, or None for all."""

    def __init__(self, table: Any, by: str, picked: Any, is_sorted: bool, as_index: bool) -> None:
        self._table, self._by, self._picked, self._is_sorted, self._as_index = table, by, picked, is_sorted, as_index
        self._key = table[by]._column
        if self._key.categories is not None:
            _native.give_up("grouping by a categorical column is not modelled")

    def _labels(self) -> Any:
        column, _, count = distinct(self._key, len(self._table), False)
        is_sorted = self._is_sorted and column.items is not None and tally(self._key) is not None
        known = column.with_cells(column.spread, [*categories_of(self._key)], None, False) if is_sorted else column
        return index_of(known, count, self._by, False)

    def __getitem__(self, labels: Any) -> Any:
        self._table[labels]
        return Groups(self._table, self._by, labels, self._is_sorted, self._as_index)

    def __len__(self) -> int:
        return len(self._labels())

    def get_group(self, name: Any) -> Any:
        if name not in self._labels():
            raise KeyError(name)
        rows = self._table[self._table[self._by] == name]
        return rows if self._picked is None else rows[self._picked]

    def __iter__(self) -> Any:
        return ((label, self.get_group(label)) for label in self._labels()._labels())

    def size(self) -> Any:
        labels, found = self._labels(), tally(self._key)
        counts = (
            numbers(INT64, between(1, len(self._table))) if found is None else of_values([found[key] for key in labels])
        )
        sizes = series_of(counts, labels)
        return sizes if self._as_index else sizes.reset_index(name="size")

    def agg(self, func: Any) -> Any:
        if isinstance(func, dict):
            plan = func
        elif self._picked is None:
            plan = {label: func for label in self._table if label != self._by}
        else:
            plan = dict.fromkeys([self._picked] if is_scalar(self._picked) else self._picked, func)
        if not all([isinstance(name, str) for name in plan.values()]):
            _native.give_up("agg() is modelled only for one named summary of each column")
        columns = [_summary(name, self._table[label]._column) for label, name in plan.items()]
        table = frame_of(columns, self._labels(), Index([*plan]))
        if not self._as_index:
            return table.reset_index()
        return table[self._picked].copy() if self._picked is not None and is_scalar(self._picked) else table


class Windows:
    def __init__(self, table: Any, may_miss: bool) -> None:
        self._table, self._may_miss = table, may_miss

    def agg(self, func: Any) -> Any:
        if func not in _SUMMARIES or not all([column.kind == NUMBERS for column in self._table._columns]):
            _native.give_up("windows are modelled only for a named summary of numbers")
        may_miss = self._may_miss or func in ("std", "var")
        return self._table._each(lambda column: numbers(FLOAT64, ANYTHING, may_miss or column.may_miss))


def _method(name: str) -> Any:
    return lambda self: self.agg(name)


for _name in (*_SUMMARIES, "count", "first", "last", "nunique"):
    setattr(Groups, _name, _method(_name))
for _name in _SUMMARIES:
    setattr(Windows, _name, _method(_name))
