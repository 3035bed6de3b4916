"""Hydra's grammar of overrides. It only splits and strips, which keeps a word's origin and its symbolic integers."""

from typing import Any

import _native

from ._sweeps import FUNCTIONS, Sweep
from .errors import OverrideParseException

_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
_DIGITS = "0123456789"
_IN_NAME = _LETTERS + _DIGITS + "-"
_IN_TEXT = _IN_NAME + "/+.%*@?|"
_BLANKS = (" ", "\t")
_QUOTES = ("'", '"')
_ESCAPED = (*"\\()[]{}:=,", *_BLANKS)


class Override:
    """Its prefix is one of `+`, `++` and `~`, or empty."""

    _is_frozen = True

    def __init__(self, word: str, prefix: str, key: str, package: Any, value: Any) -> None:
        self.word, self.prefix, self.key, self.package, self.value = word, prefix, key, package, value
        self.target = key if package is None else f"{key}@{package}"

    def is_sweep(self) -> bool:
        return _native.is_a(self.value, Sweep)

    def is_hydras(self) -> bool:
        return self.key.startswith(("hydra.", "hydra/"))

    def with_value(self, value: Any) -> Any:
        return Override(f"{self.prefix}{self.target}={_written(value)}", self.prefix, self.key, self.package, value)


def _written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join([_written(item) for item in value])}]"
    if isinstance(value, dict):
        return f"{{{','.join([f'{key}:{_written(item)}' for key, item in value.items()])}}}"
    return "null" if value is None else str(value)


def _is_name(text: str, more: str = "") -> bool:
    return text.startswith((*_LETTERS, *more)) and not text.strip(_IN_NAME + more)


def _is_path(text: str) -> bool:
    if "." not in text:
        return not text or _is_name(text, "$")
    return all([_is_name(step, "$") or (step.isdigit() and str(int(step)) == step) for step in text.split(".")])


def _pieces_of(text: str) -> list[str]:
    """Each character that may be syntax, and the runs between those."""
    for special in (*_ESCAPED, *_QUOTES, "$"):
        text = text.replace(special, f"\0{special}\0")
    return [piece for piece in text.split("\0") if not _native.is_text(piece, "")]


class _Parser:
    def __init__(self, word: str, text: str) -> None:
        self._word, self._rest = word, _pieces_of(text)[::-1]

    def _refusal(self, cause: str = "") -> Exception:
        cause = cause or (f"{self._rest[-1]!r} is not expected there" if self._rest else "it ends too early")
        return OverrideParseException(f"the override '{self._word}' is not in Hydra's grammar: {cause}")

    def _is_at(self, *options: str, ahead: int = 0) -> bool:
        return len(self._rest) > ahead and any([_native.is_text(self._rest[-1 - ahead], one) for one in options])

    def _blanks(self, ahead: int = 0) -> int:
        return 1 + self._blanks(ahead + 1) if self._is_at(*_BLANKS, ahead=ahead) else 0

    def _take(self, mark: str, blanks_before: bool = True, blanks_after: bool = True) -> bool:
        ahead = self._blanks() if blanks_before else 0
        if not self._is_at(mark, ahead=ahead):
            return False
        del self._rest[-1 - ahead - (self._blanks(ahead + 1) if blanks_after else 0) :]
        return True

    def _expect(self, mark: str, blanks_after: bool = True) -> None:
        if not self._take(mark, True, blanks_after):
            raise self._refusal()

    def _separated(self, read: Any, closer: str) -> list[Any]:
        if self._take(closer, True, False):
            return []
        items = [read()]
        while self._take(","):
            items.append(read())
        self._expect(closer, False)
        return items

    def value(self) -> Any:
        if not self._rest:
            return ""
        choices = [self._element()]
        while self._take(","):
            choices.append(self._element())
        if self._rest:
            raise self._refusal()
        return choices[0] if len(choices) == 1 else Sweep(choices)

    def _element(self) -> Any:
        if self._is_at(*_QUOTES):
            return self._quoted()
        if self._take("[", False):
            return self._separated(self._element, "]")
        if self._take("{", False):
            return dict(self._separated(self._entry, "}"))
        if self._is_name_before("("):
            return self._call()
        return self._unquoted(False)

    def _entry(self) -> tuple[Any, Any]:
        key = self._unquoted(True)
        self._expect(":")
        return key, self._element()

    def _is_name_before(self, mark: str) -> bool:
        return self._is_at(mark, ahead=1 + self._blanks(1)) and _is_name(self._rest[-1])

    def _argument(self) -> tuple[Any, Any]:
        name = self._rest.pop() if self._is_name_before("=") else None
        if name is not None:
            self._expect("=")
        return name, self._element()

    def _call(self) -> Any:
        name = self._rest.pop()
        self._expect("(")
        arguments = self._separated(self._argument, ")")
        if name not in FUNCTIONS:
            raise self._refusal(f"there is no function '{name}'")
        named = {key: value for key, value in arguments if key is not None}
        try:
            return FUNCTIONS[name](*[value for key, value in arguments if key is None], **named)
        except ValueError as error:
            raise self._refusal(f"{name}() refuses its arguments: {error}") from None

    def _quoted(self) -> str:
        """Backslashes escape only before the quote."""
        quote = self._rest.pop()
        text, backslashes = quote[:0], 0
        while self._rest:
            piece = self._rest.pop()
            if _native.is_text(piece, "\\"):
                backslashes += 1
            elif not _native.is_text(piece, quote):
                text, backslashes = text + "\\" * backslashes + piece, 0
            elif backslashes % 2 == 0:
                return text + "\\" * (backslashes // 2)
            else:
                text, backslashes = text + "\\" * (backslashes // 2) + quote, 0
        raise self._refusal("a quote is never closed")

    def _interpolation(self) -> str:
        text = ""
        while not self._is_at("}"):
            if not self._rest:
                raise self._refusal()
            text += self._rest.pop()
        if _native.is_text(text, "${"):
            raise self._refusal()
        return text + self._rest.pop()

    def _unquoted(self, is_key: bool) -> Any:
        pieces = []
        while self._rest:
            blanks = self._blanks()
            if self._is_at(*",()]}=", *(":" if is_key else ""), ahead=blanks):
                break
            if blanks == len(self._rest):
                self._rest.clear()
            elif self._is_at("\\") and self._is_at(*_ESCAPED, ahead=1):
                self._rest.pop()
                pieces += ["", self._rest.pop()]
            elif self._is_at("$") and self._is_at("{", ahead=1) and not is_key:
                pieces.append(self._interpolation())
            elif self._rest[-1].strip(_IN_TEXT + "\\$: \t"):
                raise self._refusal()
            else:
                pieces.append(self._rest.pop())
        if not pieces:
            raise self._refusal()
        # Its numbers and constants are those of a resolver's argument.
        if len(pieces) == 1 and not _native.is_interpolation(pieces[0]):
            return _native.parse_interpolation(pieces[0], True)[1]
        return "".join(pieces)


def parse(word: str) -> Override:
    head, equals, text = word.partition("=")
    prefix = "++" if head.startswith("++") else head[:1] if head.startswith(("+", "~")) else ""
    key, at, package = head.removeprefix(prefix).partition("@")
    is_key = all([_is_name(name) for name in key.split("/")]) if "/" in key else _is_path(key)
    if not is_key or not _is_path(package) or not (equals or prefix == "~"):
        raise OverrideParseException(f"the override '{word}' is not of the form KEY=VALUE")
    value = _Parser(word, text.lstrip(" \t")).value() if equals else None
    return Override(word, prefix, key, package if at else None, value)
