"""Scripted code has the shapes of the eager code, so it runs as that."""

import typing
from typing import Any

import _native

from . import _capture
from ._tensor import CAPTURES
from .nn import Module

Final = typing.Final


def is_scripting() -> bool:
    return False


def is_tracing() -> bool:
    return "trace" in CAPTURES


def trace(func: Any, example_inputs: Any = None, *args: Any, **options: Any) -> Any:
    if _native.is_a(func, ScriptModule):
        return func
    return _capture.trace(func, example_inputs, options.get("example_kwarg_inputs") or {}, options.get("strict", True))


def save(m: Any, f: Any, _extra_files: Any = None) -> None:
    if not _native.is_a(m, _capture.Captured):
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
