"""The names of the steps between dates."""

from typing import Any

import _native

from .._releases import RELEASE, refuse_since
from . import offsets

_KINDS = {
    "ns": offsets.Nano, "us": offsets.Micro, "ms": offsets.Milli, "s": offsets.Second, "min": offsets.Minute,
    "Min": offsets.Minute, "h": offsets.Hour, "D": offsets.Day, "d": offsets.Day, "B": offsets.BusinessDay,
    "b": offsets.BusinessDay, "W": offsets.Week, "w": offsets.Week, "MS": offsets.MonthBegin,
    "QS": offsets.QuarterBegin, "YS": offsets.YearBegin,
}  # fmt: skip
_ADDED = {"ME": offsets.MonthEnd, "QE": offsets.QuarterEnd, "YE": offsets.YearEnd}
_REMOVED = {"S": "s", "T": "min", "H": "h", "M": "ME", "Q": "QE", "Y": "YE", "A": "YE"}


def to_offset(freq: Any) -> Any:
    if freq is None or isinstance(freq, offsets.BaseOffset):
        return freq
    name = freq.lstrip("0123456789")
    count = int(freq.removesuffix(name) or 1)
    if name in _KINDS or (name in _ADDED and RELEASE.series >= (2, 2)):
        return (_KINDS | _ADDED)[name](count)
    if name.upper() not in _REMOVED:
        _native.give_up(f"the frequency '{freq}' is not modelled")
    successor = _REMOVED[name.upper()]
    refuse_since((3, 0), ValueError(f"the frequency '{name}' is now called '{successor}'"))
    return (_KINDS | _ADDED)[successor](count)
