"""A table whose file is absent. Its numbers of rows and of columns are dims, and it has each column that is named."""

from typing import Any

import _absent
import _native
from numpy._checks import EMPTY, require

from ._columns import ANY_UNTYPED, NUMBERS, Column
from ._frame import DataFrame, frame_of
from ._index import Index, counting, index_of, is_scalar
from ._labelled import REMOVED, Labelled, axis_named, fitted_column
from ._rows import Rows, of_slice, position_in
from ._series import is_mask, series_of
from ._untyped import UntypedArray

_MOST_ROWS, _MOST_COLUMNS = 10**8, 65_536
# The methods of a DataFrame that need no more of it than a table that is absent has.
_INHERITED = (
    " __array__ __class__ __delitem__ __dict__ __doc__ __module__ _given _lacking _taken _unmodelled _become assign at"
    " __deepcopy__ __len__ __bool__ __repr__ __hash__ _is_part _takes_unknown_floats _sorted describe"
    " empty head hist iat iloc index info loc ndim pipe plot pop sample shape size sort_index sort_values tail take"
    " to_csv to_json to_string "
)


def _either() -> bool:
    return _native.any_int(0, 1) == 1


class _AnyName:
    """Stands for the label of each column."""

    _is_frozen = True

    def __eq__(self, other: object) -> bool:
        """A list of labels that one is removed from is taken to have it."""
        return any([call.endswith(".remove") for call in _native.library_calls()]) or _either()

    def __str__(self) -> Any:
        return _native.unknown_text("the name of a column of an absent table")


_ANY_NAME = _AnyName()


class _Names:
    _is_frozen = _is_value = True

    def __init__(self, count: int) -> None:
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return _Names(of_slice(key, self._count).count)
        position_in(key, self._count, "column")
        return _ANY_NAME

    def tolist(self) -> list[Any]:
        return [_ANY_NAME] * self._count

    to_list = _as_list = tolist

    def __iter__(self) -> Any:
        return iter(self.tolist())

    def __contains__(self, label: Any) -> bool:
        return _native.is_required() or _either()


class _Seen:
    """Its attributes are the labels of the columns that a program has read."""

    _is_frozen = True


