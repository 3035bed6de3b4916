"""The functions of the class OmegaConf, and the blocks that change a flag."""

import os
from typing import Any

import _native

from . import _resolvers
from ._building import made, parsed_yaml
from ._exporting import TO_OBJECTS, Export, resolve
from ._hints import schema_of
from ._merging import as_config, merge_with, update
from ._references import resolvers, select, stored_at
from .base import ABSENT, Container, SCMode, is_absent, is_interpolation, is_missing
from .dictconfig import DictConfig
from .errors import InterpolationResolutionError
from .listconfig import ListConfig


def II(interpolation: str) -> Any:
    return "${" + interpolation + "}"


def SI(interpolation: str) -> Any:
    return interpolation


class flag_override:
    def __init__(self, config: Any, names: Any, values: Any) -> None:
        self._config, self._names, self._values = config, [names] if isinstance(names, str) else names, values

    def __enter__(self) -> Any:
        self._before = [self._config._get_node_flag(name) for name in self._names]
        return self._config._set_flag(self._names, self._values)

    def __exit__(self, *details: Any) -> None:
        self._config._set_flag(self._names, self._before)


def open_dict(config: Any) -> flag_override:
    return flag_override(_required(config, AttributeError), "struct", False)


def read_write(config: Any) -> flag_override:
    return flag_override(_required(config, AttributeError), "readonly", False)


def _required(config: Any, refusal: Any = ValueError) -> Any:
    if not isinstance(config, Container):
        raise refusal(f"this needs a config of OmegaConf's, and gets a value of type '{type(config).__name__}'")
    return config


def _is_path(file: Any) -> bool:
    return isinstance(file, (str, os.PathLike))


def _merged_into(target: Any, others: Any) -> Any:
    with read_write(target):
        for other in others:
            merge_with(target, other)
        is_readonly = target._get_flag("readonly")
    return target._set_flag("readonly", True) if is_readonly else target


def _missing_keys(config: Any) -> Any:
    for key in config._keys():
        if is_missing(config._content[key]):
            yield config._get_full_key(key)
        elif isinstance(config[key], Container):
            yield from _missing_keys(config[key])


