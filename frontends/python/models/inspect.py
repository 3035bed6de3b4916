from functools import partial
from types import FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any, NamedTuple

import _native


class _empty:
    pass


def _is_empty(value: Any) -> bool:
    return _native.is_known(value) and value is _empty


_KIND_NAMES = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL", "KEYWORD_ONLY", "VAR_KEYWORD")


class _ParameterKind(int):
    _is_frozen = True
    value = property(lambda self: int(self))
    name = property(lambda self: _KIND_NAMES[self])

    def __str__(self) -> Any:
        return self.name

    def __repr__(self) -> str:
        return f"<_ParameterKind.{self.name}: {self.value}>"


class Parameter:
    _is_frozen = True
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = map(_ParameterKind, range(5))
    empty = _empty

    def __init__(self, name: str, kind: int, *, default: Any = _empty, annotation: Any = _empty) -> None:
        self.name, self.kind, self.default, self.annotation = name, kind, default, annotation

    def replace(self, **changes: Any) -> Any:
        return Parameter(**{**vars(self), **changes})


class BoundArguments:
    def __init__(self, signature: Any, arguments: Any) -> None:
        self.signature, self.arguments = signature, arguments

    def apply_defaults(self) -> None:
        absent: dict[int, object] = {Parameter.VAR_POSITIONAL: (), Parameter.VAR_KEYWORD: {}}
        values = {p.name: self.arguments.get(p.name, absent.get(p.kind, p.default)) for p in self.signature._parameters}
        self.arguments = {name: value for name, value in values.items() if not _is_empty(value)}

    def _split(self) -> Any:
        args: Any = []
        kwargs: Any = {}
        is_positional = True
        for parameter in self.signature._parameters:
            is_positional &= parameter.name in self.arguments and parameter.kind <= Parameter.VAR_POSITIONAL
            if parameter.name in self.arguments:
                value = self.arguments[parameter.name]
                if is_positional:
                    args += value if parameter.kind == Parameter.VAR_POSITIONAL else [value]
                else:
                    kwargs |= value if parameter.kind == Parameter.VAR_KEYWORD else {parameter.name: value}
        return tuple(args), kwargs

    args, kwargs = property(lambda self: self._split()[0]), property(lambda self: self._split()[1])


class Signature:
    _is_frozen = True
    empty = _empty

    def __init__(self, parameters: Any = (), *, return_annotation: Any = _empty) -> None:
        self._parameters, self.return_annotation = tuple(parameters), return_annotation

    parameters = property(lambda self: {parameter.name: parameter for parameter in self._parameters})

    def replace(self, **changes: Any) -> "Signature":
        return Signature(**{"parameters": self._parameters, "return_annotation": self.return_annotation, **changes})

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        bound: dict[str, object] = {}
        rest = args
        for parameter in self._parameters:
            name, kind = parameter.name, parameter.kind
            is_named = name in kwargs and kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
            if rest and kind <= Parameter.VAR_POSITIONAL:
                if is_named:
                    raise TypeError(f"multiple values for argument '{name}'")
                bound[name], rest = (rest, ()) if kind == Parameter.VAR_POSITIONAL else (rest[0], rest[1:])
            elif is_named:
                bound[name] = kwargs.pop(name)
            elif kind == Parameter.VAR_KEYWORD and kwargs:
                bound[name], kwargs = kwargs, {}
        if rest or kwargs:
            raise TypeError("too many positional arguments" if rest else f"unexpected argument '{[*kwargs][0]}'")
        return BoundArguments(self, bound)

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        bound = self.bind_partial(*args, **kwargs)
        for parameter in self._parameters:
            is_variadic = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
            if parameter.name not in bound.arguments and _is_empty(parameter.default) and not is_variadic:
                raise TypeError(f"missing a required argument: '{parameter.name}'")
        return bound


# In the order of the interpreter's Parameter::Kind.
_KINDS = (
    Parameter.POSITIONAL_ONLY,
    Parameter.POSITIONAL_OR_KEYWORD,
    Parameter.KEYWORD_ONLY,
    Parameter.VAR_POSITIONAL,
    Parameter.VAR_KEYWORD,
)


def _parameter_for(field: Any) -> Parameter:
    from dataclasses import MISSING, _is_missing  # type: ignore[attr-defined]

    default = _empty if _is_missing(field.default) else field.default
    if field.default_factory is not MISSING:
        default = _native.unmodelled("the mark of a default_factory")
    kind = Parameter.KEYWORD_ONLY if field.kw_only else Parameter.POSITIONAL_OR_KEYWORD
    return Parameter(field.name, kind, default=default, annotation=field._annotation)


def _signature_of_function(function: Any) -> Signature:
    if _native.has_own(function, "__signature__"):
        return function.__signature__  # type: ignore[no-any-return]
    if function is object.__init__:
        kinds = {"self": Parameter.POSITIONAL_ONLY, "args": Parameter.VAR_POSITIONAL, "kwargs": Parameter.VAR_KEYWORD}
        return Signature([Parameter(name, kind) for name, kind in kinds.items()])
    if _native.has_own(function, "_fields"):  # The `__init__` of a dataclass.
        fields = [_parameter_for(field) for field in function._fields]
        return Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *fields], return_annotation=None)
    rows, annotations = _native.parameters(function), function.__annotations__

    def annotation(name: str) -> Any:
        return annotations.get(name, _empty) if _native.is_known(annotations) else annotations

    found = [
        Parameter(name, _KINDS[kind], default=default[0] if default else _empty, annotation=annotation(name))
        for name, kind, *default in rows
    ]
    return Signature(found, return_annotation=annotation("return"))


