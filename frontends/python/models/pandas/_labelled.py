"""What a DataFrame and a Series have in common: columns that share the labels of their rows."""

from typing import TYPE_CHECKING, Any

import _filesystem
import _native
import _stored
from numpy._checks import ARGUMENT, SIZES, require
from numpy._contents import DATA, GIVEN
from numpy._types import FLOAT64

from ._arithmetic import transformed
from ._casts import cast, filled
from ._columns import NUMBERS, Column, is_plain, listed, mapped, missing_flags, np, numbers, of_scalar, tally
from ._index import Index, column_and_length, counting, is_scalar
from ._releases import IS_THIRD, RELEASE, refuse_since
from ._rows import Rows, at_positions, of_positions, of_slice, taken, without_missing

_AXES = {0: 0, "index": 0, "rows": 0, 1: 1, "columns": 1}
REMOVED = {
    "as_matrix": (1, 0), "ix": (1, 0), "append": (2, 0), "iteritems": (2, 0), "lookup": (2, 0), "mad": (2, 0),
    "applymap": (3, 0), "backfill": (3, 0), "bool": (3, 0), "first": (3, 0), "last": (3, 0), "pad": (3, 0),
    "ravel": (3, 0), "swapaxes": (3, 0), "view": (3, 0),
}  # fmt: skip


def axis_named(axis: Any, rank: int = 2) -> int:
    if axis not in _AXES or _AXES[axis] >= rank:
        raise ValueError(f"there is no axis {axis!r}")
    return _AXES[axis]


def fitted_column(value: Any, index: Index) -> Column:
    """Of what is assigned to all rows."""
    if not _native.is_known(value) or is_scalar(value):
        return of_scalar(value, len(index))
    if isinstance(value, Labelled) and not value.index._is_like(index):
        _native.give_up("lining up rows whose labels may differ is not modelled")
    if isinstance(value, Labelled):
        require(len(value._columns) == 1, SIZES, "one column cannot take {} columns", len(value._columns))
        return value._columns[0]
    is_column = isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] == 1
    column, length = column_and_length(value[:, 0] if is_column else value)
    require(length == len(index), SIZES, "a column of {} values does not fit a table of {} rows", length, len(index))
    return column


def _shifted(column: Column) -> Column:
    if column.of.kind not in "iuf":
        _native.give_up("shifting a column is modelled only for numbers")
    return numbers(column.of if column.of.kind == "f" else FLOAT64, GIVEN, True)


def _distinct_rows(columns: list[Column], rows: int) -> Rows:
    cells = [column.items for column in columns]
    if None not in cells:
        firsts: dict[Any, int] = {}
        for position, row in enumerate(zip(*cells, strict=True)):
            firsts.setdefault(row, position)
        return at_positions([*firsts.values()])
    found = tally(columns[0]) if len(columns) == 1 else None
    return Rows(_native.any_int(_native.min(rows, 1), rows) if found is None else len(found))


