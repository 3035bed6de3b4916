"""torch.einsum, which takes its operands in three ways."""

from collections.abc import Sequence
from typing import Any

from ._operators import aten
from ._tensor import Tensor

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def _term(subscripts: Sequence[Any]) -> str:
    for number in subscripts:
        if number is not ... and not 0 <= number < len(_LETTERS):
            raise ValueError(f"einsum() takes subscripts from 0 to {len(_LETTERS) - 1}, and got {number}")
    return "".join(["..." if number is ... else _LETTERS[number] for number in subscripts])


def einsum(*args: Any) -> Tensor:
    if len(args) < 2:
        raise ValueError("einsum() needs an equation and an operand, or an operand and its subscripts")
    equation, operands = args[0], args[1:]
    if isinstance(equation, Tensor):
        # Each operand is followed by its subscripts, and those of the result may come last.
        result = "->" + _term(args[-1]) if len(args) % 2 else ""
        equation, operands = ",".join([_term(subscripts) for subscripts in args[1::2]]) + result, args[:-1:2]
    if len(operands) == 1 and isinstance(operands[0], (list, tuple)):
        return einsum(equation, *operands[0])
    return aten.einsum(equation, operands)
