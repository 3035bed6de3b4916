from typing import Any

import _native

from .._tensor import Tensor
from .module import Module, Parameter, _Table


def _hold(container: Module, name: str, value: Any) -> None:
    """A container of parameters makes one of a plain tensor."""
    container.register_parameter(name, Parameter(value) if type(value) is Tensor else value)


class _List(Module):
    _unmodelled = " "
    _nn_kind = "module"

    _nn_hold = _hold

    def _nn_items(self) -> Any:
        return [value for _, value in self._nn_slots(self._nn_kind)]

    def _nn_replace(self, named: Any) -> Any:
        for name, _ in self._nn_slots(self._nn_kind):
            delattr(self, name)
        for name, value in named:
            self.add_module(name, value) if self._nn_kind == "module" else self._nn_hold(name, value)
        return self

    def _nn_renumber(self, items: Any) -> Any:
        return self._nn_replace([(f"{position}", item) for position, item in enumerate(items)])

    def _nn_position(self, index: int) -> int:
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} modules")
        return _native.fix(index)

    def __len__(self) -> int:
        kinds = self._nn_kinds
        return len([name for name in kinds if kinds[name] == self._nn_kind])

    def __iter__(self) -> Any:
        return iter(self._nn_items())

    def __getitem__(self, index: Any) -> Any:
        return (
            type(self)()._nn_renumber(self._nn_items()[index])
            if isinstance(index, slice)
            else self._nn_items()[self._nn_position(index)]
        )

    def __setitem__(self, index: int, module: Any) -> None:
        setattr(self, self._nn_slots(self._nn_kind)[self._nn_position(index)][0], module)

    def __delitem__(self, index: Any) -> None:
        items = self._nn_items()
        del items[index if isinstance(index, slice) else self._nn_position(index)]
        self._nn_renumber(items)

    def __add__(self, other: Any) -> Any:
        return (Sequential() if isinstance(self, Sequential) else ModuleList()).extend([*self, *other])

    def append(self, module: Any) -> Any:
        return self.extend([module])

    def extend(self, modules: Any) -> Any:
        for position, item in enumerate([*modules], len(self)):
            self.add_module(f"{position}", item) if self._nn_kind == "module" else self._nn_hold(f"{position}", item)
        return self

    __iadd__ = extend

    def insert(self, index: int, module: Any) -> Any:
        items = self._nn_items()
        self._nn_renumber([*items[:index], module, *items[index:]])
        return self if isinstance(self, Sequential) else None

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
    _nn_kind = "parameter"

    def __init__(self, values: Any = None) -> None:
        super().__init__()
        self.extend(() if values is None else values)


class Sequential(_List):
    _unmodelled = " "

    def __init__(self, *modules: Any) -> None:
        super().__init__()
        self._nn_replace(modules[0].items()) if len(modules) == 1 and _native.is_a(modules[0], dict) else self.extend(
            modules
        )

    def __getitem__(self, index: Any) -> Any:
        return (
            type(self)(dict(self._nn_slots("module")[index]))
            if isinstance(index, slice)
            else super().__getitem__(index)
        )

    def __mul__(self, count: int) -> Any:
        return Sequential(*[*self] * count)

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleDict(Module, _Table):
    _unmodelled = " clear "
    _nn_kind = "module"

    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        self.update(modules or ())

    _nn_hold = _hold

    def _nn_entries(self) -> Any:
        return dict(self._nn_slots(self._nn_kind))

    def __setitem__(self, name: str, module: Any) -> None:
        self.add_module(name, module) if self._nn_kind == "module" else self._nn_hold(name, module)

    def __delitem__(self, name: str) -> None:
        self.pop(name)

    def pop(self, name: str) -> Any:
        module = self[name]
        delattr(self, name)
        return module

    def update(self, modules: Any) -> None:
        for name, module in dict(modules).items():
            ModuleDict.__setitem__(self, name, module)


class ParameterDict(ModuleDict):
    _nn_kind = "parameter"

    def update(self, modules: Any) -> None:
        super().update([(name, modules[name]) for name in sorted(modules)] if type(modules) is dict else modules)
