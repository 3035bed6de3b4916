"""Subcommands that are given as a dict."""

from typing import Annotated, Any

import _native

from . import conf


class Commands:
    """Stands for the union of some types or functions, each under a name."""

    _is_frozen = True

    def __init__(self, options: list[Any]) -> None:
        self.options = options


def subcommand_cli_from_dict(subcommands: dict[str, Any], **options: Any) -> Any:
    named = [Annotated[target, conf.subcommand(name)] for name, target in subcommands.items()]
    return _native.import_module("tyro").cli(Commands(named), **options)


def overridable_config_cli(configs: dict[str, tuple[str, Any]], **options: Any) -> Any:
    named = [Annotated[type(config), conf.subcommand(name, default=config)] for name, (_, config) in configs.items()]
    return _native.import_module("tyro").cli(Commands(named), **options)


def set_accent_color(accent_color: str | None) -> None:
    pass
