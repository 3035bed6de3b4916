"""Merges the configs of a defaults list, applies the overrides of values, and fills in the `hydra` node."""

import os
import time
from typing import Any

import _native
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import ConfigAttributeError, ConfigKeyError, OmegaConfBaseException

from . import __version__
from ._defaults import Plan
from ._releases import RELEASE, series_of
from ._sources import Sources
from .core.hydra_config import HydraConfig
from .errors import ConfigCompositionException, HydraException

_base = _native.import_module("omegaconf.base")
UNSTATED = _base.ABSENT


def version_for(version_base: Any) -> tuple[int, int]:
    """A program that states none may be written for a release before 1.1, which composes otherwise."""
    if _base.is_absent(version_base):
        if RELEASE is None:
            _native.assuming("Hydra is release 1.1 or later")
        elif RELEASE < (1, 1):
            _native.give_up("Hydra before release 1.1 is not modelled")
        return 1, 1
    version = series_of(version_base or __version__)
    if version < (1, 1):
        raise HydraException("version_base must be at least 1.1")
    return version


def _register_resolvers() -> None:
    versions = {"major": "3", "minor": "3.12", "micro": _native.unknown_text("the version of Python")}
    register = OmegaConf.register_new_resolver
    register("now", lambda pattern: time.strftime(pattern), replace=True)
    register("hydra", lambda path: OmegaConf.select(HydraConfig.get(), path), replace=True)
    register("python_version", lambda level="minor": versions.get(level), replace=True)


class Session:
    """What `hydra.main` or `initialize` sets up."""

    _is_frozen = True

    def __init__(self, folders: list[Any], job_name: str, version: tuple[int, int]) -> None:
        self._folders, self._job_name, self._version = folders, job_name, version
        self.is_legacy = version < (1, 2)
        _register_resolvers()

    def sources_for(self, name: Any, overrides: list[Any]) -> Sources:
        sources = Sources(self._folders, self.is_legacy)
        primary = None if name is None else sources.find(name)
        if primary is not None and not isinstance(primary[0], DictConfig):
            raise ConfigCompositionException(f"the primary config '{name}' is a list, and must be a dict")
        given = [override.value for override in overrides if _native.is_text(override.key, "hydra.searchpath")]
        listed = None if primary is None else OmegaConf.select(primary[0], "hydra.searchpath")
        for entry in given[0] if given else listed or []:
            sources.add(entry)
        return sources

    def compose(self, name: Any, overrides: list[Any], may_sweep: bool = False) -> Any:
        """With `may_sweep`, a group may be left without an option if the config or the overrides ask for a sweep."""
        sources = self.sources_for(name, overrides)
        plan = Plan(sources, [override for override in overrides if not override.is_sweep()], name)
        config = DictConfig({})
        for package, layer, entry in plan.layers:
            _merge_layer(config, package, layer, entry)
        _drop_defaults(config)
        if plan.unchosen and not (may_sweep and _asks_for_sweep(config, overrides)):
            key, options = plan.unchosen[0].key(self.is_legacy), ", ".join(sources.options_of(plan.unchosen[0].group))
            raise _base.lacking(ConfigCompositionException, f"the group '{key}' needs an option, one of {options}")
        OmegaConf.set_struct(config, True)
        OmegaConf.set_readonly(config.hydra, False)
        for override in plan.value_overrides:
            _apply(override, config)
        self._describe(config.hydra, name, overrides, plan.choices)
        return config

    def _describe(self, node: Any, name: Any, overrides: list[Any], choices: dict[str, Any]) -> None:
        tasks, job, runtime = [one for one in overrides if not one.is_hydras()], node.job, node.runtime
        node.overrides.hydra = [one.word for one in overrides if one.is_hydras()]
        node.overrides.task = [one.word for one in tasks]
        runtime.choices = choices
        runtime.version, runtime.version_base = __version__, "{}.{}".format(*self._version)
        runtime.cwd = os.getcwd()
        runtime._content["config_sources"] = _native.unmodelled("the list of Hydra's sources")
        job.env_set = {**job.env_set, **{key: os.environ[key] for key in job.env_copy}}
        job.name, job.config_name = job.get("name", self._job_name), name
        style = job.config.override_dirname
        words = sorted([one for one in tasks if one.key not in style.exclude_keys], key=_head_of)
        job._content["override_dirname"] = style.item_sep.join([one.word for one in words]).replace("=", style.kv_sep)


def _head_of(override: Any) -> str:
    return f"{override.prefix}{override.target}="


def _asks_for_sweep(config: Any, overrides: list[Any]) -> bool:
    modes = [override.value for override in overrides if _native.is_text(override.key, "hydra.mode")]
    return "MULTIRUN" in str(modes[-1] if modes else config.hydra.mode)


def _merge_layer(config: Any, package: str, layer: Any, entry: Any) -> None:
    is_dict = isinstance(layer, DictConfig)
    if is_dict and layer._schema is None and "defaults" in layer._content:
        layer = layer.copy()
        layer._remove("defaults")
    elif is_dict and "defaults" in layer._content:
        # A field's class brings the list back, so it stays until all is merged.
        layer._set_flag("has_defaults", True)
    for key in package.split(".")[::-1] if package else []:
        layer = {key: layer}
    try:
        config.merge_with(layer)
    except OmegaConfBaseException as error:
        _native.raise_in_place_of(ConfigCompositionException(f"'{entry.path()}' cannot be merged in: {error}"), error)


def _drop_defaults(config: Any) -> None:
    if config._get_node_flag("has_defaults"):
        config._set_flag("has_defaults", None)
        config._remove("defaults")
    for value in config._content.values():
        if _native.is_a(value, DictConfig):
            _drop_defaults(value)


def _apply(override: Any, config: Any) -> None:
    word, key, value = override.word, override.key, override.value
    if override.package is not None:
        raise ConfigCompositionException(f"'{word}' is about the group '{key}', and there is no such group")
    try:
        if override.prefix == "~":
            _delete(word, key, value, config)
            return
        if override.prefix == "+" and OmegaConf.select(config, key) is not None and not isinstance(value, (dict, list)):
            raise ConfigCompositionException(f"'{word}' adds a key that the config has; leave out the +, or write ++")
        OmegaConf.update(config, key, value, force_add=override.prefix != "")
    except OmegaConfBaseException as error:
        is_new = not override.prefix and isinstance(error, (ConfigAttributeError, ConfigKeyError))
        cause = f"sets a key that the config does not have; +{word} adds it" if is_new else f"is refused: {error}"
        _native.raise_in_place_of(ConfigCompositionException(f"'{word}' {cause}"), error)


def _delete(word: str, key: str, value: Any, config: Any) -> None:
    present = OmegaConf.select(config, key)
    if present is None:
        raise ConfigCompositionException(f"'{word}' deletes a key that has no value")
    if value is not None and value != present:
        raise ConfigCompositionException(f"'{word}' deletes a key whose value is {present}")
    path, _, last = key.rpartition(".")
    owner = OmegaConf.select(config, path)
    if not isinstance(owner, DictConfig):
        _native.guess("a later Hydra may delete an item of a list")
        raise ConfigCompositionException(f"'{word}' deletes an item of a list")
    OmegaConf.set_struct(config, False)
    del owner[last]
    OmegaConf.set_struct(config, True)
