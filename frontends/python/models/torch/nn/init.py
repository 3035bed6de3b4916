"""Initialisation changes values, and never a shape."""

import math
from typing import Any

import _native

from .._arguments import check_choice, check_fits, check_generator, check_integers, check_number, check_positive
from .._modes import no_grad
from .._tensor import Tensor, forget_values

_LINEAR = ("linear", "sigmoid", *[f"conv{kind}{axes}d" for kind in ("", "_transpose") for axes in (1, 2, 3)])
_OLD_NAMES = ("constant", "dirac", "eye", "orthogonal", "sparse")


def _checked(tensor: Any) -> Tensor:
    if tensor is None or _native.is_a(tensor, (int, float, list, tuple)) or _native.defines(type(tensor), "_nn_kinds"):
        raise AttributeError(f"only a tensor can be initialised, and this is of type '{type(tensor).__name__}'")
    return tensor


def _drawn(tensor: Tensor, generator: Any) -> Tensor:
    check_generator(generator)
    if not _checked(tensor).is_floating_point():
        _native.give_up("initialising anything but floats at random is not modelled")
    return forget_values(tensor)


def constant_(tensor: Tensor, val: Any) -> Tensor:
    if not _checked(tensor).is_floating_point() or isinstance(val, Tensor):
        return no_grad().run(tensor.fill_, val)
    check_number(val, "the value")
    check_fits(val, tensor.dtype)
    return forget_values(tensor)


def ones_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 1)


def zeros_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 0)


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Any = None) -> Tensor:
    with no_grad():
        return _checked(tensor).uniform_(a, b, generator=generator)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Any = None) -> Tensor:
    with no_grad():
        return _checked(tensor).normal_(mean, std, generator=generator)


def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0, generator: Any = None
) -> Tensor:
    for value, role in ((mean, "the mean"), (std, "std"), (a, "a"), (b, "b")):
        check_number(value, role)
    if _native.is_known(std) and _native.is_known(a) and _native.is_known(b) and (std <= 0 or a > b):
        check_positive(abs(std), "std", ZeroDivisionError)
        _native.give_up("a negative std or reversed bounds fail unless both lie far out in one tail")
    return _drawn(tensor, generator)


def _check_matrix(tensor: Tensor, name: str) -> None:
    if _checked(tensor).ndim != 2:
        raise ValueError(f"{name} needs a matrix, and got {[*tensor.shape]}")


def eye_(tensor: Tensor) -> Tensor:
    _check_matrix(tensor, "eye_")
    return forget_values(tensor)


def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    if not 3 <= _checked(tensor).ndim <= 5:
        raise ValueError(f"dirac_ needs three to five axes, and got {[*tensor.shape]}")
    check_integers(groups=groups)
    if groups == 0:
        raise ZeroDivisionError("there are no groups")
    if tensor.size(0) % groups != 0:
        raise ValueError(f"{tensor.size(0)} output channels do not divide into {groups} groups")
    if tensor.numel() == 0:
        _native.give_up("dirac_ of an empty tensor is not modelled")
    return forget_values(tensor)


def sparse_(tensor: Tensor, sparsity: float, std: float = 0.01, generator: Any = None) -> Tensor:
    _check_matrix(tensor, "sparse_")
    check_number(sparsity, "the sparsity")
    return forget_values(normal_(tensor, 0, std, generator))


def calculate_gain(nonlinearity: str, param: Any = None) -> float:
    gains = {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 0.75}
    check_choice(nonlinearity, "the nonlinearity", (*_LINEAR, *gains, "leaky_relu"), ValueError)
    if nonlinearity != "leaky_relu":
        return gains.get(nonlinearity, 1)
    if _native.is_a(param, (bool, str, list, tuple, Tensor)):
        raise ValueError(f"the negative slope must be a number, and is of type '{type(param).__name__}'")
    slope = 0.01 if param is None else param
    return math.sqrt(2 / (1 + slope * slope))


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if _checked(tensor).ndim < 2:
        raise ValueError(f"this initialisation needs two axes or more, and got {[*tensor.shape]}")
    window = 1
    for size in tensor.shape[2:]:
        window *= size
    return tensor.size(1) * window, tensor.size(0) * window


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    check_choice(mode.lower(), "the mode", ("fan_in", "fan_out"), ValueError)
    return _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]


def _xavier(tensor: Tensor, gain: float, generator: Any) -> Tensor:
    fan_in, fan_out = _calculate_fan_in_and_fan_out(tensor)
    if fan_in + fan_out == 0:
        raise ZeroDivisionError(f"a tensor of shape {[*tensor.shape]} has neither inputs nor outputs")
    check_number(gain, "the gain", 0)
    return _drawn(tensor, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Any = None) -> Tensor:
    return _xavier(tensor, gain, generator)


def xavier_uniform_(tensor: Tensor, gain: float = 1.0, generator: Any = None) -> Tensor:
    return _xavier(tensor, gain, generator)


def _kaiming(tensor: Tensor, a: float, mode: str, nonlinearity: str, generator: Any) -> Tensor:
    if _checked(tensor).numel() == 0:
        return tensor
    _calculate_correct_fan(tensor, mode)
    calculate_gain(nonlinearity, a)
    return _drawn(tensor, generator)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator: Any = None
) -> Tensor:
    return _kaiming(tensor, a, mode, nonlinearity, generator)


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator: Any = None
) -> Tensor:
    return _kaiming(tensor, a, mode, nonlinearity, generator)


def orthogonal_(tensor: Tensor, gain: float = 1, generator: Any = None) -> Tensor:
    _calculate_fan_in_and_fan_out(tensor)
    check_number(gain, "the gain")
    if tensor.dtype.itemsize < 4 or _native.may_be_strided(tensor):
        _native.give_up("orthogonal_ of halves or of a view with gaps is not modelled")
    return _drawn(tensor, generator)


def __getattr__(name: str) -> Any:
    """Most are still there under an older name, without the underscore."""
    if name.removeprefix("kaiming_").removeprefix("xavier_") not in ("normal", "uniform") and name not in _OLD_NAMES:
        return _native.unmodelled(f"torch.nn.init.{name}")
    function = getattr(_native.import_module("torch.nn.init"), f"{name}_")
    return lambda *args, **kwargs: _native.call_for_user(function, *args, **kwargs)
