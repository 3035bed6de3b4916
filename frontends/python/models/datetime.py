"""CPython's `_pydatetime`. What comes of the clock is a class apart, with a fixed text and an unknown value."""

from typing import Any

import _native

_cpython = _native.import_module("_pydatetime")
MINYEAR, MAXYEAR, UTC = _cpython.MINYEAR, _cpython.MAXYEAR, _cpython.UTC
date, datetime, time = _cpython.date, _cpython.datetime, _cpython.time
timedelta, timezone, tzinfo = _cpython.timedelta, _cpython.timezone, _cpython.tzinfo
__all__ = ("MAXYEAR", "MINYEAR", "UTC", "date", "datetime", "time", "timedelta", "timezone", "tzinfo")
_new_timedelta, _from_timestamp = timedelta.__new__, datetime.fromtimestamp


def _example_of(value: Any) -> Any:
    return value._example if _native.is_a(value, _OfClock) else value


def _of_clock(example: Any) -> Any:
    """Stands for any result of which this is one."""
    if isinstance(example, str):
        return example
    if isinstance(example, bool):
        return _native.any_int(0, 1) == 1
    if isinstance(example, (int, float)):
        return _native.any_float() if isinstance(example, float) else _native.any_int(-(1 << 48), 1 << 48)
    for kind in (_Duration, _Moment, _Day, _TimeOfDay):
        if isinstance(example, kind._stands_for):
            return kind(example)
    return example


def _method(name: str) -> Any:
    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        # A factor that is not followed may be 1.
        args = tuple([1.0 if _native.is_float(value) and not _native.is_known(value) else value for value in args])
        return _of_clock(getattr(self._example, name)(*map(_example_of, args), **kwargs))

    return call


def _field(least: int, most: int) -> Any:
    return property(lambda self: _native.any_int(least, most))


class _OfClock:
    """An example runs CPython's checks of each call, and gives the kind of its result."""

    _is_frozen = True
    _stands_for: Any

    def __init__(self, example: Any) -> None:
        self._example = example

    __eq__, __lt__, __le__, __gt__, __ge__ = map(_method, ("__eq__", "__lt__", "__le__", "__gt__", "__ge__"))
    __str__, __repr__ = _method("__str__"), _method("__repr__")


class _Duration(_OfClock):
    _is_frozen, _stands_for = True, timedelta
    days, seconds, microseconds = _field(-999999999, 999999999), _field(0, 86399), _field(0, 999999)
    total_seconds, __bool__, __abs__, __neg__ = map(_method, ("total_seconds", "__bool__", "__abs__", "__neg__"))
    __add__, __sub__, __mul__, __rmul__ = map(_method, ("__add__", "__sub__", "__mul__", "__rmul__"))
    __truediv__, __floordiv__ = _method("__truediv__"), _method("__floordiv__")

    def __radd__(self, other: Any) -> Any:
        return _of_clock(other + self._example)

    def __rsub__(self, other: Any) -> Any:
        return _of_clock(other - self._example)


class _TimeOfDay(_OfClock):
    _is_frozen, _stands_for = True, time
    hour, minute, second, microsecond = _field(0, 23), _field(0, 59), _field(0, 59), _field(0, 999999)
    strftime, isoformat, replace, __format__ = map(_method, ("strftime", "isoformat", "replace", "__format__"))


class _Day(_OfClock):
    _is_frozen, _stands_for = True, date
    year, month, day = _field(2020, MAXYEAR), _field(1, 12), _field(1, 31)
    strftime, isoformat, replace, __format__ = map(_method, ("strftime", "isoformat", "replace", "__format__"))
    ctime, __add__, __radd__, __sub__ = map(_method, ("ctime", "__add__", "__radd__", "__sub__"))

    def weekday(self) -> int:
        return _native.any_int(0, 6)


class _Moment(_Day, _TimeOfDay):
    _is_frozen, _stands_for = True, datetime
    tzinfo = property(lambda self: self._example.tzinfo)
    date, time = _method("date"), _method("time")

    def timestamp(self) -> Any:
        return _native.any_float()

    def astimezone(self, tz: Any = None) -> Any:
        return _Moment(self._example.replace(tzinfo=tz or UTC))


def _make_timedelta(cls: type, /, *args: Any, **kwargs: Any) -> Any:
    if all([_native.is_constant(number) for number in (*args, *kwargs.values())]):
        return _new_timedelta(cls, *args, **kwargs)
    # Any other unknown value may be no number.
    example = [1 if isinstance(number, (int, float)) else number for number in (*args, *kwargs.values())]
    return _Duration(_new_timedelta(cls, *example[: len(args)], **dict(zip(kwargs, example[len(args) :], strict=True))))


def _now(cls: type, tz: Any = None) -> Any:
    return _Moment(_from_timestamp(_native.import_module("time")._NOW + 0.5, tz or UTC).replace(tzinfo=tz))


def _at_timestamp(cls: type, timestamp: Any, tz: Any = None) -> Any:
    """Without a zone, the result depends on the machine's."""
    if _native.is_constant(timestamp) and tz is not None:
        return _from_timestamp(timestamp, tz)
    float(timestamp + 0)
    return _now(cls, tz)


timedelta.__new__ = _make_timedelta
datetime.now = datetime.utcnow = datetime.today = classmethod(_now)
datetime.fromtimestamp = datetime.utcfromtimestamp = classmethod(_at_timestamp)
date.today = classmethod(lambda cls: _now(cls).date())
date.fromtimestamp = classmethod(lambda cls, timestamp: _at_timestamp(cls, timestamp).date())
datetime._mktime = datetime._local_timezone = lambda self: _native.give_up("the machine's time zone is not known")
for _kind in (date, datetime, time, timedelta, timezone):
    _kind._is_frozen = True