class OmegaConf:
    @staticmethod
    def create(obj: Any = ABSENT, parent: Any = None, flags: Any = None) -> Any:
        return _resolvers.create({} if is_absent(obj) else obj, parent, flags)

    structured = create

    @staticmethod
    def load(file_: Any) -> Any:
        if _is_path(file_):
            with open(file_, encoding="utf-8") as stream:
                content = parsed_yaml(stream, os.fspath(file_))
        elif hasattr(file_, "read"):
            content = parsed_yaml(file_)
        else:
            raise TypeError(f"load() takes a path or a file, and gets a value of type '{type(file_).__name__}'")
        if isinstance(content, (int, float)):
            raise OSError("a config cannot be a lone number")
        return OmegaConf.create({} if content is None else content)

    @staticmethod
    def save(config: Any, f: Any, resolve: bool = False) -> None:
        text = OmegaConf.to_yaml(config, resolve=resolve)
        if _is_path(f):
            with open(f, "w", encoding="utf-8") as stream:
                stream.write(text)
        else:
            f.write(text)
            f.flush()

    @staticmethod
    def from_dotlist(dotlist: Any) -> Any:
        config = made({})
        config.merge_with_dotlist(dotlist)
        return config

    @staticmethod
    def from_cli(args_list: Any = None) -> Any:
        return OmegaConf.from_dotlist(_native.import_module("sys").argv[1:] if args_list is None else args_list)

    @staticmethod
    def merge(first: Any, *others: Any) -> Any:
        return _merged_into(first.copy() if isinstance(first, Container) else as_config(first), others)

    @staticmethod
    def unsafe_merge(first: Any, *others: Any) -> Any:
        return _merged_into(as_config(first), others)

    @staticmethod
    def masked_copy(conf: Any, keys: Any) -> Any:
        wanted = [keys] if isinstance(keys, str) else keys
        return made({key: value for key, value in _required(conf)._content.items() if key in wanted})

    @staticmethod
    def select(
        cfg: Any,
        key: str,
        *,
        default: Any = None,
        throw_on_resolution_failure: bool = True,
        throw_on_missing: bool = False,
    ) -> Any:
        path = key if key.startswith(".") else f".{key}"
        try:
            return select(_required(cfg, AttributeError), path, default, throw_on_missing)
        except (InterpolationResolutionError, TypeError):
            if throw_on_resolution_failure:
                raise
        return default

    @staticmethod
    def update(cfg: Any, key: str, value: Any = None, *, merge: bool = True, force_add: bool = False) -> None:
        update(cfg, key, value, merge, force_add)

    @staticmethod
    def resolve(cfg: Any) -> None:
        resolve(_required(cfg))

    @staticmethod
    def to_container(
        cfg: Any,
        *,
        resolve: bool = False,
        throw_on_missing: bool = False,
        enum_to_str: bool = False,
        structured_config_mode: Any = SCMode.DICT,
    ) -> Any:
        return Export(resolve, throw_on_missing, enum_to_str, structured_config_mode).of(_required(cfg))

    @staticmethod
    def to_object(cfg: Any) -> Any:
        return TO_OBJECTS.of(_required(cfg))

    @staticmethod
    def to_yaml(cfg: Any, *, resolve: bool = False, sort_keys: bool = False) -> Any:
        return _native.import_module("yaml").dump(Export(resolve, False, True).of(as_config(cfg)), sort_keys=sort_keys)

    @staticmethod
    def missing_keys(cfg: Any) -> set[str]:
        return {*_missing_keys(as_config(cfg))}

    @staticmethod
    def is_missing(cfg: Any, key: Any) -> bool:
        return is_missing(stored_at(cfg, key))

    @staticmethod
    def is_interpolation(node: Any, key: Any = None) -> bool:
        return key is not None and is_interpolation(stored_at(node, key))

    @staticmethod
    def is_config(obj: Any) -> bool:
        return isinstance(obj, Container)

    @staticmethod
    def is_dict(obj: Any) -> bool:
        return isinstance(obj, DictConfig)

    @staticmethod
    def is_list(obj: Any) -> bool:
        return isinstance(obj, ListConfig)

    @staticmethod
    def get_type(obj: Any, key: Any = None) -> Any:
        value = obj if key is None else obj._content[key]
        if isinstance(value, (DictConfig, dict)):
            return (value._schema if isinstance(value, DictConfig) else None) or dict
        if isinstance(value, (ListConfig, list, tuple)):
            return list
        hint = None if key is None else obj._hint(key)
        if (key is None and value is None) or (hint is not None and hint.is_container):
            return None
        return schema_of(value) or (value if isinstance(value, type) else type(value))

    @staticmethod
    def set_struct(conf: Any, value: Any) -> None:
        _required(conf, AttributeError)._set_flag("struct", value)

    @staticmethod
    def is_struct(conf: Any) -> Any:
        return conf._get_flag("struct")

    @staticmethod
    def set_readonly(conf: Any, value: Any) -> None:
        _required(conf, AttributeError)._set_flag("readonly", value)

    @staticmethod
    def is_readonly(conf: Any) -> Any:
        return conf._get_flag("readonly")

    @staticmethod
    def register_new_resolver(name: str, resolver: Any, *, replace: bool = False, use_cache: bool = False) -> None:
        if _native.is_known(resolver) and not callable(resolver):
            raise TypeError("a resolver must be callable")
        if name in resolvers and not replace:
            raise ValueError(f"the resolver '{name}' is registered already")
        _resolvers.register(name, resolver, use_cache)

    @staticmethod
    def register_resolver(name: str, resolver: Any) -> None:
        if name in resolvers:
            raise AssertionError(f"the resolver '{name}' is registered already")
        _resolvers.register_legacy(name, resolver)

    legacy_register_resolver = register_resolver

    @staticmethod
    def has_resolver(name: str) -> bool:
        return name in resolvers

    @staticmethod
    def clear_resolver(name: str) -> bool:
        return resolvers.pop(name, None) is not None

    @staticmethod
    def clear_resolvers() -> None:
        _resolvers.reset()

    @staticmethod
    def clear_cache(conf: Any) -> None:
        _native.set_own(conf, "_cache", None)
