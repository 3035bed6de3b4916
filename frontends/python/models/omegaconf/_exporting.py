"""From a config back to Python's values."""

from enum import Enum
from typing import Any

import _native

from ._building import fields_of
from ._references import resolved
from .base import MISSING, Container, SCMode, is_a, is_interpolation, is_missing
from .errors import InterpolationToMissingValueError
from .listconfig import ListConfig


class Export:
    _is_frozen = True

    def __init__(
        self, resolves: bool, needs_values: bool = False, names_members: bool = False, mode: Any = SCMode.DICT
    ):
        self._resolves, self._needs_values, self._names_members, self._mode = (
            resolves,
            needs_values,
            names_members,
            mode,
        )

    def of(self, config: Any) -> Any:
        content = config._content
        if is_a(config, ListConfig):
            if config._is_literal():
                return _native.with_origin([self._value(config, None, item) for item in content], content)
            return [self._value(config, at, content[at]) for at in config._keys()]
        if config._schema is not None and self._mode is not SCMode.DICT:
            return config if self._mode is SCMode.DICT_CONFIG else _instance_of(config)
        return {self._named(key): self._value(config, key, value) for key, value in content.items()}

    def _named(self, value: Any) -> Any:
        return value.name if self._names_members and is_a(value, Enum) else value

    def _value(self, owner: Any, key: Any, value: Any) -> Any:
        if self._needs_values and is_missing(value):
            raise owner._lack_of(key)
        if self._resolves:
            value = owner._resolved(key, value)
        return self.of(value) if is_a(value, Container) else self._named(value)


TO_OBJECTS = Export(True, True, False, SCMode.INSTANTIATE)


def _instance_of(config: Any) -> Any:
    taken = [field.name for field in fields_of(config._schema) if field.init]
    given = {key: value for key, value in config._content.items() if key in taken or not is_missing(value)}
    values = {key: TO_OBJECTS._value(config, key, value) for key, value in given.items()}
    instance = _native.call_for_user(config._schema, **{key: values[key] for key in values if key in taken})
    for key in values:
        if key not in taken:
            _native.call_for_user(setattr, instance, key, values[key])
    return instance


def _resolve_entry(config: Any, key: Any, text: str) -> None:
    try:
        value = resolved(config, key, text)
    except InterpolationToMissingValueError:
        value = MISSING
    if is_a(value, Container):
        resolve(value)
    config[key] = value


def resolve(config: Any) -> None:
    """Puts each reference's value in its place."""
    if is_a(config, ListConfig) and config._is_literal():
        entries = [(None, item) for item, _ in _native.runs(config._content)]
    else:
        entries = [(key, config._content[key]) for key in config._keys()]
    for key, value in entries:
        if is_interpolation(value):
            _resolve_entry(config, key, value)
        elif is_a(value, Container):
            resolve(value)
        else:
            _native.read_setting(value)
