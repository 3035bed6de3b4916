"""Seed calls from the sample and error inputs of the installed torch's op_db and module_db."""

import random
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from operator import attrgetter
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.common_modules import module_db

from .calls import Call, Operand, is_inexact, literal

MOST_ELEMENTS = 50_000
ERRORS_PER_SAMPLE = 3
# op_db puts the differentiable argument first, where these take it second.
SWAPPED = {
    *("einsum", "where", "polygamma", "special.polygamma", "normal.number_mean"),
    *("nn.functional.embedding", "nn.functional.embedding_bag"),
}
# Their samples are for a wrapper that computes something first.
WRAPPED = {"linalg.lstsq.grad_oriented", "linalg.pinv.singular", "pca_lowrank", "svd_lowrank"}

# Seeds that should run, and seeds that should raise.
type Seeds = tuple[list[Call], list[Call]]


class NoSource(Exception):
    """A sample holds what a short script cannot make, such as a sparse tensor or a function."""


class Writer:
    """Writes the arguments of one call, and collects its operands."""

    def __init__(self) -> None:
        self.operands: list[Operand] = []

    def tensor(self, tensor: torch.Tensor) -> str:
        dense = tensor.layout == torch.strided and tensor.is_cpu and not (tensor.is_nested or tensor.is_quantized)
        if not dense or tensor.numel() > MOST_ELEMENTS:
            raise NoSource
        operand = Operand(tensor.detach(), "rand" if is_inexact(tensor.dtype) else "tensor")
        if operand.maker == "tensor" and not operand.can_be_spelt_out():
            raise NoSource
        self.operands.append(operand)
        return f"x{len(self.operands) - 1}"

    def value(self, value: object) -> str:
        if isinstance(value, torch.Tensor):
            return self.tensor(value)
        if isinstance(value, list):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, tuple):
            return f"({''.join(f'{self.value(item)}, ' for item in value)})"
        if isinstance(value, slice):
            return f"slice{self.value((value.start, value.stop, value.step))}"
        if isinstance(value, torch.dtype | torch.layout | torch.memory_format):
            return str(value)
        if value is None or value is ... or type(value) in (bool, int, str):
            return repr(value)
        if type(value) in (float, complex):
            return literal(value)
        raise NoSource

    def arguments(self, args: Iterable[object], kwargs: dict[str, object]) -> str:
        # Devices are not compared.
        named = (f"{key}={self.value(value)}" for key, value in kwargs.items() if key != "device")
        return ", ".join([*map(self.value, args), *named])


def is_function(name: str) -> bool:
    try:
        return callable(attrgetter(name)(torch))
    except AttributeError:
        return False


def tensor_attribute(name: str) -> str | None:
    return next((spelling for spelling in (name, f"{name}_") if hasattr(torch.Tensor, spelling)), None)


def operator_call(op: Any, name: str, sample: Any, write: Writer) -> str:
    args = [sample.input, *sample.args]
    if {op.name, op.full_name} & SWAPPED:
        args[:2] = reversed(args[:2])
    if is_function(name) and op.variant_test_name != "in_place":
        return f"torch.{name}({write.arguments(args, sample.kwargs)})"
    owner = write.value(args[0])
    attribute = f"{name}_" if op.variant_test_name == "in_place" else tensor_attribute(name) or name
    rest = write.arguments(args[1:], sample.kwargs)
    if name == "__getitem__":
        return f"({owner})[{rest}]"
    return f"({owner}).{attribute}" + (f"({rest})" if callable(getattr(torch.Tensor, attribute)) else "")


def module_call(name: str, sample: Any, write: Writer) -> str:
    steps = filter(None, (sample.constructor_input, sample.forward_input))
    return name + "".join(f"({write.arguments(step.args, step.kwargs)})" for step in steps)


def chosen(samples: Iterable[Any], spell: Callable[[Any, Writer], str], count: int, rng: random.Random) -> list[Call]:
    shuffled = list(samples)
    rng.shuffle(shuffled)
    calls: list[Call] = []
    while shuffled and len(calls) < count:
        with suppress(NoSource):
            write = Writer()
            calls.append(Call(spell(shuffled.pop(), write), tuple(write.operands)))
    return calls


def operator_seeds(op: Any, name: str, count: int, rng: random.Random) -> Seeds:
    supported = sorted(op.supported_dtypes("cpu"), key=str)
    dtype = next(dtype for dtype in (torch.float32, torch.int64, torch.complex64, *supported) if dtype in supported)
    errors = [error.sample_input for error in op.error_inputs("cpu")] if op.error_inputs_func else []
    spell = partial(operator_call, op, name)
    samples = op.sample_inputs("cpu", dtype)
    return chosen(samples, spell, count, rng), chosen(errors, spell, count * ERRORS_PER_SAMPLE, rng)


def module_seeds(module: Any, count: int, rng: random.Random) -> Seeds:
    def inputs(maker: Any) -> Any:
        return maker(module, device="cpu", dtype=torch.float32, requires_grad=False, training=True) if maker else []

    errors = [error.module_error_input for error in inputs(module.module_error_inputs_func)]
    spell = partial(module_call, module.name)
    samples = inputs(module.module_inputs_func)
    return chosen(samples, spell, count, rng), chosen(errors, spell, count * ERRORS_PER_SAMPLE, rng)


@cache
def sources() -> dict[str, Callable[[int, random.Random], Seeds]]:
    """By name: each public operator that runs on a CPU, each of its aliases, and each module."""
    found: dict[str, Callable[[int, random.Random], Seeds]] = {}
    operators: list[Any] = op_db
    for op in operators:
        private = op.name.startswith("torch.") or (op.name.startswith("_") and not op.name.endswith("__"))
        if private or op.full_name in WRAPPED or not op.supported_dtypes("cpu"):
            continue
        variant = op.full_name.removeprefix(op.name)
        if is_function(op.name) or tensor_attribute(op.name):
            found[op.full_name] = partial(operator_seeds, op, op.name)
        for alias in op.aliases:
            name = alias.name.removeprefix("torch.")
            found.setdefault(name + variant, partial(operator_seeds, op, name))
    return found | {module.name: partial(module_seeds, module) for module in module_db}
