"""Oniguruma's patterns, as far as they bear on ASCII text."""

import re
from typing import Any

from ._parts import Unfollowed

_PUNCTUATION, _SYMBOLS = r"!-#%-*,-/:;?@\[-\]_{}", r"$+<=>^`|~"
# Other classes of Unicode's have no member in ASCII.
_CLASSES = {"L": "a-zA-Z", "Ll": "a-z", "Lu": "A-Z", "N": "0-9", "P": _PUNCTUATION, "S": _SYMBOLS}
_EMPTY = ("Han", "Lm", "Lo", "Lt", "M")


class Regex:
    _is_frozen = True

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern


def _translated(pattern: str) -> str:
    parts, is_in_set = [], False
    for part in re.findall(r"(?s)\\p\{\w+\}|\\.|&&|[^][\\&]+|.", pattern):
        if part.startswith("\\p") and (part[3:-1] in _CLASSES or part[3:-1] in _EMPTY):
            members = _CLASSES.get(part[3:-1], r"\xff")
            parts.append(members if is_in_set else f"[{members}]")
        elif part in ("\\p", "\\P", "\\h", "\\z") or part.startswith("\\p") or (is_in_set and part in ("[", "&&")):
            raise Unfollowed
        else:
            is_in_set = part == "[" or (is_in_set and part != "]")
            parts.append(part)
    return "".join(parts)


def compiled(pattern: "str | Regex") -> Any:
    try:
        return re.compile(
            re.escape(pattern) if isinstance(pattern, str) else _translated(pattern._pattern), re.MULTILINE
        )
    except re.error:
        raise Unfollowed from None
