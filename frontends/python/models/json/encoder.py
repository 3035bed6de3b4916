"""CPython's encoder, with a walk that gets past a float that is not followed. The text is then unknown."""

from typing import Any

import _native

_cpython = _native.original(__name__)


def _float_text(encoder: Any, number: float) -> str:
    text: str = _native.repr(_native.plain(number))
    if not _native.is_known(text) or text not in ("nan", "inf", "-inf"):
        return text
    if not encoder.allow_nan:
        raise ValueError(f"Out of range float values are not JSON compliant: {text}")
    return "NaN" if text == "nan" else text.replace("inf", "Infinity")


def _scalar_text(encoder: Any, value: Any) -> str | None:
    if _native.is_float(value):
        return _float_text(encoder, value) if _native.is_known(value) else _native.repr(value)
    if value is None:
        return "null"
    if value is True or value is False:
        return "true" if value else "false"
    # To the user's code, NumPy's integers are no ints.
    return _native.repr(_native.plain(value)) if _native.call_for_user(isinstance, value, int) else None


class _Walk:
    def __init__(self, encoder: Any) -> None:
        self.encoder = encoder
        self.quote = _cpython.encode_basestring_ascii if encoder.ensure_ascii else _cpython.encode_basestring
        self.indent = " " * encoder.indent if isinstance(encoder.indent, int) else encoder.indent

    def text(self, value: Any, outer: tuple[Any, ...]) -> Any:
        if _native.is_unknown_text(value):
            return value
        if isinstance(value, str):
            return self.quote(value)
        is_container = isinstance(value, (dict, list, tuple))
        scalar = None if is_container else _scalar_text(self.encoder, value)
        if not _native.is_known(scalar) or scalar is not None:
            return scalar
        if any([value is around for around in outer]):
            raise ValueError("Circular reference detected")
        if not is_container:
            return self.text(self.encoder.default(value), outer)
        inner = (*outer, value)
        if isinstance(value, dict):
            return self.joined("{}", self.entries(value, inner), len(outer))
        return self.joined("[]", [self.text(item, inner) for item in value], len(outer))

    def entries(self, mapping: dict[Any, Any], inner: tuple[Any, ...]) -> list[str]:
        encoder, entries = self.encoder, []
        for key, value in sorted(mapping.items()) if encoder.sort_keys else mapping.items():
            name = key if isinstance(key, str) else _scalar_text(encoder, key)
            if name is not None:
                entries.append(_native.join(encoder.key_separator, [self.quote(name), self.text(value, inner)]))
            elif not encoder.skipkeys:
                raise TypeError(f"keys must be str, int, float, bool or None, not {type(key).__name__}")
        return entries

    def joined(self, brackets: str, parts: list[str], depth: int) -> Any:
        is_flat = self.indent is None or not parts
        outside, inside = ("", "") if is_flat else ("\n" + self.indent * depth, "\n" + self.indent * (depth + 1))
        body = _native.join(self.encoder.item_separator + inside, parts)
        return _native.join("", [brackets[0], inside, body, outside, brackets[1]])


def _iterencode(encoder: Any, o: Any, _one_shot: bool = False) -> Any:
    return iter([_Walk(encoder).text(o, ())])


_cpython.JSONEncoder.iterencode = _iterencode
