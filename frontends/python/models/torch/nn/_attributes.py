from types import AttributeView  # type: ignore[attr-defined]
from typing import Any

import _native

_TABLES = ("_modules", "_parameters", "_buffers")


class ModuleAttributes(AttributeView):  # type: ignore[misc]
    """vars() of a module. The real one keeps children, parameters and buffers in tables, beside many for hooks."""

    def copy(self) -> Any:
        _native.give_up("listing the attributes of a module is not modelled")

    def get(self, name: str, default: Any = None) -> Any:
        kinds = self._owner._nn_kinds
        if kinds is not None and (name in _TABLES or name == "training"):
            return getattr(self._owner, name)
        if name.startswith("_") and (name.endswith("hooks") or f" {name} " in type(self._owner)._unmodelled):
            _native.give_up(f"a module's {name} is not modelled")
        return default if kinds and name in kinds else _native.own_attribute(self._owner, name, default)

    def __setitem__(self, name: str, value: Any) -> None:
        if name in _TABLES or name in (self._owner._nn_kinds or ()):
            _native.give_up(f"replacing a module's {name} through its __dict__ is not modelled")
        super().__setitem__(name, value)
