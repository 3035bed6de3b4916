"""Merging one config into another, and setting the value at a dotted key."""

from typing import Any

import _native

from ._building import hints_of, is_dict, is_list, made, prototype, storable
from ._references import key_for, resolved_if_possible, steps_of, stored_at
from .base import ABSENT, MISSING, Container, is_a, is_absent, is_interpolation, is_missing, is_none
from .dictconfig import DictConfig
from .errors import ConfigAttributeError, ConfigKeyError, ConfigTypeError, ValidationError


def as_config(value: Any, flags: Any = None) -> Any:
    if is_a(value, Container):
        return value
    if value is None or isinstance(value, (str, int, float)):
        raise ValueError(f"a config, a dict, a list or a dataclass is needed, and not {value!r}")
    return made(value, None, flags)


def merge_with(target: Any, other: Any) -> None:
    _merge(target, as_config(other, {"allow_objects": True} if target._get_flag("allow_objects") else None))


def _merge(target: Any, source: Any) -> None:
    if is_a(target, DictConfig) != is_a(source, DictConfig):
        raise ConfigTypeError(f"a list and a dict cannot be merged, at '{target._get_full_key(None)}'")
    _merge_dicts(target, source) if is_a(target, DictConfig) else _replace_items(target, source)
    if source._flags:
        _native.set_own(target, "_flags", target._flags | source._flags)


def _replace_items(target: Any, source: Any) -> None:
    def completed(item: Any) -> Any:
        if hint is None or not hint.is_schema or not is_a(item, DictConfig):
            return storable(target, None, item, hint)
        whole = prototype(target, hint)
        _merge(whole, item)
        return whole

    hint = target._element
    if len(source._content) > 0:
        target._require_writable()
    _native.set_own(
        target, "_content", _native.with_origin([completed(item) for item in source._content], source._content)
    )


def _merge_dicts(target: Any, source: Any) -> None:
    schema = source._schema
    if schema is not None and target._schema is not None and not issubclass(schema, target._schema):
        names = f"{schema.__name__} is no subclass of {target._schema.__name__}"
        raise ValidationError(f"'{target._get_full_key(None)}' cannot be merged, as {names}")
    for key, value in [*source._content.items()]:
        if is_interpolation(value) and _is_unset_container(target, key):
            source._resolved(key, value)  # OmegaConf asks whether it is None, which may raise.
        _merge_entry(target, target._checked(key), value, source._hint(key), schema is not None)
    if schema is not None:
        _native.set_own(target, "_schema", schema)


def _is_unset_container(target: Any, key: Any) -> bool:
    hint = target._hint(key)
    return hint is not None and hint.is_container and is_none(target._content.get(key, ABSENT))


def _base_for(target: Any, key: Any, value: Any) -> Any:
    """What a container, or a missing value, is merged into."""
    old, hint = target._content.get(key, ABSENT), target._hint(key)
    if is_interpolation(old):
        referred = resolved_if_possible(target, key, old)
        if is_a(referred, Container):
            target[key] = referred
            return target._content[key]
    if is_a(old, Container) or is_missing(value) or hint is None or not hint.is_container:
        return old
    target._set(key, MISSING, ConfigKeyError)
    target._content[key] = prototype(target, hint)
    return target._content[key]


def _adopt(target: Any, key: Any, hint: Any) -> None:
    """Gives an untyped value the type of the field that is merged into it."""
    target._set_hint(key, hint)
    value = target._content[key]
    if not hint.is_schema or not is_a(value, DictConfig):
        target._content[key] = storable(target, key, value, hint)
    elif value._schema is None:
        for name, inner in hints_of(hint.kind, True).items():
            _merge_entry(value, name, MISSING, inner, True)
        _native.set_own(value, "_schema", hint.kind)


def _merge_entry(target: Any, key: Any, value: Any, hint: Any, may_add: bool) -> None:
    if may_add and key not in target._content:
        target._require_writable(key)
        target._content[key] = MISSING
    is_container = is_a(value, Container)
    old = _base_for(target, key, value) if is_container or is_missing(value) else target._content.get(key, ABSENT)
    if is_container and is_a(old, Container):
        _merge(old, value)
    elif is_absent(old) or not is_missing(value):
        is_typed_reference = is_interpolation(value) and hint is not None and hint.is_container
        if is_a(old, DictConfig) and old._schema is not None and not is_none(value) and not is_typed_reference:
            raise ValidationError(f"'{target._get_full_key(key)}' is a {old._schema.__name__}, and cannot be {value!r}")
        target._set(key, value, ConfigKeyError)
    if hint is not None and target._hint(key) is None:
        _adopt(target, key, hint)


def _key_in(config: Any, step: str) -> Any:
    key = key_for(config, step)
    if key is None:
        raise TypeError(f"'{config._get_full_key(None)}' is a list, and '{step}' is no index")
    return key


def _put(config: Any, key: Any, value: Any, merges: bool, is_forced: bool, refusal: Any) -> None:
    struct = config._get_node_flag("struct")
    if is_forced:
        config._set_flag("struct", False)
    old = stored_at(config, key)
    if merges and (is_a(value, Container) or is_dict(value) or is_list(value)):
        hint = config._hint(key)
        if is_a(config, DictConfig) and hint is not None and hint.is_container and not is_absent(old):
            old = _base_for(config, key, value)
        merges = is_a(old, Container)
    else:
        merges = False
    if merges:
        merge_with(old, value)
    elif is_a(config, DictConfig):
        config._set(key, value, refusal)
    else:
        config[key] = value
    if is_forced:
        config._set_flag("struct", struct)


def update(config: Any, path: str, value: Any, merges: bool = True, is_forced: bool = False) -> None:
    *steps, last = steps_of(path)
    for step in steps:
        key = _key_in(config, step)
        hint = config._hint(key)
        if not is_a(stored_at(config, key), Container) and (hint is None or not hint.is_container):
            _put(config, key, {}, False, is_forced, ConfigKeyError)
        config = config[key]
        if config is None:
            raise AssertionError(f"'{path}' leads through None")
    _put(config, _key_in(config, last), value, merges, is_forced, ConfigAttributeError)
