from typing import Any

import _native
from _native import apply

from ..._arguments import MISSING, bound, check_integers, check_number
from ..._tensor import Tensor, unfollowed
from ..module import Module, Parameter


def listed_parameters(given: Any) -> Any:
    if _native.is_method(given) or _native.is_function(given):
        raise TypeError("a function is given in place of the parameters; call it")
    is_container = _native.defines(type(given), "__iter__") or _native.defines(type(given), "__getitem__")
    if given is None or (isinstance(given, (Module, int, float)) and not is_container):
        raise TypeError(f"a {type(given).__name__} is given in place of the parameters")
    return [*given]


def _check_clipped(parameters: Any, **numbers: Any) -> None:
    if _native.is_known(parameters) and not isinstance(parameters, Tensor):
        for parameter, _ in _native.runs(listed_parameters(parameters)):
            if _native.is_a(parameter, (tuple, dict, Module, str, int, float)):
                raise AttributeError(f"only a tensor has a gradient, and this is a {type(parameter).__name__}")
    for name, value in numbers.items():
        check_number(float(value) if _native.is_a(value, str) else value, name)


def clip_grad_norm_(*args: Any, **kwargs: Any) -> Any:
    signature = {"parameters": MISSING, "max_norm": MISSING, "norm_type": 2.0, "error_if_nonfinite": False}
    given = bound("clip_grad_norm_", signature | {"foreach": None}, args, kwargs)
    _check_clipped(given["parameters"], max_norm=given["max_norm"], norm_type=given["norm_type"])
    return unfollowed(apply("empty", ()))


def clip_grad_value_(parameters: Any, clip_value: Any, foreach: Any = None) -> None:
    _check_clipped(parameters, clip_value=clip_value)


def _derive(module: Any, name: str, **sources: Any) -> Any:
    """The weight becomes a plain attribute, which is computed anew before each call from the last source."""
    delattr(module, name)
    for ending, source in sources.items():
        module.register_parameter(f"{name}_{ending}", Parameter(source))
    last = f"{name}_{[*sources][-1]}"

    def compute(owner: Any, inputs: Any) -> None:
        _native.set_own(owner, name, unfollowed(getattr(owner, last).clone()))

    compute(module, ())
    _native.set_own(module, f"_nn_{name}_hook", module.register_forward_pre_hook(compute))
    return module


def _restore(module: Any, name: str, *endings: str) -> Any:
    if not hasattr(module, f"{name}_{endings[0]}"):
        raise ValueError(f"'{name}' of this {type(module).__name__} is not normalized in this way")
    handle = getattr(module, f"_nn_{name}_hook")
    handle.hook(module, ())
    handle.remove()
    weight = getattr(module, name)
    for attribute in (name, *[f"{name}_{ending}" for ending in endings]):
        delattr(module, attribute)
    module.register_parameter(name, Parameter(weight))
    return module


def weight_norm(module: Any, name: str = "weight", dim: Any = 0) -> Any:
    weight = getattr(module, name)
    if hasattr(module, f"{name}_g"):
        raise RuntimeError(f"weight_norm is applied twice to '{name}'")
    sizes = []
    if dim is not None and dim != -1:
        sizes = [1] * weight.ndim
        sizes[dim] = weight.size(dim)
    return _derive(module, name, g=weight.new_empty(sizes), v=weight.detach())


def remove_weight_norm(module: Any, name: str = "weight") -> Any:
    return _restore(module, name, "g", "v")


def spectral_norm(
    module: Any, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: Any = None
) -> Any:
    weight = getattr(module, name)
    if hasattr(module, f"{name}_orig"):
        raise RuntimeError(f"spectral_norm is applied twice to '{name}'")
    check_integers(n_power_iterations=n_power_iterations * 1)
    check_number(eps, "eps")
    if n_power_iterations <= 0:
        raise ValueError(f"n_power_iterations is {n_power_iterations}, and must be positive")
    rows = weight.size(int(getattr(module, "transposed", False)) if dim is None else dim)
    _derive(module, name, orig=weight.detach())
    module.register_buffer(f"{name}_u", weight.new_empty((rows,)))
    module.register_buffer(f"{name}_v", weight.new_empty((weight.numel() // rows,)))
    return module


def remove_spectral_norm(module: Any, name: str = "weight") -> Any:
    return _restore(module, name, "orig", "u", "v")
