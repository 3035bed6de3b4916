from collections.abc import MutableMapping
from enum import Enum
from typing import Any

import _native

from .base import ABSENT, Container, is_a, is_absent, is_missing, is_none, lacking, part
from .errors import ConfigAttributeError, ConfigKeyError, ConfigTypeError, KeyValidationError


class DictConfig(Container, MutableMapping):  # type: ignore[type-arg]
    _unmodelled = " "
    _key_kind: Any = None

    def __init__(self, content: Any, key: Any = None, parent: Any = None, *, flags: Any = None) -> None:
        part("_building").initialize(self, content, parent, flags)

    def _keys(self) -> Any:
        return [*self._content]

    def _copied_content(self, parent: Any) -> Any:
        return {key: item._copy_under(parent) if is_a(item, Container) else item for key, item in self._content.items()}

    def _checked(self, key: Any) -> Any:
        kind = self._key_kind
        if kind is None:
            if is_a(key, str) or isinstance(key, (bytes, int, float, Enum)):
                return key
        elif issubclass(kind, Enum):
            return part("_hints").member_of(kind, key, KeyValidationError)
        elif isinstance(key, kind):
            return key
        raise KeyValidationError(f"a {type(key).__name__} cannot be a key of this config")

    def _is_closed(self) -> Any:
        if self._schema is not None:
            return self._flags.get("struct") is not False
        return self._get_flag("struct")

    def _no_key(self, kind: Any, key: Any, is_new: bool = False) -> Any:
        schema = self._schema
        reason = "it is in struct mode" if schema is None else f"{schema.__name__} has no such field"
        message = f"the config has no key '{self._get_full_key(key)}'"
        return kind(f"{message}, and cannot get it, as {reason}") if is_new else lacking(kind, message)

    def _set(self, key: Any, value: Any, refusal: Any) -> None:
        key = self._checked(key)
        self._require_writable(key)
        if key not in self._content and self._is_closed():
            raise self._no_key(refusal, key, True)
        self._content[key] = self._storable(key, value)

    def _set_hint(self, key: Any, hint: Any) -> None:
        _native.set_own(self, "_hints", {**self._hints, key: hint})

    def _remove(self, key: Any) -> None:
        del self._content[key]
        if key in self._hints:
            _native.set_own(self, "_hints", {name: hint for name, hint in self._hints.items() if name != key})

    def _require_removable(self, key: Any) -> None:
        self._require_writable(key)
        if self._get_flag("struct") or self._is_closed():
            raise ConfigTypeError(f"'{self._get_full_key(key)}' cannot be removed, as the config's keys are fixed")

    def __getattr__(self, key: str) -> Any:
        if key not in self._content:
            raise self._no_key(ConfigAttributeError, key)
        return self._read(key, self._content[key])

    def __getitem__(self, key: Any) -> Any:
        key = self._checked(key)
        if key not in self._content:
            raise self._no_key(ConfigKeyError, key)
        return self._read(key, self._content[key])

    def get(self, key: Any, default_value: Any = None) -> Any:
        key = self._checked(key)
        return self._read(key, self._content[key], default_value) if key in self._content else default_value

    def __setattr__(self, key: str, value: Any) -> None:
        self._set(key, value, ConfigAttributeError)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._set(key, value, ConfigKeyError)

    def __delattr__(self, key: str) -> None:
        self._require_writable(key)
        if key not in self._content:
            raise self._no_key(ConfigAttributeError, key)
        self._remove(key)

    def __delitem__(self, key: Any) -> None:
        key = self._checked(key)
        self._require_removable(key)
        if key not in self._content:
            raise self._no_key(ConfigKeyError, key)
        self._remove(key)

    def pop(self, key: Any, default: Any = ABSENT) -> Any:
        self._require_removable(key)
        key = self._checked(key)
        if key not in self._content:
            if is_absent(default):
                raise self._no_key(ConfigKeyError, key)
            return default
        value = self._read(key, self._content[key], default)
        self._remove(key)
        return value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def __contains__(self, key: Any) -> bool:
        try:
            key = self._checked(key)
        except KeyValidationError:
            return False
        return key in self._content and not is_missing(self._content[key])

    def __iter__(self) -> Any:
        return iter(self._content)

    def keys(self) -> Any:
        return self._content.keys()

    __dir__ = keys

    def items(self) -> Any:
        return {key: self._read(key, value) for key, value in self._content.items()}.items()

    def __eq__(self, other: Any) -> Any:
        if type(other) is dict or part("_hints").schema_of(other) is not None:
            other = DictConfig(other, flags={"allow_objects": True})
        return self._equals(other) if isinstance(other, DictConfig) else False if is_none(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))
