"""Builds what a config's `_target_` names."""

import os
from enum import Enum
from functools import partial
from typing import Any

import _native
from omegaconf import Container, DictConfig, ListConfig, OmegaConf, SCMode

from .core.hydra_config import HydraConfig
from .errors import InstantiationException

_OPTIONS = ("_target_", "_partial_", "_recursive_", "_convert_")
_OPEN = {"allow_objects": True}
_MODES = {"all": SCMode.DICT, "partial": SCMode.DICT_CONFIG, "object": SCMode.INSTANTIATE}
_is_a = _native.is_a


def get_object(path: str) -> Any:
    first, *rest = path.split(".")
    found = _native.call_for_user(_native.import_module, first)
    for name in rest:
        step = _native.import_member if _is_a(found, type(_native)) else getattr
        # Under this test, an error is blamed on the setting that the path is from.
        found = _native.call_for_user(step, found, name) if path else found
    return found


def _located(path: str, fits: Any, kind: str) -> Any:
    found = get_object(path)
    if _native.is_known(found) and not fits(found):
        raise ValueError(f"'{path}' is no {kind}")
    return found


def _may_be_class(found: Any) -> bool:
    """A function of the models may stand for one."""
    return isinstance(found, type) or (callable(found) and _native.is_modelled(found))


def get_class(path: str) -> Any:
    return _located(path, _may_be_class, "class")


def get_method(path: str) -> Any:
    return _located(path, callable, "function")


get_static_method = get_method


def get_original_cwd() -> Any:
    return HydraConfig.get().runtime.cwd


def to_absolute_path(path: Any) -> str:
    start = get_original_cwd() if HydraConfig.initialized() else os.getcwd()
    return str(_native.import_module("pathlib").Path(start, path))


def _wrapping_errors(callee: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Hydra raises an exception of its own. That matters only to a handler, and the original says more."""
    if not _native.is_catching():
        return _native.call_for_user(callee, *args, **kwargs)
    try:
        return _native.call_for_user(callee, *args, **kwargs)
    except Exception as error:
        _native.raise_in_place_of(InstantiationException(error), error)


def _plain(value: Any) -> Any:
    """With a dict or a list in place of each instance of their subclasses."""
    if _is_a(value, dict):
        return {key: _plain(item) for key, item in _native.entries(value)}
    return _native.with_origin([_plain(item) for item in value], value) if _is_a(value, list) else value


def _mode_of(convert: Any) -> Any:
    """None where configs stay as they are."""
    name = convert.value if isinstance(convert, Enum) else convert
    return _MODES.get(name.lower()) if isinstance(name, str) else None


def _flag(node: Any, name: str, default: bool) -> bool:
    value = node.get(name, default)
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be true or false, and is {value!r}")
    return value


def _argument(value: Any, mode: Any, is_recursive: bool) -> Any:
    value = _built(value, mode, True) if is_recursive else value
    if not _is_a(value, Container):
        return value
    if mode is not None:
        return OmegaConf.to_container(value, resolve=True, structured_config_mode=mode)
    value._set_parent(None)
    return value


def _callee_of(node: Any) -> Any:
    target = node["_target_"]
    target = _wrapping_errors(get_object, target) if _is_a(target, str) else target
    if _native.is_known(target) and not callable(target):
        raise InstantiationException(f"'{node._get_full_key('_target_')}' is {target!r}, which cannot be called")
    return target


def _called(node: Any, mode: Any, is_recursive: bool, args: Any) -> Any:
    target, is_partial = _callee_of(node), _flag(node, "_partial_", False)
    keys = [key for key in node if key not in _OPTIONS and not (is_partial and OmegaConf.is_missing(node, key))]
    named = {key: _argument(node[key], mode, is_recursive) for key in keys}
    listed = named.pop("_args_", ())
    if is_partial:
        return partial(target, *(args or listed), **named)
    return _wrapping_errors(target, *(args or listed), **named)


def _built(node: Any, mode: Any, is_recursive: bool, args: Any = ()) -> Any:
    if _is_a(node, ListConfig):
        items = _native.with_origin([_built(item, mode, is_recursive) for item in node], node._content)
        return ListConfig(items, flags=_OPEN) if mode is None else items
    if not _is_a(node, DictConfig):
        return node
    mode = _mode_of(node["_convert_"]) if "_convert_" in node else mode
    is_recursive = _flag(node, "_recursive_", is_recursive)
    if "_target_" in node:
        return _called(node, mode, is_recursive, args)
    entries = {key: _built(value, mode, is_recursive) for key, value in node.items()}
    if mode is SCMode.DICT or (mode is not None and node._schema is None):
        return entries
    config = DictConfig(entries, flags=_OPEN)
    _native.set_own(config, "_schema", node._schema)
    return OmegaConf.to_object(config) if mode is SCMode.INSTANTIATE else config


def instantiate(config: Any, *args: Any, **kwargs: Any) -> Any:
    if config is None:
        return None
    if type(config) in (str, int, float, bool, tuple):
        raise InstantiationException(f"{config!r} is no config, and cannot be instantiated")
    node = config.copy() if _is_a(config, Container) else OmegaConf.create(_plain(config), flags=_OPEN)
    node._set_flag(["allow_objects", "struct", "readonly"], [True, False, False])
    options = kwargs
    if isinstance(node, DictConfig):
        node.merge_with(_plain(kwargs))
    elif kwargs.get("_partial_"):
        raise InstantiationException("a list cannot be instantiated with _partial_")
    OmegaConf.resolve(node)
    if isinstance(node, DictConfig):
        options = {name: node.pop(name) for name in ("_convert_", "_recursive_") if name in node}
    return _built(node, _mode_of(options.get("_convert_")), _flag(options, "_recursive_", True), args)


call = instantiate
