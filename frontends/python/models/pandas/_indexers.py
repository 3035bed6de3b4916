"""`loc` and `iloc`."""

from typing import Any

import _native
from numpy._checks import SIZES, require

from ._columns import NUMBERS, Column, cell_at, is_plain, joined, listed, np, of_scalar, of_values
from ._index import Index, column_and_length, is_scalar
from ._labelled import Labelled, fitted_column
from ._rows import Rows, at_positions, of_mask, of_positions, of_slice, position_in
from ._series import is_mask, series_of
from .errors import IndexingError


def _written(column: Column, rows: Rows, value: Any) -> Column:
    """With a scalar or a vector in some of its rows."""
    if is_scalar(value):
        new = of_scalar(value, rows.count)
    elif isinstance(value, Labelled):
        _native.give_up("assigning labelled values to some rows is not modelled")
    else:
        new, count = column_and_length(value)
        require((count == rows.count) | (count == 1), SIZES, "{} values do not fit {} rows", count, rows.count)
    blend = joined([column, new], False)
    if blend.of is not column.of or blend.kind != column.kind:
        _native.give_up("assigning a value of another type to some rows is not modelled")
    items = listed(column)
    if (
        items is None
        or not is_plain(value)
        or not (rows.positions is not None or _native.are_fixed((rows.count, *(rows.progression or (None,)))))
    ):
        return blend
    items = [*items]
    for position in rows.listed():
        items[position] = value
    known = of_values(items)
    spread = blend.spread if column.of.kind == "f" else known.spread
    return blend.with_cells(spread, known.items, None, known.may_miss)


class _Indexer:
    def __init__(self, table: Any) -> None:
        self._table = table

    def _along(self, index: Index, key: Any) -> "int | Rows":
        raise NotImplementedError

    def _parts(self, key: Any) -> tuple[Any, Any]:
        parts = key if isinstance(key, tuple) else (key,)
        if not 0 < len(parts) <= self._table.ndim:
            raise IndexingError(f"a {type(self._table).__name__} takes at most {self._table.ndim} indices")
        keys = [_native.call_for_user(part, self._table) if _native.is_function(part) else part for part in parts]
        return keys[0], keys[1] if len(keys) == 2 else slice(None)

    def __getitem__(self, key: Any) -> Any:
        table = self._table
        first, second = self._parts(key)
        rows = self._along(table._index, first)
        if table.ndim == 1:
            return table._taken(rows) if isinstance(rows, Rows) else table._cell(rows)
        if isinstance(self, ByLabel) and not isinstance(table.columns, Index) and not isinstance(second, slice):
            return table[second].loc[first]  # Its file is absent.
        is_whole = isinstance(second, slice) and second == slice(None)
        columns = of_slice(second, table.shape[1]) if is_whole else self._along(table.columns, second)
        if isinstance(columns, Rows):
            part = table._with_columns(columns)
            return part._taken(rows) if isinstance(rows, Rows) else part._row(rows, table)
        column = table._column_at(columns)
        if isinstance(rows, Rows):
            return series_of(column, table._index, table.columns[columns])._taken(rows)
        return cell_at(column, rows)

    def __setitem__(self, key: Any, value: Any) -> None:
        table = self._table
        first, second = self._parts(key)
        rows = self._along(table._index, first)
        if not isinstance(rows, Rows):
            rows = at_positions([rows]) if _native.is_constant(rows) else Rows(1)
        picked = 0 if table.ndim == 1 else self._along(table.columns, second)
        places = picked.listed() if isinstance(picked, Rows) else [_native.fix(picked)]
        if isinstance(picked, Rows) and not is_scalar(value):
            _native.give_up("assigning several values to several columns is modelled only as table[names] = values")
        columns = [*table._columns]
        for place in places:
            is_whole = rows.keeps_all and rows.progression == (0, 1) and not is_scalar(value)
            new = fitted_column(value, table._index) if is_whole else None
            if new is not None and (new.of is not columns[place].of or new.kind != columns[place].kind):
                _native.give_up("assigning values of another type through loc or iloc is not modelled")
            columns[place] = new or _written(columns[place], rows, value)
        table._become(table._like(columns, table._index))


class ByPosition(_Indexer):
    def _along(self, index: Index, key: Any) -> "int | Rows":
        if isinstance(key, slice):
            return of_slice(key, len(index))
        if isinstance(key, (float, str)):
            raise TypeError("iloc takes integers; loc takes labels")
        if is_scalar(key):
            return position_in(key, len(index), "row" if index is self._table._index else "column")
        if isinstance(key, Labelled) or getattr(key, "ndim", 1) == 0:
            _native.give_up("iloc is not modelled for this kind of index")
        return of_positions(key, len(index))


class ByLabel(_Indexer):
    def _along(self, index: Index, key: Any) -> "int | Rows":
        if is_scalar(key):
            return index._position(key)
        if not is_mask(key):
            return index._rows(key)
        if isinstance(key, Labelled):
            return of_mask(fitted_column(key, index), len(key), len(index))
        return of_mask(*column_and_length(key), len(index))

    def __setitem__(self, key: Any, value: Any) -> None:
        table = self._table
        first, second = self._parts(key)
        if is_scalar(first) and first not in table._index:
            return self._add_row(first, second, value)
        if table.ndim == 2 and is_scalar(second) and second not in table:
            if isinstance(first, slice) and first == slice(None):
                return table.__setitem__(second, value)
            kind = of_scalar(value, 1).kind if is_scalar(value) else column_and_length(value)[0].kind
            if kind != NUMBERS:
                _native.give_up("a new column of which some rows are set is modelled only for numbers")
            table[second] = np.nan
        return super().__setitem__(key, value)

    def _add_row(self, label: Any, columns: Any, value: Any) -> None:
        table = self._table
        if table.ndim == 1 or not isinstance(columns, slice) or not isinstance(value, (list, tuple, dict)):
            _native.give_up("a new row is modelled only as table.loc[label] = values")
        if table._index._progression != (0, 1) or not _native.holds(label == len(table)):
            _native.give_up("a new row is modelled only at the end of rows that are counted from 0")
        names = [*table.columns]
        cells = [value.get(name) for name in names] if isinstance(value, dict) else value
        require(len(cells) == len(names), SIZES, "a row of {} values does not fit {} columns", len(cells), len(names))
        pandas = _native.import_module("pandas")
        row = pandas.DataFrame([cells], columns=names)
        table._become(pandas.concat([table, row], ignore_index=True) if len(table) else row)
