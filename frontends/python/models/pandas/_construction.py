"""From what `DataFrame()` takes to the columns of a table, their labels and those of its rows."""

from typing import Any

import _native
from numpy._array import contents_of, spread_of
from numpy._checks import SIZES, require
from numpy._contents import Spread
from numpy._conversion import as_array
from numpy._types import is_numeric

from ._columns import ANY_OBJECTS, Column, np, numbers, of_array, of_values
from ._index import Index, counting, is_scalar
from ._labelled import Labelled, fitted_column

Parts = tuple[list[Column], Index, Index]


def columns_of_matrix(matrix: Any) -> list[Column]:
    width = _native.fix(matrix.shape[1])
    if is_numeric(matrix.dtype) and isinstance(contents_of(matrix), Spread):
        column = numbers(matrix.dtype, spread_of(matrix) if width == 1 else spread_of(matrix).part())
        return [column for _ in range(width)]
    return [of_array(matrix[:, place]) for place in range(width)]


def _labels(stated: Index | None, count: int, what: str) -> Index:
    if stated is not None:
        require(len(stated) == count, SIZES, "{} labels do not fit {} {}", len(stated), count, what)
    return counting(count) if stated is None else stated


def _of_mapping(data: dict[Any, Any], index: Index | None, names: Index | None) -> Parts:
    vectors = [value for value in data.values() if _native.is_known(value) and not is_scalar(value)]
    if any([isinstance(value, dict) for value in vectors]) or (
        names is not None and any([name not in data for name in names])
    ):
        _native.give_up("a table of dicts, or of columns that its data lacks, is not modelled")
    labelled = [value for value in vectors if isinstance(value, Labelled)]
    if index is None and data and not vectors:
        if not all([_native.is_known(value) or _native.is_float(value) for value in data.values()]):
            _native.give_up("how many rows this table has is not known")
        raise ValueError("a table of scalars needs an index")
    if index is None:
        index = labelled[0].index if labelled else counting(len(vectors[0]) if vectors else 0)
    for value in vectors:
        if isinstance(value, np.ndarray):
            require(value.ndim == 1, SIZES, "a column needs a vector, and gets an array of shape {}", value.shape)
    names = Index([*data]) if names is None else names
    return [fitted_column(data[name], index) for name in names], index, names


def _of_rows(rows: list[Any], index: Index | None, names: Index | None) -> Parts:
    index = _labels(index, len(rows), "rows")
    kinds = [row for row, _ in _native.runs(rows)]
    if not kinds:
        names = Index([]) if names is None else names
        return [ANY_OBJECTS for _ in names], index, names
    if all([isinstance(row, dict) for row in kinds]):
        names = Index([*dict.fromkeys([key for row in kinds for key in row])]) if names is None else names
        return [of_values([row.get(name) for row in rows]) for name in names], index, names
    if all([is_scalar(row) for row in kinds]):
        return [of_values(rows)], index, _labels(names, 1, "columns")
    if not all([isinstance(row, (list, tuple, np.ndarray)) for row in kinds]):
        _native.give_up("a table of these rows is not modelled")
    width = max([_native.fix(len(row)) for row in kinds])
    columns = [of_values([row[place] if place < len(row) else None for row in rows]) for place in range(width)]
    return columns, index, _labels(names, width, "columns")


def _of_table(data: Any, index: Index | None, names: Index | None) -> Parts:
    table = data if data.ndim == 2 else data.to_frame()
    if index is None and names is not None and data.ndim == 1 and data.name is None:
        return table._columns, table.index, _labels(names, 1, "columns")
    if index is not None or not isinstance(table.columns, Index):
        _native.give_up("a table of this table is not modelled")
    if names is not None and not all([name in table for name in names]):
        _native.give_up("a table of columns that its data lacks is not modelled")
    table = table if names is None else table[names]
    return table._columns, table.index, table.columns


def parts_of(data: Any, index: Index | None, names: Index | None) -> Parts:
    if data is None:
        index, names = counting(0) if index is None else index, Index([]) if names is None else names
        return [ANY_OBJECTS for _ in names], index, names
    if isinstance(data, Labelled):
        return _of_table(data, index, names)
    if isinstance(data, dict):
        return _of_mapping(data, index, names)
    if is_scalar(data):
        if index is None or names is None:
            raise ValueError("a table of one value needs an index and columns")
        return [fitted_column(data, index) for _ in names], index, names
    if not isinstance(data, np.ndarray) and not _native.defines(type(data), "_is_tensor"):
        return _of_rows([*data], index, names)
    array = as_array(data)
    require(array.ndim in (1, 2), SIZES, "a table needs one axis or two, and gets an array of shape {}", array.shape)
    matrix = array if array.ndim == 2 else array[:, None]
    return columns_of_matrix(matrix), _labels(index, len(matrix), "rows"), _labels(names, matrix.shape[1], "columns")
