"""The methods that str and bytes share."""

import _native

if False:  # Annotations are never evaluated, and `typing` itself needs these methods.
    from typing import Any

_plain = _native.plain


def _like(text: Any, letters: str) -> Any:
    """ASCII letters, as a str or a bytes."""
    return letters if isinstance(text, str) else _native.transcode(letters, 0x80, None)


def _sought(text: Any, part: Any) -> Any:
    return bytes([part]) if _native.is_a(part, int) and isinstance(text, bytes) else part


def _letters(text: Any) -> Any:
    return [*_plain(text)] if isinstance(text, str) else [bytes([code]) for code in _plain(text)]


def _has_affix(test: Any, text: Any, affixes: Any, start: Any, end: Any) -> Any:
    if start is not None or end is not None:
        if _native.find(text, _like(text, ""), start, end, False) < 0:
            return False
        text = _native.item(text, slice(start, end))
    if not isinstance(affixes, tuple):
        return test(text, affixes)
    for affix in affixes:
        if test(text, affix):
            return True
    return False


def _padded(text: Any, width: int, fill: Any, share_on_left: Any) -> Any:
    fill = _like(text, " ") if fill is None else fill
    if len(fill) != 1:
        raise TypeError("the fill must be exactly one character")
    room = _native.max(_native.index(width) - _native.own_len(text), 0)
    if not _native.is_constant(room):
        return _native.unknown_text("padding a number that depends on the sizes", text, fill)
    left = share_on_left(room)
    return fill * left + _plain(text) + fill * (room - left)


def _is_cased(letter: Any) -> Any:
    return _native.consists_of(letter, "Ll Lu Lt")


