"""A parametrized weight keeps its shape. The tensors from which it is computed are not modelled."""

from typing import Any

import _native

from ..._tensor import scrambled


def weight_norm(module: Any, name: str = "weight", dim: Any = 0) -> Any:
    weight = getattr(module, name)
    if dim is not None:
        weight.size(dim)
    scrambled(weight)
    module.parametrizations = _native.unmodelled("the parametrizations of a module")
    return module


def spectral_norm(
    module: Any, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: Any = None
) -> Any:
    if n_power_iterations <= 0:
        raise ValueError(f"n_power_iterations is {n_power_iterations}, and must be positive")
    return weight_norm(module, name, dim)
