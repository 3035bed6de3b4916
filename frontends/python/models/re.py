"""CPython's `re` compiles patterns for an engine that is written in C. Here PCRE2 matches them."""

from collections.abc import Iterator
from typing import Any

import _native

NOFLAG = 0
I = IGNORECASE = 2  # noqa: E741
L = LOCALE = 4
M = MULTILINE = 8
S = DOTALL = 16
U = UNICODE = 32
X = VERBOSE = 64
A = ASCII = 256
_ANYWHERE, _AT_START, _WHOLE = 0, 1, 2
_ENDLESS = 9223372036854775807


class error(Exception):
    _unmodelled = " colno lineno "

    def __init__(self, msg: str, pattern: Any = None, pos: int | None = None) -> None:
        super().__init__(msg if pattern is None or pos is None else f"{msg} at position {pos}")
        self.msg, self.pattern, self.pos = msg, pattern, pos


def _as_text(value: Any) -> Any:
    """Bytes are matched as the text with the same codes."""
    return value if isinstance(value, str) else value.decode("latin-1")


def _as_bytes(text: str | None) -> bytes | None:
    return None if text is None else text.encode("latin-1")


class Match:
    _is_frozen = True
    _unmodelled = " endpos pos regs "

    def __init__(self, pattern: Any, string: Any, found: Any) -> None:
        self.re, self.string = pattern, string
        self._texts, self._indices, self.lastindex, _ = found

    def _number(self, group: int | str) -> Any:
        number = self.re.groupindex.get(group, -1) if isinstance(group, str) else group
        if not 0 <= number < len(self._texts):
            raise IndexError("no such group")
        return number

    def __getitem__(self, group: int | str) -> Any:
        return self._texts[self._number(group)]

    def group(self, first: int | str = 0, /, *more: int | str) -> Any:
        return tuple([self[group] for group in (first, *more)]) if more else self[first]

    def groups(self, default: Any = None) -> Any:
        return tuple([default if text is None else text for text in self._texts[1:]])

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        return {name: default if self[name] is None else self[name] for name in self.re.groupindex}

    def start(self, group: int | str = 0, /) -> Any:
        return self._indices[2 * self._number(group)]

    def end(self, group: int | str = 0, /) -> Any:
        return self._indices[2 * self._number(group) + 1]

    def span(self, group: int | str = 0, /) -> tuple[int, int]:
        return self.start(group), self.end(group)

    @property
    def lastgroup(self) -> Any:
        return {number: name for name, number in self.re.groupindex.items()}.get(self.lastindex)

    def expand(self, template: Any) -> Any:
        return _filled(_parts_of(template, self.re), self._texts)

    def __class_getitem__(cls, kind: type) -> type:
        return cls


_ESCAPES = r"(?s)\\(?:g<([^>]*)>|(0[0-7]{0,2}|[1-3][0-7]{2})|([1-9][0-9]?)|(.?))"


def _escaped(escape: Match, pattern: Any) -> Any:
    """The number of a group, or text."""
    name, octal, digits, letter = escape.groups()
    if octal is not None:
        return chr(int(octal, 8))
    if letter is None:
        group = digits or name
        if not group.isdigit() and group not in pattern.groupindex:
            raise IndexError(f"unknown group name {group!r}") if group.isidentifier() else error("bad group name")
        if group.isdigit() and int(group) > pattern.groups:
            raise error(f"invalid group reference {int(group)}", escape.string, escape.start() + 1)
        return int(group) if group.isdigit() else pattern.groupindex[group]
    if letter and letter in "abfnrtv\\":
        return "\a\b\f\n\r\t\v\\"["abfnrtv\\".index(letter)]
    if not letter or "a" <= letter <= "z" or "A" <= letter <= "Z":
        raise error(f"bad escape \\{letter}", escape.string, escape.start())
    return escape[0]


def _parts_of(template: Any, pattern: Any) -> list[Any]:
    """Text at both ends, and between that text and the numbers of groups."""
    text = _as_text(template)
    if "\\" not in text:
        return [template]
    parts = compile(_ESCAPES)._pieces(text, 0, lambda escape: [_escaped(escape, pattern)])
    return (
        parts if isinstance(template, str) else [_as_bytes(part) if isinstance(part, str) else part for part in parts]
    )


def _filled(parts: list[Any], texts: Any) -> Any:
    nothing = parts[0][:0]
    return nothing.join([texts[part] or nothing if isinstance(part, int) else part for part in parts])


