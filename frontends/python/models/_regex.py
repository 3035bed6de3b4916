"""Compiles a regular expression into a step.

`step(text, at, spans, rest)` matches at a position, and hands each end that it finds to `rest`, with the spans of the
groups so far, until one gives something other than None.
"""

from typing import Any

import _native

_CLASSES: dict[str, Any] = {
    "d": lambda letter: "0" <= letter <= "9",
    "w": lambda letter: letter == "_" or letter.isalnum(),
    "s": lambda letter: letter in " \t\n\r\f\v\x1c\x1d\x1e\x1f",
}


def _nothing(text: str, at: int, spans: Any, rest: Any) -> Any:
    return rest(at, spans)


def _letter(accepts: Any) -> Any:
    def step(text: str, at: int, spans: Any, rest: Any) -> Any:
        if at < len(text) and text[at] > "~":
            _native.give_up("regular expressions are modelled only for ASCII")
        return rest(at + 1, spans) if at < len(text) and accepts(text[at]) else None

    return step


def _anchor(holds: Any) -> Any:
    return lambda text, at, spans, rest: rest(at, spans) if holds(text, at) else None


def _chain(first: Any, second: Any) -> Any:
    return lambda text, at, spans, rest: first(text, at, spans, lambda end, found: second(text, end, found, rest))


def _either(first: Any, second: Any) -> Any:
    return lambda text, at, spans, rest: first(text, at, spans, rest) or second(text, at, spans, rest)


def _group(inner: Any, number: int) -> Any:
    return lambda text, at, spans, rest: inner(
        text, at, spans, lambda end, found: rest(end, found | {number: (at, end)})
    )


def _repeat(inner: Any, least: int, most: Any, is_greedy: bool) -> Any:
    def step(text: str, at: int, spans: Any, rest: Any, done: int = 0) -> Any:
        def again(end: int, found: Any) -> Any:
            if end == at and most != 1:
                _native.give_up("repeating an empty match is not modelled")
            return step(text, end, found, rest, done + 1)

        if done < least:
            return inner(text, at, spans, again)
        if done == most:
            return rest(at, spans)
        if is_greedy:
            return inner(text, at, spans, again) or rest(at, spans)
        return rest(at, spans) or inner(text, at, spans, again)

    return step


class Parser:
    def __init__(self, pattern: str, ignores_case: bool) -> None:
        self._left, self._ignores_case = pattern, ignores_case
        self.groups = 0
        self.names: dict[str, int] = {}

    def _take(self, prefix: str) -> bool:
        is_there = self._left.startswith(prefix)
        self._left = self._left[len(prefix) :] if is_there else self._left
        return is_there

    def _next(self) -> str:
        self._insist(self._left != "")
        letter, self._left = self._left[0], self._left[1:]
        return letter

    def _until(self, mark: str) -> str:
        self._insist(mark in self._left)
        inside, _, self._left = self._left.partition(mark)
        return inside

    def _insist(self, condition: bool) -> None:
        if not condition:
            _native.give_up(_native.harmless("this form of regular expression is not modelled"))

    def whole(self) -> Any:
        step = self._choice()
        self._insist(self._left == "")
        return step

    def _choice(self) -> Any:
        step = _nothing
        while self._left and self._left[0] not in "|)":
            step = _chain(step, self._repeated(self._atom()))
        return _either(step, self._choice()) if self._take("|") else step

    def _repeated(self, atom: Any) -> Any:
        if self._take("{"):
            least, comma, most = self._until("}").partition(",")
            self._insist((least + most).isdigit())
            bounds = int(least or "0"), int(most) if most else None if comma else int(least)
        elif self._left and self._left[0] in "*+?":
            bounds = {"*": (0, None), "+": (1, None), "?": (0, 1)}[self._next()]
        else:
            return atom
        return _repeat(atom, *bounds, not self._take("?"))

    def _atom(self) -> Any:
        if self._take("("):
            return self._bracketed()
        if self._take("^"):
            return _anchor(lambda text, at: at == 0)
        if self._take("$"):
            return _anchor(lambda text, at: text[at:] in ("", "\n"))
        if self._take("."):
            return _letter(lambda letter: letter != "\n")
        self._insist(self._left[0] not in "*+?{")
        if not self._take("["):
            return _letter(self._member(False))
        is_negated = self._take("^")
        members = [self._member(True)]
        while not self._take("]"):
            members.append(self._member(True))
        return _letter(lambda letter: any([accepts(letter) for accepts in members]) != is_negated)

    def _bracketed(self) -> Any:
        number = 0
        if not self._take("?:"):
            number = self.groups = self.groups + 1
            if self._take("?P<"):
                self.names[self._until(">")] = number
        inner = self._choice()
        self._insist(self._take(")"))
        return _group(inner, number) if number else inner

    def _member(self, may_be_range: bool) -> Any:
        """A test of one letter."""
        first = last = self._next()
        if first == "\\":
            first = last = self._next()
            if first.lower() in _CLASSES:
                return lambda letter: _CLASSES[first.lower()](letter) == first.islower()
            self._insist(not first.isalnum())
        if may_be_range and not self._left.startswith("-]") and self._take("-"):
            last = self._next()
            self._insist(last != "\\" and first <= last)
        if self._ignores_case:
            return lambda letter: first <= letter.lower() <= last or first <= letter.upper() <= last
        return lambda letter: first <= letter <= last
