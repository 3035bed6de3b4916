"""Annotations are never evaluated, so this only has to get through imports, aliases and base classes."""

import _native

TYPE_CHECKING = False
List, Dict, Tuple, Set, Type = list, dict, tuple, set, type


class Any:
    pass


Annotated = ClassVar = Final = Generic = Literal = NoReturn = Optional = Protocol = Self = TypeAlias = Union = Any


def TypeVar(*args: Any, **kwargs: Any) -> Any:
    return Any


def cast(annotation: Any, value: Any) -> Any:
    return value


def final(definition: Any) -> Any:
    return definition


overload = override = no_type_check = final


class NamedTuple(tuple[Any, ...]):
    def __init_subclass__(cls) -> None:
        from collections import _name_fields

        if NamedTuple is cls.__mro__[1]:
            names = [*cls.__annotations__]
            _name_fields(cls, names, [vars(cls)[name] for name in names if name in vars(cls)])


def __getattr__(name: str) -> Any:
    from collections import abc

    return getattr(abc, name) if name in vars(abc) else _native.unmodelled(f"typing.{name}")
