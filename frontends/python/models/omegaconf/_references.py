"""Following dotted keys and `${...}`, and calling resolvers."""

from typing import Any

import _native

from ._building import fitted, parsed_interpolation
from .base import ABSENT, Container, is_a, is_absent, is_interpolation, is_missing, lacking
from .errors import (
    ConfigKeyError,
    ConfigTypeError,
    InterpolationKeyError,
    InterpolationResolutionError,
    InterpolationToMissingValueError,
    InterpolationValidationError,
    MissingMandatoryValue,
    UnsupportedInterpolationType,
)

# Each takes the Place of the reference, the values of its arguments, and their expressions.
resolvers: dict[str, Any] = {}


def steps_of(path: str) -> list[str]:
    return path.replace("[", ".").replace("]", "").removeprefix("." if path.startswith("[") else "").split(".")


def key_for(config: Any, step: str) -> Any:
    """None if a list gets what is no index."""
    return _native.parse_int(step, 10) if is_a(config._content, list) else step


def stored_at(config: Any, key: Any) -> Any:
    content = config._content
    if is_a(content, list):
        return content[key] if 0 <= key < len(content) else ABSENT
    return content.get(key if config._key_kind is None else config._checked(key), ABSENT)


def _start_of(config: Any, path: str) -> tuple[Any, str]:
    if not path.startswith("."):
        return config._get_root(), path
    rest = path[1:]
    while rest.startswith("."):
        config, rest = config._parent, rest[1:]
        if config is None:
            raise ConfigKeyError(f"'{path}' leads above the root of the config")
    return config, rest


def found_at(config: Any, path: str, outer: Any = None, needs_value: bool = False) -> Any:
    """The value at a path from the root, or from `config` after a dot. It may be missing or absent."""
    value, rest = _start_of(config, path)
    for step in steps_of(rest) if rest else ():
        if not is_a(value, Container):
            if not _native.is_known(value):
                return value[step]
            raise ConfigTypeError(f"'{path}' leads through a value that has no keys")
        owner, key = value, key_for(value, step)
        if key is None:
            raise TypeError(f"'{path}' has '{step}' where a list needs an index")
        value = stored_at(owner, key)
        if is_absent(value):
            break
        if is_missing(value) and needs_value:
            raise owner._lack_of(key)
        value = resolved(owner, key, value, outer) if is_interpolation(value) else _native.read_setting(value)
    return value


def select(config: Any, path: str, default: Any, needs_value: bool = False, outer: Any = None) -> Any:
    try:
        value = found_at(config, path, outer, needs_value)
    except ConfigTypeError:
        return default
    return default if is_absent(value) or is_missing(value) else value


class Place:
    """Where a reference is written. `outer` is the one that led there."""

    _is_frozen = True

    def __init__(self, owner: Any, key: Any, outer: Any) -> None:
        self.owner, self.key, self.outer = owner, key, outer

    def __str__(self) -> Any:
        return self.owner._get_full_key(self.key)

    def is_in_circle(self) -> bool:
        outer = self.outer
        while outer is not None and not (outer.owner is self.owner and outer.key == self.key):
            outer = outer.outer
        return outer is not None

    def value_of(self, expression: Any) -> Any:
        form, *parts = expression
        if form == "literal":
            return parts[0]
        if form == "call":
            return self._called(self.value_of(parts[0]), parts[1:])
        values = [self.value_of(part) for part in parts]
        if form == "list":
            return values
        if form == "map":
            return dict(zip(values[::2], values[1::2], strict=True))
        text = ""
        for value in values:
            text = f"{text}{value!s}"
        return text if form == "text" else self._referred_to(text)

    def _referred_to(self, path: str) -> Any:
        try:
            value = found_at(self.owner, path, self, True)
        except MissingMandatoryValue as error:
            raise InterpolationToMissingValueError(f"'{self}' refers to a missing value: {error}") from None
        except ConfigKeyError:
            value = ABSENT
        if is_absent(value):
            raise lacking(InterpolationKeyError, f"'{self}' refers to '{path}', which the config does not have")
        above = self.owner if is_a(value, Container) else None
        while above is not None:
            if above is value:
                raise InterpolationResolutionError(f"'{self}' refers to a part of the config that holds it")
            above = above._parent
        return value

    def _called(self, name: str, arguments: Any) -> Any:
        values = [self.value_of(argument) for argument in arguments]
        if name in resolvers:
            return resolvers[name](self, values, arguments)
        if _native.may_lack_registration():
            _native.give_up(f"'{self}' needs the resolver '{name}', which code that was not followed may register")
        raise UnsupportedInterpolationType(f"'{self}' needs the resolver '{name}', which is not registered")


def resolved(owner: Any, key: Any, text: str, outer: Any = None) -> Any:
    place = Place(owner, key, outer)
    if place.is_in_circle():
        raise InterpolationResolutionError(f"'{place}' refers to itself, directly or through other keys")
    try:
        value = place.value_of(parsed_interpolation(text))
    except InterpolationResolutionError:
        raise
    except Exception as error:
        message = f"'{place}' cannot be resolved: {type(error).__name__}: {error}"
        _native.raise_in_place_of(InterpolationResolutionError(message), error)
    hint = owner._hint(key)
    if hint is None or hint.is_container or is_a(hint.kind, tuple):
        return value
    return fitted(owner, key, value, hint, InterpolationValidationError)


def resolved_if_possible(owner: Any, key: Any, value: Any) -> Any:
    try:
        return resolved(owner, key, value) if is_interpolation(value) else value
    except InterpolationResolutionError:
        return value
