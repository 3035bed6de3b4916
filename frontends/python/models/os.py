"""CPython's, which would take a name of unknown text apart to make its folders."""

import posix
from typing import Any

import _native

_cpython = _native.original(__name__)


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    if _native.is_unknown_text(posix.fspath(name)):
        posix.mkdir(name)
    else:
        _cpython.makedirs(name, mode, exist_ok)
