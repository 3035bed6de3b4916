from typing import Any

import _native

_SPACE = " \t\n\r\x0b\x0c"


def _ascii(text: Any) -> Any:
    """Classes of characters beyond ASCII would need Unicode's tables."""
    for letter in text:
        if letter > "~":
            _native.give_up("this method of str is modelled only for ASCII")
    return text


def _shift(text: str, first: str, last: str, by: int) -> Any:
    return "".join([chr(ord(letter) + by) if first <= letter <= last else letter for letter in _ascii(text)])


def _format_field(field: str, position: int, args: Any, kwargs: Any) -> Any:
    name, _, spec = field.partition(":")
    name, _, conversion = name.partition("!")
    if "{" in field or "." in name or "[" in name:
        return _native.unmodelled("this field of str.format")
    value = args[position] if not name else args[int(name)] if name.isdigit() else kwargs[name]
    return format(repr(value) if conversion == "r" else value, spec)


class _Str:
    _unmodelled = (
        " casefold center encode expandtabs format_map isascii isidentifier isprintable istitle maketrans rindex"
        " splitlines swapcase title translate "
    )

    def __new__(cls, value: Any = "") -> Any:
        return _native.str(value) if cls is str else _native.new_str(cls, _native.str(value))

    def __eq__(self: Any, other: Any) -> Any:
        return "".join([self]) == "".join([other]) if isinstance(other, str) else NotImplemented

    def __len__(self) -> Any:
        return _native.own_len(self)

    def __iter__(self) -> Any:
        return _native.own_iter(self)

    def join(self, parts: Any, /) -> Any:
        return _native.join(self, parts)

    def find(self, part: str, /) -> Any:
        return _native.find(self, part)

    def rfind(self: Any, part: str, /) -> Any:
        at = self[::-1].find(part[::-1])
        return at if at < 0 else len(self) - at - len(part)

    def index(self: Any, part: str, /) -> Any:
        if part not in self:
            raise ValueError("substring not found")
        return self.find(part)

    def count(self: Any, part: str, /) -> Any:
        return len(self.split(part)) - 1 if part else len(self) + 1

    def startswith(self, prefix: Any, /) -> Any:
        if isinstance(prefix, tuple):
            return any([self.startswith(choice) for choice in prefix])
        return _native.find(self, prefix) == 0

    def endswith(self: Any, suffix: Any, /) -> Any:
        if isinstance(suffix, tuple):
            return any([self.endswith(choice) for choice in suffix])
        return suffix in self and self[len(self) - len(suffix) :] == suffix

    def removeprefix(self: Any, prefix: str, /) -> Any:
        return self[len(prefix) :] if self.startswith(prefix) else self

    def removesuffix(self: Any, suffix: str, /) -> Any:
        return self[: len(self) - len(suffix)] if self.endswith(suffix) else self

    def partition(self: Any, separator: str, /) -> Any:
        at = self.find(separator)
        return (self, "", "") if at < 0 else (self[:at], separator, self[at + len(separator) :])

    def rpartition(self: Any, separator: str, /) -> Any:
        at = self.rfind(separator)
        return ("", "", self) if at < 0 else (self[:at], separator, self[at + len(separator) :])

    def split(self: Any, sep: Any = None, maxsplit: int = -1) -> Any:
        if sep == "":
            raise ValueError("empty separator")
        parts: Any = []
        rest = self if sep else self.lstrip()
        while len(parts) != maxsplit:
            at = rest.find(sep) if sep else min([rest.find(space) for space in _SPACE if space in rest], default=-1)
            if at < 0:
                break
            parts.append(rest[:at])
            rest = rest[at + len(sep) :] if sep else rest[at:].lstrip()
        return [*parts, rest] if sep or rest else parts

    def rsplit(self: Any, sep: Any = None, maxsplit: int = -1) -> Any:
        return [part[::-1] for part in self[::-1].split(sep and sep[::-1], maxsplit)][::-1]

    def replace(self: Any, old: str, new: str, count: int = -1, /) -> Any:
        return new.join(self.split(old, count)) if old else _native.unmodelled("replacing an empty string")

    def lstrip(self: Any, chars: Any = None, /) -> Any:
        start = 0
        while start < len(self) and (self[start] in chars if chars is not None else _ascii(self[start]) in _SPACE):
            start += 1
        return self[start:]

    def rstrip(self: Any, chars: Any = None, /) -> Any:
        return self[::-1].lstrip(chars)[::-1]

    def strip(self, chars: Any = None, /) -> Any:
        return self.lstrip(chars).rstrip(chars)

    def lower(self: Any) -> Any:
        return _shift(self, "A", "Z", 32)

    def upper(self: Any) -> Any:
        return _shift(self, "a", "z", -32)

    def isdigit(self: Any) -> Any:
        return self != "" and all(["0" <= letter <= "9" for letter in _ascii(self)])

    def isalpha(self: Any) -> Any:
        return self != "" and all(["a" <= letter <= "z" for letter in self.lower()])

    def isalnum(self: Any) -> Any:
        return self != "" and all([letter.isalpha() or letter.isdigit() for letter in self])

    def isspace(self: Any) -> Any:
        return self != "" and self.strip() == ""

    def islower(self: Any) -> Any:
        return self == self.lower() != self.upper()

    def isupper(self: Any) -> Any:
        return self == self.upper() != self.lower()

    isdecimal = isnumeric = isdigit

    def capitalize(self: Any) -> Any:
        return self[:1].upper() + self[1:].lower()

    def ljust(self: Any, width: int, fill: str = " ", /) -> Any:
        return self + fill * (width - len(self))

    def rjust(self: Any, width: int, fill: str = " ", /) -> Any:
        return fill * (width - len(self)) + self

    def zfill(self: Any, width: int, /) -> Any:
        sign = self[:1] if self.startswith(("+", "-")) else ""
        return sign + self[len(sign) :].rjust(width - len(sign), "0")

    def format(self: Any, *args: Any, **kwargs: Any) -> Any:
        pieces, rest, position = [], self, 0
        while "{" in rest:
            before, _, rest = rest.partition("{")
            pieces.append(before.replace("}}", "}"))
            if rest.startswith("{"):
                pieces.append("{")
                rest = rest[1:]
            else:
                field, _, rest = rest.partition("}")
                pieces.append(_format_field(field, position, args, kwargs))
                position += field[:1] in ":!"
        return "".join([*pieces, rest.replace("}}", "}")])

    def __mod__(self: Any, values: Any) -> Any:
        return _native.import_module("_builtin_types.percent").interpolated(self, values)


_native.extend(str, _Str)
