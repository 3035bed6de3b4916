"""One row of a table, as a Series. Each of its cells keeps what is known of its own column."""

from typing import Any

import _native
from numpy._array import new
from numpy._types import OBJECT

from ._columns import ANY_OBJECTS, Column, cell_at, common_spread, np, numbers, of_array
from ._index import Index
from ._rows import Rows
from ._series import Series, series_of

_MOST_CELLS_APART = 64


class _Record(Series):
    _unmodelled = " "
    _cells: list[Any]

    def _cell(self, position: int) -> Any:
        return self._cells[position]

    def _taken(self, rows: Rows, ignore_index: bool = False) -> Any:
        cells = [self._cells[position] for position in rows.listed()]
        return row_of(cells, self._column.of, self._index._taken(rows), self.name)

    def _become(self, other: Any) -> None:
        _native.give_up("a change to one row of a table is not modelled")

    def __iter__(self) -> Any:
        return iter(self._cells) if self._column.of is OBJECT else super().__iter__()

    def tolist(self) -> list[Any]:
        return [*self]

    to_list = tolist

    @property
    def values(self) -> Any:
        return new((len(self),), OBJECT, [*self._cells]) if self._column.of is OBJECT else super().values

    def to_numpy(self, dtype: Any = None, copy: bool = False) -> Any:
        if dtype is None or self._column.of is not OBJECT:
            return super().to_numpy(dtype, copy)
        return np.array([np.array(cell, dtype) for cell in self._cells], dtype)

    def astype(self, dtype: Any, copy: Any = None) -> Any:
        return Series(self.to_numpy(dtype), self._index, name=self.name)

    def _operated(self, name: str, other: Any, is_reflected: bool) -> Any:
        if name == "eq" and self._column.of is OBJECT:
            return Series([cell == other for cell in self._cells], self._index)
        return super()._operated(name, other, is_reflected)


def row_of(cells: list[Any], of: Any, names: Index, label: Any) -> Any:
    row = series_of(ANY_OBJECTS if of is OBJECT else of_array(np.array(cells, of)), names, label)
    _native.set_class(row, _Record)
    row._cells = cells
    return row


def row_at(columns: list[Column], position: int, of: Any, names: Index, label: Any) -> Any:
    if of is OBJECT:
        return row_of([cell_at(column, position) for column in columns], of, names, label)
    if len(columns) > _MOST_CELLS_APART or all([column.of.kind == "f" for column in columns]):
        may_miss = any([column.may_miss for column in columns])
        return series_of(numbers(of, common_spread(columns, of, False), may_miss), names, label)
    return row_of([of.type(cell_at(column, position)) for column in columns], of, names, label)