class Labelled:
    _unmodelled = (
        " _ _append add_prefix add_suffix agg aggregate align asfreq asof at_time attrs axes between_time combine"
        " combine_first compare convert_dtypes corr cov cummax cummin cumprod cumsum dot droplevel duplicated equals"
        " ewm expanding explode filter first_valid_index flags idxmax idxmin infer_objects interpolate kurt kurtosis"
        " last_valid_index mask memory_usage mode nlargest nsmallest product quantile radd rank rdiv reindex"
        " reindex_like rename_axis reorder_levels resample rfloordiv rmod rmul rpow rsub rtruediv sem set_axis"
        " set_flags skew sparse swaplevel to_clipboard to_hdf to_period to_sql to_timestamp to_xarray transform"
        " truncate tz_convert tz_localize unstack update value_counts where xs "
    )
    _takes_unknown_floats = True
    __hash__ = None  # type: ignore[assignment]
    # Before pandas 3, a change to a part of a table may or may not reach the table.
    _is_part = False
    _columns: list[Column]
    _index: Index
    ndim: int

    if TYPE_CHECKING:

        def _like(self, columns: list[Column], index: Index) -> Any: ...
        def _for_each(self, stated: Any) -> list[Any]: ...
        def _named(self, labels: Any) -> list[Column]: ...

    @property
    def index(self) -> Index:
        return self._index

    @index.setter
    def index(self, labels: Any) -> None:
        index = Index(labels)
        require(len(index) == len(self), SIZES, "{} labels do not fit {} rows", len(index), len(self))
        _native.store(self, "_index", index)

    iloc = iat = property(lambda self: _native.import_module("pandas._indexers").ByPosition(self))
    loc = at = property(lambda self: _native.import_module("pandas._indexers").ByLabel(self))

    def __len__(self) -> int:
        return len(self._index)

    def __bool__(self) -> bool:
        raise ValueError(f"a {type(self).__name__} is neither true nor false; use any(), all() or empty")

    def __repr__(self) -> Any:
        return _native.unknown_text("the text of a table")

    def _lacking(self, name: str) -> Any:
        error = AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        if name not in REMOVED:
            raise error
        refuse_since(REMOVED[name], error)
        _native.give_up(f"{type(self).__name__}.{name} is not modelled")

    def _taken(self, rows: Rows, ignore_index: bool = False) -> Any:
        index = counting(rows.count) if ignore_index else self._index._taken(rows)
        return self._like([taken(column, rows) for column in self._columns], index)

    def _each(self, function: Any) -> Any:
        return self._like([function(column) for column in self._columns], self._index)

    def _transformed(self, function: Any) -> Any:
        return self._each(lambda column: transformed(function, column, len(self)))

    def _become(self, other: Any) -> None:
        if self._is_part and not (IS_THIRD and RELEASE.is_installed):
            _native.give_up("whether a change to this column reaches its table depends on the release of pandas")
        for name, value in _native.own_attributes(other).items():
            _native.store(self, name, value)

    def _given(self, result: Any, inplace: bool) -> Any:
        return self._become(result) if inplace else result

    def copy(self, deep: bool = True) -> Any:
        return self._each(lambda column: column)

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    def pipe(self, func: Any, *args: Any, **kwargs: Any) -> Any:
        return _native.call_for_user(func, self, *args, **kwargs)

    def head(self, n: int = 5) -> Any:
        return self._taken(of_slice(slice(n), len(self)))

    def tail(self, n: int = 5) -> Any:
        return self._taken(of_slice(slice(-n, None) if n else slice(0), len(self)))

    def take(self, indices: Any) -> Any:
        return self._taken(of_positions(indices, len(self)))

    def sample(
        self,
        n: int | None = None,
        frac: float | None = None,
        replace: bool = False,
        *,
        random_state: Any = None,
        ignore_index: bool = False,
    ) -> Any:
        if n is not None and frac is not None:
            raise ValueError("sample() takes n or frac, and not both")
        count = (
            (1 if n is None else _native.index(n))
            if frac is None
            else len(self)
            if frac == 1
            else round(frac * len(self))
        )
        fits = (count >= 0) & ((len(self) > 0) | (count == 0) if replace else count <= len(self))
        require(fits, ARGUMENT, "{} rows cannot be drawn from {}", count, len(self))
        keeps_all = not replace and _native.holds(count == len(self))
        return self._taken(Rows(count, keeps_all=keeps_all, may_repeat=replace), ignore_index)

    def _sorted(self, keys: list[Column], ascending: Any, inplace: bool, ignore_index: bool) -> Any:
        items = listed(keys[0]) if len(keys) == 1 and not keys[0].may_miss and isinstance(ascending, bool) else None
        # The usual sort leaves equal values in an order that depends on the processor.
        order = None
        if items is not None and len({*items}) == len(items):
            order = sorted(range(len(items)), key=items.__getitem__, reverse=not ascending)
        return self._given(self._taken(Rows(len(self), positions=order, keeps_all=True), ignore_index), inplace)

    def sort_index(self, *, ascending: bool = True, inplace: bool = False, ignore_index: bool = False) -> Any:
        return self._sorted([self._index._column], ascending, inplace, ignore_index)

    def drop_duplicates(self, subset: Any = None, *, inplace: bool = False, ignore_index: bool = False) -> Any:
        return self._given(self._taken(_distinct_rows(self._named(subset), len(self)), ignore_index), inplace)

    def _complete_rows(self, columns: list[Column], how: str) -> Rows:
        gappy = [column for column in columns if column.may_miss]
        if not gappy or (how == "all" and len(gappy) < len(columns)):
            return of_slice(slice(None), len(self))
        if all([column.items is not None for column in gappy]):
            rows = enumerate(zip(*[column.items for column in gappy], strict=True))
            is_kept = (lambda row: None not in row) if how == "any" else (lambda row: row.count(None) < len(row))
            return at_positions([position for position, row in rows if is_kept(row)])
        found = tally(gappy[0]) if len(gappy) == 1 else None
        return Rows(_native.any_int(0, len(self)) if found is None else len(self) - found.get(None, 0))

    def dropna(
        self, *, axis: Any = 0, how: str = "any", subset: Any = None, inplace: bool = False, ignore_index: bool = False
    ) -> Any:
        if axis_named(axis, self.ndim) == 1:
            return self._given(self._without_gappy_columns(how), inplace)  # type: ignore[attr-defined]
        named = self._named(subset)
        kept = self._taken(self._complete_rows(named, how), ignore_index)
        pairs = zip(self._columns, kept._columns, strict=True)
        whole = [without_missing(new) if how == "any" and old in named else new for old, new in pairs]
        return self._given(self._like(whole, kept._index), inplace)

    def fillna(self, value: Any = None, *, method: str | None = None, inplace: bool = False) -> Any:
        if method is not None:
            refuse_since((3, 0), TypeError("fillna() takes no argument 'method'"))
            return self.ffill(inplace=inplace)
        pairs = zip(self._columns, self._for_each(value), strict=True)
        return self._given(self._like([filled(column, own) for column, own in pairs], self._index), inplace)

    def ffill(self, *, inplace: bool = False) -> Any:
        """Values may still be missing at one end."""
        return self._given(
            self._each(lambda one: one.with_cells(one.spread, None, None, True) if one.may_miss else one), inplace
        )

    bfill = ffill

    def isna(self) -> Any:
        return self._each(lambda column: missing_flags(column, len(self)))

    def notna(self) -> Any:
        return self.isna()._transformed(np.invert)

    isnull, notnull = isna, notna

    def astype(self, dtype: Any, copy: Any = None) -> Any:
        pairs = zip(self._columns, self._for_each(dtype), strict=True)
        return self._like([column if own is None else cast(column, own) for column, own in pairs], self._index)

    def replace(self, to_replace: Any, value: Any = ..., *, inplace: bool = False) -> Any:
        if value is not ...:
            olds = to_replace if isinstance(to_replace, list) else [to_replace]
            to_replace = dict(zip(olds, value if isinstance(value, list) else [value] * len(olds), strict=True))
        if not isinstance(to_replace, dict) or not all([is_plain(one) for pair in to_replace.items() for one in pair]):
            _native.give_up("replace() is modelled only for constants")
        table = {None if old != old else old: new for old, new in to_replace.items()}
        return self._given(self._each(lambda column: _replaced(column, table)), inplace)

    def shift(self, periods: int = 1) -> Any:
        return self._each(_shifted) if periods else self.copy()

    def diff(self, periods: int = 1) -> Any:
        return self._each(_shifted)

    pct_change = diff

    def rolling(self, window: int, min_periods: int | None = None) -> Any:
        return _native.import_module("pandas._groups").Windows(self, min_periods != 1)

    def groupby(self, by: Any, *, sort: bool = True, as_index: bool = True) -> Any:
        if self.ndim == 1 or not isinstance(by, str):
            _native.give_up("groupby() is modelled only for the label of one column")
        return _native.import_module("pandas._groups").Groups(self, by, None, sort, as_index)

    def abs(self) -> Any:
        return self._transformed(np.absolute)

    def round(self, decimals: int = 0) -> Any:
        return self._each(
            lambda one: transformed(lambda a: np.round(a, decimals), one, len(self)) if one.of.kind == "f" else one
        )

    def clip(self, lower: Any = None, upper: Any = None) -> Any:
        return self._transformed(lambda array: np.clip(array, lower, upper))

    def to_csv(self, path_or_buf: Any = None, *args: Any, mode: str = "w", **layout: Any) -> Any:
        if path_or_buf is None:
            return repr(self)
        if not _stored.is_path(path_or_buf):
            return path_or_buf.write(repr(self)) and None
        return _filesystem.create(path_or_buf, mode == "a", mode == "x").forget("the text of a table is not known")

    to_json = to_string = to_markdown = to_latex = to_csv

    def to_pickle(self, path: Any) -> None:
        _stored.save(path, "table", self.copy())

    def info(self, *args: Any, **options: Any) -> None:
        pass

    def describe(self, *args: Any, **options: Any) -> Any:
        return _native.unmodelled("the summary of a table")

    to_excel = to_csv
    plot = property(lambda self: _native.import_module("matplotlib.pyplot").plot)
    hist = property(lambda self: _native.import_module("matplotlib.pyplot").hist)


def _replaced(column: Column, table: dict[Any, Any]) -> Column:
    concerns = [
        old for old in table if (column.may_miss if old is None else isinstance(old, str) != (column.kind == NUMBERS))
    ]
    if not concerns:
        return column
    known = mapped(column, lambda value: table.get(value, value))
    if known is None or known.kind != column.kind:
        if (
            column.of.kind == "f"
            and column.spread.kind == DATA
            and not any([isinstance(table[old], str) for old in concerns])
        ):
            may_miss = column.may_miss or any([table[old] is None or table[old] != table[old] for old in concerns])
            return column.with_cells(column.spread, None, None, may_miss)
        _native.give_up("the type of a column in which these values are replaced is not followed")
    return (
        column.with_cells(column.spread, known.items, known.counts, known.may_miss) if column.of.kind == "f" else known
    )
