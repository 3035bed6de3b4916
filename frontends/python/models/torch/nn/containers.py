"""Lists and dicts of modules and of parameters."""

from typing import Any

import _native

from .._tensor import Tensor
from .module import Module, Parameter


def _hold(container: Module, name: str, value: Any) -> None:
    """A container of parameters makes one of a plain tensor."""
    if not isinstance(value, Tensor):
        _native.give_up("anything but a tensor in a container of parameters is not modelled")
    container.register_parameter(name, value if isinstance(value, Parameter) else Parameter(value))


def _check_iterable(items: Any) -> None:
    if _native.is_a(items, Module) and not _native.defines(type(items), "__iter__"):
        raise TypeError(f"a list of modules is needed, and this is one {type(items).__name__}")


class _List(Module):
    _unmodelled = " "
    _nn_kind = "module"
    _nn_hold: Any = Module.add_module

    def _nn_items(self) -> Any:
        return [value for _, value in self._nn_slots(self._nn_kind)]

    def _nn_renumber(self, items: Any) -> None:
        for name, _ in self._nn_slots(self._nn_kind):
            delattr(self, name)
        self._nn_extend(items)

    def _nn_extend(self, items: Any) -> Any:
        _check_iterable(items)
        for position, item in enumerate([*items], _List.__len__(self)):
            self._nn_hold(f"{position}", item)
        return self

    def _nn_position(self, index: int) -> int:
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} modules")
        return _native.fix(index)

    def __len__(self) -> int:
        kinds = self._nn_kinds
        return len([name for name in kinds if kinds[name] == self._nn_kind])

    def __iter__(self) -> Any:
        return iter(self._nn_items())

    def __getitem__(self, idx: Any) -> Any:
        return self._nn_part(idx) if isinstance(idx, slice) else self._nn_items()[self._nn_position(idx)]

    def _nn_part(self, part: slice) -> Any:
        return _native.call_for_user(type(self), self._nn_items()[part])

    def __setitem__(self, idx: int, module: Any) -> None:
        setattr(self, self._nn_slots(self._nn_kind)[self._nn_position(idx)][0], module)


class _ModuleList(_List):
    _unmodelled = " _get_abs_string_index _get_item_by_idx "

    def __delitem__(self, idx: Any) -> None:
        items = self._nn_items()
        del items[idx if isinstance(idx, slice) else self._nn_position(idx)]
        self._nn_renumber(items)

    def append(self, module: Module) -> Any:
        return self._nn_extend([module])

    def pop(self, key: Any) -> Any:
        item = self[key]
        del self[key]
        return item


class ModuleList(_ModuleList):
    _unmodelled = " "

    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        self._nn_extend(() if modules is None else modules)

    def extend(self, modules: Any) -> Any:
        return self._nn_extend(modules)

    __iadd__ = extend

    def __add__(self, other: Any) -> Any:
        return ModuleList([*self, *other])

    def insert(self, index: int, module: Module) -> None:
        if not 0 <= index <= len(self):
            _native.give_up("inserting at a negative position or past the end of a ModuleList is not modelled")
        self._nn_renumber([*self._nn_items()[:index], module, *self._nn_items()[index:]])


class Sequential(_ModuleList):
    _unmodelled = " "

    def __init__(self, *args: Any) -> None:
        super().__init__()
        if len(args) == 1 and _native.is_a(args[0], dict) and type(args[0]) is not dict:
            for name, module in args[0].items():
                self.add_module(name, module)
        else:
            self._nn_extend(args)

    def _nn_part(self, part: slice) -> Any:
        from collections import OrderedDict

        return _native.call_for_user(type(self), OrderedDict(self._nn_slots("module")[part]))

    def extend(self, sequential: Any) -> Any:
        return self._nn_extend(sequential)

    def insert(self, index: int, module: Module) -> Any:
        if not -len(self) <= index <= len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} modules")
        self._nn_renumber([*self._nn_items()[:index], module, *self._nn_items()[index:]])
        return self

    def __iadd__(self, other: Any) -> Any:
        if not isinstance(other, Sequential):
            raise ValueError(f"only a Sequential can be added to one, and this is a {type(other).__name__}")
        return self._nn_extend(other)

    def __add__(self, other: Any) -> Any:
        return Sequential(*self).__iadd__(other)

    def __imul__(self, other: int) -> Any:
        if other <= 0:
            raise ValueError(f"a Sequential cannot be repeated {other} times")
        return self._nn_extend([*self] * (other - 1))

    def __mul__(self, other: int) -> Any:
        return Sequential(*self).__imul__(other)

    __rmul__ = __mul__

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ParameterList(_List):
    _nn_kind, _nn_hold = "parameter", _hold

    def __init__(self, values: Any = None) -> None:
        super().__init__()
        self.extend(() if values is None else values)

    def __setitem__(self, idx: int, param: Any) -> None:
        _hold(self, self._nn_slots("parameter")[self._nn_position(idx)][0], param)

    def append(self, value: Tensor) -> Any:
        return self._nn_extend([value])

    def extend(self, values: Any) -> Any:
        if isinstance(values, Tensor):
            raise TypeError("a list of parameters is needed, and this is one tensor")
        return self._nn_extend(values)

    __iadd__ = extend


class _Table:
    """Reads as a dict of what `_nn_entries` gives."""

    _unmodelled = " "
    _nn_entries: Any

    def __len__(self) -> int:
        return len(self._nn_entries())

    def __iter__(self) -> Any:
        return iter(self._nn_entries())

    def __contains__(self, key: str) -> bool:
        return key in self._nn_entries()

    def __getitem__(self, key: str) -> Any:
        return _native.item(self._nn_entries(), key)

    def keys(self) -> Any:
        return self._nn_entries().keys()

    def values(self) -> Any:
        return self._nn_entries().values()

    def items(self) -> Any:
        return self._nn_entries().items()


class _Dict(Module, _Table):
    _unmodelled = " "
    _nn_kind = "module"
    _nn_hold: Any = Module.add_module

    def _nn_entries(self) -> Any:
        return dict(self._nn_slots(self._nn_kind))

    def _nn_update(self, entries: Any) -> None:
        for key, value in dict(entries).items():
            self[key] = value

    def __setitem__(self, key: str, value: Any) -> None:
        self._nn_hold(key, value)

    def __delitem__(self, key: str) -> None:
        _Dict.pop(self, key)

    def pop(self, key: str) -> Any:
        value = self[key]
        delattr(self, key)
        return value

    def clear(self) -> None:
        for key in self._nn_entries():
            delattr(self, key)


class ModuleDict(_Dict):
    _unmodelled = " "

    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        self._nn_update(() if modules is None else modules)

    def update(self, modules: Any) -> None:
        self._nn_update(modules)


class ParameterDict(_Dict):
    _unmodelled = " _key_to_attr _keys "
    _nn_kind, _nn_hold = "parameter", _hold

    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self.update(() if parameters is None else parameters)

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"the ParameterDict has no '{key}'")
        return getattr(self, key)

    def __reversed__(self) -> Any:
        return reversed(self._nn_entries())

    def update(self, parameters: Any) -> None:
        self._nn_update(
            [(key, parameters[key]) for key in sorted(parameters)] if type(parameters) is dict else parameters
        )

    def copy(self) -> Any:
        return ParameterDict(self)

    def get(self, key: str, default: Any = None) -> Any:
        return self._nn_entries().get(key, default)

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def popitem(self) -> Any:
        key, _ = self._nn_entries().popitem()
        return key, self.pop(key)

    def fromkeys(self, keys: Any, default: Any = None) -> Any:
        return ParameterDict([(key, default) for key in keys])

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other)
