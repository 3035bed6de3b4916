"""CPython's keeps caches of weak references, which would change with every test of a type."""

from typing import Any

import _native


def _is_abstract(member: Any) -> Any:
    if _native.is_a(member, property):
        return _native.is_a(member, abstractproperty) or _is_abstract(member.fget)
    if _native.is_a(member, (staticmethod, classmethod)):
        return _is_abstract(member.__func__)
    return _native.is_known(member) and _native.has_own(member, "__isabstractmethod__") and member.__isabstractmethod__


def _still_abstract(cls: type, name: str) -> Any:
    for base in cls.__mro__:
        if _native.has_own(base, name):
            return _is_abstract(_native.own_attribute(base, name, None))
    return False


def _includes(cls: Any, other: type) -> Any:
    """Whether a class that does not derive from it counts as one."""
    answer = cls.__subclasshook__(other) if _native.defines(cls, "__subclasshook__") else NotImplemented
    return issubclass(other, _native.own_attribute(cls, "_registered", ())) if answer is NotImplemented else answer


class ABCMeta(type):
    def __new__(mcs, name: str, bases: tuple[type, ...], members: dict[str, Any], /, **options: Any) -> Any:
        cls = super().__new__(mcs, name, bases, members, **options)
        abstract = {key: None for key in members if _is_abstract(members[key])}
        for base in bases:
            for key in _native.own_attribute(base, "_abstract", ()):
                if key not in members and _still_abstract(cls, key):
                    abstract[key] = None
        _native.set_own(cls, "_abstract", tuple(abstract))
        if _native.defines(cls, "__subclasshook__"):
            _native.set_own(cls, "_includes", _native.bind(_includes, cls))
        return cls

    __abstractmethods__: Any = property(
        lambda cls: frozenset([name for name in cls._abstract if _still_abstract(cls, name)]),
        lambda cls, names: _native.set_own(cls, "_abstract", tuple(sorted(names))),
    )

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        for name in _native.own_attribute(cls, "_abstract", ()):
            # Only object's own __new__ looks, and a decorator such as dataclass may have defined it since.
            if _still_abstract(cls, name) and not issubclass(cls, (dict, list, set, str, tuple, BaseException)):
                raise TypeError(f"{cls.__name__} does not define its abstract method '{name}'")
        return _native.instantiate(cls, *args, **kwargs)

    def register[T: type](cls, subclass: T) -> T:
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        for base in cls.__mro__:
            if _native.is_a(base, ABCMeta):
                _native.set_own(base, "_registered", (*_native.own_attribute(base, "_registered", ()), subclass))
                _native.set_own(base, "_includes", _native.bind(_includes, base))
        return subclass


class ABC(metaclass=ABCMeta):
    _unmodelled = " _abc_impl "


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function


def abstractclassmethod(function: Any) -> Any:
    return classmethod(abstractmethod(function))


def abstractstaticmethod(function: Any) -> Any:
    return staticmethod(abstractmethod(function))


class abstractproperty(property):
    _is_frozen = True


def get_cache_token() -> object:
    """Never the same, so that no cache is trusted."""
    return object()
