from typing import Any

from ._tensor import CAPTURES


def is_exporting() -> bool:
    return "export" in CAPTURES


is_compiling = is_exporting


def is_dynamo_compiling() -> bool:
    return False


def allow_in_graph(function: Any) -> Any:
    return function


assume_constant_result = allow_in_graph


def disable(fn: Any = None, recursive: bool = True, *, reason: str | None = None) -> Any:
    return allow_in_graph if fn is None else fn
