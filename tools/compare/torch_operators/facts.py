"""What is true of a real result, as expressions with their values."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import torch

from .calls import RANDOM_MAKERS, Call, is_inexact
from .operand_mutations import FEW_ELEMENTS

MOST_ITEMS = 4
MOST_EXTRAS = 2


class Question(NamedTuple):
    expression: str
    # An extra may stay unknown.
    is_extra: bool = False
    # Statements to run first.
    after: str = ""


def parts(name: str, value: object) -> Iterator[tuple[str, object]]:
    yield name, value
    if isinstance(value, list | tuple) and not isinstance(value, torch.Size):
        # The last piece of a split is the odd one.
        for position in sorted({*range(len(value))[: MOST_ITEMS - 1], *range(len(value))[-1:]}):
            yield from parts(f"{name}[{position}]", value[position])


def tensors_in(result: object) -> list[tuple[str, torch.Tensor]]:
    return [(name, part) for name, part in parts("result", result) if isinstance(part, torch.Tensor)][:MOST_EXTRAS]


def has_few_whole_numbers(tensor: torch.Tensor) -> bool:
    if tensor.layout != torch.strided or tensor.is_complex() or not 0 < tensor.numel() <= FEW_ELEMENTS:
        return False
    return not tensor.is_floating_point() or not tensor.double().frac().any()


def about_form(result: object) -> Iterator[Question]:
    for name, part in parts("result", result):
        if isinstance(part, torch.Tensor):
            yield from (Question(f"tuple({name}.shape)"), Question(f"{name}.dtype"))
        elif isinstance(part, torch.Size):
            yield Question(f"tuple({name})")
        elif isinstance(part, list | tuple):
            yield Question(f"len({name})")
        elif isinstance(part, torch.dtype):
            yield Question(name)
        elif isinstance(part, bool | int | float):
            yield Question(f"isinstance({name}, {type(part).__name__})")


def about_layout(result: object) -> Iterator[Question]:
    for name, _ in tensors_in(result):
        yield Question(f"{name}.is_contiguous()", is_extra=True)
        yield Question(f"{name}.view(-1).dim()", is_extra=True)


def about_values(result: object) -> Iterator[Question]:
    if isinstance(result, int):
        yield Question("result", is_extra=True)
    for name, tensor in tensors_in(result):
        if not is_inexact(tensor.dtype) and has_few_whole_numbers(tensor):
            yield Question(f"{name}.tolist()", is_extra=True)


def about_operands(call: Call, names: dict[str, Any]) -> Iterator[Question]:
    """What the call did to its operands, and then what a write into the result does to them."""
    followed = []
    for number, operand in call.used().items():
        now = names[name := f"x{number}"]
        if now.shape != operand.values.shape and not operand.symbolic:
            yield Question(f"tuple({name}.shape)")
        if operand.maker not in RANDOM_MAKERS and has_few_whole_numbers(now):
            followed.append(f"{name}.tolist()")
    write = "".join(f"{name}.fill_(5)\n" for name, _ in tensors_in(names["result"]))
    if write.startswith("result[0].") and all(isinstance(part, torch.Tensor) for part in names["result"]):
        # The number of parts may depend on a symbolic size.
        write = "for part in result:\n    part.fill_(5)\n"
    for after in dict.fromkeys(["", write]):
        yield from (Question(values, is_extra=True, after=after) for values in followed[:MOST_EXTRAS])


def answers(call: Call, names: dict[str, Any], is_random: bool) -> dict[Question, str]:
    """Asks in the namespace that the call ran in. A question that raises has no answer."""
    result = names["result"]
    questions = [*about_form(result), *about_layout(result)]
    if not is_random:
        questions += [*about_values(result), *about_operands(call, names)]
    found = {}
    for question in questions:
        with suppress(Exception):
            exec(question.after, names)
            found[question] = repr(eval(question.expression, names))
    return found
