"""OmegaConf's containers, which are no list and no dict. References were resolved when the config was read."""

from collections.abc import Mapping, Sequence
from typing import Any

import _native


def _plain(value: Any, resolve: bool = True) -> Any:
    if _native.is_a(value, _Container):
        return _plain(value._content, resolve)
    if _native.is_a(value, dict):
        return {key: _plain(item, resolve) for key, item in value.items()}
    if _native.is_a(value, str) and ("${" in value or value == "???"):
        _native.give_up("a reference that Python code puts into a config is not modelled")
    if _native.is_a(value, list):
        return [_plain(item, resolve) for item in value]
    return _native.read_setting(value) if resolve else value


def _plain_container(value: Any, resolve: bool = True) -> Any:
    if not isinstance(value, (dict, list, _Container)):
        _native.give_up(f"a {type(value).__name__} is not modelled as a config")
    return _plain(value, resolve)


def _storable(value: Any) -> Any:
    """Whether a config takes other objects depends on a flag that Hydra sets."""
    if _native.is_a(value, (dict, list, tuple)):
        for part in value.values() if isinstance(value, dict) else value:
            _storable(part)
    elif _native.is_known(value) and not isinstance(value, (int, float, str, type(None), _Container)):
        _native.give_up(f"a {type(value).__name__} in a config is not modelled")
    return value


class _Container:
    _content: Any

    @staticmethod
    def _wrap(value: Any) -> Any:
        if _native.is_a(value, dict) or _native.is_a(value, DictConfig):
            return DictConfig(value)
        return ListConfig(value) if _native.is_a(value, list) or _native.is_a(value, tuple) else value

    def __len__(self) -> int:
        return len(self._content)

    def __iter__(self) -> Any:
        return iter(self._content)

    def __contains__(self, item: Any) -> Any:
        return item in self._content

    def __getitem__(self, key: Any) -> Any:
        return self._wrap(_native.read_setting(_native.item(self._content, key)))

    def __setitem__(self, key: Any, value: Any) -> None:
        _native.set_item(self._content, key, self._wrap(_storable(value)))

    def __eq__(self, other: Any) -> Any:
        return _plain(self) == _plain([*other] if isinstance(other, tuple) else other)


class ListConfig(_Container, Sequence):  # type: ignore[type-arg]
    def __init__(self, content: Any) -> None:
        self._content = [self._wrap(item) for item in content]

    def __add__(self, other: Any) -> Any:
        return ListConfig([*self, *other])

    def __radd__(self, other: Any) -> Any:
        return ListConfig([*other, *self])


class DictConfig(_Container, Mapping):  # type: ignore[type-arg]
    def __init__(self, content: Any) -> None:
        _native.set_own(self, "_content", {key: self._wrap(value) for key, value in content.items()})
        # The interpreter finds these without asking a class that it knows only in part.
        vars(self).update({key: value for key, value in self._content.items() if _is_attribute(key)})

    def __setitem__(self, key: Any, value: Any) -> None:
        self._content[key] = value = self._wrap(_plain(_storable(value), resolve=False))
        if _is_attribute(key):
            _native.set_own(self, key, value)

    __setattr__ = __setitem__

    def get(self, key: Any, default_value: Any = None) -> Any:
        return _native.read_setting(self._content.get(key, default_value))

    def keys(self) -> Any:
        return self._content.keys()

    def values(self) -> Any:
        return self._content.values()

    def items(self) -> Any:
        return self._content.items()


def _is_attribute(key: Any) -> Any:
    return isinstance(key, str) and key not in ("_content", "copy", "get", "items", "keys", "pop", "update", "values")


class OmegaConf:
    create = staticmethod(lambda content: _Container._wrap(_plain_container(_storable(content), resolve=False)))
    to_container = staticmethod(lambda config, resolve=False: _plain(config, resolve))
