"""PyTorch's shapes and types. Each function sorts out its arguments, and an `aten` rule of the IR does the checking."""

from typing import Any

import _native

from . import _creation, _elementwise, _indexing, _reductions, _shapes, _signal, _types  # noqa: F401
from ._arguments import bound, check_choice, check_number
from ._tensor import FUNCTIONS, Tensor
from ._types import Mode, Size, device, dtype, finfo, iinfo, memory_format  # noqa: F401

no_grad = enable_grad = inference_mode = set_grad_enabled = Mode
pi = 3.141592653589793
e = 2.718281828459045
inf, nan = _native.float("inf"), _native.float("nan")

_OTHER_NAMES = {
    "bool": "boolean",
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "int": "int32",
    "long": "int64",
    "short": "int16",
    "cfloat": "complex64",
    "cdouble": "complex128",
}


def is_tensor(value: Any) -> bool:
    return isinstance(value, Tensor)


def manual_seed(seed: Any) -> None:
    if _native.is_known(seed):
        check_number(int(seed) if isinstance(seed, str) else seed, "the seed")


def get_default_dtype() -> Any:
    return _types.float32


def get_default_device() -> Any:
    return device()


def set_default_dtype(*args: Any) -> None:
    _native.halt("changing the default type is not modelled")


set_default_tensor_type = set_default_dtype


def compile(model: Any = None, **options: Any) -> Any:
    bound("compile", {}, (), options, ("fullgraph", "dynamic", "backend", "mode", "options", "disable"))
    if options.get("backend", "inductor") == "inductor" and model is not None:
        modes = (None, "default", "lite", "reduce-overhead", "max-autotune", "max-autotune-no-cudagraphs")
        check_choice(options.get("mode"), "the mode", modes)
    return compile if model is None else model


def save(obj: Any, f: Any) -> None:
    pass


def load(f: Any, *args: Any, **options: Any) -> Any:
    return _native.unmodelled("the content of a checkpoint")


def __getattr__(name: str) -> Any:
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    if name == "autocast":
        return _native.import_module("torch.amp").autocast
    if name.startswith(("_", "set_")):
        from ._plumbing import NAMES

        return NAMES.get(name, _native.unmodelled(f"torch.{name}"))
    found = getattr(_types, _OTHER_NAMES.get(name, name))
    return (
        found
        if _native.is_known(found) and isinstance(found, (dtype, memory_format))
        else _native.unmodelled(f"torch.{name}")
    )
