"""Takes format strings apart, for `string.Formatter`."""

import re
from collections.abc import Iterator
from typing import Any

import _native

_PIECE = r"([^{}]*)(?:(\{\{|\}\})|\{([^{}!:[]*(?:\[[^]]*\][^{}!:[]*)*)(?:!([^{}]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|\Z)"


def formatter_parser(text: str) -> Iterator[tuple[Any, Any, Any, Any]]:
    at = 0
    while at < len(text):
        piece = re.compile(_PIECE).match(text, at) or _native.give_up("this format string is not modelled")
        literal, brace, name, conversion, spec = piece.groups()
        yield (
            (literal + (brace or "")[:1], None, None, None) if name is None else (literal, name, spec or "", conversion)
        )
        at = piece.end()


def _as_key(text: str) -> int | str:
    return int(text) if text.isdigit() else text


def formatter_field_name_split(name: str) -> tuple[int | str, Iterator[tuple[bool, int | str]]]:
    steps = re.findall(r"\.([^.[]+)|\[([^]]+)\]", name)
    return _as_key(re.split(r"[.[]", name)[0]), iter([(bool(dotted), dotted or _as_key(key)) for dotted, key in steps])
