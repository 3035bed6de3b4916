import _native

if False:  # Annotations are never evaluated, and `typing` itself needs this module.
    from typing import Any

NoneType, EllipsisType, NotImplementedType = type(None), type(...), type(NotImplemented)
ModuleType = type(_native)
_MISSING: Any = (None,)


class FunctionType:
    @staticmethod
    def _has_instance(value: Any) -> Any:
        return _native.is_function(value)


LambdaType = FunctionType


class MethodType:
    def __new__(cls, function: Any, instance: Any, /) -> Any:
        return _native.bind(function, instance)

    @staticmethod
    def _has_instance(value: Any) -> Any:
        return _native.is_method(value) and _native.is_function(value.__func__)


class GeneratorType:
    @staticmethod
    def _has_instance(value: Any) -> Any:
        # The models give other iterators where Python has generators, and the reverse.
        return _native.defines(type(value), "__next__") and _native.unmodelled("whether an iterator is a generator")()


class SimpleNamespace:
    _unmodelled = " "
    __hash__: Any = None

    def __init__(self, /, **attributes: Any) -> None:
        for name in attributes:
            _native.store(self, name, attributes[name])

    def __eq__(self, other: Any) -> Any:
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented

    def __repr__(self) -> Any:
        shown = ", ".join([f"{name}={value!r}" for name, value in vars(self).items()])
        return f"{'namespace' if type(self) is SimpleNamespace else type(self).__name__}({shown})"


class _Form:
    """What an annotation is made of, beside classes."""

    _is_form, _unmodelled = True, " "

    def __or__(self, other: Any) -> Any:
        return union_of(self, other)

    def __ror__(self, other: Any) -> Any:
        return union_of(other, self)


def _shown(annotation: Any) -> Any:
    if not _native.is_known(annotation) or not isinstance(annotation, type):
        return "..." if _native.is_a(annotation, EllipsisType) else repr(annotation)
    return repr(annotation)[len("<class '") : -len("'>")]


def _all_shown(annotations: Any) -> Any:
    return ", ".join([_shown(annotation) for annotation in annotations])


def _distinct(members: Any) -> Any:
    kept: Any = []
    for member in members:
        if not any([_is_surely(member, other) for other in kept]):
            kept.append(member)
    return tuple(kept)


def _is_surely(a: Any, b: Any) -> Any:
    """Whether two annotations are equal, where an unknown part counts as different."""
    if not _native.is_known(a) or not _native.is_known(b) or type(a) is not type(b):
        return False
    if not _native.is_a(a, (GenericAlias, UnionType)) and not _native.defines(type(a), "_is_subscripted"):
        return a is b if isinstance(a, type) else a == b
    is_alike = getattr(a, "__origin__", None) is getattr(b, "__origin__", None) and len(a.__args__) == len(b.__args__)
    return is_alike and all([_is_surely(x, y) for x, y in zip(a.__args__, b.__args__, strict=True)]) and a == b


def union_of(a: Any, b: Any) -> Any:
    """`a | b`, of which one is a class or a form."""
    members: Any = []
    for side in (a, b):
        if _native.defines(type(side), "_is_typings"):
            return _native.import_module("typing").Union[a, b]
        if not (side is None or isinstance(side, (type, _Form))):
            if isinstance(side, (str, int, float, list, tuple, dict)):
                raise TypeError(f"a value of type '{type(side).__name__}' cannot be part of a union with |")
            _native.give_up("this union is not modelled")
        members += side.__args__ if type(side) is UnionType else [NoneType if side is None else side]
    members = _distinct(members)
    return members[0] if len(members) == 1 else UnionType(members)


class UnionType(_Form):
    """`int | None`."""

    _is_frozen = True
    _unmodelled = " __parameters__ "

    def __init__(self, members: Any) -> None:
        self.__args__ = members

    def __instancecheck__(self, value: Any) -> Any:
        return isinstance(value, self.__args__)

    def __subclasscheck__(self, cls: Any) -> Any:
        return issubclass(cls, self.__args__)

    def __eq__(self, other: Any) -> Any:
        return {*self.__args__} == {*other.__args__} if isinstance(other, UnionType) else NotImplemented

    def __hash__(self) -> Any:
        return hash(frozenset(self.__args__))

    def __repr__(self) -> Any:
        return " | ".join(["None" if _is_surely(part, NoneType) else _shown(part) for part in self.__args__])


