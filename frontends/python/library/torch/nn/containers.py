from typing import Any

import _native

from .module import Module, Parameter


class ModuleList(Module):
    _unmodelled = " insert pop "

    def __init__(self, modules: Any = None) -> None:
        self.extend(() if modules is None else modules)

    def _items(self) -> Any:
        return [value for name, value in _native.own_attributes(self).items() if self._is_item(name, value)]

    def _is_item(self, name: str, value: Any) -> Any:
        return value is None if _native.is_known(value) and not isinstance(value, (Module, Parameter)) else True

    def __len__(self) -> int:
        return len(self._items())

    def __iter__(self) -> Any:
        return iter(self._items())

    def __getitem__(self, index: Any) -> Any:
        items = self._items()
        if isinstance(index, slice):
            return Sequential(*items[index]) if isinstance(self, Sequential) else ModuleList(items[index])
        if not -len(items) <= index < len(items):
            raise IndexError(f"index {index} is out of range for {len(items)} modules")
        return items[index]

    def append(self, module: Any) -> Any:
        return self.extend([module])

    def extend(self, modules: Any) -> Any:
        count = len(self)
        for module in [*modules]:
            setattr(self, f"{count}", module)
            count += 1
        return self

    __iadd__ = extend


class ParameterList(ModuleList):
    pass


class Sequential(ModuleList):
    _unmodelled = " "

    def __init__(self, *modules: Any) -> None:
        if len(modules) == 1 and _native.is_a(modules[0], dict):
            vars(self).update(modules[0])
        else:
            self.extend(modules)

    def forward(self, input: Any) -> Any:
        for module in self._items():
            input = module(input)
        return input


class ModuleDict(Module):
    def __init__(self, modules: Any = None) -> None:
        self.update(modules or ())

    def _entries(self) -> Any:
        return {
            name: value
            for name, value in vars(self).items()
            if not _native.is_known(value) or isinstance(value, Module)
        }

    def __len__(self) -> int:
        return len(self._entries())

    def __iter__(self) -> Any:
        return iter(self._entries())

    def __getitem__(self, name: str) -> Any:
        return _native.item(self._entries(), name)

    def __setitem__(self, name: str, module: Any) -> None:
        setattr(self, name, module)

    def update(self, modules: Any) -> None:
        vars(self).update(modules)

    def keys(self) -> Any:
        return self._entries().keys()

    def values(self) -> Any:
        return self._entries().values()

    def items(self) -> Any:
        return self._entries().items()
