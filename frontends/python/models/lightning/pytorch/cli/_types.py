"""Gives a setting the type that its parameter is annotated with, or refuses it."""

import collections.abc
import inspect
import typing
from enum import Enum
from functools import partial
from types import NoneType, UnionType
from typing import Any

import _native

from ._namespace import Namespace
from ._settings import REPLACED, Word, as_group, normalised, refuse, untyped

_UNFIT = object()
_EMPTY = inspect.Parameter.empty
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_SEQUENCES = (list, set, tuple, collections.abc.Sequence, collections.abc.Iterable)
# Where a class that is named without its module is looked for.
_HOMES = (
    "__main__",
    "lightning.pytorch.cli",
    "lightning.pytorch.callbacks",
    "lightning.pytorch.loggers",
    "lightning.pytorch.strategies",
    "torch.optim",
    "torch.optim.lr_scheduler",
    "torch.nn",
)


def imported(path: str, near: Any = None) -> Any:
    module, _, name = path.rpartition(".")
    if module:
        return _native.call_for_user(getattr, _native.call_for_user(_native.import_module, module), name)
    for home in [near.__module__, *_HOMES] if isinstance(near, type) and not _native.is_modelled(near) else _HOMES:
        kind = getattr(_native.import_module(home), name, None)
        if _native.is_a(kind, type):
            return kind
    _native.give_up(f"which class is called {name} is not followed; give its module too")


def _parameters_of(kind: Any) -> tuple[dict[str, tuple[Any, Any]], bool]:
    """The annotation and the default of each, and whether it may take others."""
    found: dict[str, tuple[Any, Any]] = {}
    if _native.defines(kind, "__dataclass_fields__"):
        hints = typing.get_type_hints(kind)
        return {one.name: (hints[one.name], one.default) for one in inspect.signature(kind).parameters.values()}, False
    for base in kind.__mro__:
        if _native.is_modelled(base):
            is_open = _native.is_modelled(kind.__init__) and not _native.defines(kind, "save_hyperparameters")
            return found, is_open or (bool(found) and base is not object)
        if _native.has_own(base, "__init__"):
            hints, is_inherited = typing.get_type_hints(base.__init__), bool(found)
            parameters = list(inspect.signature(base.__init__).parameters.values())[1:]
            for one in parameters:
                # A subclass may pass these itself.
                if one.kind not in _VARIADIC and one.name not in found:
                    found[one.name] = hints.get(one.name, _EMPTY), _UNFIT if is_inherited else one.default
            if not any([one.kind == inspect.Parameter.VAR_KEYWORD for one in parameters]):
                break
    return found, False


def arguments_for(kind: Any, given: dict[str, Any], key: str, linked: list[str], skipped: int = 0) -> dict[str, Any]:
    """`linked` has the keys that a link will set. The first `skipped` parameters are passed by the caller."""
    parameters, is_open = _parameters_of(kind)
    arguments = {}
    for name, value in given.items():
        if name in parameters:
            hint, default = parameters[name]
            is_unset = default is None and untyped(value) is None
            arguments[name] = None if is_unset else converted(value, hint, f"{key}.{name}", linked, default)
        elif name == REPLACED or (REPLACED in given and not is_open):
            continue
        elif is_open and not parameters:
            arguments[name] = _by_name(name, value, f"{key}.{name}")
        elif is_open or any([other.startswith(name) for other in parameters]):
            _native.give_up(f"whether {kind.__name__} takes the setting {key}.{name} is not followed")
        else:
            refuse(f"there is no setting {key}.{name}, since {kind.__name__} takes no '{name}'")
    for name, (hint, default) in list(parameters.items())[skipped:]:
        if name in arguments or f"{key}.{name}" in linked or default is _UNFIT or not _native.is_known(default):
            continue
        if default is _EMPTY and hint is not _EMPTY and NoneType not in typing.get_args(hint):
            refuse(f"{kind.__name__} needs the setting {key}.{name}")
        arguments[name] = None if default is _EMPTY else default
    return arguments


def _by_name(name: str, value: Any, key: str) -> Any:
    """For a class that is modelled, whose annotations are not the real ones."""
    if name in ("dirpath", "filename", "monitor", "name", "save_dir", "default_root_dir") and isinstance(value, Word):
        return None if value.text == "null" else value.text
    found = untyped(value)
    if name in ("callbacks", "logger") and isinstance(found, (str, list, dict)):
        specs = [subclass(as_group(one), object, key, []) for one in (found if isinstance(found, list) else [found])]
        return specs if isinstance(found, list) else specs[0]
    return tuple(_loosely(found, key)) if name == "betas" else _loosely(found, key)


def subclass(given: dict[str, Any], base: Any, key: str, linked: list[str], skipped: int = 0) -> Namespace:
    if "class_path" not in given and (not isinstance(base, type) or _native.is_modelled(base)):
        refuse(f"the setting {key} needs a class_path")
    kind = imported(untyped(given["class_path"]), base) if "class_path" in given else base
    if not isinstance(kind, type):
        _native.give_up("a class_path that names a function is not modelled")
    if not issubclass(kind, base):
        refuse(f"the setting {key} is a {kind.__name__}, which is not of the kind that it needs")
    settings = {name: value for name, value in given.items() if name not in ("class_path", "dict_kwargs")}
    entries = {
        "class_path": untyped(given.get("class_path", kind.__name__)),
        "init_args": Namespace(arguments_for(kind, settings, key, linked, skipped)),
    }
    if "dict_kwargs" in given:
        entries["dict_kwargs"] = _loosely(given["dict_kwargs"], key)
    return Namespace(entries, partial(partial, kind) if skipped else kind)


