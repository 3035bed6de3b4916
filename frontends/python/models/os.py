"""CPython's, which would take a name of unknown text apart to make its folders, and find no data that is absent."""

import posix
from typing import Any

import _filesystem
import _native

_cpython = _native.original(__name__)


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    if _native.is_unknown_text(posix.fspath(name)):
        posix.mkdir(name)
    else:
        _cpython.makedirs(name, mode, exist_ok)


def walk(top: Any, topdown: bool = True, onerror: Any = None, followlinks: bool = False) -> Any:
    if not _filesystem.lacks_data(top):
        return _cpython.walk(top, topdown, onerror, followlinks)
    subfolders = _native.unknown_value("which folders an absent folder holds is not known")
    return iter([(posix.fspath(top), subfolders, posix.listdir(top))])
