"""Only one context ever runs."""

from typing import Any

import _native

_UNSET: Any = (None,)


class Token:
    _is_frozen = True

    def __init__(self, previous: Any) -> None:
        self._previous = previous


class ContextVar:
    def __init__(self, name: str, /, *, default: Any = _UNSET) -> None:
        self.name, self._default, self._value = name, default, _UNSET

    def __class_getitem__(cls, kind: type) -> type:
        return cls

    def get(self, default: Any = _UNSET, /) -> Any:
        for value in (self._value, default, self._default):
            if not _native.is_known(value) or value is not _UNSET:
                return value
        raise LookupError(self.name)

    def set(self, value: Any, /) -> Token:
        token, self._value = Token(self._value), value
        return token

    def reset(self, token: Token, /) -> None:
        self._value = token._previous
