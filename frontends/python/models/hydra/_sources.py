"""Where configs come from: Hydra itself, the folders of the search path, and the ConfigStore."""

import os
import sys
from typing import Any

import _filesystem as files
import _native
from omegaconf import OmegaConf

from . import conf
from .core.config_store import stored
from .errors import ConfigCompositionException, MissingConfigException

_building = _native.import_module("omegaconf._building")
_PLUGIN_GROUPS = ("hydra/launcher/", "hydra/sweeper/")


def is_plugins(path: str) -> bool:
    return path.startswith(_PLUGIN_GROUPS)


def _is_folder(path: str) -> bool:
    return bool(files.is_folder(files.find(files.place_of(path))))


def is_file(path: str) -> bool:
    node = files.find(files.place_of(path))
    return not files.is_missing(node) and not files.is_folder(node)


def folder_of(entry: str) -> Any:
    """For an entry of the search path. None for a package that we do not find."""
    if not entry.startswith("pkg://"):
        return os.path.abspath(entry.removeprefix("file://"))
    name = entry.removeprefix("pkg://").replace(".", "/")
    folders = [os.path.abspath(f"{root or '.'}/{name}") for root in sys.path]
    return next((folder for folder in folders if _is_folder(folder)), None)


class Sources:
    def __init__(self, folders: list[Any], is_legacy: bool) -> None:
        self.folders, self.is_legacy = [folder for folder in folders if folder is not None], is_legacy
        self._is_partial = None in folders
        self._loaded: dict[str, Any] = {}

    def add(self, entry: str) -> None:
        if entry.startswith("pkg://hydra") and not entry.startswith("pkg://hydra_"):
            return
        folder = folder_of(entry)
        self._is_partial = self._is_partial or folder is None or _native.disk_entry(files.place_of(folder)) == "unseen"
        self.folders += [] if folder is None else [folder]

    def _file_name(self, path: str) -> str:
        return path if path.endswith((".yaml", ".yml") if self.is_legacy else ".yaml") else f"{path}.yaml"

    def _is_on_disk(self, group: str) -> bool:
        return any([_is_folder(f"{folder}/{group}") for folder in self.folders])

    def _registered(self) -> list[str]:
        return [*[f"hydra/{path}.yaml" for path in conf.OPTIONS], *stored]

    def has_group(self, group: str) -> bool:
        if is_plugins(group) or group == "hydra/callbacks":
            return True
        return any([path.startswith(f"{group}/") for path in self._registered()]) or self._is_on_disk(group)

    def options_of(self, group: str) -> list[str]:
        names = [path.removeprefix(f"{group}/") for path in self._registered() if path.startswith(f"{group}/")]
        for folder in self.folders:
            names += files.known_names(files.place_of(f"{folder}/{group}"))
        return sorted({name.removesuffix(".yaml") for name in names if name.endswith(".yaml") and "/" not in name})

    def find(self, path: str) -> Any:
        """The config and its package header, or None."""
        name = self._file_name(path)
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def _load(self, name: str) -> Any:
        own = name.removeprefix("hydra/").removesuffix(".yaml") if name.startswith("hydra/") else ""
        places = [f"{folder}/{name}" for folder in self.folders if is_file(f"{folder}/{name}")]
        if own in conf.OPTIONS and not (places and own.endswith("/colorlog")):
            return OmegaConf.create(conf.OPTIONS[own]), "hydra" if own == "output/default" else None
        if places:
            config, header = _read(places[0])
            return (_with_schema(name, config) if name in stored else config), header
        if name in stored:
            return stored[name][0].copy(), stored[name][1]
        if is_plugins(name):
            _native.assuming(f"a plugin of Hydra's brings {name.removesuffix('.yaml')}, and takes its settings")
            return OmegaConf.create({"_target_": name.removesuffix(".yaml")}, flags={"struct": False}), None
        return None

    def _places_beyond_git(self, path: str) -> list[str]:
        places = [files.place_of(f"{folder}/{self._file_name(path)}") for folder in self.folders]
        return [place for place in places if files._is_beyond_git(place)]

    def pass_over(self, path: str) -> None:
        """For an optional config that is not there."""
        for place in self._places_beyond_git(path):
            _native.assuming(f"{_native.shown_path(place)} does not exist")
        if self._is_partial:
            _native.assuming(f"no package on Hydra's search path has {path}")

    def absence_of(self, path: str, group: str, parent: str) -> Exception:
        is_at_home = self._is_on_disk(group) and not group.startswith("hydra/")
        may_be_stored = (
            _native.may_have_happened("a config is stored") if is_at_home else _native.may_lack_registration()
        )
        has_plugin = any([_is_folder(f"{root or '.'}/hydra_plugins") for root in sys.path[:1]])
        if (
            may_be_stored
            or has_plugin
            or self._is_partial
            or group.startswith("hydra/")
            or self._places_beyond_git(path)
        ):
            _native.guess(f"Hydra may find the config '{path}' where the job runs")
        options = self.options_of(group) if group else []
        message = f"Hydra cannot find the config '{path}'" + (f", which '{parent}' brings in" if parent else "")
        return MissingConfigException(message + (f"; '{group}' has {', '.join(options)}" if options else ""))


def _read(place: str) -> tuple[Any, Any]:
    with open(place, encoding="utf-8") as file:
        text = file.read()
    content = _building.parsed_yaml(text, _native.shown_path(files.place_of(place)))
    return OmegaConf.create({} if content is None else content), _native.package_header(text[:512])


def _with_schema(name: str, config: Any) -> Any:
    """A file is checked against a stored config of the same name, but for the settings of Hydra's in it."""
    schema = stored[name][0]
    if "defaults" in schema:
        raise ConfigCompositionException(f"'{name}' is both a file and a stored config with a defaults list")
    apart = {key: config._content.pop(key) for key in ("hydra",) if key in config and key not in schema}
    merged: Any = OmegaConf.merge(schema, config)
    for key, value in apart.items():
        merged._content[key] = value._copy_under(merged)
    return merged
