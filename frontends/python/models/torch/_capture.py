"""Tracing and exporting run a model on its example. What they make of it holds for inputs like that example."""

from typing import Any

import _native

from ._tensor import CAPTURES, Tensor
from .nn.module import Module


def run(captures: tuple[str, ...], model: Any, args: Any, kwargs: Any) -> Any:
    if captures != ("trace",):
        _native.assuming("the exporter supports the model's operators")
    CAPTURES.extend(captures)
    try:
        return _native.call_for_user(model, *args, **kwargs)
    finally:
        del CAPTURES[-len(captures) :]


def trace_in_mode(captures: tuple[str, ...], model: Any, args: Any, kwargs: Any, is_training: bool) -> Any:
    was_training = model.training
    model.train(is_training)
    try:
        return run(captures, model, args, kwargs)
    finally:
        model.train(was_training)


def signature_of(value: Any) -> list[Any]:
    """The shape and the type of each tensor in it, and None for each thing that is no tensor."""
    if isinstance(value, (dict, list, tuple)):
        return [leaf for part in (value.values() if isinstance(value, dict) else value) for leaf in signature_of(part)]
    return [(value.shape, value.dtype) if isinstance(value, Tensor) else None]


def _modes_of(model: Any) -> list[bool]:
    return [part.training for part in model.modules()] if isinstance(model, Module) else []


class Captured(Module):
    def __init__(self, model: Any, args: Any, kwargs: Any) -> None:
        super().__init__()
        self._nn_example = (signature_of((args, kwargs)), _modes_of(model))
        # It has the original's parameters under their own names, but a mode of its own.
        self._nn_original: Any = lambda: model
        for name, member in _native.own_attributes(model).items() if isinstance(model, Module) else ():
            if name in model._nn_kinds:
                self._nn_kinds[name] = model._nn_kinds[name]
                _native.set_own(self, name, member)

    def train(self, mode: bool = True) -> Any:
        _native.set_own(self, "training", mode)
        return self

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        signature = signature_of((args, kwargs))
        if None in signature or (signature, _modes_of(self._nn_original())) != self._nn_example:
            _native.give_up("what a traced model does with other inputs than its example is not modelled")
        return run(("trace",), self._nn_original(), args, kwargs)

    def save(self, f: Any, **options: Any) -> None:
        pass


def trace(model: Any, example: Any, kwargs: Any, is_strict: bool) -> Captured:
    args = tuple(example) if isinstance(example, (tuple, list)) else () if example is None else (example,)
    outputs = run(("trace",), model, args, kwargs)
    if None in signature_of((args, kwargs, outputs)) or (is_strict and isinstance(outputs, dict)):
        _native.give_up("a trace that takes or gives other things than tensors is not modelled")
    return Captured(model, args, kwargs)
