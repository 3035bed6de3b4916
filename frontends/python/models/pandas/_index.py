"""The labels of rows or of columns."""

from typing import Any

import _native
from numpy._checks import INDEX, SIZES, require
from numpy._contents import EXACT, UNIFORM
from numpy._conversion import as_array

from ._arithmetic import COMPARISONS, add_operators, operated, reduced, transformed
from ._casts import cast
from ._columns import (
    ANY_UNTYPED,
    DATES,
    NUMBERS,
    Column,
    array_of,
    cell_at,
    is_plain,
    listed,
    np,
    of_array,
    of_values,
    progression,
)
from ._rows import Rows, at_positions, of_positions, of_slice, position_in, taken
from ._untyped import UntypedArray
from ._vectors import Vector, distinct, members

_NO_LABEL = "no row has the label {}; they are labelled {} to {}. iloc counts rows, and reset_index() labels them anew"


def is_scalar(value: Any) -> bool:
    return (
        value is None or isinstance(value, (int, float, str, np.generic)) or _native.defines(type(value), "isoformat")
    )


def column_and_length(data: Any) -> tuple[Column, int]:
    """Of what holds one value for each row."""
    if isinstance(data, Vector):
        return data._column, len(data)
    if isinstance(data, UntypedArray) and data.ndim == 1:
        return ANY_UNTYPED, len(data)
    if isinstance(data, range):
        return progression(data.start, data.step, len(data)), len(data)
    if isinstance(data, np.ndarray) or _native.defines(type(data), "_is_tensor"):
        array = as_array(data)
        require(array.ndim == 1, SIZES, "a column needs a vector, and gets an array of shape {}", array.shape)
        return of_array(array), len(array)
    if isinstance(data, (set, frozenset)):
        raise TypeError("a set has no order, and so makes no column")
    values = [*data]
    return of_values(values), len(values)


