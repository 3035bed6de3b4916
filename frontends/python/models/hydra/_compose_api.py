"""`initialize` and `compose`, with which a program composes a config without running a job."""

import os
from typing import Any

import _native

from ._composition import UNSTATED, Session, version_for
from ._grammar import parse
from ._jobs import folder_beside, job_name_of, refuse_sweeps
from ._sources import folder_of
from .core.global_hydra import GlobalHydra
from .errors import HydraException


class _Initialized:
    def _start(self, folders: list[Any], job_name: str, version: tuple[int, int]) -> None:
        GlobalHydra().initialize(Session(folders, job_name, version))

    def __enter__(self) -> None:
        pass

    def __exit__(self, *details: Any) -> None:
        GlobalHydra().clear()


class initialize(_Initialized):
    def __init__(self, config_path: Any = UNSTATED, job_name: Any = None, *, version_base: Any = UNSTATED) -> None:
        version, module = version_for(version_base), _native.callers_module()
        if config_path is UNSTATED:
            config_path = "." if version < (1, 2) else None
        if config_path is not None and os.path.isabs(config_path):
            raise HydraException("initialize() takes a relative config_path")
        self._start(folder_beside(module, config_path), job_name or job_name_of(module), version)


class initialize_config_dir(_Initialized):
    def __init__(self, config_dir: str, job_name: str = "app", version_base: Any = UNSTATED) -> None:
        if not os.path.isabs(config_dir):
            raise HydraException("initialize_config_dir() takes an absolute config_dir")
        self._start([os.fspath(config_dir)], job_name, version_for(version_base))


class initialize_config_module(_Initialized):
    def __init__(self, config_module: str, job_name: str = "app", version_base: Any = UNSTATED) -> None:
        self._start([folder_of(f"pkg://{config_module}")], job_name, version_for(version_base))


def compose(config_name: Any = None, overrides: Any = None, return_hydra_config: bool = False) -> Any:
    session = GlobalHydra()._current
    if session is None:
        if _native.may_lack_registration():
            _native.give_up("code that was not followed may have initialized Hydra")
        raise AssertionError("compose() needs hydra.main or hydra.initialize first")
    parsed = [parse(word) for word in overrides or []]
    refuse_sweeps(parsed)
    config = session.compose(config_name, parsed)
    if not return_hydra_config:
        config._remove("hydra")
    return config
