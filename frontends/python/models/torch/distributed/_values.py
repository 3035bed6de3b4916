"""What a collective call leaves in a tensor. Shapes stay. Values become opaque, unless a few integers can be followed.

Those matter since ranks exchange sizes. An integer that all ranks have received is *shared*: they agree on it.
"""

from typing import Any

import _native

from .._creation import tensor as new_tensor
from .._tensor import Tensor, forget_values
from .._types import boolean
from ._groups import ProcessGroup

_MAX_FOLLOWED = 8


class ReduceOp:
    _is_frozen = True
    SUM: "ReduceOp"
    AVG: "ReduceOp"
    MAX: "ReduceOp"
    MIN: "ReduceOp"

    def __init__(self, name: str) -> None:
        self.name = name


for _name in ("SUM", "AVG", "PRODUCT", "MIN", "MAX", "BAND", "BOR", "BXOR"):
    setattr(ReduceOp, _name, ReduceOp(_name))


def ranks() -> Any:
    return _native.import_module("_ranks")


def has_all_here(group: ProcessGroup) -> bool:
    """Whether its ranks are just the processes that the run stands for."""
    return _native.holds(group._size == ranks().count)


def _is_few(count: int) -> bool:
    return _native.is_constant(count) and 0 < count <= _MAX_FOLLOWED


def _few_integers(tensor: Tensor) -> list[int] | None:
    if tensor.is_floating_point() or tensor.is_complex() or tensor.dtype is boolean or not _is_few(tensor.numel()):
        return None
    numbers = tensor.reshape(-1).tolist()
    return numbers if all([_native.range_of(number) is not None for number in numbers]) else None


def overwrite(target: Tensor, values: Tensor) -> None:
    """Behind autograd's back, as the backends do."""
    _native.rebind(target, values.detach().reshape(target.shape).clone(), True)


def _write(target: Tensor, numbers: list[Any]) -> None:
    overwrite(target, new_tensor(numbers, dtype=target.dtype))


def _blur(target: Tensor, source: Tensor) -> None:
    """The data of one rank is as valid as that of another."""
    if _native.bounds(source) is None:
        overwrite(target, target.new_empty(target.shape))
    else:
        forget_values(target)


def integer_on(other: int, number: int) -> Any:
    """As that rank has it."""
    if not _native.differs_by(number) & ~ranks().BY_RANK:
        return ranks().on(other, number)
    ends = _native.range_of(ranks().on(other, number))
    if ends is None:
        return _native.unknown_value("this integer of another rank is not followed")
    is_own = ranks().rank == other
    return _native.shared_int(_native.choose(is_own, number, ends[0]), _native.choose(is_own, number, ends[1]))


def receive(target: Tensor, source: Tensor, other: int | None) -> None:
    """Writes what `source` holds on that rank into a tensor of as many elements. None is any other rank."""
    if other is None:
        return _blur(target, source)
    numbers = _few_integers(source)
    if numbers is not None:
        return _write(target, [integer_on(other, number) for number in numbers])
    # The history of a float may mention the rank where its description does not.
    is_described = not source.is_floating_point() or _native.listed_elements(source, _MAX_FOLLOWED) is not None
    if _native.differs_by(source) or not (is_described or _native.holds_data(source)):
        _blur(target, source)
    elif target is not source:
        overwrite(target, source)


def _reduced(number: int, op: ReduceOp, count: int) -> Any:
    if ranks().is_common(number):
        return number * count if op is ReduceOp.SUM else number
    if _native.differs_by(number) == ranks().BY_RANK and _is_few(count):
        each = [ranks().on(other, number) for other in range(count)]
        return sum(each) if op is ReduceOp.SUM else max(each) if op is ReduceOp.MAX else min(each)
    ends: Any = _native.range_of(number)
    least, most = ends
    if op is ReduceOp.SUM:
        return _native.shared_int(number + least * (count - 1), number + most * (count - 1))
    return _native.shared_int(number, most) if op is ReduceOp.MAX else _native.shared_int(least, number)


def reduce_in_place(tensor: Tensor, op: ReduceOp, count: int | None) -> None:
    """Over that many ranks, or over some that are not followed."""
    is_followed = count is not None and op in (ReduceOp.SUM, ReduceOp.MAX, ReduceOp.MIN)
    numbers = _few_integers(tensor) if is_followed else None
    if count is not None and numbers is not None:
        _write(tensor, [_reduced(number, op, count) for number in numbers])
    elif is_followed and tensor.is_floating_point() and _native.listed_elements(tensor, _MAX_FOLLOWED) is not None:
        overwrite(tensor, tensor * (count if op is ReduceOp.SUM else 1))
    else:
        forget_values(tensor)