class Index(Vector):
    """`_progression` is the start and the step of labels that are known to be evenly spaced."""

    _unmodelled = (
        " _ T all any append argmax argmin argsort array asof delete diff droplevel dropna duplicated factorize fillna"
        " get_indexer get_level_values has_duplicates hasnans identical inferred_type insert intersection is_unique"
        " is_monotonic_decreasing is_monotonic_increasing isna isnull join names nbytes nlevels notna notnull putmask"
        " ravel reindex rename repeat round searchsorted set_names shift slice_indexer sort_values start step stop"
        " symmetric_difference take to_flat_index to_frame union value_counts view where "
    )
    _is_value = True
    _length: int
    _progression: tuple[int, int] | None
    _may_repeat: bool
    name: Any

    def __new__(cls, data: Any, dtype: Any = None, name: Any = None) -> Any:
        if isinstance(data, range) and dtype is None:
            return counting(len(data), data.start, data.step, name)
        if isinstance(data, Index) and dtype is None and name is None:
            return data
        column, length = column_and_length(data)
        return index_of(column if dtype is None else cast(column, dtype), length, name or getattr(data, "name", None))

    def __len__(self) -> int:
        return self._length

    def _holding(self, column: Column) -> Any:
        return index_of(column, self._length, self.name)

    def _taken(self, rows: Rows) -> Any:
        if rows.keeps_all and rows.progression == (0, 1):
            return self
        if self._progression is not None and rows.progression is not None:
            (start, step), (first, stride) = self._progression, rows.progression
            return counting(rows.count, start + first * step, step * stride, self.name)
        return index_of(taken(self._column, rows), rows.count, self.name, self._may_repeat or rows.may_repeat)

    def _labels(self) -> list[Any]:
        labels = listed(self._column)
        return _native.give_up("the labels of this table are not followed") if labels is None else labels

    def _is_like(self, other: "Index") -> bool:
        """Whether it surely has the same labels in the same order."""
        if self is other:
            return True
        if self._progression is not None and other._progression is not None:
            return self._progression == other._progression and self._length == other._length
        return self._column.items is not None and self._column.items == other._column.items

    def _span(self) -> tuple[int, int] | None:
        """The least and the greatest label, if each integer between them labels one row."""
        spread = self._column.spread
        if self._may_repeat or self._column.of.kind != "i" or spread.kind not in (EXACT, UNIFORM):
            return None
        return spread.bounds if _native.holds(spread.bounds[1] - spread.bounds[0] + 1 == self._length) else None

    def _position(self, label: Any) -> int:
        if isinstance(label, np.integer) and not isinstance(label, int):
            label = _native.index(label)
        span = self._span() if isinstance(label, int) else None
        if span is not None:
            require((label >= span[0]) & (label <= span[1]), (KeyError, INDEX[1]), _NO_LABEL, label, *span)
            is_ascending = self._progression is not None and self._progression[1] == 1
            if is_ascending or self._column.items is None or not is_plain(label):
                return label - span[0] if is_ascending else _native.any_int(0, self._length - 1)
        if self._column.kind == DATES or self._column.items is None:
            _native.give_up(
                "the labels of these rows are not followed; iloc counts rows, and reset_index() labels them anew"
            )
        labels = self._labels()
        if not is_plain(label) and self._column.kind == NUMBERS:
            return self._position_among(label, labels)
        if label not in labels:
            raise KeyError(label)
        if self._may_repeat and labels.count(label) > 1:
            _native.give_up("a label that several rows have is not modelled")
        return labels.index(label)

    def _position_among(self, label: int, labels: list[int]) -> int:
        """For a label that a loop, a draw or a size decides."""
        if self._may_repeat and len({*labels}) < len(labels):
            _native.give_up("a label that several rows have is not modelled")
        lo, hi = min(labels), max(labels)
        if hi - lo > 4 * np.dtype(int)._most_listed:
            _native.give_up("the labels of these rows are not followed")
        places = {own: position for position, own in enumerate(labels)}
        table = [-1, *[places.get(own, -1) for own in range(lo, hi + 1)], -1]
        position: int = table[_native.min(_native.max(label - lo + 1, 0), hi - lo + 2)]
        text = "no row has the label {}, as rows keep theirs when others are left out; use iloc or reset_index()"
        require(position >= 0, (KeyError, INDEX[1]), text, label)
        return position

    def _rows(self, labels: Any) -> Rows:
        """For a slice or a list of labels."""
        if isinstance(labels, slice):
            return self._between(labels)
        column, length = column_and_length(labels)
        if (
            self._progression == (0, 1)
            and column.of.kind == "i"
            and _native.holds(column.spread.integer_limits(column.of)[0] >= 0)
        ):
            return of_positions(array_of(column, length), self._length)
        if column.items is None or self._column.items is None or self._column.kind == DATES:
            _native.give_up("the labels of these rows are not followed")
        places = {label: position for position, label in enumerate(self._labels())}
        absent = [label for label in column.items if label not in places]
        if absent:
            raise KeyError(f"{absent} not in index")
        if len(places) < self._length:
            _native.give_up("a label that several rows or columns have is not modelled")
        return at_positions([places[label] for label in column.items])

    def _between(self, part: slice) -> Rows:
        """Both ends belong to it."""
        ends = [end for end in (part.start, part.stop) if end is not None]
        if part.step is not None and not _native.holds(part.step > 0):
            _native.give_up("a slice of labels that runs backwards is not modelled")
        if self._progression is not None and self._progression[1] == 1 and all([isinstance(end, int) for end in ends]):
            first = self._progression[0]
            start = None if part.start is None else _native.max(part.start - first, 0)
            stop = None if part.stop is None else _native.max(part.stop + 1 - first, 0)
        elif all([end in self for end in ends]):
            start = None if part.start is None else self._position(part.start)
            stop = None if part.stop is None else self._position(part.stop) + 1
        else:
            _native.give_up("a slice between labels that are not there is not modelled")
        return of_slice(slice(start, stop, part.step), self._length)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self._taken(of_slice(key, self._length))
        if is_scalar(key):
            if isinstance(key, (float, str)):
                raise IndexError("an Index is read at integers, slices or masks")
            position = position_in(key, self._length, "label")
            if self._progression is not None:
                return self._progression[0] + position * self._progression[1]
            return cell_at(self._column, position)
        return self._taken(of_positions(key, self._length))

    def __iter__(self) -> Any:
        if self._progression is not None:
            start, step = self._progression
            return iter(range(start, start + self._length * step, step))
        return super().__iter__() if self._column.items is None else iter(self._labels())

    def __contains__(self, label: Any) -> bool:
        span = self._span() if isinstance(label, int) else None
        return label in self._labels() if span is None else (label >= span[0]) & (label <= span[1])

    def __setitem__(self, key: Any, value: Any) -> None:
        raise TypeError("an Index cannot be changed")

    def _operated(self, name: str, other: Any, is_reflected: bool) -> Any:
        if not is_scalar(other):
            other, length = column_and_length(other)
            require(length == self._length, SIZES, "{} labels do not go with {} values", self._length, length)
        a, b = (other, self._column) if is_reflected else (self._column, other)
        result = operated(name, a, b, self._length)
        return array_of(result, self._length) if name in COMPARISONS else self._holding(result)

    def _transformed(self, function: Any) -> Any:
        return self._holding(transformed(function, self._column, self._length))

    def _without(self, labels: Any, ignores_absent: bool) -> Rows:
        gone = [labels] if is_scalar(labels) else [*labels]
        own = self._labels()
        if _native.has_runs(gone) or not all([is_plain(label) for label in gone]):
            _native.give_up("the labels that are dropped are not followed")
        present, unwanted = {*own}, {*gone}
        absent = [label for label in gone if label not in present]
        if absent and not ignores_absent:
            raise KeyError(f"{absent} not found in axis")
        return at_positions([position for position, label in enumerate(own) if label not in unwanted])

    def drop(self, labels: Any, errors: str = "raise") -> Any:
        return self._taken(self._without(labels, errors == "ignore"))

    def difference(self, other: Any) -> Any:
        return Index(sorted({*self.drop(other, "ignore")}))

    def unique(self) -> Any:
        column, _, count = distinct(self._column, self._length, True)
        return index_of(column, count, self.name, False)

    drop_duplicates = unique

    def get_loc(self, key: Any) -> int:
        return self._position(key)

    def isin(self, values: Any) -> Any:
        return array_of(members(self._column, values), self._length)

    def astype(self, dtype: Any) -> Any:
        return self._holding(cast(self._column, dtype))

    def copy(self) -> Any:
        return self[:]

    def equals(self, other: "Index") -> bool:
        return self._is_like(other) or self._labels() == other._labels()

    def max(self) -> Any:
        return reduced("max", self._column, self._length)

    def min(self) -> Any:
        return reduced("min", self._column, self._length)

    def to_series(self) -> Any:
        return _native.import_module("pandas").Series(self, self, name=self.name)

    str = property(lambda self: _native.import_module("pandas._text").StringMethods(self))


class RangeIndex(Index):
    _unmodelled = " "

    def __new__(cls, *bounds: int, name: Any = None) -> Any:
        return Index(range(*bounds), name=name)


def index_of(column: Column, length: int, name: Any = None, may_repeat: bool = True) -> Any:
    kind = _native.import_module("pandas._dates").DatetimeIndex if column.kind == DATES else Index
    return _made(kind, column, length, None, may_repeat, name)


def counting(length: int, start: int = 0, step: int = 1, name: Any = None) -> Any:
    return _made(RangeIndex, progression(start, step, length), length, (start, step), False, name)


def _made(kind: type, column: Column, length: int, steps: Any, may_repeat: bool, name: Any) -> Any:
    index = _native.allocate(kind)
    index._column, index._length, index._progression, index._may_repeat = column, length, steps, may_repeat
    index.name = name
    return index


add_operators(Index, has_methods=False)