def unwrap(func: Any) -> Any:
    while _native.has_own(func, "__wrapped__") and not _native.has_own(func, "__signature__"):
        func = func.__wrapped__
    return func


def _function_behind(target: Any) -> Any:
    """The function that a call runs, and whether it gets a first argument of its own."""
    if isinstance(target, type):
        is_plain = type(target) is type or type(target).__name__ == "ABCMeta"
        if not is_plain or target.__new__ is not object.__new__:  # type: ignore[comparison-overlap]
            _native.give_up("the signature of a class with __new__ or a metaclass is not modelled")
        return target.__init__, True  # type: ignore[misc]
    if _native.is_method(target):
        return target.__func__, True
    is_instance = _native.has_own(type(target), "__module__") and _native.defines(type(target), "__call__")
    return (
        (type(target).__call__, True) if is_instance and not _native.has_own(target, "__wrapped__") else (target, False)
    )


def _signature_of_partial(call: Any) -> Signature:
    whole = signature(call.func)
    given = whole.bind_partial(*call.args, **call.keywords).arguments
    left, is_by_keyword = [], False
    for parameter in whole._parameters:
        name, kind = parameter.name, parameter.kind
        is_named = name in call.keywords and kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        # After a parameter that is given by its name, no other can be given by its position.
        is_by_keyword |= is_named and kind == Parameter.POSITIONAL_OR_KEYWORD
        if kind == Parameter.VAR_KEYWORD or (kind == Parameter.VAR_POSITIONAL and not is_by_keyword):
            left.append(parameter)
        elif kind != Parameter.VAR_POSITIONAL and (is_named or name not in given):
            default = given.get(name, parameter.default)
            left.append(parameter.replace(default=default, kind=Parameter.KEYWORD_ONLY if is_by_keyword else kind))
    return whole.replace(parameters=left)


def signature(obj: Any, *, follow_wrapped: bool = True) -> Signature:
    if isinstance(obj, partial) and not _native.has_own(obj, "__wrapped__"):
        return _signature_of_partial(obj)
    function, is_bound = _function_behind(obj)
    whole = _signature_of_function(unwrap(function) if follow_wrapped else function)
    drops_first = is_bound and whole._parameters[0].kind != Parameter.VAR_POSITIONAL
    return whole.replace(parameters=whole._parameters[1:]) if drops_first else whole


class FullArgSpec(NamedTuple):
    args: Any
    varargs: Any
    varkw: Any
    defaults: Any
    kwonlyargs: Any
    kwonlydefaults: Any
    annotations: Any


def getfullargspec(func: Any) -> FullArgSpec:
    function = _function_behind(func)[0]
    parameters = _signature_of_function(function)._parameters

    def of_kinds(*kinds: int) -> Any:
        return {parameter.name: parameter.default for parameter in parameters if parameter.kind in kinds}

    positional, keywords = (
        of_kinds(Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD),
        of_kinds(Parameter.KEYWORD_ONLY),
    )
    return FullArgSpec(
        [*positional],
        next(iter(of_kinds(Parameter.VAR_POSITIONAL)), None),
        next(iter(of_kinds(Parameter.VAR_KEYWORD)), None),
        tuple([default for default in positional.values() if not _is_empty(default)]) or None,
        [*keywords],
        {name: default for name, default in keywords.items() if not _is_empty(default)} or None,
        function.__annotations__,
    )


def getmembers(object: Any, predicate: Any = None) -> Any:
    members = [(name, getattr(object, name)) for name in dir(object)]
    if predicate in (isfunction, ismethod, isclass) and ismodule(object):
        # What Python itself puts into a module is not modelled, and is none of these.
        members = [(name, value) for name, value in members if _native.has_own(object, name) or name[:2] != "__"]
    return [(name, value) for name, value in members if predicate is None or predicate(value)]


def get_annotations(obj: Any) -> dict[str, Any]:
    from typing import _as_evaluated  # type: ignore[attr-defined]

    if not isinstance(obj, type):
        return {**obj.__annotations__}
    return {name: _as_evaluated(hint, obj) for name, hint in _native.own_attribute(obj, "__annotations__", {}).items()}


def getsource(object: Any) -> str:
    text = _native.text_of_module(object) if ismodule(object) else None
    return _native.unknown_text("the source of a definition") if text is None else text


def getmro(cls: type) -> Any:
    return cls.__mro__


def isclass(object: Any) -> bool:
    return isinstance(object, type)


def isfunction(object: Any) -> bool:
    return isinstance(object, FunctionType)


def isgenerator(object: Any) -> bool:
    return isinstance(object, GeneratorType)


def ismethod(object: Any) -> bool:
    return isinstance(object, MethodType)


def ismodule(object: Any) -> bool:
    return isinstance(object, ModuleType)
