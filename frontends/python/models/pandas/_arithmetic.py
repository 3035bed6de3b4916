"""Operators and reductions on columns. NumPy's model does the work on numbers."""

import operator
from typing import Any

import _native
from numpy._contents import ANYTHING, EXACT, UNIFORM
from numpy._conversion import marked, unwrapped
from numpy._types import BOOL, FLOAT64

from ._columns import (
    ANY_FLAGS,
    ANY_TEXTS,
    DATES,
    NUMBERS,
    TEXTS,
    Column,
    array_of,
    cell_at,
    flags,
    is_plain,
    mapped,
    np,
    numbers,
    of_array,
    tally,
)
from ._releases import RELEASE

COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")
OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
REDUCTIONS = ("all", "any", "max", "mean", "median", "min", "prod", "std", "sum", "var")
_OF_UFUNCS = {"add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv", "bitwise_and": "and"}
_METHODS = {name: name for name in (*OPERATORS[:7], *COMPARISONS)}
_METHODS |= {"div": "truediv", "divide": "truediv", "multiply": "mul", "subtract": "sub"}


def _kind(operand: Any) -> str:
    if isinstance(operand, (int, float, np.number)):
        return NUMBERS
    return operand.kind if isinstance(operand, Column) else TEXTS if isinstance(operand, str) else ""


def _compared(name: str, column: Column, other: Any) -> Column:
    kinds = {column.kind, _kind(other)}
    if kinds == {NUMBERS, TEXTS} and name not in ("eq", "ne"):
        raise TypeError("text cannot be ordered against numbers")
    if (
        not (_native.is_known(other) and is_plain(other))
        or other is None
        or (len(kinds) > 1 and name not in ("eq", "ne"))
    ):
        return ANY_FLAGS
    test = getattr(operator, name)
    return flags(column, lambda value: name == "ne" if value is None else test(value, other))


def _on_text(name: str, a: Any, b: Any) -> Column:
    if name != "add" or _kind(a) != TEXTS or _kind(b) != TEXTS:
        _native.give_up("this operator is not modelled for a column of text, dates or objects")
    column = a if isinstance(a, Column) else b
    known = None
    if is_plain(a) or is_plain(b):
        known = mapped(column, lambda value: None if value is None else value + b if column is a else a + value)
    return known or ANY_TEXTS.with_cells(ANYTHING, None, None, _may_miss(a) or _may_miss(b))


def _may_miss(operand: Any) -> bool:
    return _native.is_a(operand, Column) and operand.may_miss


def operated(name: str, a: Any, b: Any, rows: int) -> Column:
    """Each operand is a column or a scalar."""
    are_numbers = _kind(a) == _kind(b) == NUMBERS
    if name in COMPARISONS and (not are_numbers or (is_plain(b) and tally(a) is not None)):
        return _compared(name, a, b)
    if not are_numbers:
        return _on_text(name, a, b)
    function = getattr(operator, f"__{name}__")
    result = function(*[array_of(one, rows) if _native.is_a(one, Column) else one for one in (a, b)])
    if name in ("floordiv", "mod") and result.dtype.kind != "f" and not (is_plain(b) and b != 0):
        _native.give_up("the type of a quotient of integers, whose divisor may be 0, is not followed")
    column = of_array(result, result.dtype is not BOOL and (_may_miss(a) or _may_miss(b)))
    if column.items is None and column.of.kind == "i" and is_plain(b) and a.counts is not None and a.of is column.of:
        return mapped(a, lambda value: function(value, b)) or column
    return column


def transformed(function: Any, column: Column, rows: int) -> Column:
    """By a function of NumPy's that works on each element."""
    if column.kind != NUMBERS:
        _native.give_up("arithmetic on a column of text, dates or objects is not modelled")
    if function is np.invert and column.of is BOOL:
        return flags(column, operator.not_)
    result = function(array_of(column, rows))
    return of_array(result, column.may_miss and result.dtype.kind == "f")


def _extreme(name: str, column: Column, rows: int) -> Any:
    found, spread = tally(column), column.spread
    present = [value for value in found or () if value is not None]
    if present and column.of.kind != "f":
        best = max(present) if name == "max" else min(present)
        return unwrapped(np.array(best, column.of)) if column.kind == NUMBERS else best
    if column.of.kind == "i" and spread.kind in (EXACT, UNIFORM) and _native.holds(rows > 0):
        return unwrapped(np.array(spread.bounds[name == "max"], column.of))
    if not _native.holds(rows > 0) and column.of.kind != "f":
        _native.give_up(f"{name}() of a column that may be empty is not modelled")
    return cell_at(column.with_cells(spread, None, None, column.may_miss), 0)


def reduced(name: str, column: Column, rows: int) -> Any:
    """Missing values do not count, and an empty column is no error."""
    if name in ("max", "min") and column.kind in (NUMBERS, TEXTS, DATES):
        return _extreme(name, column, rows)
    if column.kind == TEXTS and name in ("mean", "median", "std", "var") and RELEASE.series >= (2,):
        raise TypeError(f"a column of text has no {name}; pass numeric_only=True")
    if column.kind != NUMBERS:
        _native.give_up(f"{name}() of a column of text, dates or objects is not modelled")
    found = tally(column)
    if found is not None and column.of.kind != "f" and name in ("all", "any", "sum"):
        total = sum([value * found[value] for value in found])
        return marked(total if name == "sum" else all(found) if name == "all" else any(found))
    if name in ("all", "any", "prod", "sum"):
        return getattr(array_of(column, rows), name)()
    of = column.of if column.of.kind == "f" else FLOAT64
    return cell_at(numbers(of, ANYTHING), 0)


def present_count(column: Column, rows: int) -> int:
    found = tally(column) if column.may_miss else {}
    return _native.any_int(0, rows) if found is None else rows - found.get(None, 0)


def any_position(rows: int) -> Any:
    if not _native.holds(rows > 0):
        _native.give_up("the place of an extreme in a column that may be empty is not modelled")
    return marked(_native.any_int(0, rows - 1))


def add_operators(cls: Any, has_methods: bool = True) -> None:
    """The class has `_operated(name, other, is_reflected)` and `_transformed(function)`."""

    def binary(name: str, is_reflected: bool) -> Any:
        return lambda self, other: self._operated(name, other, is_reflected)

    def unary(function: Any) -> Any:
        return lambda self: self._transformed(function)

    def under_ufunc(self: Any, ufunc: Any, operands: tuple[Any, ...]) -> Any:
        """NumPy leaves its functions to a table, whose labels the result keeps."""
        if not all([operand is self or isinstance(operand, (int, float)) for operand in operands]):
            name = _OF_UFUNCS.get(ufunc.__name__) or _native.give_up(
                f"numpy.{ufunc.__name__} of tables is not modelled"
            )
            return self._operated(name, operands[operands[0] is self], operands[0] is not self)
        if ufunc is np.isnan:
            return self.isna()
        return self._transformed(lambda array: ufunc(*[array if operand is self else operand for operand in operands]))

    cls._under_ufunc = under_ufunc
    for name in (*OPERATORS, *COMPARISONS):
        setattr(cls, f"__{name}__", binary(name, False))
    for name in OPERATORS:
        setattr(cls, f"__r{name}__", binary(name, True))
    for name, function in (("neg", np.negative), ("abs", np.absolute), ("invert", np.invert)):
        setattr(cls, f"__{name}__", unary(function))
    for name, own in _METHODS.items() if has_methods else ():
        setattr(cls, name, binary(own, False))
