"""Registering resolvers, and those that OmegaConf brings."""

import os
from typing import Any

import _native

from ._building import made, parsed_interpolation, parsed_yaml
from ._references import Place, found_at, resolvers, select
from .base import ABSENT, is_absent
from .dictconfig import DictConfig
from .errors import ConfigKeyError
from .listconfig import ListConfig


def _cached(name: str, resolver: Any) -> Any:
    def look_up(place: Place, values: Any, arguments: Any) -> Any:
        root, key = place.owner._get_root(), (name, repr(arguments))
        if key not in (root._cache or {}):
            value = resolver(place, values, arguments)
            _native.set_own(root, "_cache", {**(root._cache or {}), key: value})
        return root._cache[key]

    return look_up


def _surroundings_for(function: Any) -> list[str]:
    """The special parameters that it has."""
    if not _native.is_known(function) or _native.is_a(function, type):
        return []
    if _native.is_a(function, type(create)) and not _native.is_method(function) and _native.is_modelled(function):
        return []
    parameters = _native.import_module("inspect").signature(function).parameters
    return [name for name in ("_parent_", "_root_", "_node_") if name in parameters]


def register(name: str, function: Any, uses_cache: bool) -> None:
    def call(place: Place, values: Any, arguments: Any) -> Any:
        node = _native.unmodelled("a node of OmegaConf's")
        around = {"_parent_": place.owner, "_root_": place.owner._get_root(), "_node_": node}
        return _native.call_for_user(function, *values, **{name: around[name] for name in _surroundings_for(function)})

    resolvers[name] = _cached(name, call) if uses_cache else call


def register_legacy(name: str, function: Any) -> None:
    """Such a one gets its arguments as they are written."""

    def call(place: Place, values: Any, arguments: Any) -> Any:
        if any([form != "literal" or type(value) not in (int, str) for form, value, *_ in arguments]):
            _native.give_up("a legacy resolver is modelled only for words and integers")
        return _native.call_for_user(function, *[str(value) for value in values])

    resolvers[name] = _cached(name, call)


def create(source: Any, parent: Any = None, flags: Any = None) -> Any:
    if isinstance(source, str):
        source = parsed_yaml(source)
        if source is None or isinstance(source, str):
            source = {} if source is None else {source: None}
    return made(source, parent, flags)


def _environment(place: Place, name: str, default: Any = ABSENT) -> Any:
    if name in os.environ:
        return os.environ[name]
    if _native.import_module("posix")._may_be_set(name.encode()):
        _native.assuming(f"the environment variable {name} is not set")
        if is_absent(default):
            _native.guess(f"the environment variable {name} may be set")
    if is_absent(default):
        raise KeyError(f"the environment variable {name} is not set")
    return None if default is None else str(default)


def _decode(place: Place, text: Any) -> Any:
    if text is not None and not isinstance(text, str):
        raise TypeError(f"oc.decode takes text, and gets a {type(text).__name__}")
    return None if text is None else place.value_of(parsed_interpolation(text, True))


def _required(place: Place, path: str, message: str = "") -> Any:
    value = found_at(place.owner, path, place)
    if is_absent(value):
        raise ConfigKeyError(f"the config has no key '{path}'")
    return value


def _keys_at(place: Place, path: str) -> list[Any]:
    found = _required(place, path)
    if not isinstance(found, DictConfig):
        raise TypeError(f"'{path}' is no dict")
    return [*found]


def _values(place: Place, path: str) -> Any:
    # The items lie one level below the reference.
    prefix = f".{path}" if path.startswith(".") else path
    return ListConfig([f"${{{prefix}.{key}}}" for key in _keys_at(place, path)], None, place.owner)


def _with_place(function: Any) -> Any:
    return lambda place, values, arguments: function(place, *values)


def reset() -> None:
    resolvers.clear()
    for name, function in (
        ("create", lambda place, source: create(source, place.owner)),
        ("decode", _decode),
        ("deprecated", _required),
        ("dict.keys", lambda place, path: ListConfig(_keys_at(place, path), None, place.owner)),
        ("dict.values", _values),
        ("env", _environment),
        ("select", lambda place, path, default=None: select(place.owner, path, default, False, place)),
    ):
        resolvers[f"oc.{name}"] = _with_place(function)


reset()