def _comparison(compare: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        kind = str if isinstance(self, str) else bytes
        # What only stands for text has methods of its own for this.
        is_alike = _native.is_a(other, kind) if _native.is_known(other) else isinstance(other, kind)
        return compare(_plain(self), _plain(other)) if is_alike else NotImplemented

    return method


class Textual:
    _unmodelled = " "
    __eq__, __ne__ = _comparison(lambda a, b: a == b), _comparison(lambda a, b: a != b)
    __lt__, __le__ = _comparison(lambda a, b: a < b), _comparison(lambda a, b: a <= b)
    __gt__, __ge__ = _comparison(lambda a, b: a > b), _comparison(lambda a, b: a >= b)
    __add__ = _comparison(lambda a, b: a + b)

    def __len__(self) -> Any:
        return _native.own_len(self)

    def __iter__(self) -> Any:
        return _native.own_iter(self)

    def __contains__(self, part: Any) -> Any:
        return _native.contains(self, part)

    def __getitem__(self, index: Any) -> Any:
        return _native.item(self, index)

    def __repr__(self) -> Any:
        return repr(_plain(self))

    def join(self, parts: Any, /) -> Any:
        return _native.join(self, parts)

    def find(self, part: Any, start: Any = None, end: Any = None, /) -> Any:
        return _native.find(self, _sought(self, part), start, end, False)

    def rfind(self, part: Any, start: Any = None, end: Any = None, /) -> Any:
        return _native.find(self, _sought(self, part), start, end, True)

    def index(self, part: Any, start: Any = None, end: Any = None, /) -> Any:
        if (at := Textual.find(self, part, start, end)) < 0:
            raise ValueError("substring not found")
        return at

    def rindex(self, part: Any, start: Any = None, end: Any = None, /) -> Any:
        if (at := Textual.rfind(self, part, start, end)) < 0:
            raise ValueError("substring not found")
        return at

    def count(self, part: Any, start: Any = None, end: Any = None, /) -> Any:
        if Textual.find(self, part, start, end) < 0:
            return 0
        text, part = _native.item(self, slice(start, end)), _sought(self, part)
        return len(_native.split(text, part, -1, False)) - 1 if part else len(text) + 1

    def startswith(self, prefix: Any, start: Any = None, end: Any = None, /) -> Any:
        return _has_affix(_native.has_prefix, self, prefix, start, end)

    def endswith(self, suffix: Any, start: Any = None, end: Any = None, /) -> Any:
        return _has_affix(_native.has_suffix, self, suffix, start, end)

    def removeprefix(self, prefix: Any, /) -> Any:
        text = _plain(self)
        return text[len(prefix) :] if _native.has_prefix(text, prefix) else text

    def removesuffix(self, suffix: Any, /) -> Any:
        text = _plain(self)
        return text[: len(text) - len(suffix)] if _native.has_suffix(text, suffix) else text

    def partition(self, separator: Any, /) -> Any:
        parts = _native.split(self, separator, 1, False)
        return (parts[0], separator, parts[1]) if len(parts) == 2 else (parts[0], separator[:0], separator[:0])

    def rpartition(self, separator: Any, /) -> Any:
        parts = _native.split(self, separator, 1, True)
        return (parts[0], separator, parts[1]) if len(parts) == 2 else (separator[:0], separator[:0], parts[0])

    def split(self, sep: Any = None, maxsplit: int = -1) -> Any:
        return _native.split(self, sep, maxsplit, False)

    def rsplit(self, sep: Any = None, maxsplit: int = -1) -> Any:
        return _native.split(self, sep, maxsplit, True)

    def splitlines(self, keepends: bool = False) -> Any:
        return _native.split_lines(self, keepends)

    def replace(self, old: Any, new: Any, count: int = -1, /) -> Any:
        if _native.is_unknown_text(new):
            return _native.unknown_text(new, self) if _native.contains(self, old) else self
        if not _native.is_a(new, (str, bytes)):
            _native.find(self, new, 0, 0, False)  # It refuses what is of the wrong type.
            new = bytes(new)
        if old is None or len(old) > 0:
            return _native.join(new, _native.split(self, 0 if old is None else old, count, False))
        pieces = [old, *_letters(self), old]
        cut = len(pieces) if count < 0 else count
        return _native.join(new, [*pieces[:cut], _native.join(old, pieces[cut:])] if cut < len(pieces) else pieces)

    def strip(self, chars: Any = None, /) -> Any:
        return _native.strip(self, chars, True, True)

    def lstrip(self, chars: Any = None, /) -> Any:
        return _native.strip(self, chars, True, False)

    def rstrip(self, chars: Any = None, /) -> Any:
        return _native.strip(self, chars, False, True)

    def ljust(self, width: int, fill: Any = None, /) -> Any:
        return _padded(self, width, fill, lambda room: 0)

    def rjust(self, width: int, fill: Any = None, /) -> Any:
        return _padded(self, width, fill, lambda room: room)

    def center(self, width: int, fill: Any = None, /) -> Any:
        return _padded(self, width, fill, lambda room: room // 2 + (room & width & 1))

    def zfill(self, width: int, /) -> Any:
        text = _plain(self)
        sign = text[: 1 if text.startswith((_like(text, "+"), _like(text, "-"))) else 0]
        if isinstance(text, str) and not _native.is_constant(len(text)) and text.isdecimal() and text[0] != "0":
            return f"{int(text):0{width}d}"
        return sign + text[len(sign) :].rjust(width - len(sign), _like(text, "0"))

    def expandtabs(self, tabsize: int = 8) -> Any:
        text, tab, ends = _plain(self), _like(self, "\t"), (_like(self, "\n"), _like(self, "\r"))
        expanded, *rest = text.split(tab)
        for piece in rest:
            column = len(expanded) - 1 - max([expanded.rfind(end) for end in ends])
            expanded += _like(self, " ") * (tabsize - column % tabsize if tabsize > 0 else 0) + piece
        return expanded

    def lower(self) -> Any:
        return _native.lower(self)

    def upper(self) -> Any:
        return _native.upper(self)

    def capitalize(self) -> Any:
        return _native.titlecase(_plain(self)[:1]) + _native.lower(_plain(self)[1:])

    def swapcase(self) -> Any:
        swapped = [letter.lower() if letter.isupper() else letter.upper() for letter in _letters(self)]
        return _native.join(_like(self, ""), swapped)

    def title(self) -> Any:
        changed, follows_letter = [], False
        for letter in _letters(self):
            changed.append(_native.lower(letter) if follows_letter else _native.titlecase(letter))
            follows_letter = _is_cased(letter)
        return _native.join(_like(self, ""), changed)

    def islower(self) -> Any:
        return _plain(self) == _native.lower(self) != _native.upper(self)

    def isupper(self) -> Any:
        return _plain(self) == _native.upper(self) != _native.lower(self)

    def istitle(self) -> Any:
        return _plain(self) == Textual.title(self) != _native.lower(self)

    def isalpha(self) -> Any:
        return _native.consists_of(self, "L*")

    def isalnum(self) -> Any:
        return _native.consists_of(self, "L* N*")

    def isdigit(self) -> Any:
        if _native.consists_of(self, "Nd"):
            return True
        return _native.consists_of(self, "Nd No") and _native.give_up(
            "which fractions and signs are digits is not modelled"
        )

    def isspace(self) -> Any:
        return _native.own_len(self) > 0 and not _native.strip(self, None, True, False)

    def isascii(self) -> Any:
        dropped = _native.transcode(self, 0x80, lambda piece, position: "")
        return len(dropped) == _native.own_len(self)

    def __mod__(self, values: Any) -> Any:
        return _native.import_module("_builtin_types.percent").interpolated(_plain(self), values)
