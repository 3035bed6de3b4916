"""The methods of `.str`."""

from typing import Any

import _native
from numpy._contents import ANYTHING, between
from numpy._types import BOOL, FLOAT64, INT64

from ._columns import ANY_FLAGS, ANY_OBJECTS, ANY_TEXTS, NUMBERS, TEXTS, Column, array_of, is_plain, mapped, numbers
from ._releases import IS_THIRD

_EDITS = ("capitalize", "lower", "lstrip", "removeprefix", "removesuffix", "rstrip", "strip", "title", "upper", "zfill")
_TESTS = ("endswith", "isalpha", "isdigit", "isnumeric", "startswith")
_LONGEST = 1 << 31


class StringMethods:
    def __init__(self, vector: Any) -> None:
        if vector._column.kind == NUMBERS:
            raise AttributeError("only a column of text has .str")
        if vector._column.kind != TEXTS:
            _native.give_up(".str is not modelled for a column of objects")
        self._vector = vector

    def _each(self, function: Any, arguments: tuple[Any, ...], otherwise: Column, if_missing: Any = None) -> Any:
        vector, column = self._vector, self._vector._column
        is_known = all([is_plain(argument) for argument in arguments])
        known = mapped(column, lambda text: if_missing if text is None else function(text)) if is_known else None
        may_miss = column.may_miss and if_missing is None
        result = known or otherwise.with_cells(otherwise.spread, None, None, may_miss)
        if may_miss and otherwise.of is BOOL:
            result = ANY_OBJECTS
        is_array = result.of is BOOL and not hasattr(vector, "index")
        return array_of(result, len(vector)) if is_array else vector._holding(result)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, slice):
            _native.give_up("picking one letter of each text is not modelled")
        return self._each(lambda text: text[key], (key.start, key.stop, key.step), ANY_TEXTS)

    def len(self) -> Any:
        may_miss = self._vector._column.may_miss
        return self._each(len, (), numbers(FLOAT64, ANYTHING) if may_miss else numbers(INT64, between(0, _LONGEST)))

    def contains(self, pat: str, case: bool = True, *, na: Any = None, regex: bool = True) -> Any:
        re = _native.import_module("re")
        pattern = re.compile(pat if regex else re.escape(pat), 0 if case else re.IGNORECASE)
        return self._each(
            lambda text: pattern.search(text) is not None, (), ANY_FLAGS, False if IS_THIRD and na is None else na
        )

    def replace(self, pat: str, repl: str, *, regex: bool = False) -> Any:
        re = _native.import_module("re")
        return self._each(
            lambda text: re.sub(pat, repl, text) if regex else text.replace(pat, repl), (pat, repl), ANY_TEXTS
        )


def _method(name: str, otherwise: Column, if_missing: Any) -> Any:
    return lambda self, *args: self._each(lambda text: getattr(text, name)(*args), args, otherwise, if_missing)


for _name in _EDITS:
    setattr(StringMethods, _name, _method(_name, ANY_TEXTS, None))
for _name in _TESTS:
    setattr(StringMethods, _name, _method(_name, ANY_FLAGS, False if IS_THIRD else None))
