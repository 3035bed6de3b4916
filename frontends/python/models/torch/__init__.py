"""PyTorch. Its operators come from their schemas and the rules in ir/aten/. What it has in Python is modelled here."""

from typing import Any

import _native

from . import _indexing, _types  # noqa: F401
from ._arguments import bound, check_choice
from ._devices import device, device_numbered, place_on  # noqa: F401
from ._modes import (  # noqa: F401
    MODES,
    enable_grad,
    inference_mode,
    is_grad_enabled,
    is_inference_mode_enabled,
    no_grad,
    set_grad_enabled,
)
from ._operators import aten
from ._tensor import Tensor, as_argument
from ._types import Size, dtype, finfo, iinfo, layout, memory_format  # noqa: F401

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
# What PyTorch binds by hand or writes in Python, by the file that models it. Each file is read on first use.
_HOMES = {
    "_creation": " BoolTensor ByteTensor CharTensor DoubleTensor FloatTensor HalfTensor IntTensor LongTensor"
    " ShortTensor BFloat16Tensor as_tensor asarray from_numpy tensor ",
    "amp": " autocast get_autocast_dtype get_autocast_gpu_dtype is_autocast_enabled ",
    "serialization": " load save ",
    "_random": " Generator default_generator manual_seed randint ",
    "functional._unique": " unique unique_consecutive ",
    "functional._shapes": " atleast_1d atleast_2d atleast_3d block_diag broadcast_shapes broadcast_tensors"
    " cartesian_prod meshgrid split unravel_index ",
    "functional._norms": " cdist norm ",
    "functional._products": " chain_matmul einsum tensordot ",
    "functional._spectral": " stft ",
    "functional._factorizations": " lu pca_lowrank svd_lowrank ",
}


def is_tensor(value: Any) -> bool:
    return isinstance(value, Tensor)


def numel(input: Any) -> Any:
    return as_argument(input, "numel").numel()


def nonzero(input: Tensor, *, as_tuple: bool = False, out: Tensor | None = None) -> Any:
    return as_argument(input, "nonzero").nonzero(as_tuple=as_tuple) if out is None else aten.nonzero(input, out=out)


def unbind(input: Tensor, *args: Any, **kwargs: Any) -> Any:
    return as_argument(input, "unbind").unbind(*args, **kwargs)


def get_default_dtype() -> Any:
    return MODES.default_type


def get_default_device() -> Any:
    return device_numbered(MODES.default_device)


def set_default_device(device: Any) -> None:  # noqa: F811
    MODES.default_device = place_on("cpu" if device is None else device)


def set_default_dtype(d: Any, /) -> None:
    if not _native.is_known(d):
        _native.halt("the default type is set to one that is not known")
    if not isinstance(d, dtype) or not d.is_floating_point:
        raise TypeError("the default type must be a dtype of floats")
    MODES.default_type = d


def set_default_tensor_type(t: Any, /) -> None:
    _native.halt("changing the default type of tensors is not modelled")


def compile(model: Any = None, **options: Any) -> Any:
    bound("compile", {}, (), options, ("fullgraph", "dynamic", "backend", "mode", "options", "disable"))
    if options.get("backend", "inductor") == "inductor" and model is not None:
        modes = (None, "default", "lite", "reduce-overhead", "max-autotune", "max-autotune-no-cudagraphs")
        check_choice(options.get("mode"), "the mode", modes)
    return compile if model is None else model


def __getattr__(name: str) -> Any:
    if name == "range":
        return aten.range
    spaced = f" {name} "
    for home in _HOMES:
        if spaced in _HOMES[home]:
            return getattr(_native.import_module(f"torch.{home}"), name)
    found = _native.operator("torch", "mm" if name in ("spmm", "dsmm") else name)
    if found is not None:
        return found
    if name.startswith("_foreach_"):
        return _native.import_module("torch._foreach").function_named(name)
    if name.startswith(("_", "set_")):
        from ._plumbing import NAMES

        return NAMES.get(name, _native.unmodelled(f"torch.{name}"))
    found = getattr(_types, _OTHER_NAMES.get(name, name))
    return (
        found
        if _native.is_known(found) and isinstance(found, (dtype, layout, memory_format))
        else _native.unmodelled(f"torch.{name}")
    )
