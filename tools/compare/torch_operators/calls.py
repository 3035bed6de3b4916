"""A call as an expression over tensor operands, which can be changed apart and written back as source."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import torch

IMPORTS = "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n"
RANDOM_MAKERS = ("rand", "randn")
SHAPE_MAKERS = (*RANDOM_MAKERS, "ones", "zeros")
VALUE_MAKERS = ("tensor", "arange", "eye", "full")
LONGEST_LITERAL = 256
OPERAND_NAME = re.compile(r"\bx(\d+)\b")


def imported_names() -> dict[str, Any]:
    return {"torch": torch, "F": torch.nn.functional, "nn": torch.nn}


def is_inexact(dtype: torch.dtype) -> bool:
    return dtype.is_floating_point or dtype.is_complex


def literal(value: object) -> str:
    """A number or nested lists of them, with infinities and NaNs spelt so that they can be read back."""
    return re.sub(r"\b(inf|nan)\b", r'float("\1")', repr(value))


@dataclass(frozen=True)
class Operand:
    """A tensor from `torch.MAKER(shape)`, or spelt out from `values` if the maker is `tensor`."""

    values: torch.Tensor
    maker: str
    # The axes in memory, from the outermost. Empty if the tensor is contiguous.
    order: tuple[int, ...] = ()
    # The axes whose size is the dim `n`.
    symbolic: tuple[int, ...] = ()

    def source(self) -> str:
        order = self.order or tuple(range(self.values.dim()))
        stored = self.values.permute(order)
        maker = "zeros" if self.maker == "tensor" and (self.symbolic or not stored.numel()) else self.maker
        if maker == "tensor":
            contents = literal(stored.tolist())
            implied = stored.dtype in (torch.bool, torch.int64, torch.float32)
        else:
            contents = ", ".join("n" if axis in self.symbolic else str(self.values.size(axis)) for axis in order)
            implied = stored.dtype == torch.float32
        made = f"torch.{maker}({contents or '()'}{'' if implied else f', dtype={stored.dtype}'})"
        return f"{made}.permute{tuple(map(order.index, sorted(order)))}" if self.order else made

    def can_be_spelt_out(self) -> bool:
        return self.values.numel() <= LONGEST_LITERAL and not self.values.is_complex()


@dataclass(frozen=True)
class Call:
    """The expression names its operands x0, x1 and so on. If `largest_n` is not 0, it has the dim `n`, from 0."""

    expression: str
    operands: tuple[Operand, ...]
    largest_n: int = 0

    @classmethod
    def parse(cls, line: str) -> Self:
        lifter = OperandLifter()
        tree = lifter.generic_visit(ast.parse(line, mode="eval").body)
        return cls(ast.unparse(tree), tuple(lifter.operands))

    def used(self) -> dict[int, Operand]:
        return {int(number): self.operands[int(number)] for number in OPERAND_NAME.findall(self.expression)}

    def with_each(self, change: Callable[[Operand], Operand]) -> Self:
        return replace(self, operands=tuple(map(change, self.operands)))

    def with_operand(self, number: int, operand: Operand) -> Self:
        """Replaces that operand, or adds it after the last."""
        return replace(self, operands=(*self.operands[:number], operand, *self.operands[number + 1 :]))

    def setup(self) -> str:
        return "".join(f"x{number} = {operand.source()}\n" for number, operand in self.used().items())

    def statements(self) -> str:
        return f"{self.setup()}result = {self.expression}\n"

    def one_line(self) -> str:
        return OPERAND_NAME.sub(lambda name: self.operands[int(name[1])].source(), self.expression)


class OperandLifter(ast.NodeTransformer):
    """Replaces each plain `torch.rand(...)` and the like by an operand's name."""

    def __init__(self) -> None:
        self.operands: list[Operand] = []

    def visit_Call(self, node: ast.Call) -> ast.AST:
        maker = ast.unparse(node.func).removeprefix("torch.")
        if maker in SHAPE_MAKERS + VALUE_MAKERS and all(keyword.arg == "dtype" for keyword in node.keywords):
            # What cannot be made alone stays in the expression, and raises there if it must.
            with suppress(Exception):
                values = eval(ast.unparse(node), imported_names())
                operand = Operand(values, maker if maker in SHAPE_MAKERS else "tensor")
                if maker in SHAPE_MAKERS or operand.can_be_spelt_out():
                    self.operands.append(operand)
                    return ast.Name(f"x{len(self.operands) - 1}")
        return self.generic_visit(node)