class AbsentFrame(DataFrame):
    """`_columns` are those that the program has set, and `_names` their labels."""

    _unmodelled = " "
    _width: int
    _seen: _Seen
    _dropped: tuple[Any, ...]

    def _changed(self, **changes: Any) -> Any:
        table = _native.allocate(AbsentFrame)
        for name, value in (_native.own_attributes(self) | changes).items():
            _native.store(table, name, value)
        return table

    def _like(self, columns: list[Column], index: Index) -> Any:
        return self._changed(_columns=columns, _index=index)

    def copy(self, deep: bool = True) -> Any:
        return self._changed()

    def _require_untouched(self) -> None:
        if not all([column.kind == NUMBERS for column in self._columns]):
            _native.give_up("where the columns that were set lie in an absent table is not known")

    def _with_columns(self, picked: Any) -> Any:
        if isinstance(picked, Rows) and picked.keeps_all:
            return self
        self._require_untouched()
        return self._changed(_columns=[], _names=Index([]), _width=picked.count)

    def _column_at(self, place: int) -> Column:
        self._require_untouched()
        return ANY_UNTYPED

    def _column_named(self, name: Any) -> Column:
        if name is _ANY_NAME:
            return self._column_at(0)
        if name in self._dropped:
            raise KeyError(name)
        if name in self._names:
            return self._columns[self._names._position(name)]
        _native.remember(self._seen, repr(name), True)
        return ANY_UNTYPED

    def _named(self, labels: Any) -> list[Column]:
        return [self._column_named(name) for name in ([labels] if is_scalar(labels) else labels)]

    def _row(self, position: int, whole: Any) -> Any:
        return series_of(self._column_at(0), index_of(ANY_UNTYPED, self._width))

    columns = property(lambda self: _Names(self._width))
    shape = property(lambda self: (len(self), self._width))
    size = property(lambda self: len(self) * self._width)

    @property
    def values(self) -> Any:
        self._require_untouched()
        return UntypedArray(self.shape)

    def to_numpy(self, dtype: Any = None, copy: bool = False) -> Any:
        return self.values if dtype is None else self.values.astype(dtype)

    def __getitem__(self, key: Any) -> Any:
        if is_scalar(key) or key is _ANY_NAME:
            return series_of(self._column_named(key), self._index, key)
        if isinstance(key, slice) or is_mask(key):
            return (self.iloc if isinstance(key, slice) else self.loc)[key]
        labels = key.tolist() if isinstance(key, _Names) else key if type(key) is list else [*key]
        named = [label for label, _ in _native.runs(labels) if label is not _ANY_NAME]
        if len(named) == len(_native.runs(labels)):
            return frame_of(self._named(labels), self._index, Index(labels))
        self._named(named)
        return self._with_columns(Rows(len(labels)))

    def __setitem__(self, key: Any, value: Any) -> None:
        if not is_scalar(key):
            _native.give_up("assigning to several columns of an absent table is not modelled")
        own = frame_of(self._columns, self._index, self._names)
        is_there = key in own or (_native.has_own(self._seen, repr(key)) and key not in self._dropped)
        own._put(key, fitted_column(value, self._index))
        width = self._width + (0 if is_there else 1 if key in self._dropped else _native.any_int(0, 1))
        dropped = tuple([name for name in self._dropped if name != key])
        self._become(self._changed(_columns=own._columns, _names=own._names, _width=width, _dropped=dropped))

    def __getattr__(self, name: str) -> Any:
        return self._lacking(name) if name.startswith("_") or name in REMOVED else self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "index" and not _native.has_own(self._seen, repr(name)):
            _native.give_up(f"setting the {name} of an absent table is not modelled")
        object.__setattr__(self, name, value) if name == "index" else self.__setitem__(name, value)

    def __iter__(self) -> Any:
        return iter(self.columns)

    def __contains__(self, label: Any) -> bool:
        return label in self._names or (label not in self._dropped and label in self.columns)

    def drop(self, labels: Any = None, *, axis: Any = 0, columns: Any = None, inplace: bool = False) -> Any:  # type: ignore[override]
        if columns is None and axis_named(axis) == 0:
            _native.give_up("dropping rows of an absent table is not modelled")
        stated = labels if columns is None else columns
        names = [stated] if is_scalar(stated) else [*stated]
        self._named(names)
        own = frame_of(self._columns, self._index, self._names).drop(columns=names, errors="ignore")
        width = self._width - len({*names})
        require(width >= 0, EMPTY, "{} columns cannot be dropped of {}", len(names), self._width)
        changes = {"_columns": own._columns, "_names": own._names, "_dropped": (*self._dropped, *names)}
        return self._given(self._changed(_width=width, **changes), inplace)

    def reset_index(self, *, drop: bool = False, inplace: bool = False) -> Any:
        return self._given(self._changed(_index=counting(len(self)), _width=self._width + (not drop)), inplace)

    def set_index(self, keys: Any, *, inplace: bool = False) -> Any:  # type: ignore[override]
        [column] = self._named(keys)
        return self._given(self.drop(columns=keys)._changed(_index=index_of(column, len(self))), inplace)

    def dropna(self, *, subset: Any = None, inplace: bool = False) -> Any:  # type: ignore[override]
        if any([column.may_miss for column in self._columns]):
            _native.give_up("missing values in an absent table are not modelled")
        return self._given(self.copy(), inplace)

    def fillna(self, value: Any, *, inplace: bool = False) -> Any:  # type: ignore[override]
        return self.dropna(inplace=inplace)


def _refusal(name: str) -> Any:
    return property(lambda self: _native.give_up(f"{name} is not modelled for a table whose file is absent"))


def absent_table(place: str, names: Any, dtype: Any, most_rows: int | None) -> Any:
    _native.assuming("an absent table has the columns that are named, and a value in each cell")
    rows = _absent.size(place, "rows", 1, _MOST_ROWS)
    index = counting(rows if most_rows is None else _native.min(rows, most_rows))
    if names is not None:
        table = frame_of([ANY_UNTYPED for _ in names], index, Index(names))
        return table if dtype is None else table.astype(dtype)
    table = _native.allocate(AbsentFrame)
    width = _absent.size(place, "columns", 1, _MOST_COLUMNS)
    table = table._changed(_columns=[], _names=Index([]), _index=index, _width=width, _seen=_Seen(), _dropped=())
    if dtype is not None and not isinstance(dtype, dict):
        _native.give_up("one type for all columns of an absent table is not modelled")
    for name, own in (dtype or {}).items():
        table[name] = table[name].astype(own)
    return table


for _kind in (Labelled, DataFrame):
    for _name in _native.own_attributes(_kind):
        if not _native.has_own(AbsentFrame, _name) and f" {_name} " not in _INHERITED and _name != "__annotations__":
            setattr(AbsentFrame, _name, _refusal(_name))
