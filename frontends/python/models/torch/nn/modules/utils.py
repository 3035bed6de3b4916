from typing import Any

import _native

from ..._operators import aten
from ..module import Parameter


def _ntuple(n: int, name: str = "parse") -> Any:
    return lambda x: (x,) * n if x is None or isinstance(x, (int, float)) else tuple(x)


_single, _pair, _triple, _quadruple = _ntuple(1), _ntuple(2), _ntuple(3), _ntuple(4)


def _reverse_repeat_tuple(t: Any, n: int) -> Any:
    return tuple([item for item in t[::-1] for _ in range(n)])


def _weight(sizes: Any, dtype: Any = None) -> Any:
    return Parameter(aten.empty(sizes, dtype=dtype))


def _hold(layer: Any, **settings: Any) -> None:
    """Sets attributes that are neither parameters nor layers, at less cost than `Module.__setattr__`."""
    for name in settings:
        _native.set_own(layer, name, settings[name])


def _hold_parameter(layer: Any, name: str, sizes: Any, dtype: Any, is_present: Any = True) -> None:
    layer.register_parameter(name, _weight(sizes, dtype) if is_present else None)
