"""Logging changes nothing that we follow."""

from typing import Any

DEBUG, INFO, WARNING, ERROR, CRITICAL = 10, 20, 30, 40, 50


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


debug = info = warn = warning = error = exception = critical = log = basicConfig = disable = _ignore


class Logger:
    _is_frozen = True
    debug = info = warning = warn = error = exception = critical = log = setLevel = addHandler = _ignore


class Handler:
    _is_frozen = True
    __init__ = setLevel = setFormatter = _ignore


FileHandler = Formatter = NullHandler = StreamHandler = Handler


def getLogger(name: Any = None) -> Logger:
    return Logger()
