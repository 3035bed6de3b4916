"""From Python's values and from YAML to what a container stores."""

from typing import Any, get_type_hints

import _native

from ._hints import Hint, converted, hint_for, is_scalar, schema_of
from .base import MISSING, Container, is_a, is_interpolation, is_missing, is_none
from .dictconfig import DictConfig
from .errors import GrammarParseError, UnsupportedValueType, ValidationError
from .listconfig import ListConfig


def parsed_yaml(source: Any, name: str = "") -> Any:
    yaml = _native.import_module("yaml")
    value, mistake = yaml._parse(source, yaml.SafeLoader, True)
    if mistake is not None:
        raise yaml.MarkedYAMLError(f"{name}: {mistake}" if name else mistake)
    return value


def parsed_interpolation(text: str, is_argument: bool = False) -> Any:
    expression = _native.parse_interpolation(text, is_argument)
    if expression is None:
        raise GrammarParseError(f"{text!r} is not in the syntax of ${{...}}")
    return expression


def _stands_for(kind: Any, real: type) -> bool:
    return _native.defines(kind, "_stands_for") and kind._stands_for is real


def is_dict(value: Any) -> bool:
    """A subclass is none, but for the sections of a pipeline's config."""
    if not _native.is_known(value):
        return False
    kind = type(value)
    return kind is dict or _native.defines(kind, "_is_section") or _stands_for(kind, dict)


def is_list(value: Any) -> bool:
    return is_a(value, (list, tuple)) and (type(value) in (list, tuple) or _stands_for(type(value), list))


def _default_of(field: Any) -> Any:
    is_unset = _native.import_module("dataclasses")._is_missing
    if not is_unset(field.default):
        return field.default
    return MISSING if is_unset(field.default_factory) else _native.call_for_user(field.default_factory)


def fields_of(schema: Any) -> list[Any]:
    fields = _native.import_module("dataclasses").fields(schema)
    return [field for field in fields if not field.metadata.get("omegaconf_ignore")]


def hints_of(schema: Any, allows_objects: bool) -> dict[str, Any]:
    annotations = get_type_hints(schema)
    return {field.name: hint_for(annotations[field.name], allows_objects) for field in fields_of(schema)}


def _fill_from_schema(config: Any, source: Any, schema: Any) -> None:
    hints = hints_of(schema, bool(config._get_flag("allow_objects")))
    _native.set_own(config, "_hints", hints)
    for field in fields_of(schema):
        value = _default_of(field) if source is schema else getattr(source, field.name)
        config._content[field.name] = storable(config, field.name, value, hints[field.name])
    _native.set_own(config, "_schema", schema)
    if schema.__dataclass_params__.frozen:
        config._set_flag("readonly", True)


def _entries_of(source: Any) -> Any:
    """A reference of a pipeline's config that leads nowhere raises only once it is read."""
    if not is_a(source, dict):
        return source.items()
    return [(key, _native.item(source, key)) for key in _native.own_iter(source)]


def _fill(config: Any, source: Any) -> None:
    if is_a(source, Container):
        if is_a(config, DictConfig):
            _native.set_own(config, "_schema", source._schema)
            _native.set_own(config, "_hints", source._hints)
        source = source._content
    if is_a(config, ListConfig):
        items = [storable(config, None, item, config._element) for item in source]
        _native.set_own(config, "_content", _native.with_origin(items, source))
    elif schema_of(source) is None:
        for key, value in _entries_of(source):
            config._content[config._checked(key)] = storable(config, key, value, config._hint(key))
    else:
        _fill_from_schema(config, source, schema_of(source))


def _blank(config: Any, parent: Any) -> Any:
    _native.set_own(config, "_content", [] if is_a(config, ListConfig) else {})
    _native.set_own(config, "_parent", parent)
    return config


def _suits(kind: Any, source: Any) -> bool:
    if kind is ListConfig:
        return is_a(source, (list, tuple, ListConfig))
    return is_a(source, (dict, DictConfig)) or is_dict(source) or schema_of(source) is not None


