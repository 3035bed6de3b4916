"""Tables that are made of others."""

from typing import Any

import _native
from numpy._types import UINT8

from ._casts import cast, categories_of
from ._columns import NUMBERS, Column, flags, joined, of_counts
from ._frame import DataFrame, frame_of
from ._index import Index, counting, index_of
from ._labelled import Labelled, axis_named
from ._releases import RELEASE
from ._rows import Rows, at_positions, taken
from ._series import Series, series_of

# A table, and how often it occurs in a row.
Run = tuple[Any, int]


def _stacked(parts: list[tuple[Column, int]]) -> Column:
    """Each column occurs some number of times."""
    is_exact = all([_native.holds(count == 1) for _, count in parts])
    return joined([column for column, _ in parts], is_exact)


def _column_or_gaps(table: Any, name: Any) -> Column:
    return table[name]._column if name in table else of_counts([(None, len(table))])


def _one_below_another(runs: list[Run], ignore_index: bool) -> Any:
    length = sum([len(table) * count for table, count in runs])
    index = counting(length)
    if not ignore_index:
        index = index_of(_stacked([(table.index._column, count) for table, count in runs]), length)
    if all([table.ndim == 1 for table, _ in runs]):
        return series_of(_stacked([(table._columns[0], count) for table, count in runs]), index, runs[0][0].name)
    if any([table.ndim == 1 for table, _ in runs]):
        _native.give_up("putting a Series below a DataFrame is not modelled")
    names = [*dict.fromkeys([name for table, _ in runs for name in table])]
    runs = [(table, count) for table, count in runs if not _native.holds(table.shape == (0, 0))] or runs
    columns = [_stacked([(_column_or_gaps(table, name), count) for table, count in runs]) for name in names]
    return frame_of(columns, index, Index(names))


def side_by_side(tables: list[Any], refuses_repeats: bool = False) -> Any:
    if not all([table.index._is_like(tables[0].index) for table in tables]):
        _native.give_up("lining up rows whose labels may differ is not modelled")
    names: list[Any] = []
    unnamed = 0
    for table in tables:
        is_unnamed = table.ndim == 1 and table.name is None
        names += [unnamed] if is_unnamed else [table.name] if table.ndim == 1 else table.columns
        unnamed += is_unnamed
    if refuses_repeats and len({*names}) < len(names):
        raise ValueError("the tables that are joined have a column in common")
    return frame_of([column for table in tables for column in table._columns], tables[0].index, Index(names))


def concat(objs: Any, *, axis: Any = 0, ignore_index: bool = False, sort: bool = False) -> Any:
    if isinstance(objs, Labelled):
        raise TypeError("concat() takes a list of tables")
    if isinstance(objs, dict) or sort:
        _native.give_up("concat() is not modelled for a dict, or with sort")
    runs = [(table, count) for table, count in _native.runs([*objs]) if table is not None]
    if sum([count for _, count in runs]) == 0:
        raise ValueError("there is nothing to concatenate")
    if not all([isinstance(table, Labelled) for table, _ in runs]):
        raise TypeError("concat() takes only Series and DataFrames")
    if not all([table.ndim == 1 or isinstance(table.columns, Index) for table, _ in runs]):
        _native.give_up("concat() is not modelled for a table whose file is absent")
    if any([not _native.holds(count == 1) and _native.forms_vary([table]) for table, count in runs]):
        _native.give_up("concat() is not modelled for many tables whose lengths vary")
    if axis_named(axis) == 0:
        return _one_below_another(runs, ignore_index)
    table = side_by_side([table for table, count in runs for _ in range(_native.fix(count))])
    return frame_of(table._columns, table.index, counting(table.shape[1])) if ignore_index else table


def _padded(column: Column, positions: list[int | None]) -> Column:
    """With missing values in the rows that found no partner."""
    found = [position for position in positions if position is not None]
    if len(found) == len(positions):
        return taken(column, at_positions(found))
    return joined([taken(column, Rows(len(found))), of_counts([(None, 1)])], False)


def merge(left: Any, right: Any, how: str = "inner", on: Any = None) -> Any:
    keys = [name for name in left if name in right] if on is None else [on] if isinstance(on, str) else [*on]
    sides = [[column.items for column in table[keys]._columns] for table in (left, right)]
    kinds = [[column.kind for column in table[keys]._columns] for table in (left, right)]
    if how not in ("inner", "left") or not keys or None in sides[0] + sides[1] or kinds[0] != kinds[1]:
        _native.give_up("merge() is modelled only for an inner or a left join on keys that are known")
    partners: dict[Any, list[Any]] = {}
    for position, key in enumerate(zip(*sides[1], strict=True)):
        partners.setdefault(key, []).append(position)
    unmatched = [None] if how == "left" else []
    pairs = [
        (own, other) for own, key in enumerate(zip(*sides[0], strict=True)) for other in partners.get(key, unmatched)
    ]
    added = right.drop(columns=keys)
    names = [f"{name}_x" if name in added else name for name in left] + [
        f"{name}_y" if name in left else name for name in added
    ]
    columns = left._taken(at_positions([own for own, _ in pairs]))._columns
    columns += [_padded(column, [other for _, other in pairs]) for column in added._columns]
    return frame_of(columns, counting(len(pairs)), Index(names))


def _indicators(column: Column, prefix: Any, drop_first: bool, dtype: Any) -> list[tuple[Any, Column]]:
    def indicator(value: Any) -> Column:
        own = flags(column, lambda cell: cell == value)
        return own if dtype is None and RELEASE.series >= (2,) else cast(own, dtype or UINT8)

    values = (column.categories or categories_of(column))[int(drop_first) :]
    if column.of.kind == "f":
        values = tuple([value * 1.0 for value in values])
    return [(value if prefix is None else f"{prefix}_{value}", indicator(value)) for value in values]


def get_dummies(
    data: Any, prefix: str | None = None, *, columns: Any = None, drop_first: bool = False, dtype: Any = None
) -> Any:
    if isinstance(data, DataFrame):
        if prefix is not None and not isinstance(prefix, str):
            _native.give_up("get_dummies() is modelled only for one prefix")
        textual = [name for name, one in data.items() if one._column.kind != NUMBERS or one._column.categories]
        encoded = textual if columns is None else [*data[columns]]
        pairs = [(name, one._column) for name, one in data.drop(columns=encoded).items()]
        for name in encoded:
            pairs += _indicators(data[name]._column, prefix or name, drop_first, dtype)
    else:
        data = Series(data)
        pairs = _indicators(data._column, prefix, drop_first, dtype)
    return frame_of([column for _, column in pairs], data.index, Index([name for name, _ in pairs]))