class Pattern:
    _is_frozen = True
    _unmodelled = " scanner "

    def __init__(self, pattern: Any, flags: int) -> None:
        self._is_text = isinstance(pattern, str)
        if not self._is_text and not isinstance(pattern, bytes):
            raise TypeError("first argument must be string or compiled pattern")
        self._source = _as_text(pattern), flags if self._is_text else flags | ASCII
        compiled = _native.compile_regex(*self._source)
        if len(compiled) == 2:
            raise error(compiled[0], pattern, compiled[1])
        self.pattern, (self.flags, self.groups, self._names) = pattern, compiled
        if not self._is_text:
            self.flags &= flags | ~ASCII

    groupindex = property(lambda self: dict(self._names))

    def _find(self, string: Any, pos: int, endpos: int, anchors: int, limit: int) -> list[Any]:
        if isinstance(string, str) != self._is_text or not (self._is_text or isinstance(string, (bytes, bytearray))):
            wanted = "a string" if self._is_text else "bytes"
            raise TypeError(f"the pattern matches {wanted}, and gets a value of type '{type(string).__name__}'")
        text = _as_text(string)
        if endpos != _ENDLESS:
            if max(endpos, 0) < min(pos, len(text)):
                return []
            text = text[: max(endpos, 0)]
        found = _native.match_regex(*self._source, text, pos, anchors, limit)
        if self._is_text:
            return found
        return [(tuple(map(_as_bytes, texts)), at, last, _as_bytes(before)) for texts, at, last, before in found]

    def _first(self, string: Any, pos: int, endpos: int, anchors: int) -> Match | None:
        found = self._find(string, pos, endpos, anchors, 1)
        return Match(self, string, found[0]) if found else None

    def search(self, string: Any, pos: int = 0, endpos: int = _ENDLESS) -> Match | None:
        return self._first(string, pos, endpos, _ANYWHERE)

    def match(self, string: Any, pos: int = 0, endpos: int = _ENDLESS) -> Match | None:
        return self._first(string, pos, endpos, _AT_START)

    def fullmatch(self, string: Any, pos: int = 0, endpos: int = _ENDLESS) -> Match | None:
        return self._first(string, pos, endpos, _WHOLE)

    def finditer(self, string: Any, pos: int = 0, endpos: int = _ENDLESS) -> Iterator[Match]:
        return iter([Match(self, string, found) for found in self._find(string, pos, endpos, _ANYWHERE, 0)])

    def findall(self, string: Any, pos: int = 0, endpos: int = _ENDLESS) -> list[Any]:
        every, groups, nothing = self._find(string, pos, endpos, _ANYWHERE, 0), self.groups, self.pattern[:0]
        if groups > 1:
            return [tuple([text or nothing for text in found[0][1:]]) for found in every]
        return [found[0][groups] or nothing for found in every]

    def _pieces(self, string: Any, limit: int, between: Any) -> list[Any]:
        """The text around the matches, with the list that `between` makes of each."""
        every = self._find(string, 0, _ENDLESS, _ANYWHERE, limit)
        pieces = []
        for found in every:
            pieces.append(found[3])
            pieces.extend(between(Match(self, string, found)))
        return [*pieces, string[every[-1][1][1] if every else 0 :]]

    def split(self, string: Any, maxsplit: int = 0) -> list[Any]:
        return self._pieces(string, maxsplit, Match.groups)

    def subn(self, repl: Any, string: Any, count: int = 0) -> tuple[Any, int]:
        nothing = self.pattern[:0]
        if callable(repl):
            pieces = self._pieces(string, count, lambda found: [_native.call_for_user(repl, found)])
            pieces = [nothing if piece is None else piece for piece in pieces]
        else:
            parts = _parts_of(repl, self)
            pieces = self._pieces(
                string, count, lambda found: parts if len(parts) == 1 else [_filled(parts, found._texts)]
            )
        return nothing.join(pieces), len(pieces) // 2

    def sub(self, repl: Any, string: Any, count: int = 0) -> Any:
        return self.subn(repl, string, count)[0]

    def __eq__(self, other: object) -> Any:
        return (self.pattern, self.flags) == (other.pattern, other.flags) if isinstance(other, Pattern) else False

    def __hash__(self) -> int:
        return hash(self.pattern)

    def __class_getitem__(cls, kind: type) -> type:
        return cls


def compile(pattern: Any, flags: int = 0) -> Pattern:
    if not isinstance(pattern, Pattern):
        return Pattern(pattern, flags)
    if flags:
        raise ValueError("cannot process flags argument with a compiled pattern")
    return pattern


def search(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def match(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def finditer(pattern: Any, string: Any, flags: int = 0) -> Iterator[Match]:
    return compile(pattern, flags).finditer(string)


def findall(pattern: Any, string: Any, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).findall(string)


def split(pattern: Any, string: Any, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> tuple[Any, int]:
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: Any) -> Any:
    text = sub(r"[][(){}?*+\-|^$\\.&~# \t-\r]", lambda special: "\\" + special[0], _as_text(pattern))
    return text if isinstance(pattern, str) else _as_bytes(text)


def purge() -> None:
    pass
