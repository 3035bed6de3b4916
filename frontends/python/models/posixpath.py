"""CPython's. A path that is made of unknown text, such as a loss, is unknown text too."""

from typing import Any

import _native

_cpython = _native.original(__name__)


def _passing_on_unknown_text(function: Any) -> Any:
    def passing_on(*parts: Any, **named: Any) -> Any:
        for part in parts:
            if _native.is_unknown_text(part):
                return part
        return function(*parts, **named)

    return passing_on


for _name in ("abspath", "basename", "dirname", "expanduser", "join", "normpath", "realpath"):
    setattr(_cpython, _name, _passing_on_unknown_text(getattr(_cpython, _name)))
