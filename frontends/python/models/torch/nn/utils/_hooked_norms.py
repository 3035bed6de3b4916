"""The older weight_norm and spectral_norm. The weight becomes a plain attribute, which a hook computes anew."""

from typing import Any

import _native

from ..._operators import aten
from ..module import Module, Parameter
from . import _spectral


def _take_parameter(module: Module, name: str, mark: str, method: str) -> Any:
    if _native.has_own(module, f"{name}_{mark}"):
        raise RuntimeError(f"{method} is applied twice to '{name}'")
    weight = getattr(module, name)
    if not isinstance(weight, Parameter):
        raise KeyError(f"'{name}' of {type(module).__name__} is no parameter")
    delattr(module, name)
    return weight


def _derive(module: Module, name: str, compute: Any) -> Module:
    def hook(owner: Module, inputs: Any) -> None:
        _native.set_own(owner, name, compute(lambda ending: getattr(owner, f"{name}_{ending}")))

    hook(module, ())
    _native.set_own(module, f"_nn_{name}_hook", module.register_forward_pre_hook(hook))
    return module


def _restore(module: Module, name: str, *endings: str) -> Module:
    if not hasattr(module, f"{name}_{endings[0]}"):
        raise ValueError(f"'{name}' of this {type(module).__name__} is not normalized in this way")
    handle = getattr(module, f"_nn_{name}_hook")
    handle._hook(module, ())
    handle.remove()
    weight = getattr(module, name)
    for attribute in (name, *[f"{name}_{ending}" for ending in endings]):
        delattr(module, attribute)
    module.register_parameter(name, Parameter(weight))
    return module


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    weight, axis = _take_parameter(module, name, "g", "weight_norm"), -1 if dim is None else dim
    module.register_parameter(f"{name}_g", Parameter(aten.norm_except_dim(weight, 2, axis)))
    module.register_parameter(f"{name}_v", Parameter(weight.detach()))
    return _derive(module, name, lambda part: aten._weight_norm(part("v"), part("g"), axis))


def remove_weight_norm(module: Module, name: str = "weight") -> Module:
    return _restore(module, name, "g", "v")


def spectral_norm(
    module: Module, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Module:
    axis = _spectral.checked_axis(module, dim, n_power_iterations, eps)
    weight = _take_parameter(module, name, "orig", "spectral_norm")
    u, v = _spectral.singular_vectors(weight, axis)
    module.register_parameter(f"{name}_orig", weight)
    module.register_buffer(f"{name}_u", u)
    module.register_buffer(f"{name}_v", v)
    return _derive(module, name, lambda part: _spectral.normalized(part("orig"), axis, part("u"), part("v")))


def remove_spectral_norm(module: Module, name: str = "weight") -> Module:
    return _restore(module, name, "orig", "u", "v")
