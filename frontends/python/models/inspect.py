from types import FunctionType, ModuleType
from typing import Any

import _native


class Parameter:
    _is_frozen = True
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = 0, 1, 2, 3, 4

    class empty:
        pass

    def __init__(self, name: str, kind: int, default: Any = empty) -> None:
        self.name, self.kind, self.default = name, kind, default


class Signature:
    _is_frozen = True
    empty = Parameter.empty

    def __init__(self, parameters: Any) -> None:
        self._parameters = tuple(parameters)

    parameters = property(lambda self: {parameter.name: parameter for parameter in self._parameters})


# In the order of the interpreter's Parameter::Kind.
_KINDS = (0, 1, 3, 2, 4)


def signature(target: Any) -> Signature:
    is_bound = isinstance(target, type) or _native.is_method(target)
    if isinstance(target, type):
        if type(target) is not type or target.__new__ is not object.__new__:  # type: ignore[comparison-overlap]
            _native.give_up("the signature of a class with __new__ or a metaclass is not modelled")
        target = target.__init__  # type: ignore[misc]
    elif is_bound:
        target = target.__func__
    while "__wrapped__" in vars(target):
        target = target.__wrapped__
    found = [Parameter(name, _KINDS[kind], *default) for name, kind, *default in _native.parameters(target)]
    return Signature(found[1:] if is_bound and found[0].kind != Parameter.VAR_POSITIONAL else found)


def isclass(value: Any) -> bool:
    return isinstance(value, type)


def isfunction(value: Any) -> bool:
    return isinstance(value, FunctionType)


def ismodule(value: Any) -> bool:
    return isinstance(value, ModuleType)
