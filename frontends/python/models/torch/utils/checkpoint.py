from typing import Any


def checkpoint(
    function: Any, *args: Any, use_reentrant: Any = None, preserve_rng_state: bool = True, **kwargs: Any
) -> Any:
    if kwargs and use_reentrant is not False:
        raise ValueError(f"checkpoint() passes on no keyword arguments unless use_reentrant is False: {[*kwargs]}")
    return function(*args, **kwargs)


def checkpoint_sequential(functions: Any, segments: int, input: Any, use_reentrant: Any = None) -> Any:
    if segments == 0:
        raise ZeroDivisionError("there are no segments")
    if len(functions) // segments == 0:
        raise ValueError(f"{len(functions)} functions do not fill {segments} segments")
    for function in functions:
        input = function(input)
    return input
