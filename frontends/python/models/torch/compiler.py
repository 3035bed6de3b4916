from typing import Any

from ._tensor import CAPTURES


def is_exporting() -> bool:
    return "export" in CAPTURES


is_compiling = is_exporting


def is_dynamo_compiling() -> bool:
    return False


def allow_in_graph(function: Any) -> Any:
    return function


def disable(fn: Any = None, recursive: bool = True) -> Any:
    return allow_in_graph if fn is None else fn
