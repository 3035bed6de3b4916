from typing import Any

import _native

NoneType = type(None)
ModuleType = type(_native)
_MISSING: Any = (None,)


class FunctionType:
    @staticmethod
    def _has_instance(value: Any) -> Any:
        return _native.is_function(value)


LambdaType = FunctionType
MethodType = _native.bind


class SimpleNamespace:
    _unmodelled = " "

    def __init__(self, **attributes: Any) -> None:
        vars(self).update(attributes)


class UnionType(tuple[Any, ...]):
    """`int | None`. As a tuple, it works in isinstance."""

    def __or__(self, other: Any) -> Any:
        return UnionType((*self, NoneType if other is None else other))


class GenericAlias:
    """`list[int]`, which works as its class does, except in a test of types."""

    _is_frozen = True
    _unmodelled = " __args__ __origin__ "

    def __init__(self, origin: Any, arguments: Any = None) -> None:
        self._aliased = origin

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return _native.call_for_user(self._aliased, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._aliased, name)

    def __getitem__(self, index: Any) -> Any:
        return self

    def __eq__(self, other: Any) -> Any:
        return self is other or (_native.is_a(other, GenericAlias) and _native.unmodelled("comparing aliases")())

    def __or__(self, other: Any) -> Any:
        return UnionType((self,)) | other

    def __ror__(self, other: Any) -> Any:
        return UnionType((NoneType if other is None else other, self))


class AttributeView:
    """What vars() and `__dict__` give: writing to it sets attributes."""

    _stands_for = dict

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def copy(self) -> Any:
        return _native.own_attributes(self._owner)

    def __len__(self) -> int:
        return len(self.copy())

    def __iter__(self) -> Any:
        return iter(self.copy())

    def __contains__(self, name: str) -> bool:
        value = self.get(name, _MISSING)
        return not _native.is_known(value) or value is not _MISSING

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        return self.get(name)

    def __setitem__(self, name: str, value: Any) -> None:
        if name == "__class__":  # As from `update(locals())`. The class stays what it is.
            return _native.store(self._owner, name, value)
        kind = type(self._owner)
        for base in kind.__mro__ if _native.defines(kind, name) else ():
            if _native.defines(type(_native.own_attribute(base, name, None)), "__set__"):
                _native.give_up(f"setting {name} past its property is not modelled")
        return _native.set_own(self._owner, name, value)

    def __eq__(self, other: Any) -> Any:
        return self.copy() == dict(other)

    def get(self, name: str, default: Any = None) -> Any:
        return _native.own_attribute(self._owner, name, default)

    def setdefault(self, name: str, default: Any = None) -> Any:
        if name not in self:
            self[name] = default
        return self[name]

    def pop(self, name: str, default: Any = _MISSING) -> Any:
        if default is not _MISSING and name not in self:
            return default
        value = self[name]
        _native.delete_own(self._owner, name)
        return value

    def keys(self) -> Any:
        return self.copy().keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()

    def update(self, *sources: Any, **more: Any) -> None:
        for name, value in dict(*sources, **more).items():
            self[name] = value
