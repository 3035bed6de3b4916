"""A random number stands for every value that it can take."""

from typing import Any

import _native


def seed(value: Any = None) -> None:
    pass


def random() -> Any:
    return _native.any_float()


def uniform(a: Any, b: Any) -> Any:
    return _native.any_float()


def randint(a: int, b: int) -> Any:
    if a > b:
        raise ValueError(f"randint({a}, {b}) has nothing to choose from")
    return _native.any_int(a, b)
