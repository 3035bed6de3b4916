"""Products of several tensors, or over several axes."""

from typing import TYPE_CHECKING, Any

from .._arguments import is_plain_int
from .._operators import aten
from .._tensor import Tensor, as_argument

if TYPE_CHECKING:
    from collections.abc import Sequence

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def _term(subscripts: "Sequence[Any]") -> str:
    for number in subscripts:
        if number is not ... and not 0 <= number < len(_LETTERS):
            raise ValueError(f"einsum() takes subscripts from 0 to {len(_LETTERS) - 1}, and got {number}")
    return "".join(["..." if number is ... else _LETTERS[number] for number in subscripts])


def einsum(*args: Any) -> Any:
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


def tensordot(a: Tensor, b: Tensor, dims: Any = 2, out: Tensor | None = None) -> Any:
    if isinstance(dims, Tensor):
        dims = dims.tolist() if dims.numel() > 1 else int(dims)
    if isinstance(dims, (tuple, list)):
        of_a, of_b = dims
    elif not is_plain_int(dims):
        raise RuntimeError(f"dims must be an integer or two lists of axes, and is of type '{type(dims).__name__}'")
    elif 0 <= dims <= min(as_argument(a, "tensordot").ndim, as_argument(b, "tensordot").ndim):
        of_a, of_b = [*range(-dims, 0)], [*range(dims)]
    else:
        raise RuntimeError(f"{dims} axes cannot be contracted in shapes {[*a.shape]} and {[*b.shape]}")
    return aten.tensordot(a, b, of_a, of_b, out=out)


def chain_matmul(*matrices: Tensor, out: Tensor | None = None) -> Any:
    return aten.chain_matmul(matrices, out=out)
