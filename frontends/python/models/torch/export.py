from typing import Any

import _native

from . import _capture
from .nn.module import Module


class Dim:
    _is_frozen = True
    AUTO = DYNAMIC = STATIC = None

    def __init__(self, name: str, *, min: int | None = None, max: int | None = None) -> None:
        pass


class ExportedProgram:
    _is_frozen = True

    def __init__(self, captured: Any) -> None:
        self._captured = captured

    def module(self) -> Any:
        return self._captured


def export(mod: Any, args: Any, kwargs: Any = None, **options: Any) -> ExportedProgram:
    if not isinstance(mod, Module):
        raise ValueError(f"torch.export.export needs a module, and got a {type(mod).__name__}")
    if not isinstance(args, tuple):
        raise RuntimeError(f"torch.export.export needs a tuple of example inputs, and got a {type(args).__name__}")
    _capture.run(("export",), mod, args, kwargs or {})
    if not _native.is_a(options.get("dynamic_shapes"), type(None)):
        _native.unmodelled("whether the model allows all the sizes of dynamic_shapes")()
    return ExportedProgram(_capture.Captured(mod, args, kwargs or {}))


def save(ep: ExportedProgram, f: Any, **options: Any) -> None:
    if not isinstance(ep, ExportedProgram):
        raise TypeError(f"torch.export.save needs an ExportedProgram, and got a {type(ep).__name__}")
