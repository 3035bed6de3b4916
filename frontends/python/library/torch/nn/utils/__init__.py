from typing import Any

from _native import apply

from ..module import Parameter


def clip_grad_norm_(parameters: Any, *args: Any, **options: Any) -> Any:
    return apply("empty", ())


def clip_grad_value_(parameters: Any, clip_value: Any, foreach: Any = None) -> None:
    pass


def _derive(module: Any, name: str, **sources: Any) -> Any:
    """The weight stays as a buffer, which follows the module's type as the recomputed weight does."""
    weight = getattr(module, name).detach()
    delattr(module, name)
    for ending, source in sources.items():
        module.register_parameter(f"{name}_{ending}", Parameter(source))
    module.register_buffer(name, weight, persistent=False)
    return module


def _restore(module: Any, name: str, *endings: str) -> Any:
    if not hasattr(module, f"{name}_{endings[0]}"):
        raise ValueError(f"'{name}' of this {type(module).__name__} is not normalized in this way")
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
    rows = weight.size(int(getattr(module, "transposed", False)) if dim is None else dim)
    _derive(module, name, orig=weight.detach())
    module.register_buffer(f"{name}_u", weight.new_empty((rows,)))
    module.register_buffer(f"{name}_v", weight.new_empty((weight.numel() // rows,)))
    return module


def remove_spectral_norm(module: Any, name: str = "weight") -> Any:
    return _restore(module, name, "orig", "u", "v")
