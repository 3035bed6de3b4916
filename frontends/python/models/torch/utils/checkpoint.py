"""A checkpoint computes again in the backward pass what it did not save, which gives the same shapes."""

from typing import Any

import _native

from .._modes import Switch
from .._tensor import Tensor


def _run(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    _native.begin_checkpoint([*args, *kwargs.values()])
    try:
        return Switch(may_save_copies=True).run(function, *args, **kwargs)
    finally:
        _native.end_checkpoint()


def checkpoint(
    function: Any, *args: Any, use_reentrant: Any = None, preserve_rng_state: bool = True, **kwargs: Any
) -> Any:
    if kwargs and use_reentrant is not False:
        raise ValueError(f"checkpoint() passes on no keyword arguments unless use_reentrant is False: {[*kwargs]}")
    # The reentrant kind is a custom function, whose result has a gradient only if one of its arguments has.
    if use_reentrant is not False and not any([_native.is_a(value, Tensor) and value.requires_grad for value in args]):
        return Switch(is_grad_enabled=False).run(function, *args)
    return _run(function, *args, **kwargs)


def _in_turn(input: Any, functions: Any) -> Any:
    for function in functions:
        input = function(input)
    return input


def checkpoint_sequential(functions: Any, segments: int, input: Any, use_reentrant: Any = None) -> Any:
    if segments == 0:
        raise ZeroDivisionError("there are no segments")
    if len(functions) // segments == 0:
        raise ValueError(f"{len(functions)} functions do not fill {segments} segments")
    layers = [*functions]
    size = len(layers) // segments
    for start in range(0, size * (segments - 1), size):
        input = _run(_in_turn, input, layers[start : start + size])
    return _in_turn(input, layers[size * (segments - 1) :])
