"""CPython's. A path never changes, and one with a part of unknown text reads as unknown text."""

from typing import Any

import _native

_CACHES = " _drv _hash _lines_cached _parts_normcase_cached _root _str _str_normcase_cached _tail_cached "
_cpython = _native.original(__name__)
_spelled = _cpython.PurePath.__str__


def _set_attribute(path: object, name: str, value: object) -> None:
    """What it works out on first use holds on every way through the program."""
    (_native.remember if f" {name} " in _CACHES and _native.is_known(value) else _native.set_own)(path, name, value)


def _text_of(path: Any) -> Any:
    for part in path._raw_paths:
        if _native.is_unknown_text(part):
            return part
    return _spelled(path)


_cpython.PurePath.__setattr__, _cpython.PurePath.__str__ = _set_attribute, _text_of
for _kind in (_cpython.PosixPath, _cpython.PurePosixPath):
    _kind._is_frozen = _kind._shields_items = True
