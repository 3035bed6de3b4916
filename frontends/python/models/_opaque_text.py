"""The output of a command. It is not known, and is assumed to parse as the program expects."""

from typing import Any

import _native

_LARGEST = 1 << 31


def _either() -> bool:
    return _native.any_int(0, 1) == 1


class OpaqueText:
    _is_frozen = True
    _stands_for: Any = str

    def __str__(self) -> Any:
        return _native.unknown_text("the output of a command")

    __repr__ = __str__

    def __format__(self, spec: str) -> Any:
        return str(self)

    def __add__(self, other: Any) -> Any:
        return str(self)

    __radd__ = __add__

    def _more(self, *args: Any, **options: Any) -> Any:
        return type(self)()

    strip = lstrip = rstrip = lower = upper = replace = removeprefix = removesuffix = __getitem__ = _more

    def _test(self, *args: Any) -> bool:
        return _either()

    __bool__ = __eq__ = __ne__ = __contains__ = startswith = endswith = isdigit = _test

    def __len__(self) -> int:
        return _native.any_int(0, _LARGEST)

    __int__ = __len__

    def __float__(self) -> Any:
        return _native.any_float()

    def split(self, *args: Any, **options: Any) -> Any:
        return _Parts(type(self))

    rsplit = splitlines = partition = rpartition = split

    def encode(self, *args: Any, **options: Any) -> Any:
        return OpaqueBytes()


class OpaqueBytes(OpaqueText):
    _is_frozen = True
    _stands_for = bytes

    def decode(self, *args: Any, **options: Any) -> OpaqueText:
        return OpaqueText()


class _Parts:
    """As many as the program takes."""

    _is_frozen = True
    _stands_for = list

    def __init__(self, kind: Any) -> None:
        self._kind = kind

    def __getitem__(self, index: Any) -> Any:
        return _Parts(self._kind) if isinstance(index, slice) else self._kind()

    def __len__(self) -> int:
        return _native.any_int(0, _LARGEST)

    def __iter__(self) -> Any:
        count = _native.unpacked_count()
        if count is None:
            _native.give_up("how many parts the output of a command has is not known")
        return iter([self._kind() for _ in range(count)])
