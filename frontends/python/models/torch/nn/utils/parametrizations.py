from typing import Any

import _native

from ..._arguments import check_choice
from ..._operators import aten
from ..._tensor import Tensor, forget_values
from ..module import Module
from . import _spectral
from .parametrize import register_parametrization


def _tensor_of(module: Module, name: str) -> Tensor:
    tensor = getattr(module, name, None)
    if not isinstance(tensor, Tensor):
        raise ValueError(f"{type(module).__name__} has no parameter or buffer '{name}'")
    return tensor


class _WeightNorm(Module):
    _unmodelled = " "

    def __init__(self, dim: int | None = 0) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return aten._weight_norm(weight_v, weight_g, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return aten.norm_except_dim(weight, 2, self.dim), weight


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    return register_parametrization(module, name, _WeightNorm(dim), unsafe=True)


class _SpectralNorm(Module):
    def __init__(self, weight: Tensor, n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12) -> None:
        super().__init__()
        weight.size(dim)
        self.dim, self.eps, self.n_power_iterations = dim % weight.ndim, eps, n_power_iterations
        if weight.ndim > 1:
            u, v = _spectral.singular_vectors(weight, self.dim)
            self.register_buffer("_u", u)
            self.register_buffer("_v", v)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return weight / aten.linalg_vector_norm(weight).clamp_min(self.eps)
        return _spectral.normalized(weight, self.dim, self._u, self._v)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


def spectral_norm(
    module: Module, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Module:
    axis = _spectral.checked_axis(module, dim, n_power_iterations, eps)
    return register_parametrization(
        module, name, _SpectralNorm(_tensor_of(module, name), n_power_iterations, axis, eps)
    )


class _Orthogonal(Module):
    """Each of the maps keeps the shape, and gives values and strides that are not followed."""

    def __init__(self, weight: Tensor, orthogonal_map: str, *, use_trivialization: bool = True) -> None:
        super().__init__()
        self.shape = weight.shape
        if use_trivialization:
            side = max(weight.shape[-2:])
            self.register_buffer("base", weight.new_empty((*weight.shape[:-2], side, side)))

    def forward(self, X: Tensor) -> Tensor:
        return aten.linalg_householder_product(*aten.geqrf(X)) if X.size(-2) >= X.size(-1) else self.forward(X.mT).mT

    def right_inverse(self, Q: Tensor) -> Tensor:
        if Q.shape != self.shape:
            raise ValueError(f"the orthogonal matrix has shape {[*self.shape]}, and gets one of {[*Q.shape]}")
        return forget_values(Q.clone())


def orthogonal(
    module: Module, name: str = "weight", orthogonal_map: Any = None, *, use_trivialization: bool = True
) -> Module:
    weight = _tensor_of(module, name)
    if weight.ndim < 2:
        raise ValueError(f"only matrices can be orthogonal, and '{name}' has shape {[*weight.shape]}")
    check_choice(orthogonal_map, "the map", (None, "matrix_exp", "cayley", "householder"), ValueError)
    if not weight.is_floating_point() or weight.dtype.itemsize < 4:
        _native.give_up(f"an orthogonal matrix of type {weight.dtype} is not modelled")
    chosen = _Orthogonal(weight, orthogonal_map, use_trivialization=use_trivialization)
    return register_parametrization(module, name, chosen, unsafe=True)
