from typing import Any

import _native


class ABCMeta(type):
    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        members: dict[str, Any] = {}
        for base in cls.__mro__[::-1]:
            members |= _native.own_attributes(base) if isinstance(base, ABCMeta) or members else {}
        for name, member in members.items():
            function = member.fget if _native.is_a(member, property) else member
            is_marked = _native.is_a(function, type(abstractmethod)) and "__isabstractmethod__" in vars(function)
            if is_marked or _native.is_a(member, abstractproperty):
                raise TypeError(f"{cls.__name__} does not define its abstract method '{name}'")
        return _native.instantiate(cls, *args, **kwargs)

    def register(cls, subclass: Any) -> Any:
        _native.halt("registering a virtual subclass is not modelled")


class ABC(metaclass=ABCMeta):
    pass


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function


class abstractproperty(property):
    _is_frozen = True
