"""What an annotation means is never asked, so this only has to get through imports, aliases and base classes."""

import _native

TYPE_CHECKING = False
List, Dict, Tuple, Set, FrozenSet, Type = list, dict, tuple, set, frozenset, type


class Any:
    pass


class _Form:
    """`Optional[int]` and the like, about which isinstance knows nothing."""

    _includes = _native.unmodelled("isinstance with a form of typing")


Generic = Protocol = Any
Annotated = ClassVar = Concatenate = ContextManager = DefaultDict = Deque = Final = Literal = NoReturn = _Form
NotRequired = Optional = Required = Self = TypeAlias = TypeGuard = Union = Unpack = _Form


def TypeVar(*args: Any, **kwargs: Any) -> Any:
    return _Form


ParamSpec = TypeVar


def NewType(name: str, base: Any) -> Any:
    return lambda value: value


def cast(annotation: Any, value: Any) -> Any:
    return value


def final(definition: Any) -> Any:
    return definition


overload = override = no_type_check = final


class NamedTuple(tuple[Any, ...]):
    def __new__(cls, typename: str, fields: Any, /) -> Any:
        from collections import namedtuple

        return namedtuple(typename, [name for name, _ in fields])

    def __init_subclass__(cls) -> None:
        from collections import _name_fields

        if NamedTuple is cls.__mro__[1]:
            names = [*cls.__annotations__]
            _name_fields(cls, names, [vars(cls)[name] for name in names if name in vars(cls)])


class TypedDict:
    def __init_subclass__(cls, total: bool = True) -> None:
        pass

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return dict(*args, **kwargs)


def __getattr__(name: str) -> Any:
    import collections

    found = collections if name in ("Counter", "OrderedDict") else collections.abc
    return getattr(found, name) if name in vars(found) else _native.unmodelled(f"typing.{name}")
