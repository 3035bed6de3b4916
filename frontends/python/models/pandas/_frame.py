"""A table: its columns, their labels and those of its rows."""

import collections
from typing import Any

import _native
from numpy._array import new
from numpy._checks import SIZES, require
from numpy._contents import ANYTHING
from numpy._conversion import as_array
from numpy._types import BOOL, FLOAT64, INT64, OBJECT

from ._arithmetic import REDUCTIONS, add_operators, any_position, operated, reduced
from ._casts import cast, dtype_of, is_of_type
from ._columns import (
    NUMBERS,
    UNTYPED,
    Column,
    array_of,
    cell_at,
    common_spread,
    common_type,
    np,
    numbers,
    of_values,
    tally,
)
from ._construction import columns_of_matrix, parts_of
from ._index import Index, counting, index_of, is_scalar
from ._labelled import Labelled, axis_named, fitted_column
from ._records import row_at, row_of
from ._releases import IS_THIRD, refuse_since
from ._rows import Rows, at_positions
from ._series import Series, is_mask, series_of
from ._untyped import UntypedArray
from ._vectors import as_possible_view, exported


def frame_of(columns: list[Column], index: Index, names: Index) -> Any:
    return _filled(_native.allocate(DataFrame), columns, index, names)


def _filled(frame: Any, columns: list[Column], index: Index, names: Index) -> Any:
    _native.store(frame, "_columns", columns)
    _native.store(frame, "_index", index)
    _native.store(frame, "_names", names)
    return frame


def _as_list(labels: Any) -> list[Any]:
    return [labels] if is_scalar(labels) else [*labels]