class _Subscripted(_Form):
    """Works as its class does, except in a test of types."""

    _is_subscripted = True
    _unmodelled = " __parameters__ __unpacked__ copy_with "
    __origin__: Any
    __args__: Any

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return _native.call_for_user(self.__origin__, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__name__", "__qualname__"):
            raise AttributeError(name)
        return _native.call_for_user(getattr, self.__origin__, name)

    def __getitem__(self, arguments: Any) -> Any:
        return _native.harmless("filling in the type variables of an alias is not modelled")

    def __instancecheck__(self, value: Any) -> Any:
        raise TypeError("a subscripted class, such as list[int], cannot be tested for")

    __subclasscheck__ = __instancecheck__

    def __eq__(self, other: Any) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        return self.__origin__ is other.__origin__ and self.__args__ == other.__args__

    def __hash__(self) -> Any:
        return hash((self.__origin__, self.__args__))


class GenericAlias(_Subscripted):
    """`list[int]`."""

    _is_frozen = True
    _unmodelled = " "

    def __init__(self, origin: Any, arguments: Any, /) -> None:
        self.__origin__, self.__args__ = origin, arguments if _native.is_a(arguments, tuple) else (arguments,)

    def __mro_entries__(self, bases: Any) -> Any:
        return (self.__origin__,)

    def __iter__(self) -> Any:
        """`*tuple[int, ...]`."""
        return iter([self])

    def __repr__(self) -> Any:
        return f"{_shown(self.__origin__)}[{_all_shown(self.__args__)}]"


class _MappingView:
    """The methods of a dict that only read, in terms of `copy()`."""

    copy: Any

    def __len__(self) -> int:
        return len(self.copy())

    def __iter__(self) -> Any:
        return iter(self.copy())

    def __reversed__(self) -> Any:
        return reversed(self.copy())

    def __eq__(self, other: Any) -> Any:
        return self.copy() == (other.copy() if isinstance(other, _MappingView) else other)

    def __or__(self, other: Any) -> Any:
        return {**self.copy(), **other}

    def __ror__(self, other: Any) -> Any:
        return {**other, **self.copy()}

    def keys(self) -> Any:
        return self.copy().keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()


class MappingProxyType(_MappingView):
    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def copy(self) -> Any:
        return {**self._mapping}

    def __contains__(self, key: Any) -> Any:
        return key in self._mapping

    def __getitem__(self, key: Any) -> Any:
        return _native.item(self._mapping, key) if type(self._mapping) is dict else self._mapping[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        raise TypeError("a mappingproxy does not support item assignment")

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._mapping.get(key, default)


class AttributeView(_MappingView):
    """What vars() and `__dict__` give: writing to it sets attributes."""

    _stands_for = dict

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def copy(self) -> Any:
        attributes = _native.own_attributes(self._owner)
        if "*" in attributes:
            _native.give_up(attributes["*"])
        for base in type(self._owner).__mro__ if _native.defines(type(self._owner), "__slots__") else ():
            slots = _native.own_attribute(base, "__slots__", ())
            for name in [slots] if isinstance(slots, str) else slots:
                attributes.pop(name, None)
        return attributes

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Any:
        return _native.import_module("copy").deepcopy(self.copy(), memo)

    def __repr__(self) -> Any:
        return repr(self.copy())

    def __contains__(self, name: str) -> bool:
        value = self.get(name, _MISSING)
        return not _native.is_known(value) or value is not _MISSING

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        return self.get(name)

    def __setitem__(self, name: str, value: Any) -> None:
        kind = type(self._owner)
        # After `update(locals())` the class stays what it is. The variables of a class body have no class.
        if name == "__class__" or kind is object:
            return _native.store(self._owner, name, value)
        for base in kind.__mro__ if _native.defines(kind, name) else ():
            if _native.defines(type(_native.own_attribute(base, name, None)), "__set__"):
                _native.give_up(f"setting {name} past its property is not modelled")
        return _native.set_own(self._owner, name, value)

    def __delitem__(self, name: str) -> None:
        self.pop(name)

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def get(self, name: str, default: Any = None) -> Any:
        return _native.own_attribute(self._owner, name, default) if isinstance(name, str) else default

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

    def clear(self) -> None:
        for name in self.copy():
            self.pop(name)

    def update(self, /, *sources: Any, **more: Any) -> None:
        for name, value in dict(*sources, **more).items():
            self[name] = value
