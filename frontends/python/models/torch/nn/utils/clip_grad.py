"""Gradients are not followed, so clipping only checks its arguments."""

from typing import Any

import _native

from ..._arguments import check_number
from ..._operators import aten
from ..._tensor import Tensor, forget_values
from ..module import Module
from .convert_parameters import listed_parameters


def _check_clipped(parameters: Any, **numbers: Any) -> None:
    if _native.is_known(parameters) and not isinstance(parameters, Tensor):
        for parameter, _ in _native.runs(listed_parameters(parameters)):
            if _native.is_a(parameter, (tuple, dict, Module, str, int, float)):
                raise AttributeError(f"only a tensor has a gradient, and this is a {type(parameter).__name__}")
    for name, value in numbers.items():
        check_number(float(value) if _native.is_a(value, str) else value, name)


def clip_grad_norm_(
    parameters: Any,
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    _check_clipped(parameters, max_norm=max_norm, norm_type=norm_type)
    return forget_values(aten.empty(()))


clip_grad_norm = clip_grad_norm_


def clip_grad_value_(parameters: Any, clip_value: float, foreach: bool | None = None) -> None:
    _check_clipped(parameters, clip_value=clip_value)


def clip_grads_with_norm_(parameters: Any, max_norm: float, total_norm: Tensor, foreach: bool | None = None) -> None:
    _check_clipped(parameters, max_norm=max_norm)


def get_total_norm(
    tensors: Any, norm_type: float = 2.0, error_if_nonfinite: bool = False, foreach: bool | None = None
) -> Tensor:
    listed = [tensors] if isinstance(tensors, Tensor) else listed_parameters(tensors)
    norms = [aten.linalg_vector_norm(tensor, float(norm_type)) for tensor in listed]
    return aten.linalg_vector_norm(aten.stack(norms), float(norm_type)) if norms else aten.zeros(())
