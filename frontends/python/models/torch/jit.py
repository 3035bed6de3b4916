"""Scripted code has the shapes of the eager code, so it runs as that."""

import typing
from typing import Any

import _native

from . import _capture
from .nn import Module

Final = typing.Final


def is_scripting() -> bool:
    return False


def is_tracing() -> bool:
    return "trace" in _capture.UNDER_WAY


def trace(func: Any, example_inputs: Any = None, *args: Any, example_kwarg_inputs: Any = None, **options: Any) -> Any:
    if isinstance(func, ScriptModule):
        return func
    is_many = isinstance(example_inputs, (tuple, list))
    inputs = tuple(example_inputs) if is_many else () if example_inputs is None else (example_inputs,)
    named = example_kwarg_inputs or {}
    outputs = _capture.run(("trace",), func, inputs, named)
    if None in _capture.signature_of((inputs, named, outputs)) or (
        isinstance(outputs, dict) and options.get("strict", True)
    ):
        _native.give_up("a trace that takes or gives other things than tensors is not modelled")
    return _capture.Captured(func, inputs, named)


def save(m: Any, f: Any, _extra_files: Any = None) -> None:
    if not isinstance(m, _capture.Captured):
        _native.give_up("saving a module that was not traced is not modelled")
    m.save(f)


def script(definition: Any) -> Any:
    return definition


export = interface = script_if_tracing = script_method = unused = _script_if_tracing = script
_overload = _overload_method = script


def ignore(definition: Any = None, **options: Any) -> Any:
    return definition if callable(definition) else script


def annotate(annotation: Any, value: Any) -> Any:
    return value


def isinstance(obj: Any, target_type: Any) -> Any:
    if target_type in (list, tuple, dict) or not _native.is_a(target_type, type):
        _native.give_up("torch.jit.isinstance with a container is not modelled")
    return _native.isinstance(obj, target_type)


class ScriptModule(Module):
    pass


class annotations:
    BroadcastingList1 = BroadcastingList2 = BroadcastingList3 = List = list
