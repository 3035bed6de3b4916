"""Builds what a config's `_target_` names."""

from functools import partial
from typing import Any

import _native
from omegaconf import DictConfig, ListConfig, _plain, _plain_container

_RESERVED = ("_target_", "_args_", "_partial_", "_recursive_", "_convert_")


def get_object(path: str) -> Any:
    first, *rest = path.split(".")
    found = _native.call_for_user(_native.import_module, first)
    for name in rest:
        step = _native.import_member if _native.is_a(found, type(_native)) else getattr
        # Under this test, an error is blamed on the setting that the path is from.
        found = _native.call_for_user(step, found, name) if path else found
    return found


get_class = get_method = get_object


def _wrapping_errors(callee: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Hydra raises an exception of its own. That matters only to a handler, and the original says more."""
    try:
        return _native.call_for_user(callee, *args, **kwargs)
    except Exception as error:
        if not _native.is_catching():
            raise
        from .errors import InstantiationException

        _native.raise_in_place_of(InstantiationException(error), error)


def _merged(base: Any, changes: Any) -> Any:
    if not _native.is_a(base, dict) or not _native.is_a(changes, dict):
        return changes
    return {**base, **{key: _merged(base.get(key), changes[key]) for key in changes}}


def _built(node: Any, convert: str, is_recursive: bool, args: Any = ()) -> Any:
    if _native.is_a(node, list) or _native.is_a(node, tuple):
        items = [_built(item, convert, True) if is_recursive else item for item in node]
        return ListConfig(items) if convert == "none" else items
    if not _native.is_a(node, dict):
        return node
    convert, is_recursive = node.get("_convert_", convert), node.get("_recursive_", is_recursive)
    if convert not in ("none", "partial", "object", "all"):
        raise ValueError(f"{convert!r} is no value of _convert_")
    if "_target_" not in node:
        entries = {key: _built(node[key], convert, True) if is_recursive else node[key] for key in node}
        return DictConfig(entries) if convert == "none" else entries

    def argument(value: Any) -> Any:
        return _built(value, convert, True) if is_recursive else DictConfig._wrap(value) if convert == "none" else value

    target = node["_target_"]
    target = _wrapping_errors(get_object, target) if isinstance(target, str) else target
    positional = [argument(value) for value in args or node.get("_args_", ())]
    named = {key: argument(node[key]) for key in node if key not in _RESERVED}
    return (
        partial(target, *positional, **named)
        if node.get("_partial_")
        else _wrapping_errors(target, *positional, **named)
    )


def instantiate(config: Any, *args: Any, **kwargs: Any) -> Any:
    if config is None:
        return None
    config = _plain_container(config)
    return _built(_merged(config, _plain(kwargs)) if kwargs else config, "none", True, args)


call = instantiate
