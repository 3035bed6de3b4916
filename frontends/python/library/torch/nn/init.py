"""Initialisation changes values, and never a shape."""

from typing import Any

import _native


def _unchanged(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    return tensor if tensor.is_floating_point() else _native.unmodelled("initialising integers")(tensor)


def _by_fan(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if tensor.ndim < 2:
        raise ValueError(f"this initialisation needs two axes or more, and got {[*tensor.shape]}")
    return tensor


constant_ = normal_ = ones_ = trunc_normal_ = uniform_ = zeros_ = _unchanged
kaiming_normal_ = kaiming_uniform_ = orthogonal_ = xavier_normal_ = xavier_uniform_ = _by_fan
