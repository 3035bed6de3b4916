from typing import Any

import _native

from .module import Module


class _List(Module):
    _unmodelled = " "
    _kind = "module"

    def _items(self) -> Any:
        return [value for _, value in self._slots(self._kind)]

    def _replace(self, named: Any) -> Any:
        for name, _ in self._slots(self._kind):
            delattr(self, name)
        for name, value in named:
            self.add_module(name, value) if self._kind == "module" else self.register_parameter(name, value)
        return self

    def _renumber(self, items: Any) -> Any:
        return self._replace([(f"{position}", item) for position, item in enumerate(items)])

    def _position(self, index: int) -> int:
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} modules")
        return _native.fix(index)

    def __len__(self) -> int:
        kinds = self._kinds
        return len([name for name in kinds if kinds[name] == self._kind])

    def __iter__(self) -> Any:
        return iter(self._items())

    def __getitem__(self, index: Any) -> Any:
        return (
            type(self)()._renumber(self._items()[index])
            if isinstance(index, slice)
            else self._items()[self._position(index)]
        )

    def __setitem__(self, index: int, module: Any) -> None:
        setattr(self, self._slots(self._kind)[self._position(index)][0], module)

    def __delitem__(self, index: Any) -> None:
        items = self._items()
        del items[index if isinstance(index, slice) else self._position(index)]
        self._renumber(items)

    def __add__(self, other: Any) -> Any:
        return (Sequential() if isinstance(self, Sequential) else ModuleList()).extend([*self, *other])

    def append(self, module: Any) -> Any:
        return self.extend([module])

    def extend(self, modules: Any) -> Any:
        for position, item in enumerate([*modules], len(self)):
            self.add_module(f"{position}", item) if self._kind == "module" else self.register_parameter(
                f"{position}", item
            )
        return self

    __iadd__ = extend

    def insert(self, index: int, module: Any) -> None:
        items = self._items()
        self._renumber([*items[:index], module, *items[index:]])

    def pop(self, index: Any) -> Any:
        item = self[index]
        del self[index]
        return item


class ModuleList(_List):
    _unmodelled = " "

    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        self.extend(() if modules is None else modules)


class ParameterList(_List):
    _kind = "parameter"

    def __init__(self, values: Any = None) -> None:
        super().__init__()
        self.extend(() if values is None else values)


class Sequential(_List):
    _unmodelled = " "

    def __init__(self, *modules: Any) -> None:
        super().__init__()
        self._replace(modules[0].items()) if len(modules) == 1 and _native.is_a(modules[0], dict) else self.extend(
            modules
        )

    def __getitem__(self, index: Any) -> Any:
        return (
            type(self)(dict(self._slots("module")[index])) if isinstance(index, slice) else super().__getitem__(index)
        )

    def __mul__(self, count: int) -> Any:
        return Sequential(*[*self] * count)

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleDict(Module):
    _unmodelled = " clear "
    _kind = "module"

    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        self.update(modules or ())

    def _entries(self) -> Any:
        return dict(self._slots(self._kind))

    def __len__(self) -> int:
        return len(self._entries())

    def __iter__(self) -> Any:
        return iter(self._entries())

    def __getitem__(self, name: str) -> Any:
        return _native.item(self._entries(), name)

    def __setitem__(self, name: str, module: Any) -> None:
        self.add_module(name, module) if self._kind == "module" else self.register_parameter(name, module)

    def __delitem__(self, name: str) -> None:
        self.pop(name)

    def pop(self, name: str) -> Any:
        module = self[name]
        delattr(self, name)
        return module

    def update(self, modules: Any) -> None:
        for name, module in dict(modules).items():
            ModuleDict.__setitem__(self, name, module)

    def keys(self) -> Any:
        return self._entries().keys()

    def values(self) -> Any:
        return self._entries().values()

    def items(self) -> Any:
        return self._entries().items()


class ParameterDict(ModuleDict):
    _kind = "parameter"
