"""Which epoch is the best is up to the data. One file, written when training ends, stands for all that are saved."""

import os
import re
from typing import Any

import _effects
import _filesystem
import _native

from ..._subclasses import require_followed
from ...fabric.utilities.exceptions import MisconfigurationException
from .callback import Callback
from .early_stopping import check_mode

_UNFOLLOWED = (
    "_format_checkpoint_name _monitor_candidates _remove_checkpoint _save_checkpoint _save_last_checkpoint"
    " _save_monitor_checkpoint _save_none_monitor_checkpoint _save_topk_checkpoint _should_skip_saving_checkpoint"
    " _update_best_and_save check_monitor_top_k format_checkpoint_name"
)


def _checkpoints() -> Any:
    return _native.import_module("lightning.pytorch.trainer._checkpoints")


class Checkpoint(Callback):
    pass


class ModelCheckpoint(Checkpoint):
    CHECKPOINT_JOIN_CHAR, CHECKPOINT_EQUALS_CHAR, CHECKPOINT_NAME_LAST, FILE_EXTENSION = "-", "=", "last", ".ckpt"

    def __init__(
        self,
        dirpath: Any = None,
        filename: str | None = None,
        monitor: str | None = None,
        verbose: bool = False,
        save_last: Any = None,
        save_top_k: int = 1,
        save_on_exception: bool = False,
        save_weights_only: bool = False,
        mode: str = "min",
        auto_insert_metric_name: bool = True,
        every_n_train_steps: int | None = None,
        train_time_interval: Any = None,
        every_n_epochs: int | None = None,
        save_on_train_epoch_end: bool | None = None,
        enable_version_counter: bool = True,
    ) -> None:
        require_followed(self, _UNFOLLOWED)
        self.dirpath = os.path.abspath(dirpath) if dirpath and "://" not in str(dirpath) else dirpath or None
        self.filename, self.monitor, self.verbose, self.mode = filename, monitor, verbose, check_mode(mode)
        self.save_last, self.save_top_k, self.save_weights_only = save_last, save_top_k, save_weights_only
        self.auto_insert_metric_name, self._save_on_train_epoch_end = auto_insert_metric_name, save_on_train_epoch_end
        is_default = every_n_train_steps is None and every_n_epochs is None and train_time_interval is None
        self.every_n_epochs = self._every_n_epochs = 1 if is_default else every_n_epochs or 0
        self._every_n_train_steps, self._train_time_interval = every_n_train_steps or 0, train_time_interval
        if save_top_k < -1 or self._every_n_epochs < 0 or self._every_n_train_steps < 0:
            raise MisconfigurationException("save_top_k must be at least -1, and the periods of saving at least 0")
        if (self._every_n_epochs > 0) + (self._every_n_train_steps > 0) + (train_time_interval is not None) > 1:
            raise MisconfigurationException(
                "every_n_epochs, every_n_train_steps and train_time_interval exclude each other"
            )
        if monitor is None and save_top_k > 1:
            raise MisconfigurationException(f"save_top_k is {save_top_k}, which needs a monitor")
        self._nn_has_best = self._nn_has_last = self._nn_is_deferred = self._nn_calls_user = False
        self._nn_contents: Any = None

    @property
    def state_key(self) -> str:
        periods = {name: getattr(self, f"_{name}") for name in ("every_n_train_steps", "every_n_epochs")}
        interval = None if self._train_time_interval is None else self._train_time_interval.total_seconds()
        return self._generate_state_key(monitor=self.monitor, mode=self.mode, **periods, train_time_interval=interval)

    best_model_path = property(lambda self: self._nn_path(self.filename) if self._nn_has_best else "")
    last_model_path = property(lambda self: self._nn_path(self.CHECKPOINT_NAME_LAST) if self._nn_has_last else "")
    best_model_score = property(lambda self: _effects.tensor() if self.monitor and self._nn_has_best else None)
    current_score = best_model_score

    def state_dict(self) -> dict[str, Any]:
        return {"monitor": self.monitor, "dirpath": self.dirpath}

    def _nn_folder(self, trainer: Any) -> Any:
        logger = trainer.logger
        if self.dirpath is not None or logger is None:
            return self.dirpath or os.path.join(trainer.default_root_dir, "checkpoints")
        root = trainer.default_root_dir if logger.save_dir is None else logger.save_dir
        version = logger.version if isinstance(logger.version, str) else f"version_{logger.version}"
        return os.path.join(root, str(logger.name), version, "checkpoints")

    def _nn_last_path(self, trainer: Any) -> Any:
        return os.path.join(self._nn_folder(trainer), self.CHECKPOINT_NAME_LAST + self.FILE_EXTENSION)

    def _nn_path(self, pattern: str | None) -> Any:
        """0 stands for each number in the name."""

        def field(found: Any) -> str:
            name, spec = found.group(1), found.group(2) or ""
            is_float = name not in ("epoch", "step") and self._nn_module.trainer._nn_metrics.visible.has(name)
            text = _native.call_for_user(format, 0.0 if _native.holds(is_float) else 0, spec)
            return f"{name}{self.CHECKPOINT_EQUALS_CHAR}{text}" if self.auto_insert_metric_name else text

        name = re.sub(r"\{([^:}]*)(?::([^}]*))?\}", field, pattern or f"{{epoch}}{self.CHECKPOINT_JOIN_CHAR}{{step}}")
        return os.path.join(self.dirpath, name + self.FILE_EXTENSION)  # type: ignore[arg-type]

    def setup(self, trainer: Any, pl_module: Any, stage: str) -> None:
        self.dirpath, self._nn_calls_user = self._nn_folder(trainer), _checkpoints().calls_the_user(trainer)

    def _nn_is_active(self, trainer: Any) -> bool:
        return not trainer.fast_dev_run and trainer.state.fn == "fit" and not trainer.sanity_checking

    def _nn_saves_at_epoch_end(self, trainer: Any) -> bool:
        if self._save_on_train_epoch_end is not None:
            return self._save_on_train_epoch_end
        has_validation = any([count != 0 for count in trainer.num_val_batches])
        return trainer.check_val_every_n_epoch == 1 and (trainer.val_check_interval == 1 or not has_validation)

    def _nn_save(self, trainer: Any, is_due: Any) -> None:
        metrics, has_best = trainer._nn_metrics, self.save_top_k != 0
        if has_best and self.monitor not in (None, "epoch", "step"):
            has_best = metrics.is_visible(self.monitor)
            if not _native.holds(has_best) and is_due and not has_best and trainer._nn_has_validated:
                raise MisconfigurationException(
                    f"ModelCheckpoint monitors '{self.monitor}', which is not logged; {metrics.listed()}"
                )
        if self._nn_calls_user and is_due and (has_best or self.save_last):
            is_certain = self.monitor is None or self.save_top_k == -1 or not self._nn_has_best
            if is_certain or _native.any_int(0, 1) == 1:
                self._nn_contents = _checkpoints().contents(trainer, self.save_weights_only)
        self._nn_has_best |= is_due & has_best
        self._nn_has_last |= is_due & bool(self.save_last)

    def on_train_batch_end(self, trainer: Any, pl_module: Any, outputs: Any, batch: Any, batch_idx: int) -> None:
        period = self._every_n_train_steps
        if (period == 0 and self._train_time_interval is None) or not self._nn_is_active(trainer):
            return
        step = trainer.global_step
        is_due = (step % period == 0) & (step > 0) if period else _native.any_int(0, 1) == 1
        if self.monitor in (None, "epoch", "step") or trainer._nn_metrics.is_visible(self.monitor):
            self._nn_save(trainer, is_due)
        else:
            self._nn_is_deferred |= is_due

    def _nn_end_epoch(self, trainer: Any) -> None:
        if self._every_n_epochs > 0:
            self._nn_save(trainer, (trainer.current_epoch + 1) % self._every_n_epochs == 0)

    def on_train_epoch_end(self, trainer: Any, pl_module: Any) -> None:
        if self._nn_is_active(trainer) and self._nn_saves_at_epoch_end(trainer):
            self._nn_end_epoch(trainer)

    def on_validation_end(self, trainer: Any, pl_module: Any) -> None:
        if self._nn_is_active(trainer) and not self._nn_saves_at_epoch_end(trainer):
            if not _native.holds(not self._nn_is_deferred):
                self._nn_save(trainer, self._nn_is_deferred)
                self._nn_is_deferred = False
            self._nn_end_epoch(trainer)

    def on_train_end(self, trainer: Any, pl_module: Any) -> None:
        self._nn_has_last |= bool(self.save_last)
        paths = [path for path in (self.best_model_path, self.last_model_path) if path]
        if not paths or "://" in self.dirpath:  # type: ignore[operator]
            return
        contents = self._nn_contents or _checkpoints().contents(trainer, self.save_weights_only)
        for path in paths:
            is_last = self.monitor is None or path == self.last_model_path
            if self._nn_contents is None:
                contents.update(_progress(trainer, is_last))
            _checkpoints().write(contents, path)
        if self._nn_has_best and "{" in (self.filename or "{"):
            _filesystem.put(None, None)  # The real names differ.


def _progress(trainer: Any, is_last: bool) -> dict[str, Any]:
    epochs, steps = trainer.current_epoch, trainer.global_step
    if not is_last:
        epochs, steps = min(_native.any_int(1, 2**40), epochs), min(_native.any_int(1, 2**40), steps)
    return {"epoch": epochs - 1, "global_step": steps, "loops": {"epochs_done": epochs}}
