"""str.format."""

from typing import Any

import _native

_CONVERSIONS = {"s": str, "r": repr, "a": ascii}


def _first_of(text: str, letters: str, start: int = 0) -> Any:
    """The length of the text if it has none of them."""
    first = len(text)
    for letter in letters:
        at = _native.find(text, letter, start, first, False)
        first = first if at < 0 else at
    return first


def _end_of_field(text: str, start: int) -> Any:
    depth = 1
    while depth > 0:
        start = _first_of(text, "}{", start) + 1
        if start > len(text):
            raise ValueError("a '{' in the format is never closed")
        depth += 1 if text[start - 1] == "{" else -1
    return start - 1


class Template:
    def __init__(self, args: Any, kwargs: Any) -> None:
        self._args, self._kwargs = args, kwargs
        self._next, self._is_numbered = 0, False

    def filled(self, text: str) -> Any:
        pieces, start = [], 0
        while (at := _first_of(text, "{}", start)) < len(text):
            if text[at + 1 : at + 2] == text[at]:
                pieces.append(text[start : at + 1])
                start = at + 2
            elif text[at] == "}":
                raise ValueError("a single '}' stands in the format")
            else:
                end = _end_of_field(text, at + 1)
                pieces += [text[start:at], self._field(text[at + 1 : end])]
                start = end + 1
        return "".join([*pieces, text[start:]])

    def _field(self, field: str) -> Any:
        end = _first_of(field, ".[:!") if field else 0
        value, rest = self._argument(field[:end]), field[end:]
        while rest and rest[0] in ".[":
            if rest[0] == ".":
                end = _first_of(rest, ".[:!", 1)
                value, rest = _native.call_for_user(getattr, value, rest[1:end]), rest[end:]
            else:
                key, _, rest = rest[1:].partition("]")
                value = value[int(key) if key.isdecimal() else key]
        conversion, _, spec = rest.partition(":") if rest else ("", "", "")
        if conversion:
            if conversion[0] != "!" or conversion[1:] not in _CONVERSIONS:
                raise ValueError("the conversion in a format is !r, !s or !a")
            value = _CONVERSIONS[conversion[1:]](value)
        return format(value, self.filled(spec) if "{" in spec else spec)

    def _argument(self, name: str) -> Any:
        if name and not name.isdecimal():
            return _native.item(self._kwargs, name) if type(self._kwargs) is dict else self._kwargs[name]
        position = int(name) if name else self._next
        self._next += not name
        self._is_numbered |= name != ""
        if self._is_numbered and self._next > 0:
            raise ValueError("a format cannot number some fields and not others")
        if position >= len(self._args):
            raise IndexError(f"the format has no value for its field {position}")
        return self._args[position]
