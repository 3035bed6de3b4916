"""The types of a structured config's fields, and how a scalar is converted to one."""

from enum import Enum
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import _native

from .base import Container, is_a
from .errors import ConfigValueError, ValidationError

_SCALARS = (int, float, str, bytes, bool)
_TRUTHS = {"true": True, "yes": True, "y": True, "on": True, "false": False, "no": False, "n": False, "off": False}


class Hint:
    """Its kind is a scalar's class, a dataclass, `list`, `dict`, or the tuple of a union's. None stands for `Any`."""

    _is_frozen = True

    def __init__(self, kind: Any, is_optional: bool, element: Any = None, key_kind: Any = None) -> None:
        self.kind, self.is_optional, self.element, self.key_kind = kind, is_optional, element, key_kind
        self.is_schema = schema_of(kind) is not None
        self.is_container = self.is_schema or kind is list or kind is dict

    def __str__(self) -> Any:
        return " | ".join([kind.__name__ for kind in (self.kind if is_a(self.kind, tuple) else (self.kind,))])


def schema_of(value: Any) -> Any:
    """The dataclass that it is, or is an instance of."""
    if not _native.is_known(value):
        return None
    kind = value if is_a(value, type) else type(value)
    if _native.defines(kind, "__attrs_attrs__"):
        _native.give_up("a class of attrs is not modelled as a config")
    return kind if _native.defines(kind, "__dataclass_fields__") else None


def _is_path_class(kind: Any) -> bool:
    return _native.defines(kind, "__fspath__") and issubclass(kind, _native.import_module("pathlib").Path)


def _is_scalar_class(kind: Any) -> bool:
    return is_a(kind, type) and (kind in _SCALARS or issubclass(kind, Enum) or _is_path_class(kind))


def is_scalar(value: Any) -> bool:
    return not _native.is_numpy(value) and (value is None or _is_scalar_class(type(value)))


def hint_for(annotation: Any, allows_objects: bool = False) -> Any:
    members = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    kinds = tuple([member for member in members if member is not NoneType])
    is_optional = len(kinds) < len(members)
    if not kinds or any([kind is Any for kind in kinds]):
        return None
    if len(kinds) > 1:
        if all([_is_scalar_class(kind) for kind in kinds]):
            return Hint(kinds, is_optional)
        _native.guess("a later OmegaConf may take a union of containers")
        raise ConfigValueError(f"a field of a config cannot be a union of containers: {annotation}")
    kind, arguments = get_origin(kinds[0]) or kinds[0], get_args(kinds[0])
    if kind is list or kind is tuple:
        is_list = kind is list and len(arguments) > 0
        return Hint(list, is_optional, hint_for(arguments[0], allows_objects) if is_list else None)
    if kind is dict:
        key_kind, element = arguments or (Any, Any)
        return Hint(dict, is_optional, hint_for(element, allows_objects), None if key_kind is Any else key_kind)
    if _is_scalar_class(kind) or schema_of(kind) is not None:
        return Hint(kind, is_optional)
    if allows_objects:
        return None
    _native.guess("a later OmegaConf may take this type")
    raise ValidationError(f"a field of a config cannot have the type {annotation}")


def member_of(kind: Any, value: Any, refusal: Any = ValidationError) -> Any:
    if isinstance(value, kind):
        return value
    for name, member in kind.__members__.items():
        if (
            value in (name, f"{kind.__name__}.{name}")
            if type(value) is str
            else type(value) is int and value == member.value
        ):
            return member
    raise refusal(f"{value!r} is none of {', '.join(kind.__members__)}")


def _number(kind: Any, value: Any) -> Any:
    if type(value) is str:
        return _native.parse_int(value, 10) if kind is int else _native.float(value)
    return kind(value) if type(value) in (int, kind) and not _native.is_numpy(value) else None


def _truth(value: Any) -> Any:
    if isinstance(value, str):
        number = _number(int, value)
        return _TRUTHS.get(value.lower()) if number is None else number != 0
    return value != 0 if isinstance(value, int) else None


def converted(value: Any, kind: Any) -> Any:
    """None if a field of that kind does not take it."""
    if is_a(kind, tuple):
        fits = [type(value) is one or (one not in _SCALARS and isinstance(value, one)) for one in kind]
        return value if any(fits) else None
    if kind is int or kind is float:
        return _number(kind, value)
    if kind is bool:
        return _truth(value)
    if kind is str:
        return None if isinstance(value, (Container, bytes)) or type(value) in (dict, list, tuple) else str(value)
    if kind is bytes:
        return value if isinstance(value, bytes) else None
    if issubclass(kind, Enum):
        return member_of(kind, value)
    return kind(value) if isinstance(value, (str, kind)) else None
