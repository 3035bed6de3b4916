"""A random number stands for every value that it can take."""

from typing import Any

import _native


def seed(seed: Any = None) -> None:
    pass


def _array(draw: str, size: Any, dtype: Any, *bounds: int) -> Any:
    from ._tensors import array_of, aten, refuse_handlers, sizes_of, torch_type

    refuse_handlers()
    return array_of(getattr(aten, draw)(*bounds, sizes_of(size), dtype=torch_type(dtype)))


def _require_numbers(*parameters: Any) -> None:
    if not all([isinstance(parameter, (int, float)) for parameter in parameters]):
        _native.give_up("drawing from several distributions at once is not modelled")


def randint(low: int, high: Any = None, size: Any = None) -> Any:
    low, high = (0, low) if high is None else (low, high)
    if size is not None and low >= high:
        _native.give_up("an array of draws from nothing is not modelled")
    if low >= high:
        raise ValueError(f"randint({low}, {high}) has nothing to choose from")
    if size is None:
        return _native.any_int(low, high - 1)
    return _array("randint", size, int, _native.index(low), _native.index(high))


def random(size: Any = None) -> Any:
    return _native.any_float() if size is None else _array("rand", size, float)


def standard_normal(size: Any = None) -> Any:
    return _native.any_float() if size is None else _array("randn", size, float)


def rand(*sizes: int) -> Any:
    return random(sizes or None)


def randn(*sizes: int) -> Any:
    return standard_normal(sizes or None)


def uniform(low: float = 0.0, high: float = 1.0, size: Any = None) -> Any:
    _require_numbers(low, high)
    return random(size) * (high - low) + low


def normal(loc: float = 0.0, scale: float = 1.0, size: Any = None) -> Any:
    _require_numbers(loc, scale)
    if scale < 0:
        raise ValueError(f"normal() cannot have the scale {scale}")
    return standard_normal(size) * scale + loc


def permutation(x: int) -> Any:
    from ._tensors import array_of, aten

    if not isinstance(x, int):
        _native.give_up("shuffling a copy of an array is not modelled")
    return array_of(aten.randperm(max(x, 0)))


def choice(a: int, size: int | None = None, replace: bool = True) -> Any:
    if not isinstance(a, int) or a <= 0 or not (size is None or isinstance(size, int)):
        _native.give_up("numpy.random.choice is modelled only for a vector of positions")
    if replace or size is None:
        return randint(a, size=size)
    if not 0 <= size <= a:
        raise ValueError(f"cannot choose {size} different numbers of {a}")
    return permutation(a)[:size]
