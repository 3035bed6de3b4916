"""Changes to a call's tensors. One that does not apply raises IndexError, as a choice from nothing does."""

import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import torch

from .calls import Call, Operand, is_inexact

DTYPES = (
    *(torch.bool, torch.uint8, torch.int32, torch.int64),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64, torch.complex64),
)
# Up to this many elements, values are made up and spelt out, and claims are made about them.
FEW_ELEMENTS = 64
LARGEST_N = 6


def with_whole_numbers(operand: Operand, dtype: torch.dtype, rng: Random) -> Operand:
    """Small values that the checker can follow. Many calls refuse 0 or less, so those come only sometimes."""
    shape = operand.values.shape
    if shape.numel() > FEW_ELEMENTS:
        return replace(operand, values=torch.ones(shape, dtype=dtype), maker="ones")
    least = 0 if dtype == torch.bool else rng.choice([1, 1, 0, -2 * dtype.is_signed])
    numbers = [rng.randint(least, 1 if dtype == torch.bool else 3) for _ in range(shape.numel())]
    return replace(operand, values=torch.tensor(numbers, dtype=dtype).view(shape), maker="tensor")


def retyped(operand: Operand, dtype: torch.dtype, rng: Random) -> Operand:
    if is_inexact(operand.values.dtype) and not is_inexact(dtype):
        return with_whole_numbers(operand, dtype, rng)
    return replace(operand, values=operand.values.to(dtype), maker="rand" if dtype.is_complex else operand.maker)


def resized(operand: Operand, shape: list[int]) -> Operand:
    """Its values are repeated or cut, so that indices stay much as they were."""
    old = operand.values.flatten() if operand.values.numel() else operand.values.new_zeros(1)
    return Operand(old[torch.arange(math.prod(shape)) % len(old)].view(shape), operand.maker)


def any_operand(call: Call, rng: Random, least_rank: int = 0) -> tuple[int, Operand]:
    return rng.choice([entry for entry in call.used().items() if entry[1].values.dim() >= least_rank])


def all_alike_retyped(call: Call, dtype: torch.dtype, rng: Random) -> Call:
    """The data changes its type, and indices and masks keep theirs."""
    types = [operand.values.dtype for operand in call.operands]
    alike = list(filter(is_inexact, types)) or types[:1]
    return call.with_each(lambda operand: retyped(operand, dtype, rng) if operand.values.dtype in alike else operand)


def floats_spelt_out(call: Call, rng: Random) -> Call:
    return call.with_each(
        lambda old: with_whole_numbers(old, old.values.dtype, rng) if old.values.is_floating_point() else old
    )


def type_sweep(call: Call, rng: Random) -> Iterator[Call]:
    yield from (all_alike_retyped(call, dtype, rng) for dtype in DTYPES)
    yield floats_spelt_out(call, rng)


def type_of_one(call: Call, rng: Random) -> Call:
    number, operand = any_operand(call, rng)
    return call.with_operand(number, retyped(operand, rng.choice(DTYPES), rng))


def type_of_all(call: Call, rng: Random) -> Call:
    dtype = rng.choice(DTYPES)
    return rng.choice([all_alike_retyped(call, dtype, rng), call.with_each(lambda old: retyped(old, dtype, rng))])


def one_axis(call: Call, rng: Random) -> Call:
    number, operand = any_operand(call, rng, least_rank=1)
    shape = list(operand.values.shape)
    axis = rng.randrange(len(shape))
    shape[axis] = rng.choice([0, 1, shape[axis] + 1])
    return call.with_operand(number, resized(operand, shape))


def equal_axes(call: Call, rng: Random) -> Call:
    """Sizes that had to agree still do, so the call gets past that check to the later ones."""
    old = rng.choice(any_operand(call, rng, least_rank=1)[1].values.shape)
    new = rng.choice([0, 1])
    return call.with_each(lambda operand: resized(operand, [new if n == old else n for n in operand.values.shape]))


def rank(call: Call, rng: Random) -> Call:
    number, operand = any_operand(call, rng)
    shape = list(operand.values.shape)
    axis = rng.randint(0, len(shape))
    longer = [*shape[:axis], rng.choice([1, 2]), *shape[axis:]]
    return call.with_operand(number, resized(operand, rng.choice([longer, longer, shape[1:], shape[:-1], []])))


def one_index(call: Call, rng: Random) -> Call:
    """An element of an integer tensor becomes negative, or a size: the first index that is too large."""
    number, operand = rng.choice([entry for entry in call.used().items() if entry[1].values.dtype == torch.int64])
    if not operand.can_be_spelt_out():
        return call
    values = operand.values.flatten().clone()
    size = rng.choice(any_operand(call, rng, least_rank=1)[1].values.shape)
    values[rng.choice(range(len(values)))] = rng.choice([-1, size, -size - 1])
    return call.with_operand(number, replace(operand, values=values.view(operand.values.shape), maker="tensor"))


def layout(call: Call, rng: Random) -> Call:
    number, operand = any_operand(call, rng, least_rank=2)
    axes = list(range(operand.values.dim()))
    channels_last = [0, *axes[2:], 1]
    order = tuple(rng.choice([axes[::-1], [*axes[:-2], axes[-1], axes[-2]], channels_last]))
    if list(order) == axes:
        return call
    of_that_rank = call.with_each(lambda old: replace(old, order=order) if old.values.dim() == len(axes) else old)
    return rng.choice([of_that_rank, call.with_operand(number, replace(operand, order=order))])


def symbolic_size(call: Call, rng: Random) -> Call:
    """One axis, or every axis of its size, becomes the dim `n`."""
    number, operand = any_operand(call, rng, least_rank=1)
    axis = rng.randrange(operand.values.dim())
    size = operand.values.size(axis)
    call = replace(call, largest_n=min(max(size + 1, 3), LARGEST_N))

    def wherever_equal(old: Operand) -> Operand:
        return replace(old, symbolic=tuple(at for at, other in enumerate(old.values.shape) if other == size))

    return rng.choice([call.with_each(wherever_equal), call.with_operand(number, replace(operand, symbolic=(axis,)))])


# Some stand twice, to be drawn more often.
OPERAND_MUTATIONS = (
    *(type_of_one, type_of_one, type_of_all, floats_spelt_out, one_index),
    *(one_axis, one_axis, equal_axes, rank, rank, layout, layout, symbolic_size, symbolic_size),
)
