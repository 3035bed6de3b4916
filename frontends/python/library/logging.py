"""Logging changes nothing that we follow."""

from typing import Any

DEBUG, INFO, WARNING, ERROR = 10, 20, 30, 40


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


debug = info = warning = error = exception = critical = basicConfig = _ignore


class Logger:
    _is_frozen = True
    debug = info = warning = warn = error = exception = critical = setLevel = addHandler = _ignore


def getLogger(name: Any = None) -> Logger:
    return Logger()
