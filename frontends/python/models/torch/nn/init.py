"""Initialisation changes values, and never a shape."""

import math
from typing import Any

import _native

from .._arguments import check_choice, check_fits, check_generator, check_number, check_positive
from .._tensor import Tensor, scrambled

_LINEAR = ("linear", "sigmoid", *[f"conv{kind}{axes}d" for kind in ("", "_transpose") for axes in (1, 2, 3)])


def _checked(tensor: Any) -> Any:
    if tensor is None or _native.is_a(tensor, (int, float, list, tuple)) or _native.defines(type(tensor), "_nn_kinds"):
        raise AttributeError(f"only a tensor can be initialised, and this is of type '{type(tensor).__name__}'")
    return tensor


def _drawn(tensor: Any, generator: Any) -> Any:
    check_generator(generator)
    if not _checked(tensor).is_floating_point():
        _native.give_up("initialising anything but floats at random is not modelled")
    return scrambled(tensor)


def constant_(tensor: Any, val: Any) -> Any:
    if not _checked(tensor).is_floating_point() or isinstance(val, Tensor):
        return tensor.fill_(val)
    check_number(val, "the value")
    check_fits(val, tensor.dtype)
    return scrambled(tensor)


def ones_(tensor: Any) -> Any:
    return constant_(tensor, 1)


def zeros_(tensor: Any) -> Any:
    return constant_(tensor, 0)


def uniform_(tensor: Any, a: Any = 0.0, b: Any = 1.0, generator: Any = None) -> Any:
    return _checked(tensor).uniform_(a, b, generator=generator)


def normal_(tensor: Any, mean: Any = 0.0, std: Any = 1.0, generator: Any = None) -> Any:
    return _checked(tensor).normal_(mean, std, generator=generator)


def trunc_normal_(
    tensor: Any, mean: Any = 0.0, std: Any = 1.0, a: Any = -2.0, b: Any = 2.0, generator: Any = None
) -> Any:
    for value, role in ((mean, "the mean"), (std, "std"), (a, "a"), (b, "b")):
        check_number(value, role)
    if _native.is_known(std) and _native.is_known(a) and _native.is_known(b) and (std <= 0 or a > b):
        check_positive(abs(std), "std", ZeroDivisionError)
        _native.give_up("a negative std or reversed bounds fail unless both lie far out in one tail")
    return _drawn(tensor, generator)


def eye_(tensor: Any) -> Any:
    if _checked(tensor).ndim != 2:
        raise ValueError(f"eye_ needs a matrix, and got {[*tensor.shape]}")
    return scrambled(tensor)


def calculate_gain(nonlinearity: str, param: Any = None) -> Any:
    gains = {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 0.75}
    check_choice(nonlinearity, "the nonlinearity", (*_LINEAR, *gains, "leaky_relu"), ValueError)
    if nonlinearity != "leaky_relu":
        return gains.get(nonlinearity, 1)
    if _native.is_a(param, (bool, str, list, tuple, Tensor)):
        raise ValueError(f"the negative slope must be a number, and is of type '{type(param).__name__}'")
    slope = 0.01 if param is None else param
    return math.sqrt(2 / (1 + slope * slope))


def _calculate_fan_in_and_fan_out(tensor: Any) -> Any:
    if _checked(tensor).ndim < 2:
        raise ValueError(f"this initialisation needs two axes or more, and got {[*tensor.shape]}")
    window = 1
    for size in tensor.shape[2:]:
        window *= size
    return tensor.size(1) * window, tensor.size(0) * window


def _calculate_correct_fan(tensor: Any, mode: str) -> Any:
    check_choice(mode.lower(), "the mode", ("fan_in", "fan_out"), ValueError)
    return _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]


def xavier_normal_(tensor: Any, gain: Any = 1.0, generator: Any = None) -> Any:
    if sum(_calculate_fan_in_and_fan_out(tensor)) == 0:
        raise ZeroDivisionError(f"a tensor of shape {[*tensor.shape]} has neither inputs nor outputs")
    check_number(gain, "the gain", 0)
    return _drawn(tensor, generator)


def kaiming_normal_(
    tensor: Any, a: Any = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator: Any = None
) -> Any:
    if _checked(tensor).numel() == 0:
        return tensor
    _calculate_correct_fan(tensor, mode)
    calculate_gain(nonlinearity, a)
    return _drawn(tensor, generator)


def orthogonal_(tensor: Any, gain: Any = 1, generator: Any = None) -> Any:
    _calculate_fan_in_and_fan_out(tensor)
    check_number(gain, "the gain")
    if tensor.dtype.itemsize < 4 or _native.may_be_strided(tensor):
        _native.give_up("orthogonal_ of halves or of a view with gaps is not modelled")
    return _drawn(tensor, generator)


kaiming_uniform_, xavier_uniform_ = kaiming_normal_, xavier_normal_
