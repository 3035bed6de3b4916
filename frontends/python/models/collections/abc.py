"""For isinstance and annotations. `_includes` says which classes count as one without deriving from it."""

from typing import Any

import _native


def _having(method: str) -> Any:
    return lambda cls: cls is not type(None) and _native.defines(cls, method)


class Iterable:
    _includes = _having("__iter__")


class Iterator:
    _includes = _having("__next__")


class Generator:
    _includes = _native.unmodelled("isinstance with Generator")


class Sized:
    _includes = _having("__len__")


class Callable:
    _includes = _having("__call__")


class MutableSequence:
    def _includes(cls: Any) -> bool:
        return issubclass(cls, Sequence) and not issubclass(cls, (tuple, str, range))


class Sequence:
    def _includes(cls: Any) -> bool:
        return issubclass(cls, (list, tuple, str, range)) or (cls.__name__ == "deque" and issubclass(cls, Sized))


class Mapping:
    def _includes(cls: Any) -> bool:
        return issubclass(cls, dict)


class MutableMapping(Mapping):
    _includes = Mapping._includes
