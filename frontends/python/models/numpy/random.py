"""A random number stands for every value that it can take."""

from typing import Any

import _native


def seed(seed: Any = None) -> None:
    pass


def randint(low: int, high: Any = None) -> Any:
    low, high = (0, low) if high is None else (low, high)
    if low >= high:
        raise ValueError(f"randint({low}, {high}) has nothing to choose from")
    return _native.any_int(low, high - 1)


def uniform(low: float = 0.0, high: float = 1.0) -> Any:
    return _native.any_float() if isinstance(low + high, (int, float)) else _native.unmodelled("random arrays")()


def rand() -> Any:
    return _native.any_float()


random = randn = rand
