"""CPython's, but for the tests that look into the builtin types, which are made otherwise here."""

from collections import deque
from types import GenericAlias
from typing import Any

import _native

_cpython = _native.original(__name__)


def _check_methods(cls: type, *methods: str) -> Any:
    for method in methods:
        if not _native.defines(cls, method) or _native.own_attribute(cls, method, True) is None:
            return NotImplemented
    return True


def _is_generator(value: object) -> bool:
    if type(value) is _cpython.generator:
        _native.give_up("whether this iterator is a generator is not followed")
    return issubclass(type(value), _cpython.Generator)


def _is_hashable(value: object) -> bool:
    if type(value) in (dict, list, set):
        return False
    if type(value) in (type(None), bool, float, frozenset, int, str, tuple, type):
        return True
    if isinstance(value, (int, str)) or _native.defines(type(value), "_is_frozen"):
        return not _native.defines(type(value), "__hash__") or type(value).__hash__ is not None
    if all([base is object or not _native.is_modelled(base) for base in type(value).__mro__]):
        return type(value).__hash__ is not None
    _native.give_up(f"whether a {type(value).__name__} is hashable is not modelled")


_cpython._check_methods = _check_methods
_cpython.Callable.__class_getitem__ = classmethod(GenericAlias)
_cpython.Callable._has_instance = callable
_cpython.Generator._has_instance = _is_generator
_cpython.Hashable._has_instance = _is_hashable
_cpython.MutableSequence.register(deque)
