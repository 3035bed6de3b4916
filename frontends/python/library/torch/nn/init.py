"""Initialisation changes values, and never a shape."""

from typing import Any

import _native


def constant_(tensor: Any, val: Any) -> Any:
    if tensor.is_floating_point():
        return normal_(tensor)
    return tensor.fill_(val)


def normal_(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if not tensor.is_floating_point():
        return _native.unmodelled("initialising integers at random")(tensor)
    # Only values that were followed need to be forgotten.
    return tensor if _native.holds_data(tensor) else tensor.normal_()


def ones_(tensor: Any) -> Any:
    return constant_(tensor, 1)


def zeros_(tensor: Any) -> Any:
    return constant_(tensor, 0)


def _calculate_fan_in_and_fan_out(tensor: Any) -> Any:
    if tensor.ndim < 2:
        raise ValueError(f"this initialisation needs two axes or more, and got {[*tensor.shape]}")
    window = 1
    for size in tensor.shape[2:]:
        window *= size
    return tensor.size(1) * window, tensor.size(0) * window


def _calculate_correct_fan(tensor: Any, mode: str) -> Any:
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"the mode is '{mode}', and must be 'fan_in' or 'fan_out'")
    return _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]


def kaiming_normal_(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if tensor.ndim < 2:
        raise ValueError(f"this initialisation needs two axes or more, and got {[*tensor.shape]}")
    return normal_(tensor)


def eye_(tensor: Any) -> Any:
    if tensor.ndim != 2:
        raise ValueError(f"eye_ needs a matrix, and got {[*tensor.shape]}")
    return normal_(tensor)


def calculate_gain(nonlinearity: str, param: Any = None) -> Any:
    return _native.any_float()


trunc_normal_ = uniform_ = normal_
kaiming_uniform_ = orthogonal_ = xavier_normal_ = xavier_uniform_ = kaiming_normal_
