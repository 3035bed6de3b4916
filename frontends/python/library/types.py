from typing import Any

import _native

NoneType = type(None)


class SimpleNamespace:
    _unmodelled = " "

    def __init__(self, **attributes: Any) -> None:
        vars(self).update(attributes)


class UnionType(tuple[Any, ...]):
    """`int | None`. As a tuple, it works in isinstance."""

    def __or__(self, other: Any) -> Any:
        return UnionType((*self, NoneType if other is None else other))


class AttributeView:
    """What vars() and `__dict__` give: writing to it sets attributes."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def copy(self) -> Any:
        return _native.own_attributes(self._owner)

    def __len__(self) -> int:
        return len(self.copy())

    def __iter__(self) -> Any:
        return iter(self.copy())

    def __contains__(self, name: str) -> bool:
        return name in self.copy()

    def __getitem__(self, name: str) -> Any:
        return _native.item(self.copy(), name)

    def __setitem__(self, name: str, value: Any) -> None:
        _native.set_own(self._owner, name, value)

    def __eq__(self, other: Any) -> Any:
        return self.copy() == dict(other)

    def get(self, name: str, default: Any = None) -> Any:
        return self.copy().get(name, default)

    def keys(self) -> Any:
        return self.copy().keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()

    def update(self, *sources: Any, **more: Any) -> None:
        for name, value in dict(*sources, **more).items():
            self[name] = value
