from typing import Any

import _native


class ABCMeta(type):
    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        members: dict[str, Any] = {}
        for base in cls.__mro__[::-1]:
            members |= _native.own_attributes(base) if isinstance(base, ABCMeta) or members else {}
        for name, member in members.items():
            if _native.is_a(member, type(abstractmethod)) and "__isabstractmethod__" in vars(member):
                raise TypeError(f"{cls.__name__} does not define its abstract method '{name}'")
        return _native.instantiate(cls, *args, **kwargs)

    def register(cls, subclass: Any) -> Any:
        _native.halt("registering a virtual subclass is not modelled")


class ABC(metaclass=ABCMeta):
    pass


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function
