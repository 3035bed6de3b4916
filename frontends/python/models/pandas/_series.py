"""One column, with the labels of its rows."""

from typing import Any

import _native
from numpy._conversion import marked
from numpy._types import BOOL, OBJECT

from ._arithmetic import REDUCTIONS, add_operators, any_position, operated, present_count, reduced
from ._casts import cast, categories_of, codes_of, type_of_codes
from ._columns import NUMBERS, OBJECTS, UNTYPED, Column, array_of, cell_at, np, tally
from ._index import Index, column_and_length, counting, index_of, is_scalar
from ._labelled import Labelled, axis_named, fitted_column
from ._releases import IS_THIRD, refuse_since
from ._rows import Rows
from ._vectors import Vector, applied, distinct, members


def series_of(column: Column, index: Index, name: Any = None) -> Any:
    series = _native.allocate(Series)
    series._columns, series._index, series.name = [column], index, name
    return series


def is_mask(key: Any) -> bool:
    if isinstance(key, Vector):
        return key._column.of is BOOL
    return (
        key.dtype is BOOL
        if isinstance(key, np.ndarray)
        else isinstance(key, list) and _native.kind_of_numbers(key) is bool
    )


class Series(Labelled, Vector):
    _unmodelled = (
        " _ argsort array autocorr case_when divmod is_monotonic_decreasing is_monotonic_increasing list nbytes pop"
        " rdivmod repeat searchsorted struct "
    )
    ndim = 1
    name: Any
    _column = property(lambda self: self._columns[0])

    def __init__(self, data: Any = None, index: Any = None, dtype: Any = None, name: Any = None) -> None:
        labels = None if index is None else Index(index)
        if isinstance(data, dict):
            if labels is not None:
                _native.give_up("a Series of a dict is modelled only without an index")
            data, labels = [*data.values()], Index([*data])
        elif isinstance(data, Series):
            labels, name = labels if labels is not None else data._index, data.name if name is None else name
        if labels is not None:
            column = fitted_column(data if data is not None else np.nan, labels)
        else:
            column, length = column_and_length([] if data is None else [data] if is_scalar(data) else data)
            labels = counting(length)
        self._columns, self._index, self.name = [column if dtype is None else cast(column, dtype)], labels, name

    def _like(self, columns: list[Column], index: Index) -> Any:
        return series_of(columns[0], index, self.name)

    def _holding(self, column: Column) -> Any:
        return series_of(column, self._index, self.name)

    def _for_each(self, stated: Any) -> list[Any]:
        if _native.is_a(stated, (dict, Labelled)):
            _native.give_up("a value for each row is not modelled here")
        return [stated]

    def _named(self, labels: Any) -> list[Column]:
        return self._columns

    def _cell(self, position: int) -> Any:
        return cell_at(self._column, position)

    def _operated(self, name: str, other: Any, is_reflected: bool) -> Any:
        if _native.is_a(other, Labelled) and other.ndim == 2:
            return NotImplemented
        operand = other if is_scalar(other) else fitted_column(other, self._index)
        a, b = (operand, self._column) if is_reflected else (self._column, operand)
        return self._holding(operated(name, a, b, len(self)))

    def _as_tensor(self, shares_memory: bool = False) -> Any:
        """PyTorch takes it for a sequence, and reads its first item by the label 0."""
        self[0]
        if self._column.kind not in (NUMBERS, UNTYPED):
            raise ValueError("PyTorch takes a column of numbers, and this holds text or objects")
        return array_of(self._column, len(self))._as_tensor()

    def _counts_rows(self, key: Any) -> bool:
        """Older releases take an integer for a position where the labels are no numbers."""
        if not isinstance(key, int) or self._index._column.kind in (NUMBERS, UNTYPED):
            return False
        if self._index._column.kind != OBJECTS:
            refuse_since((3, 0), KeyError(key))
        return not IS_THIRD

    def __getitem__(self, key: Any) -> Any:
        is_slice = isinstance(key, slice) and not isinstance(key.start, str) and not isinstance(key.stop, str)
        return self.iloc[key] if is_slice or self._counts_rows(key) else self.loc[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        (self.iloc if isinstance(key, slice) or self._counts_rows(key) else self.loc)[key] = value

    def __getattr__(self, name: str) -> Any:
        is_label = not name.startswith("_") and self._index._column.of is OBJECT and name in self._index
        return self[name] if is_label else self._lacking(name)

    def __contains__(self, label: Any) -> bool:
        return label in self._index

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def keys(self) -> Index:
        return self._index

    def items(self) -> Any:
        return zip(self._index, self, strict=False)

    def to_dict(self) -> dict[Any, Any]:
        return dict(self.items())

    def to_frame(self, name: Any = None) -> Any:
        label = name if name is not None else 0 if self.name is None else self.name
        return _native.import_module("pandas").DataFrame({label: self})

    def rename(self, index: Any) -> Any:
        if not is_scalar(index):
            _native.give_up("renaming the rows of a Series is not modelled")
        return series_of(self._column, self._index, index)

    def reset_index(self, *, drop: bool = False, name: Any = None, inplace: bool = False) -> Any:
        if not drop:
            return self.to_frame(name).reset_index()
        return self._given(series_of(self._column, counting(len(self)), self.name), inplace)

    def drop(self, labels: Any, *, errors: str = "raise", inplace: bool = False) -> Any:
        return self._given(self._taken(self._index._without(labels, errors == "ignore")), inplace)

    def sort_values(self, *, ascending: bool = True, inplace: bool = False, ignore_index: bool = False) -> Any:
        return self._sorted(self._columns, ascending, inplace, ignore_index)

    def squeeze(self) -> Any:
        return self._cell(0) if len(self) == 1 else self

    def apply(self, func: Any, *rest: Any, args: Any = (), **kwargs: Any) -> Any:
        if rest and isinstance(rest[0], int):
            refuse_since((3, 0), TypeError("the second argument of apply() is `args`, and must be a tuple"))
        elif rest:
            args = rest[-1]
        if isinstance(func, np.ufunc) and not args:
            return self._transformed(func)
        if not callable(func):
            _native.give_up("apply() is modelled only for a function")
        column = applied(self._column, len(self), lambda cell: _native.call_for_user(func, cell, *args, **kwargs))
        if any([_native.is_a(result, Series) for result in column.spread.among or ()]):
            _native.give_up("apply() is not modelled for a function that gives a Series")
        return self._holding(column)

    def unique(self) -> Any:
        column, _, count = distinct(self._column, len(self), True)
        return array_of(column, count)

    def value_counts(self, normalize: bool = False, sort: bool = True, *, dropna: bool = True) -> Any:
        if self._column.categories is not None:
            _native.give_up("counting the values of a categorical column is not modelled")
        values, counts, count = distinct(self._column, len(self), not dropna)
        result = series_of(counts, index_of(values, count, self.name, False), "count")
        if sort and counts.items is not None:
            order = sorted(range(count), key=counts.items.__getitem__, reverse=True)
            result = result._taken(Rows(count, positions=order, keeps_all=True))
        return result / len(self) if normalize else result

    def factorize(self, sort: bool = False) -> tuple[Any, Index]:
        values = categories_of(self._column)
        order = values if sort else tuple([value for value in tally(self._column) or () if value is not None])
        return array_of(codes_of(self._column, order), len(self)), Index([*order])

    def isin(self, values: Any) -> Any:
        return self._holding(members(self._column, values))

    def between(self, left: Any, right: Any) -> Any:
        return self._operated("ge", left, False) & self._operated("le", right, False)

    def count(self) -> Any:
        return marked(present_count(self._column, len(self)))

    def argmax(self) -> Any:
        return any_position(len(self))

    def idxmax(self) -> Any:
        return self._index[self.argmax()]

    argmin, idxmin = argmax, idxmax
    T = property(lambda self: self)
    dtypes = property(lambda self: self.dtype)
    hasnans = property(lambda self: present_count(self._column, len(self)) < len(self))
    is_unique = property(lambda self: self.nunique(False) == len(self))
    cat = property(lambda self: _Categories(self))
    dt = property(lambda self: _native.import_module("pandas._dates").DatetimeProperties(self))
    str = property(lambda self: _native.import_module("pandas._text").StringMethods(self))


class _Categories:
    def __init__(self, series: Series) -> None:
        categories = series._column.categories
        if categories is None:
            raise AttributeError("only a categorical column has .cat")
        self.categories = Index([*categories])
        self.codes = series_of(codes_of(series._column, categories, type_of_codes(categories)), series._index)


def _reduction(name: str) -> Any:
    def reduce(
        self: Series, axis: Any = None, *, ddof: int = 1, skipna: bool = True, numeric_only: bool = False
    ) -> Any:
        axis_named(axis or 0, 1)
        return reduced(name, self._column, len(self))

    return reduce


add_operators(Series)
for _name in REDUCTIONS:
    setattr(Series, _name, _reduction(_name))