def _loosely(value: Any, key: str) -> Any:
    value = untyped(value)
    if isinstance(value, list):
        return [_loosely(item, key) for item in value]
    if not isinstance(value, dict):
        return value
    if "class_path" in value:
        return subclass(as_group(value), object, key, [])
    return {name: _loosely(item, f"{key}.{name}") for name, item in value.items()}


def converted(value: Any, hint: Any, key: str, linked: list[str], default: Any = None) -> Any:
    if hint is _EMPTY and type(default) in (bool, int, float, str, tuple):
        result = _fitted(value, type(default), key, linked)
        return _loosely(value, key) if result is _UNFIT else result
    result = _fitted(value, hint, key, linked)
    if result is _UNFIT:
        name = hint.__name__ if isinstance(hint, type) else str(hint).replace("typing.", "")
        refuse(f"the setting {key} is {untyped(value)!r}, and must be of the type {name}")
    return result


def _fitted(given: Any, hint: Any, key: str, linked: list[str]) -> Any:
    origin, parts, value = typing.get_origin(hint) or hint, typing.get_args(hint), untyped(given)
    if hint is _EMPTY or hint is Any:
        return _loosely(value, key)
    if origin is typing.Union or origin is UnionType:
        if value is None and NoneType in parts:
            return None
        for part in [part for part in parts if part is not str] + [part for part in parts if part is str]:
            is_name = str in parts and isinstance(value, str) and isinstance(part, type) and not issubclass(part, Enum)
            result = _UNFIT if is_name and part is not str else _fitted(given, part, key, linked)
            if result is not _UNFIT:
                return result
        return _UNFIT
    if hint is str:
        return given.text if isinstance(given, Word) else given if isinstance(given, str) else _UNFIT
    if origin is typing.Literal:
        return value if value in parts else _UNFIT
    if value is None or hint is NoneType:
        return None if value is None and hint is NoneType else _UNFIT
    if hint in (bool, int, float):
        return _number(value, hint)
    if origin in _SEQUENCES:
        return _sequence(value, origin, parts, key) if isinstance(value, (list, tuple)) else _UNFIT
    if origin in (dict, collections.abc.Mapping):
        return _mapping(normalised(value), parts, key) if isinstance(value, dict) else _UNFIT
    return _object(value, origin, parts, key, linked)


def _number(value: Any, kind: type) -> Any:
    value = untyped(Word(value)) if isinstance(value, str) else value
    if type(value) is kind:
        return value
    return float(value) if kind is float and type(value) is int else _UNFIT


def _sequence(items: Any, origin: Any, parts: tuple[Any, ...], key: str) -> Any:
    is_fixed = origin is tuple and parts and parts[-1] is not ...
    if is_fixed and len(parts) != len(items):
        return _UNFIT
    hints = parts if is_fixed else [parts[0] if parts else Any] * len(items)
    fitted = [_fitted(item, hint, key, []) for item, hint in zip(items, hints, strict=True)]
    if any([item is _UNFIT for item in fitted]):
        return _UNFIT
    return origin(fitted) if origin in (set, tuple) else fitted


def _mapping(entries: dict[Any, Any], parts: tuple[Any, ...], key: str) -> Any:
    if "class_path" in entries:
        arguments = {name: _loosely(item, key) for name, item in entries.items() if name != "class_path"}
        return {"class_path": untyped(entries["class_path"]), "init_args": arguments}
    fitted = {name: _fitted(item, parts[1] if parts else Any, f"{key}.{name}", []) for name, item in entries.items()}
    return _UNFIT if any([item is _UNFIT for item in fitted.values()]) else fitted


def _object(value: Any, origin: Any, parts: tuple[Any, ...], key: str, linked: list[str]) -> Any:
    if not isinstance(value, (str, dict)):
        return _UNFIT if isinstance(value, (int, float, list)) else value
    if origin is type and isinstance(value, str):
        return imported(value)
    if origin is collections.abc.Callable:
        taken = len(parts[0]) if parts and isinstance(parts[0], list) else 0
        if isinstance(value, str) and not isinstance(imported(value), type):
            return imported(value)
        return subclass(as_group(value), object, key, linked, taken)
    if not isinstance(origin, type):
        _native.give_up(f"the type of the setting {key} is not modelled")
    if issubclass(origin, Enum):
        return origin[value] if isinstance(value, str) and value in origin.__members__ else _UNFIT
    if _native.defines(origin, "__fspath__"):
        return _native.call_for_user(origin, value) if isinstance(value, str) else _UNFIT
    if _native.defines(origin, "__dataclass_fields__"):
        return Namespace(arguments_for(origin, as_group(value), key, linked), origin)
    return subclass(as_group(value), origin, key, linked)
