"""bytes and bytearray."""

from typing import Any

import _native

from .textual import Textual


def _bytes_from(source: Any, encoding: Any, errors: Any) -> Any:
    if isinstance(source, str) != (encoding is not None):
        raise TypeError("a str needs an encoding to become bytes, and nothing else takes one")
    if isinstance(source, str):
        return source.encode(encoding, errors or "strict")
    if _native.defines(type(source), "__bytes__"):
        return source.__bytes__()
    if isinstance(source, int):
        if source < 0:
            raise ValueError("negative count")
        return b"\0" * source
    if not _native.is_a(source, (list, tuple, range, set, frozenset, type(iter(())))):
        _native.give_up(f"the bytes of a {type(source).__name__} are not modelled")
    return _native.bytes_with_codes(source)


class _Bytes:
    def __new__(cls, source: Any = b"", encoding: Any = None, errors: Any = None) -> Any:
        data = _bytes_from(source, encoding, errors)
        return data if cls is bytes else _native.new_str(cls, data)

    def __bytes__(self) -> Any:
        return _native.plain(self)

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> Any:
        return _native.import_module("_builtin_types.encodings").decode(self, encoding, errors)

    def hex(self: Any, sep: str = "") -> Any:
        return sep.join([f"{code:02x}" for code in self])

    @classmethod
    def fromhex(cls: Any, text: str, /) -> Any:
        pairs = [word[at : at + 2] for word in text.split() for at in range(0, len(word), 2)]
        if any([len(pair) < 2 or pair.strip("0123456789abcdefABCDEF") for pair in pairs]):
            raise ValueError("fromhex() needs pairs of hexadecimal digits")
        return cls([int(pair, 16) for pair in pairs])

    def translate(self: Any, table: Any, /, delete: bytes = b"") -> Any:
        if table is not None and len(table) != 256:
            raise ValueError("a table for translate() has 256 bytes")
        return self[:0] + bytes([code if table is None else table[code] for code in self if code not in delete])

    @staticmethod
    def maketrans(old: bytes, new: bytes, /) -> Any:
        table = dict(zip(old, new, strict=True))
        return bytes([table.get(code, code) for code in range(256)])


_native.extend(bytes, Textual)
_native.extend(bytes, _Bytes)


def _mutable(result: Any) -> Any:
    if isinstance(result, (list, tuple)):
        return type(result)([_mutable(part) for part in result])
    return bytearray(result) if isinstance(result, bytes) else result


def _on_buffers(compute: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        return compute(self._buffer, bytes(other)) if isinstance(other, (bytes, bytearray)) else NotImplemented

    return method


class bytearray:
    """Holds a bytes, which each change replaces."""

    _unmodelled = " "
    __hash__: Any = None
    __eq__ = _on_buffers(lambda a, b: a == b)
    __lt__, __le__ = _on_buffers(lambda a, b: a < b), _on_buffers(lambda a, b: a <= b)
    __gt__, __ge__ = _on_buffers(lambda a, b: a > b), _on_buffers(lambda a, b: a >= b)
    __add__, __radd__ = _on_buffers(lambda a, b: bytearray(a + b)), _on_buffers(lambda a, b: b + a)
    fromhex, maketrans = _native.own_attribute(_Bytes, "fromhex", None), staticmethod(_Bytes.maketrans)

    def __init__(self, source: Any = b"", encoding: Any = None, errors: Any = None) -> None:
        self._buffer = _bytes_from(source, encoding, errors)

    def __getattr__(self, name: str) -> Any:
        if not _native.defines(bytes, name):
            raise AttributeError(f"a value of type 'bytearray' has no attribute '{name}'")
        return lambda *args, **kwargs: _mutable(getattr(self._buffer, name)(*args, **kwargs))

    def __bytes__(self) -> Any:
        return self._buffer

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._buffer!r})"

    def __len__(self) -> int:
        return len(self._buffer)

    def __iter__(self) -> Any:
        index = 0
        while index < len(self._buffer):
            yield self._buffer[index]
            index += 1

    def __contains__(self, part: Any) -> bool:
        return part in self._buffer

    def __getitem__(self, index: Any) -> Any:
        return _mutable(self._buffer[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
            if not -len(self) <= index < len(self):
                raise IndexError("bytearray index out of range")
            index, value = slice(index, index + 1 or None), [value]
        start, stop, step = index.indices(len(self))
        if step != 1 or isinstance(value, int):
            _native.give_up("this assignment to a bytearray is not modelled")
        self._buffer = self._buffer[:start] + bytes(value) + self._buffer[max(start, stop) :]

    def __delitem__(self, index: Any) -> None:
        if not isinstance(index, slice) and not -len(self) <= index < len(self):
            raise IndexError("bytearray index out of range")
        self[index if isinstance(index, slice) else slice(index, index + 1 or None)] = b""

    def __mul__(self, count: int) -> Any:
        return bytearray(self._buffer * count)

    __rmul__ = __mul__

    def __imul__(self, count: int) -> Any:
        self._buffer *= count
        return self

    def __iadd__(self, more: Any) -> Any:  # type: ignore[misc]
        self._buffer = (self + more)._buffer
        return self

    def append(self, code: int, /) -> None:
        self._buffer += bytes([code])

    def extend(self, codes: Any, /) -> None:
        self[len(self) :] = codes

    def insert(self, index: int, code: int, /) -> None:
        self[index:index] = [code]

    def pop(self, index: int = -1, /) -> Any:
        before = self._buffer
        del self[index]
        return before[index]

    def remove(self, code: int, /) -> None:
        del self[self._buffer.index(code)]

    def reverse(self) -> None:
        self._buffer = self._buffer[::-1]

    def clear(self) -> None:
        self._buffer = b""

    def copy(self) -> Any:
        return bytearray(self._buffer)


class memoryview:
    """Only for tests of types."""

    def __new__(cls, *args: Any) -> Any:
        return _native.unmodelled("memoryview")(*args)
