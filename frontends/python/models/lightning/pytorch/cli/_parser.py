"""jsonargparse's parser, as Lightning sets it up."""

import os
from typing import Any

import _native
import torch

from ..callbacks import Callback
from ..core import mixins
from ._namespace import Namespace, arguments_of, instantiated, plain
from ._settings import Word, as_group, interpolated, normalised, put, read_file, refuse, untyped
from ._types import arguments_for, converted, subclass

_COSMETIC = ("description", "dump_header", "env_prefix", "epilog", "error_handler", "logger", "prog", "version")


class _Group:
    """The settings under one key, which make an object."""

    def __init__(self, kind: Any, is_base: bool, is_required: bool = False, is_made: bool = True) -> None:
        self.kind, self.is_base, self.is_required, self.is_made = kind, is_base, is_required, is_made


def _short(key: str) -> str:
    return key.replace(".init_args.", ".")


class LightningArgumentParser:
    def __init__(
        self,
        default_config_files: Any = None,
        parser_mode: str = "yaml",
        default_env: bool = False,
        **options: Any,
    ) -> None:
        unfollowed = [name for name in options if name not in _COSMETIC]
        if unfollowed or parser_mode not in ("yaml", "omegaconf"):
            _native.give_up(f"the parser's {unfollowed[0] if unfollowed else 'mode'} is not modelled")
        if default_env and any([name.startswith(b"PL_") for name in _native.import_module("posix").environ]):
            _native.give_up("settings that come from the environment are not modelled")
        self.default_config_files, self._interpolates = list(default_config_files or ()), parser_mode == "omegaconf"
        self.callback_keys: list[str] = []
        self._groups: dict[str, _Group] = {}
        self._options: dict[str, tuple[Any, Any, bool]] = {}
        self._flags: list[str] = []
        self._links: list[tuple[list[str], str, Any, str]] = []
        self._settings: dict[str, Any] = {}
        self._optimizers: dict[str, Any] = {}
        self._lr_schedulers: dict[str, Any] = {}

    def add_argument(
        self, *names: str, type: Any = None, default: Any = None, required: bool = False, **options: Any
    ) -> None:
        action = options.pop("action", None)
        if (
            len(names) != 1
            or not names[0].startswith("--")
            or action not in (None, "store_true")
            or set(options) - {"help"}
        ):
            _native.give_up(f"an option such as {names[0]} is not modelled for LightningCLI")
        key = names[0][2:].replace("-", "_")
        self._options[key] = (bool, False, False) if action else (type or str, default, required)
        if action:
            self._flags.append(key)

    def add_class_arguments(self, theclass: Any, nested_key: str, instantiate: bool = True) -> None:
        self._groups[nested_key] = _Group(theclass, False, is_made=instantiate)

    def add_subclass_arguments(self, baseclass: Any, nested_key: str, required: bool = False) -> None:
        self._groups[nested_key] = _Group(baseclass, True, required)

    def add_lightning_class_args(
        self, lightning_class: Any, nested_key: str, subclass_mode: bool = False, required: bool = True
    ) -> None:
        if not isinstance(lightning_class, type):
            _native.give_up("a function in place of a class is not modelled for LightningCLI")
        if issubclass(lightning_class, Callback):
            self.callback_keys.append(nested_key)
        self._groups[nested_key] = _Group(lightning_class, subclass_mode, required, nested_key != "trainer")

    def _add_unmade(self, kind: Any, key: str, link_to: str, automatic: dict[str, Any]) -> None:
        self._groups[key] = _Group(kind, isinstance(kind, tuple), is_made=False)
        automatic[key] = link_to
        if link_to != "AUTOMATIC":
            _native.give_up("linking an optimizer or a scheduler to an argument is not modelled")

    def add_optimizer_args(
        self, optimizer_class: Any = (torch.optim.Optimizer,), nested_key: str = "optimizer", link_to: str = "AUTOMATIC"
    ) -> None:
        self._add_unmade(optimizer_class, nested_key, link_to, self._optimizers)

    def add_lr_scheduler_args(
        self, lr_scheduler_class: Any = (object,), nested_key: str = "lr_scheduler", link_to: str = "AUTOMATIC"
    ) -> None:
        self._add_unmade(lr_scheduler_class, nested_key, link_to, self._lr_schedulers)

    def link_arguments(self, source: Any, target: str, compute_fn: Any = None, apply_on: str = "parse") -> None:
        self._links.append(([source] if isinstance(source, str) else list(source), target, compute_fn, apply_on))

    def set_defaults(self, *given: dict[str, Any], **more: Any) -> None:
        for defaults in (*given, more):
            for key, value in defaults.items():
                put(self._settings, key.split("."), value)

    def _nn_take(self, settings: Any) -> None:
        if not isinstance(settings, dict):
            refuse(f"a config must be a mapping, and this is a {type(settings).__name__}")
        settings = interpolated(settings, normalised(settings)) if self._interpolates else settings
        for key, value in settings.items():
            put(self._settings, key.split("."), value)

    def _nn_take_default_files(self) -> None:
        for path in self.default_config_files:
            if "*" in str(path):
                _native.give_up("a pattern among default_config_files is not modelled")
            if os.path.isfile(path):
                self._nn_take(read_file(path))

    def _nn_take_words(self, words: list[str]) -> None:
        while words:
            option, equals, text = words[0].partition("=")
            key, words = option.lstrip("-"), words[1:]
            if not option.startswith("-"):
                refuse(f"the argument {option} is no option")
            if key in ("h", "help", "print_config") or key.endswith(".help"):
                raise SystemExit(0)
            key = key.replace("-", "_") if key.replace("-", "_") in self._options else key
            if key in self._flags:
                text = "true"
            elif not equals:
                if not words or words[0].startswith("--"):
                    refuse(f"the option {option} needs a value")
                text, words = words[0], words[1:]
            if key in ("c", "config"):
                self._nn_take(Word(text).value() if text.startswith("{") else read_file(text))
            elif any([key == target and "init_args" not in key for _, target, _, _ in self._links]):
                refuse(f"the option {option} cannot be given, since a link sets it")
            else:
                put(self._settings, key.split("."), Word(text))

    def _nn_config(self) -> Namespace:
        known = [*self._groups, *self._options]
        for key in self._settings:
            if key not in known:
                if any([name.startswith(key) for name in known]):
                    _native.give_up(f"whether '{key}' stands for another setting is not followed")
                refuse(f"there is no setting '{key}'; there are {', '.join(known)}")
        linked = [_short(target) for _, target, _, _ in self._links]
        config = Namespace({key: self._group_of(key, group, linked) for key, group in self._groups.items()})
        for key, (hint, default, is_required) in self._options.items():
            if is_required and key not in self._settings:
                refuse(f"the option --{key} is required")
            config[key] = converted(self._settings[key], hint, key, linked) if key in self._settings else default
        for sources, target, function, when in self._links:
            if when == "parse":
                _apply(config, [config[source] for source in sources], target, function)
        return config

    def _group_of(self, key: str, group: _Group, linked: list[str]) -> Any:
        given, skipped = as_group(self._settings.get(key)), int(key in self._optimizers or key in self._lr_schedulers)
        if not group.is_base:
            return Namespace(arguments_for(group.kind, given, key, linked, skipped), group.kind)
        if untyped(self._settings.get(key)) is None and not (group.is_required and key == "model"):
            return None
        return subclass(given, group.kind, key, linked, skipped)

    def _nn_instantiate(self, config: Namespace) -> Namespace:
        """Each group is made after those that its links read."""
        made = dict(config._nn_entries)
        waiting = [key for key, group in self._groups.items() if made[key] is not None]

        def make(key: str) -> None:
            waiting.remove(key)
            for sources, target, function, when in self._links:
                if when == "instantiate" and target.partition(".")[0] == key:
                    for needed in [source.partition(".")[0] for source in sources]:
                        if needed in waiting:
                            make(needed)
                    _apply(config, [_attribute(made, source) for source in sources], target, function)
            spec = config[key]
            if not self._groups[key].is_made:
                made[key] = Namespace(arguments_of(spec), spec._nn_maker)
            elif key in ("model", "data"):
                arguments = arguments_of(spec)
                mixins.GIVEN.append(plain(spec.init_args if "class_path" in spec else spec))
                made[key] = _native.call_for_user(spec._nn_maker, **arguments)
                mixins.GIVEN.pop()
            else:
                made[key] = instantiated(spec)

        while waiting:
            make(waiting[0])
        return Namespace(made)


def _attribute(made: dict[str, Any], key: str) -> Any:
    first, *names = key.split(".")
    found = made[first]
    for name in names:
        found = _native.call_for_user(getattr, found, name)
    return found


def _apply(config: Namespace, values: list[Any], target: str, function: Any) -> None:
    config[target] = values[0] if function is None else _native.call_for_user(function, *values)
