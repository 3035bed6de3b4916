from typing import Any

import _native


class ABC:
    _unmodelled = " register "

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        members: dict[str, Any] = {}
        for base in cls.__mro__[::-1]:
            members |= _native.own_attributes(base)
        for name, member in members.items():
            if _native.is_a(member, type(abstractmethod)) and "__isabstractmethod__" in vars(member):
                raise TypeError(f"{cls.__name__} does not define its abstract method '{name}'")
        return _native.allocate(cls)


class ABCMeta(type):
    """Abstract base classes only forbid things that a working program does not do."""


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function
