"""The collective calls that autograd follows, which give their results as new tensors."""

from typing import Any

import _native

from .._tensor import Tensor
from . import _collectives
from ._values import ReduceOp


def all_gather(tensor: Tensor, group: Any = None) -> tuple[Tensor, ...]:
    parts = [tensor.new_empty(tensor.shape) for _ in range(_collectives.whole(group)._size)]
    _collectives.all_gather(parts, tensor, group)
    return tuple(parts)


def all_reduce(tensor: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None) -> Tensor:
    result: Tensor = tensor.clone()
    _collectives.all_reduce(result, op, group)
    return result


functional = _native.import_module(__name__)
