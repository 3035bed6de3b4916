from typing import Any

import _native

from .._modes import MODES, enable_grad
from .._operators import aten
from .._tensor import Tensor
from .._types import finfo

euler_constant = 0.5772156649015329


class lazy_property:
    _is_frozen = True

    def __init__(self, wrapped: Any) -> None:
        self.wrapped = wrapped

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, obj_type: Any = None) -> Any:
        if instance is None:
            return self
        with enable_grad():
            value = self.wrapped(instance)
        _native.set_own(instance, self._name, value)
        return value


def broadcast_all(*values: Tensor | float) -> tuple[Tensor, ...]:
    for value in values:
        if not isinstance(value, (Tensor, int, float)):
            raise ValueError(f"a parameter must be a tensor or a number, and is of type '{type(value).__name__}'")
    dtype, device = [
        *[(one.dtype, one.device) for one in values if isinstance(one, Tensor)],
        (MODES.default_type, "cpu"),
    ][0]
    tensors = [one if isinstance(one, Tensor) else aten.full((), one, dtype=dtype, device=device) for one in values]
    return aten.broadcast_tensors(tensors) if len(tensors) > 1 else tuple(tensors)


def _standard_normal(shape: tuple[int, ...], dtype: Any, device: Any) -> Tensor:
    return aten.empty(shape, dtype=dtype, device=device).normal_()


def _sum_rightmost(value: Tensor, dim: int) -> Tensor:
    return value if dim == 0 else value.reshape((*value.shape[:-dim], -1)).sum(-1)


def clamp_probs(probs: Tensor) -> Tensor:
    eps = finfo(probs.dtype).eps
    return probs.clamp(eps, 1 - eps)


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    return logits.sigmoid() if is_binary else logits.softmax(-1)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    inner = clamp_probs(probs)
    return inner.log() - (-inner).log1p() if is_binary else inner.log()
