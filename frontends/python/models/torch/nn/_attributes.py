"""Views of a module's attributes, in the tables where the real class keeps them."""

from types import AttributeView  # type: ignore[attr-defined]
from typing import Any

import _native

from .containers import _Table
from .module import Module

_TABLES = ("_modules", "_parameters", "_buffers")


class PreHooks:
    """`_forward_pre_hooks`, for as long as it is empty."""

    _stands_for = dict

    def __init__(self, owner: Module) -> None:
        self._owner = owner

    def __iter__(self) -> Any:
        if self._owner._nn_before or _native.has_own(self._owner, "_nn_awaits_input"):
            _native.give_up("listing the hooks of a module is not modelled")
        return iter(())

    def __len__(self) -> int:
        return sum([1 for _ in self])

    def items(self) -> Any:
        return self

    keys = values = items


class Slots(_Table):
    """`_modules`, `_parameters` or `_buffers`."""

    _stands_for = dict

    def __init__(self, owner: Module, kind: str) -> None:
        self._owner, self._nn_kind = owner, kind

    def _nn_entries(self) -> Any:
        return dict(self._owner._nn_slots(self._nn_kind))

    def __reversed__(self) -> Any:
        return reversed(self._nn_entries())

    def __setitem__(self, name: str, value: Any) -> None:
        self._owner._nn_register(name, value, self._nn_kind)

    def __delitem__(self, name: str) -> None:
        delattr(self._owner, name)

    def get(self, name: str, default: Any = None) -> Any:
        return self._nn_entries().get(name, default)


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
