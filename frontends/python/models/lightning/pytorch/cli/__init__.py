"""LightningCLI: from the words of the command and its YAML files to a call of the trainer."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

import _native
import torch

from ..._release import require_second_series
from ..._subclasses import ignore, require_followed
from ...fabric.utilities.seed import seed_everything
from ..callbacks import Callback
from ..core import LightningDataModule, LightningModule
from ..trainer import Trainer
from ._namespace import Namespace
from ._parser import LightningArgumentParser as LightningArgumentParser
from ._settings import read_file, refuse
from ._types import imported

ArgsType = Any
OptimizerCallable = Callable[[Iterable[Any]], torch.optim.Optimizer]
LRSchedulerCallable = Callable[[torch.optim.Optimizer], torch.optim.lr_scheduler.LRScheduler]

_OPTIONS: dict[str, dict[str, Any]] = {
    "fit": {},
    "validate": {"verbose": True},
    "test": {"verbose": True},
    "predict": {"return_predictions": None},
}
_UNFOLLOWED = (
    "_add_arguments _instantiate_trainer _prepare_subcommand_kwargs _run_subcommand _set_seed"
    " add_core_arguments_to_parser add_default_arguments_to_parser init_parser parse_arguments setup_parser subcommands"
)


class ReduceLROnPlateau(torch.optim.lr_scheduler.ReduceLROnPlateau):
    def __init__(self, optimizer: Any, monitor: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(optimizer, *args, **kwargs)
        self.monitor = monitor


class SaveConfigCallback(Callback):
    save_config = ignore

    def __init__(
        self,
        parser: Any,
        config: Any,
        config_filename: str = "config.yaml",
        overwrite: bool = False,
        multifile: bool = False,
        save_to_log_dir: bool = True,
    ) -> None:
        self.parser, self.config, self.config_filename = parser, config, config_filename
        self.overwrite, self.multifile, self.save_to_log_dir = overwrite, multifile, save_to_log_dir
        self.already_saved = False

    def setup(self, trainer: Any, pl_module: Any, stage: str) -> None:
        if self.already_saved:
            return
        if self.save_to_log_dir:
            assert trainer.log_dir is not None, "the config is to be saved, and the logger has no save_dir"
            if not self.overwrite and not _native.defines(type(trainer.logger), "_nn_is_local"):
                _native.assuming(f"no earlier run has left its {self.config_filename} in the trainer's folder")
        _native.call_for_user(self.save_config, trainer, pl_module, stage)
        self.already_saved = True


def instantiate_class(args: Any, init: dict[str, Any]) -> Any:
    positional = args if isinstance(args, tuple) else (args,)
    return _native.call_for_user(imported(init["class_path"]), *positional, **init.get("init_args", {}))


def _made_with(spec: Any, first: Any, is_base: bool) -> Any:
    if is_base:
        return _native.call_for_user(spec._nn_maker(**spec._nn_entries), first)
    return _native.call_for_user(spec._nn_maker, first, **spec._nn_entries)


class LightningCLI:
    _nn_trainer_class = Trainer
    add_arguments_to_parser = before_instantiate_classes = after_instantiate_classes = ignore

    def __init__(
        self,
        model_class: Any = None,
        datamodule_class: Any = None,
        save_config_callback: Any = SaveConfigCallback,
        save_config_kwargs: dict[str, Any] | None = None,
        trainer_class: Any = None,
        trainer_defaults: dict[str, Any] | None = None,
        seed_everything_default: Any = True,
        parser_kwargs: dict[str, Any] | None = None,
        subclass_mode_model: bool = False,
        subclass_mode_data: bool = False,
        args: Any = None,
        run: bool = True,
        auto_configure_optimizers: bool = True,
    ) -> None:
        require_second_series()
        require_followed(self, _UNFOLLOWED)
        self.model_class, self.datamodule_class = model_class, datamodule_class
        self.subclass_mode_model = subclass_mode_model or model_class is None
        self.subclass_mode_data = subclass_mode_data or datamodule_class is None
        self.save_config_callback, self.save_config_kwargs = save_config_callback, save_config_kwargs or {}
        self.trainer_class, self.trainer_defaults = trainer_class or self._nn_trainer_class, trainer_defaults or {}
        self.seed_everything_default, self.auto_configure_optimizers = (
            seed_everything_default,
            auto_configure_optimizers,
        )
        self._nn_parse(sys.argv[1:] if args is None else args, run, parser_kwargs or {})
        seed = self._get(self.config, "seed_everything")
        if seed is not False:
            seed_everything(None if seed is True else seed, workers=True)
        _native.call_for_user(self.before_instantiate_classes)
        _native.call_for_user(self.instantiate_classes)
        _native.call_for_user(self.after_instantiate_classes)
        if self.subcommand is not None:
            self._nn_run(self.subcommand)

    def _nn_parse(self, given: Any, run: bool, options: dict[str, Any]) -> None:
        words, configs = ([], [given]) if isinstance(given, dict) else (list(given), [])
        self.subcommand, shared = None, {key: value for key, value in options.items() if key not in _OPTIONS}
        if run:
            self.subcommand, words = _subcommand_in(words, configs)
            configs = [config.get(self.subcommand) or {} for config in configs]
            if shared.pop("default_config_files", None):
                _native.give_up("default_config_files for all subcommands are not modelled")
        parser = self.parser = LightningArgumentParser(**shared | options.get(self.subcommand or "", {}))
        self._nn_add_arguments(parser)
        parser._nn_take_default_files()
        for config in configs:
            parser._nn_take(config)
        parser._nn_take_words(words)
        parsed, name = parser._nn_config(), self.subcommand
        self.config = Namespace({"subcommand": name, name: parsed}) if name else parsed

    def _nn_add_arguments(self, parser: LightningArgumentParser) -> None:
        parser.add_argument("--seed_everything", type=bool | int | None, default=self.seed_everything_default)
        parser.add_lightning_class_args(self.trainer_class, "trainer")
        parser.set_defaults(
            {f"trainer.{key}": value for key, value in self.trainer_defaults.items() if key != "callbacks"}
        )
        parser.add_lightning_class_args(self.model_class or LightningModule, "model", self.subclass_mode_model)
        parser.add_lightning_class_args(self.datamodule_class or LightningDataModule, "data", self.subclass_mode_data)
        _native.call_for_user(self.add_arguments_to_parser, parser)
        if self.auto_configure_optimizers and not parser._optimizers:
            parser.add_optimizer_args()
        if self.auto_configure_optimizers and not parser._lr_schedulers:
            parser.add_lr_scheduler_args()
        if self.subcommand is not None:
            parser.add_argument("--ckpt_path", type=str | None)
            for name, default in {"weights_only": None, **_OPTIONS[self.subcommand]}.items():
                parser.add_argument(f"--{name}", type=bool | None, default=default)

    def _get(self, config: Any, key: str, default: Any = None) -> Any:
        return (config[self.subcommand] if self.subcommand else config).get(key, default)

    def instantiate_classes(self) -> None:
        if self._get(self.config, "ckpt_path") not in (None, "best", "last"):
            _native.assuming("the checkpoint's hyperparameters are those of the config")
        made = self.parser._nn_instantiate(self.config[self.subcommand] if self.subcommand else self.config)
        self.config_init = Namespace({self.subcommand: made}) if self.subcommand else made
        self.model, self.datamodule = made.model, made.data
        if self.auto_configure_optimizers:
            self._nn_give_optimizers(made)
        self.trainer = _native.call_for_user(self.instantiate_trainer)

    def _nn_give_optimizers(self, made: Namespace) -> None:
        parser = self.parser
        if len(parser._optimizers) > 1 or len(parser._lr_schedulers) > 1:
            _native.give_up("several optimizers or schedulers are not modelled for LightningCLI")
        (first,), (second,) = parser._optimizers, parser._lr_schedulers
        if made[first] is None:
            return
        optimizer = _made_with(made[first], self.model.parameters(), parser._groups[first].is_base)
        scheduler = (
            None if made[second] is None else _made_with(made[second], optimizer, parser._groups[second].is_base)
        )
        self.model.configure_optimizers = lambda: self.configure_optimizers(self.model, optimizer, scheduler)

    @staticmethod
    def configure_optimizers(lightning_module: Any, optimizer: Any, lr_scheduler: Any = None) -> Any:
        if isinstance(lr_scheduler, ReduceLROnPlateau):
            return {"optimizer": optimizer, "lr_scheduler": lr_scheduler, "monitor": lr_scheduler.monitor}
        return optimizer if lr_scheduler is None else ([optimizer], [lr_scheduler])

    def instantiate_trainer(self, **kwargs: Any) -> Any:
        options = {**self._get(self.config_init, "trainer")._nn_entries, **kwargs}
        callbacks = _listed(options.get("callbacks")) + [
            self._get(self.config_init, key) for key in self.parser.callback_keys
        ]
        callbacks += _listed(self.trainer_defaults.get("callbacks"))
        if self.save_config_callback and not options.get("fast_dev_run"):
            config = self.config[self.subcommand] if self.subcommand else self.config
            callbacks.append(
                _native.call_for_user(self.save_config_callback, self.parser, config, **self.save_config_kwargs)
            )
        return _native.call_for_user(self.trainer_class, **options | {"callbacks": callbacks})

    def _nn_run(self, name: str) -> None:
        def own(method: str, default: Any) -> Any:
            return getattr(self, method) if _native.defines(type(self), method) else default

        options = {key: self._get(self.config_init, key) for key in ("ckpt_path", "weights_only", *_OPTIONS[name])}
        if self.datamodule is not None:
            options["datamodule"] = self.datamodule
        _native.call_for_user(own(f"before_{name}", ignore))
        _native.call_for_user(own(name, getattr(self.trainer, name)), model=self.model, **options)
        _native.call_for_user(own(f"after_{name}", ignore))


def _listed(callbacks: Any) -> list[Any]:
    return [] if callbacks is None else list(callbacks) if isinstance(callbacks, list) else [callbacks]


def _subcommand_in(words: list[str], configs: list[Any]) -> tuple[str, list[str]]:
    """And the words after it. The files that come before it are added to `configs`."""
    while words and words[0].partition("=")[0] in ("-c", "--config"):
        _, equals, path = words[0].partition("=")
        configs.append(read_file(path if equals else words[1]))
        words = words[1 if equals else 2 :]
    if words and words[0] in ("-h", "--help"):
        raise SystemExit(0)
    named = words[:1] or [config.get("subcommand") or next(iter(config), "") for config in configs]
    if not named and not _native.has_command():
        _native.give_up("the script needs a subcommand, such as fit; check it by its launch command")
    if not named or named[-1] not in _OPTIONS:
        refuse(f"the first argument must be one of {', '.join(_OPTIONS)}")
    return named[-1], words[1:]
