"""Durations are floats that data decides. Dates come from a fixed clock, in UTC."""

from typing import Any

import _native

_NOW = 1_735_732_800  # Noon on 1 January 2025.
_DAY = 86400
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_COMPOSITES = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "h": "%b",
    "R": "%H:%M",
    "T": "%H:%M:%S",
    "x": "%m/%d/%y",
    "X": "%H:%M:%S",
}

altzone = daylight = timezone = 0
tzname = ("UTC", "UTC")
monotonic = perf_counter = process_time = thread_time = time = _native.any_float


def time_ns() -> int:
    return _native.any_int(1, 2**62)


monotonic_ns = perf_counter_ns = process_time_ns = thread_time_ns = time_ns


def sleep(seconds: float, /) -> None:
    if _native.is_a(seconds, (int, float)) and seconds < 0:
        raise ValueError(f"cannot sleep for {seconds} seconds")


def _field(position: int) -> Any:
    return property(lambda self: self[position])


class struct_time(tuple[int, ...]):
    tm_year, tm_mon, tm_mday, tm_hour, tm_min, tm_sec, tm_wday, tm_yday, tm_isdst = map(_field, range(9))
    tm_zone, tm_gmtoff = "UTC", 0


def _days_before(year: int, month: int) -> int:
    """Since 1970. Counted from March, a year has its leap day at the end."""
    year, month = divmod(year * 12 + month - 3, 12)
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 719468


def gmtime(seconds: Any = None, /) -> struct_time:
    is_fixed = _native.is_a(seconds, (int, float)) and _native.is_constant(_native.floor(seconds))
    days, rest = divmod(_native.floor(seconds) if is_fixed else _NOW, _DAY)
    # A month has 146097 / 4800 days on average, so this starts at most two too late.
    year, month = 1970, days * 4800 // 146097 + 2
    while _days_before(year, month) > days:
        month -= 1
    day = days - _days_before(year, month) + 1
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    clock = (rest // 3600, rest // 60 % 60, rest % 60)
    return struct_time((year, month, day, *clock, (days + 3) % 7, days - _days_before(year, 1) + 1, 0))


localtime = gmtime


def mktime(t: Any, /) -> float:
    return float((_days_before(t[0], t[1]) + t[2] - 1) * _DAY + t[3] * 3600 + t[4] * 60 + t[5])


def _directive(letter: str, t: Any) -> str:
    numbers = {"y": t[0] % 100, "m": t[1], "d": t[2], "H": t[3], "I": (t[3] + 11) % 12 + 1, "M": t[4], "S": t[5]}
    if letter in numbers:
        return f"{numbers[letter]:02d}"
    if letter in _COMPOSITES:
        return strftime(_COMPOSITES[letter], t)
    weekday, month = _WEEKDAYS[t[6]], _MONTHS[t[1] - 1]
    words = {"A": weekday, "a": weekday[:3], "B": month, "b": month[:3], "p": "AM" if t[3] < 12 else "PM", "%": "%"}
    words |= {"Y": str(t[0]), "e": f"{t[2]:2d}", "j": f"{t[7]:03d}", "w": str((t[6] + 1) % 7), "Z": "UTC", "z": "+0000"}
    return words[letter] if letter in words else _native.give_up(f"%{letter} in the format of a date is not modelled")


def strftime(format: str, t: Any = None, /) -> str:
    t = gmtime() if t is None else t
    before, mark, rest = format.partition("%")
    return before + _directive(rest[0], t) + strftime(rest[1:], t) if rest else before + mark


def asctime(t: Any = None, /) -> str:
    return strftime("%c", t)


def ctime(seconds: Any = None, /) -> str:
    return asctime(gmtime(seconds))
