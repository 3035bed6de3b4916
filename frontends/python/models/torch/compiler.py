from typing import Any


def is_compiling() -> bool:
    return False


is_dynamo_compiling = is_exporting = is_compiling


def allow_in_graph(function: Any) -> Any:
    return function


def disable(fn: Any = None, recursive: bool = True) -> Any:
    return allow_in_graph if fn is None else fn
