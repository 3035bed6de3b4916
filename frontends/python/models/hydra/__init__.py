"""Hydra 1.3."""

from typing import Any

import _native

__version__ = "1.3.2"
_HOMES = {
    "main": "_jobs",
    "compose": "_compose_api",
    "initialize": "_compose_api",
    "initialize_config_dir": "_compose_api",
    "initialize_config_module": "_compose_api",
    "MissingConfigException": "errors",
    "TaskFunction": "types",
}


def __getattr__(name: str) -> Any:
    """A script that only instantiates needs none of the rest."""
    if name not in _HOMES:
        return _native.unmodelled(f"hydra.{name}")
    return getattr(_native.import_module(f"hydra.{_HOMES[name]}"), name)