class DataFrame(Labelled):
    _unmodelled = (
        " _ T boxplot corrwith eval from_records isetitem isin map melt pivot pivot_table query select stack style"
        " to_feather to_html to_iceberg to_orc to_parquet to_records to_stata to_xml transpose "
    )
    ndim = 2
    _names: Index

    def __init__(self, data: Any = None, index: Any = None, columns: Any = None, dtype: Any = None) -> None:
        own, rows, names = parts_of(data, *[None if labels is None else Index(labels) for labels in (index, columns)])
        _filled(self, own if dtype is None else [cast(column, dtype) for column in own], rows, names)

    @classmethod
    def from_dict(cls, data: dict[Any, Any]) -> Any:
        return cls(data)

    shape = property(lambda self: (len(self), len(self._names)))
    size = property(lambda self: len(self) * len(self._names))
    empty = property(lambda self: self.size == 0)
    dtypes = property(lambda self: row_of([dtype_of(column) for column in self._columns], OBJECT, self._names, None))

    @property
    def columns(self) -> Index:
        return self._names

    @columns.setter
    def columns(self, labels: Any) -> None:
        names = Index(labels)
        require(len(names) == len(self._names), SIZES, "{} labels do not fit {} columns", len(names), len(self._names))
        _native.store(self, "_names", names)

    def _like(self, columns: list[Column], index: Index) -> Any:
        return frame_of(columns, index, self._names)

    def _with_columns(self, picked: Rows) -> Any:
        if picked.keeps_all and picked.progression == (0, 1):
            return self
        return frame_of([self._columns[place] for place in picked.listed()], self._index, self._names._taken(picked))

    def _column_at(self, place: int) -> Column:
        return self._columns[_native.fix(place)]

    def _keeping(self, flags: list[bool]) -> Any:
        return self._with_columns(at_positions([place for place, flag in enumerate(flags) if flag]))

    def _named(self, labels: Any) -> list[Column]:
        return self._columns if labels is None else self[_as_list(labels)]._columns

    def _for_each(self, stated: Any) -> list[Any]:
        return [stated.get(name) if _native.is_a(stated, (dict, Series)) else stated for name in self._names]

    def _without_gappy_columns(self, how: str) -> Any:
        counts = [tally(column) if column.may_miss else {} for column in self._columns]
        if None in counts:
            _native.give_up("which columns have missing values is not followed")
        missing = [(found or {}).get(None, 0) for found in counts]
        return self._keeping([count == 0 if how == "any" else count < len(self) for count in missing])

    def _row(self, position: int, whole: "DataFrame") -> Any:
        """Older releases take the whole row first, and so its type."""
        of = common_type((self if IS_THIRD else whole)._columns)
        return row_at(self._columns, position, of, self._names, self._index[position])

    @property
    def values(self) -> Any:
        if any([column.kind == UNTYPED for column in self._columns]):
            if not all([column.kind in (NUMBERS, UNTYPED) for column in self._columns]):
                _native.give_up("the values of an absent table with text or dates are not modelled")
            return UntypedArray(self.shape)
        of = common_type(self._columns)
        if len(self._columns) == 1:
            array = array_of(self._columns[0], len(self))[:, None]
        else:
            # Its order in memory depends on how pandas has come to store the columns.
            array = new(self.shape, of, common_spread(self._columns, of, True), None)
        is_copy = len({column.of for column in self._columns}) > 1
        return array if is_copy else as_possible_view(array)

    def to_numpy(self, dtype: Any = None, copy: bool = False) -> Any:
        is_converted = dtype is not None and any([column.kind != NUMBERS for column in self._columns])
        return exported(self.astype(dtype).values if is_converted else self.values, dtype, copy)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self.to_numpy(dtype, copy)

    def _as_tensor(self, shares_memory: bool = False) -> Any:
        if 0 in self._names:
            _native.give_up("a tensor of a DataFrame is not modelled")
        raise ValueError("PyTorch takes no DataFrame; pass its .values")

    def __getitem__(self, key: Any) -> Any:
        if is_scalar(key):
            series = series_of(self._columns[self._names._position(key)], self._index, key)
            series._is_part = True
            return series
        if isinstance(key, slice):
            return (self.loc if isinstance(key.start, str) or isinstance(key.stop, str) else self.iloc)[key]
        if isinstance(key, tuple):
            raise KeyError("a table has no column of this tuple; use iloc or loc for rows and columns")
        if isinstance(key, DataFrame) or _native.is_function(key):
            _native.give_up("indexing a table by a table or a function is not modelled")
        return self.loc[key] if is_mask(key) else self._with_columns(self._names._rows(key)).copy()

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, (slice, DataFrame)) or is_mask(key):
            _native.give_up("assigning to some rows of a table is modelled only through loc and iloc")
        if len(self) == 0 and not is_scalar(value) and _native.holds(self.size == 0):
            self._grow(value)
        if is_scalar(key):
            return self._put(key, fitted_column(value, self._index))
        names = [*key]
        if is_scalar(value):
            columns = [fitted_column(value, self._index) for _ in names]
        elif isinstance(value, DataFrame):
            columns = [fitted_column(value.iloc[:, place], self._index) for place in range(value.shape[1])]
        else:
            matrix = as_array(value)
            if matrix.ndim != 2:
                _native.give_up("assigning a vector to several columns is not modelled")
            require(len(matrix) == len(self), SIZES, "{} rows do not fit a table of {}", len(matrix), len(self))
            columns = columns_of_matrix(matrix)
        require(len(columns) == len(names), SIZES, "{} columns do not fit {} labels", len(columns), len(names))
        for name, column in zip(names, columns, strict=True):
            self._put(name, column)
        return None

    def _grow(self, value: Any) -> None:
        """An empty table takes its rows from the first column that it is given."""
        index = value.index if isinstance(value, Labelled) else counting(len(value))
        _filled(
            self, [column.with_cells(column.spread, None, None, True) for column in self._columns], index, self._names
        )

    def _put(self, name: Any, column: Column) -> None:
        if name not in self._names:
            return self._insert(len(self._columns), name, column)
        columns = [*self._columns]
        columns[self._names._position(name)] = column
        return _native.store(self, "_columns", columns)

    def _insert(self, place: int, name: Any, column: Column) -> None:
        names, columns = [*self._names], self._columns
        _filled(
            self,
            [*columns[:place], column, *columns[place:]],
            self._index,
            Index([*names[:place], name, *names[place:]]),
        )

    def __delitem__(self, key: Any) -> None:
        self.drop(columns=[key], inplace=True)

    def __getattr__(self, name: str) -> Any:
        return self[name] if not name.startswith("__") and name in self._names else self._lacking(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("columns", "index") or name not in self._names:
            object.__setattr__(self, name, value)
        else:
            self[name] = value

    def __iter__(self) -> Any:
        return iter(self._names)

    def __contains__(self, label: Any) -> bool:
        return label in self._names

    def _operated(self, name: str, other: Any, is_reflected: bool) -> Any:
        if is_scalar(other):
            others = [other for _ in self._columns]
        elif isinstance(other, DataFrame) and other.columns._is_like(self._names):
            others = [fitted_column(column, self._index) for _, column in other.items()]
        elif isinstance(other, Series) and other.index._is_like(self._names):
            others = [other.iloc[place] for place in range(len(other))]
        elif isinstance(other, Labelled):
            _native.give_up("lining up columns whose labels differ is not modelled")
        else:
            others = columns_of_matrix(np.broadcast_to(as_array(other), self.shape))
        pairs = zip(*((others, self._columns) if is_reflected else (self._columns, others)), strict=True)
        return self._like([operated(name, a, b, len(self)) for a, b in pairs], self._index)

    def keys(self) -> Index:
        return self._names

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if all([name in self for name in _as_list(key)]) else default

    def items(self) -> Any:
        return iter([(name, self[name]) for name in self._names])

    def iterrows(self) -> Any:
        return map(lambda position: (self._index[position], self._row(position, self)), range(len(self)))  # noqa: C417

    def itertuples(self, index: bool = True, name: str | None = "Pandas") -> Any:
        fields = ["Index"] * index + [str(label) for label in self._names]
        make = tuple if name is None else collections.namedtuple(name, fields, rename=True)._make  # type: ignore[attr-defined]
        columns = [self._index._column] * index + self._columns
        return map(lambda row: make([cell_at(column, row, False) for column in columns]), range(len(self)))  # noqa: C417

    def to_dict(self, orient: str = "dict") -> Any:
        if orient == "records":
            return [dict(zip(self._names, row, strict=True)) for row in self.itertuples(False, None)]
        if orient not in ("dict", "list"):
            _native.give_up(f"to_dict() is not modelled for the orientation '{orient}'")
        return {name: column.to_dict() if orient == "dict" else column.tolist() for name, column in self.items()}

    def pop(self, item: Any) -> Any:
        column = self[item].copy()
        del self[item]
        return column

    def insert(self, loc: int, column: Any, value: Any) -> None:
        if column in self._names:
            raise ValueError(f"cannot insert {column}, already exists")
        if not 0 <= loc <= len(self._columns):
            raise IndexError(f"there is no place {loc} among {len(self._columns)} columns")
        self._insert(loc, column, fitted_column(value, self._index))

    def assign(self, **columns: Any) -> Any:
        table = self.copy()
        for name, value in columns.items():
            table[name] = _native.call_for_user(value, table) if _native.is_function(value) else value
        return table

    def drop(
        self,
        labels: Any = None,
        *rest: Any,
        axis: Any = 0,
        index: Any = None,
        columns: Any = None,
        inplace: bool = False,
        errors: str = "raise",
    ) -> Any:
        if rest:
            refuse_since((2, 0), TypeError("drop() takes its axis only by keyword"))
        if (labels is None) == (index is None and columns is None):
            raise ValueError("drop() takes either labels, or index and columns")
        if labels is not None:
            index, columns = (None, labels) if axis_named(rest[0] if rest else axis) else (labels, None)
        table = self if columns is None else self._with_columns(self._names._without(columns, errors == "ignore"))
        return self._given(
            table if index is None else table._taken(self._index._without(index, errors == "ignore")), inplace
        )

    def rename(self, *, columns: Any, inplace: bool = False) -> Any:
        is_table = isinstance(columns, dict)
        names = [columns.get(name, name) if is_table else _native.call_for_user(columns, name) for name in self._names]
        return self._given(frame_of(self._columns, self._index, Index(names)), inplace)

    def reset_index(self, *, drop: bool = False, inplace: bool = False) -> Any:
        table = self._like(self._columns, counting(len(self)))
        if not drop:
            name = self._index.name or ("level_0" if "index" in self else "index")
            table.insert(0, name, series_of(self._index._column, table._index))
        return self._given(table, inplace)

    def set_index(self, keys: Any, *, drop: bool = True, inplace: bool = False) -> Any:
        names = _as_list(keys)
        if len(names) != 1 or not isinstance(keys, (str, int, list)):
            _native.give_up("set_index() is modelled only for one column")
        index = index_of(self[names[0]]._column, len(self), names[0])
        table = self.drop(columns=names) if drop else self
        return self._given(table._like(table._columns, index), inplace)

    def sort_values(self, by: Any, *, ascending: Any = True, inplace: bool = False, ignore_index: bool = False) -> Any:
        return self._sorted(self._named(by), ascending, inplace, ignore_index)

    def select_dtypes(self, include: Any = None, exclude: Any = None) -> Any:
        def matches(column: Column, specs: Any) -> bool:
            return any([is_of_type(column, spec) for spec in (specs if isinstance(specs, (list, tuple)) else [specs])])

        wanted = [include is None or matches(column, include) for column in self._columns]
        unwanted = [exclude is not None and matches(column, exclude) for column in self._columns]
        return self._keeping([yes and not no for yes, no in zip(wanted, unwanted, strict=True)])

    def squeeze(self) -> Any:
        return self.iloc[0 if len(self) == 1 else slice(None), 0 if len(self._columns) == 1 else slice(None)]

    def apply(self, func: Any, axis: Any = 0, *, args: Any = (), **kwargs: Any) -> Any:
        if isinstance(func, np.ufunc):
            return self._transformed(func)
        if not callable(func) or "raw" in kwargs or "result_type" in kwargs or not _native.holds(self.size > 0):
            _native.give_up("apply() is modelled only for a function, and a table that has rows")
        by_rows = axis_named(axis) == 1
        parts = self.iterrows() if by_rows else self.items()
        results = [_native.call_for_user(func, part, *args, **kwargs) for _, part in parts]
        kinds = [result for result, _ in _native.runs(results)]
        if not by_rows and all([_native.is_a(result, Series) for result in kinds]):
            return self._like([fitted_column(result, self._index) for result in results], self._index)
        if any([_native.is_a(result, Series if by_rows else (Series, list, tuple, np.ndarray)) for result in kinds]):
            _native.give_up("apply() is not modelled for a function that gives several values")
        return series_of(of_values(results), self._index if by_rows else self._names)

    def count(self) -> Any:
        return Series([column.count() for _, column in self.items()], self._names)

    def nunique(self) -> Any:
        return Series([column.nunique() for _, column in self.items()], self._names)

    def idxmax(self, axis: Any = 0) -> Any:
        labels, others = (self._names, self._index) if axis_named(axis) else (self._index, self._names)
        any_position(len(labels))
        return series_of(labels._taken(Rows(len(others), may_repeat=True))._column, others)

    idxmin = idxmax

    def join(self, other: Any) -> Any:
        return _native.import_module("pandas._combining").side_by_side([self, other], True)

    def merge(self, right: Any, how: str = "inner", on: Any = None) -> Any:
        return _native.import_module("pandas._combining").merge(self, right, how, on)


def _reduction(name: str) -> Any:
    def reduce(
        self: DataFrame, axis: Any = 0, *, ddof: int = 1, skipna: bool = True, numeric_only: bool = False
    ) -> Any:
        table = self._keeping([column.kind == NUMBERS for column in self._columns]) if numeric_only else self
        if axis_named(axis) == 0:
            return series_of(of_values([reduced(name, column, len(self)) for column in table._columns]), table._names)
        of = common_type(table._columns)
        if of is OBJECT:
            _native.give_up(f"{name}() across columns of text or objects is not modelled")
        whole = {"all": BOOL, "any": BOOL, "max": of, "min": of, "prod": INT64, "sum": INT64}.get(name, FLOAT64)
        is_kept = of.kind == "f" and whole is not BOOL
        may_miss = is_kept and any([column.may_miss for column in table._columns])
        return series_of(numbers(of if is_kept else whole, ANYTHING, may_miss), self._index)

    return reduce


add_operators(DataFrame)
for _name in REDUCTIONS:
    setattr(DataFrame, _name, _reduction(_name))
