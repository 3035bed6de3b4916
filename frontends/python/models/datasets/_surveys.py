"""Rows of a long file, as values that may be any which their column has."""

from typing import Any

import _native

from ._rows import Rows

NULL, BOOL, INT, FLOAT, TEXT, LIST, OBJECT = 1, 2, 4, 8, 16, 32, 64


class Survey:
    """The bounds are of its integers, or of the lengths of its lists. It is dense if all between them occur."""

    _is_frozen = True

    def __init__(self, count: int, kinds: int, least: int, greatest: int, is_dense: bool, parts: Any) -> None:
        self.count, self.kinds, self.least, self.greatest, self.is_dense = count, kinds, least, greatest, is_dense
        if kinds & ~NULL not in (0, BOOL, INT, FLOAT, FLOAT | INT, TEXT, LIST, OBJECT):
            _native.give_up("a column mixes types, which Arrow may refuse")
        self.parts = {name: Survey(*part) for name, part in parts.items()}

    def _number(self, is_rough: bool) -> int:
        if self.least == self.greatest:
            return self.least
        return (_native.random_int if self.is_dense and not is_rough else _native.any_int)(self.least, self.greatest)

    def _list(self, is_rough: bool) -> Any:
        items = self.parts.get("")
        if items is None:
            return []
        is_integers = items.kinds == INT
        return (_native.any_item([items.least, items.greatest]) if is_integers else [items.value(True)]) * self._number(
            is_rough
        )

    def value(self, is_rough: bool) -> Any:
        if self.kinds == OBJECT:
            lacking = _native.unmodelled("a field that only some records have")
            return {
                name: part.value(is_rough) if part.count == self.count else lacking for name, part in self.parts.items()
            }
        if self.kinds in (INT, LIST):
            return self._number(is_rough) if self.kinds == INT else self._list(is_rough)
        if self.kinds in (FLOAT, FLOAT | INT):
            return _native.any_float()
        if self.kinds in (BOOL, NULL):
            return _native.any_int(0, 1) == 1 if self.kinds == BOOL else None
        if self.kinds == TEXT:
            return _native.unknown_text("the text in a dataset")
        return _native.unmodelled("a column with missing values")

    def rows(self) -> Rows:
        if self.kinds != OBJECT:
            _native.give_up("a JSON file whose records are no objects is not modelled")
        return Rows(self.count, self.parts, lambda _, is_rough: self.value(is_rough))