def initialize(config: Any, source: Any, parent: Any, flags: Any) -> None:
    kind = ListConfig if is_a(config, ListConfig) else DictConfig
    if not _suits(kind, source):
        if source is None or isinstance(source, str):
            _native.give_up("a config that stands for None, ??? or a reference is not modelled")
        raise ValidationError(f"a {kind.__name__} cannot be made from a {type(source).__name__}")
    _blank(config, parent)
    if flags is not None or is_a(source, Container):
        _native.set_own(config, "_flags", source._flags if flags is None else dict(flags))
    if is_a(source, Container):
        _native.set_own(config, "_element", source._element)
    _fill(config, source)


def made(source: Any, parent: Any = None, flags: Any = None) -> Any:
    """A container for what is no text."""
    if is_list(source) or is_a(source, ListConfig):
        return ListConfig(source, None, parent, flags=flags)
    if is_dict(source) or isinstance(source, DictConfig) or source is None or schema_of(source) is not None:
        return DictConfig(source, None, parent, flags=flags)
    if _native.defines(type(source), "_stands_for"):
        _native.give_up("a config is not modelled for this value")
    raise ValidationError(f"a config cannot be made from a value of type '{type(source).__name__}'")


def _under(parent: Any, kind: Any, source: Any, hint: Any = None) -> Any:
    config = _blank(_native.allocate(kind), parent)
    if hint is not None:
        _native.set_own(config, "_element", hint.element)
        _native.set_own(config, "_key_kind", hint.key_kind)
    _fill(config, source)
    return config


def prototype(parent: Any, hint: Hint) -> Any:
    """What a merge into a field that has no value starts from."""
    if hint.kind is list:
        return _under(parent, ListConfig, [], hint)
    return _under(parent, DictConfig, hint.kind if hint.is_schema else {}, hint)


def _untyped(owner: Any, key: Any, value: Any) -> Any:
    if is_a(value, Container):
        return value._copy_under(owner)
    if is_dict(value) or schema_of(value) is not None:
        return _under(owner, DictConfig, value)
    if is_list(value):
        return _under(owner, ListConfig, value)
    if is_scalar(value) or owner._get_flag("allow_objects"):
        return value
    if _native.defines(type(value), "_stands_for"):
        return _native.unmodelled(f"a {type(value).__name__} in a config")
    kind = "NumPy scalar" if _native.is_numpy(value) else type(value).__name__
    raise UnsupportedValueType(f"'{owner._get_full_key(key)}' cannot hold a {kind}, which is no primitive type")


def _typed_container(owner: Any, value: Any, hint: Hint) -> Any:
    """None if it does not fit."""
    kind = ListConfig if hint.kind is list else DictConfig
    if not _suits(kind, value):
        return None
    schema = value._schema if is_a(value, Container) else schema_of(value)
    if hint.is_schema and (schema is None or not issubclass(schema, hint.kind)):
        return None
    return None if hint.kind is dict and schema is not None else _under(owner, kind, value, hint)


def fitted(owner: Any, key: Any, value: Any, hint: Hint, refusal: Any = ValidationError) -> Any:
    if not _native.is_known(value):
        # A field's type may refuse it.
        return value if _native.is_unknown_text(value) and hint.kind is str else _native.give_up(value)
    if is_none(value) and hint.is_optional:
        return None
    result = None
    if not is_none(value):
        result = _typed_container(owner, value, hint) if hint.is_container else converted(value, hint.kind)
    if is_none(result):
        raise refusal(f"'{owner._get_full_key(key)}' has the type {hint}, and cannot be {value!r}")
    return result


def storable(owner: Any, key: Any, value: Any, hint: Any) -> Any:
    if is_interpolation(value):
        parsed_interpolation(value)
        return value
    if hint is None:
        return _untyped(owner, key, value) if _native.is_known(value) else value
    # OmegaConf lets a config into a list or a dict of scalars.
    if is_a(value, Container) and not hint.is_container and hint is owner._element and not is_a(hint.kind, tuple):
        return value._copy_under(owner)
    return value if is_missing(value) else fitted(owner, key, value, hint)
