"""Dates. Which they are is not followed, so each of their fields has only its bounds."""

from typing import Any

import _native
from numpy._checks import ARGUMENT, require
from numpy._contents import ANYTHING, between
from numpy._types import INT32, INT64

from ._columns import ANY_DATES, ANY_TEXTS, DATES, OBJECTS, TEXTS, UNTYPED, Column, Moment, numbers
from ._frame import frame_of
from ._index import Index, column_and_length, index_of, is_scalar
from ._releases import RELEASE
from ._series import Series
from .tseries.frequencies import to_offset

_FIELDS = {
    "year": (1677, 2262), "quarter": (1, 4), "month": (1, 12), "day": (1, 31), "dayofweek": (0, 6),
    "day_of_week": (0, 6), "dayofyear": (1, 366), "day_of_year": (1, 366), "days_in_month": (28, 31), "hour": (0, 23),
    "minute": (0, 59), "second": (0, 59), "microsecond": (0, 999_999),
}  # fmt: skip
_OF_CALENDAR = {"year": _FIELDS["year"], "week": (1, 53), "day": (1, 7)}
_FIELD_TYPE = INT32 if RELEASE.series >= (2,) else INT64


class Timestamp:
    _is_frozen = True

    def __init__(self, *args: Any, **parts: Any) -> None:
        _assume_dates()

    def weekday(self) -> int:
        return _native.any_int(0, 6)

    def isocalendar(self) -> tuple[int, ...]:
        return tuple([_native.any_int(*bounds) for bounds in _OF_CALENDAR.values()])

    def isoformat(self, *layout: Any) -> Any:
        return _native.unknown_text("the text of a date")

    strftime = __str__ = __repr__ = isoformat

    def _compared(self, other: Any) -> bool:
        return _native.any_int(0, 1) == 1

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _compared


def any_timestamp() -> Any:
    return _native.allocate(Timestamp)


def _assume_dates() -> None:
    _native.assuming("what pandas reads as dates is valid")


def as_dates(column: Column, coerces: bool = False) -> Column:
    if column.kind == OBJECTS:
        _native.give_up("reading objects as dates is not modelled")
    if column.kind in (TEXTS, UNTYPED) and not coerces:
        first = (column.items or [None])[0]
        if first is not None and not any([letter.isdigit() for letter in first]):
            _native.give_up("whether this text is read as a date is not followed")
        _assume_dates()
    return ANY_DATES.with_cells(ANY_DATES.spread, None, None, column.may_miss or (coerces and column.kind != DATES))


def _field(column: Column, bounds: tuple[int, int], of: Any = _FIELD_TYPE) -> Column:
    if column.may_miss:
        _native.give_up("the type of a field of dates that may be missing is not followed")
    return numbers(of, between(*bounds))


class _Fields:
    """Of a DatetimeIndex, or of the dates in a Series."""

    _unmodelled = " "
    _dates: Any

    def isocalendar(self) -> Any:
        dates = self._dates
        columns = [_field(dates._column, bounds, INT64) for bounds in _OF_CALENDAR.values()]
        return frame_of(columns, dates.index if isinstance(dates, Series) else dates, Index([*_OF_CALENDAR]))

    def strftime(self, date_format: str) -> Any:
        return self._dates._holding(ANY_TEXTS.with_cells(ANYTHING, None, None, self._dates._column.may_miss))

    def normalize(self) -> Any:
        return self._dates.copy()


class DatetimeIndex(_Fields, Index):
    _dates = property(lambda self: self)

    def __new__(cls, data: Any) -> Any:
        column, length = column_and_length(data)
        return index_of(as_dates(column), length, getattr(data, "name", None))


class DatetimeProperties(_Fields):
    def __init__(self, series: Series) -> None:
        if series._column.kind in (OBJECTS, UNTYPED):
            _native.give_up(".dt is not modelled for a column of objects")
        if series._column.kind != DATES:
            raise AttributeError("only a column of dates has .dt; convert it with to_datetime()")
        self._dates = series


def to_datetime(arg: Any, errors: str = "raise", **layout: Any) -> Any:
    if is_scalar(arg) or isinstance(arg, Moment):
        return Timestamp(arg)
    if getattr(arg, "ndim", 1) != 1:
        _native.give_up("putting dates together from several columns is not modelled")
    column, length = column_and_length(arg)
    dates = as_dates(column, errors == "coerce")
    return arg._holding(dates) if isinstance(arg, Series) else index_of(dates, length)


def date_range(start: Any = None, end: Any = None, periods: int | None = None, freq: Any = None) -> Any:
    to_offset(freq or "D")
    if periods is None or (start is None and end is None):
        _native.give_up("date_range() is modelled only for a number of periods")
    require(periods >= 0, ARGUMENT, "a range cannot have {} dates", periods)
    _assume_dates()
    return index_of(ANY_DATES, periods)


def _add_field(name: str, bounds: tuple[int, int]) -> None:
    setattr(_Fields, name, property(lambda self: self._dates._holding(_field(self._dates._column, bounds))))
    if name != "weekday":
        setattr(Timestamp, name, property(lambda self: _native.any_int(*bounds)))


for _name, _bounds in (_FIELDS | {"weekday": (0, 6)}).items():
    _add_field(_name, _bounds)
