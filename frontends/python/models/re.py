"""Regular expressions over ASCII text, by backtracking, which the budget of steps keeps in bounds."""

from typing import Any

import _native
from _regex import Parser

I = IGNORECASE = 2  # noqa: E741


class Match:
    _is_frozen = True

    def __init__(self, string: str, spans: Any, pattern: Any) -> None:
        self.string, self._spans, self.re = string, spans, pattern

    def span(self, group: Any = 0) -> Any:
        number = self.re.groupindex[group] if isinstance(group, str) else group
        if not 0 <= number <= self.re.groups:
            raise IndexError("no such group")
        return self._spans.get(number, (-1, -1))

    def start(self, group: Any = 0) -> Any:
        return self.span(group)[0]

    def end(self, group: Any = 0) -> Any:
        return self.span(group)[1]

    def _text(self, group: Any, default: Any = None) -> Any:
        start, end = self.span(group)
        return default if start < 0 else self.string[start:end]

    __getitem__ = _text

    def group(self, first: Any = 0, *more: Any) -> Any:
        return tuple([self[group] for group in (first, *more)]) if more else self[first]

    def groups(self, default: Any = None) -> Any:
        return tuple([self._text(group + 1, default) for group in range(self.re.groups)])

    def groupdict(self, default: Any = None) -> Any:
        return {name: self._text(name, default) for name in self.re.groupindex}

    def expand(self, template: str) -> Any:
        first, *escapes = template.split("\\")
        if not all([escape[:1] in [*"123456789"] and not escape[1:2].isdigit() for escape in escapes]):
            _native.give_up("this escape in a replacement is not modelled")
        return first + "".join([self._text(int(escape[0]), "") + escape[1:] for escape in escapes])


class Pattern:
    _is_frozen = True

    def __init__(self, pattern: str, flags: int) -> None:
        if flags not in (0, IGNORECASE):
            _native.give_up(_native.harmless("these flags of a regular expression are not modelled"))
        parser = Parser(pattern, flags == IGNORECASE)
        self.pattern, self._step = pattern, parser.whole()
        self.groups, self.groupindex = parser.groups, parser.names

    def _at(self, string: str, start: int, may_end: Any = lambda end: True) -> Any:
        spans = self._step(string, start, {}, lambda end, found: {**found, 0: (start, end)} if may_end(end) else None)
        return spans and Match(string, spans, self)

    def match(self, string: str) -> Any:
        return self._at(string, 0)

    def fullmatch(self, string: str) -> Any:
        return self._at(string, 0, lambda end: end == len(string))

    def _matches(self, string: str, limit: int) -> Any:
        found: Any = []
        at, was_empty = 0, False
        while at <= len(string) and not 0 < limit == len(found):
            # After an empty match, the next one at that place must not be empty.
            least = at + was_empty
            next_one = self._at(string, at, lambda end, least=least: end >= least)
            found += [next_one] if next_one else []
            at, was_empty = (next_one.end(), next_one.end() == at) if next_one else (at + 1, False)
        return found

    def search(self, string: str) -> Any:
        return [*self._matches(string, 1), None][0]

    def finditer(self, string: str) -> Any:
        return iter(self._matches(string, 0))

    def findall(self, string: str) -> Any:
        return [
            found.groups("") if self.groups > 1 else found._text(self.groups, "") for found in self.finditer(string)
        ]

    def _pieces(self, string: str, limit: int, between: Any) -> Any:
        pieces, at = [], 0
        for found in self._matches(string, limit):
            pieces += [string[at : found.start()], *between(found)]
            at = found.end()
        return [*pieces, string[at:]]

    def split(self, string: str, maxsplit: int = 0) -> Any:
        return self._pieces(string, maxsplit, Match.groups)

    def sub(self, repl: Any, string: str, count: int = 0) -> Any:
        return "".join(
            self._pieces(string, count, lambda found: [repl(found) if callable(repl) else found.expand(repl)])
        )


def compile(pattern: Any, flags: int = 0) -> Any:
    return pattern if isinstance(pattern, Pattern) else Pattern(pattern, flags)


def _shortcut(method: Any) -> Any:
    return lambda pattern, string, flags=0: method(compile(pattern, flags), string)


match, fullmatch, search, finditer, findall = [
    _shortcut(method)
    for method in (Pattern.match, Pattern.fullmatch, Pattern.search, Pattern.finditer, Pattern.findall)
]


def split(pattern: Any, string: str, maxsplit: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).sub(repl, string, count)


def escape(text: str) -> str:
    return "".join([f"\\{letter}" if letter in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f" else letter for letter in text])
