"""CPython's. A path that is made of unknown text, such as a loss, is unknown text too."""

from typing import Any

import _native

_cpython = _native.original(__name__)


def _of_file_name(function: Any, name: Any, parts: Any) -> Any:
    if function.__name__ in ("expanduser", "realpath"):
        return name
    texts = [_cpython.os.fspath(part) for part in parts]
    return _native.import_module("_file_names").of(name).through(function, *texts)


def _splitting(function: Any) -> Any:
    def split(p: Any) -> Any:
        text = _cpython.os.fspath(p)
        if _native.description_of(text) is None:
            return function(p)
        parts = _of_file_name(function, text, [text])
        return (parts, parts) if _native.is_unknown_text(parts) else parts

    return split


def _passing_on_unknown_text(function: Any) -> Any:
    def passing_on(*parts: Any, **named: Any) -> Any:
        for part in parts:
            if _native.description_of(part) is not None:
                return _of_file_name(function, part, parts)
            if _native.is_unknown_text(part):
                return part
        return function(*parts, **named)

    return passing_on


for _name in ("abspath", "basename", "dirname", "expanduser", "join", "normpath", "realpath"):
    setattr(_cpython, _name, _passing_on_unknown_text(getattr(_cpython, _name)))
_cpython.split, _cpython.splitext = _splitting(_cpython.split), _splitting(_cpython.splitext)
