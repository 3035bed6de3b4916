"""ATen's operators for the models themselves: `aten.linear(x, weight)`. Their signatures are in ir/aten/schemas.tsv."""

from typing import Any

import _native


def operator_or_unknown(space: str, name: str, module: str) -> Any:
    """What the `__getattr__` of a module of operators gives."""
    found = _native.operator(space, name)
    return _native.unmodelled(f"{module}.{name}") if found is None else found


class _Aten:
    _unmodelled = " "

    def __getattr__(self, name: str) -> Any:
        found = operator_or_unknown("aten", name, "torch")
        _native.remember(self, name, found)
        return found


aten: Any = _Aten()
