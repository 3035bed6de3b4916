"""Checks the trainer's options, and completes its callbacks and loggers."""

from collections.abc import Iterable, Sequence
from typing import Any

import _native

from ..._release import refuse_removed
from ..._subclasses import overrides
from ...fabric.utilities.exceptions import MisconfigurationException
from .. import callbacks as kinds
from ..loggers import TensorBoardLogger

_REMOVED = (
    " amp_backend amp_level auto_lr_find auto_scale_batch_size auto_select_gpus checkpoint_callback"
    " distributed_backend early_stop_callback flush_logs_every_n_steps gpus ipus log_gpu_memory move_metrics_to_cpu"
    " multiple_trainloader_mode num_processes prepare_data_per_node process_position progress_bar_refresh_rate"
    " reload_dataloaders_every_epoch replace_sampler_ddp resume_from_checkpoint stochastic_weight_avg terminate_on_nan"
    " tpu_cores track_grad_norm truncated_bptt_steps weights_save_path weights_summary "
)
_PROFILERS = ("simple", "advanced", "pytorch", "xla")


def refuse_keywords(others: dict[str, Any]) -> None:
    for name in others:
        if f" {name} " in _REMOVED:
            refuse_removed(f"the trainer's option {name}", TypeError)
        raise TypeError(f"the trainer has no option '{name}'")


def check_profiler(profiler: Any) -> None:
    if isinstance(profiler, str) and profiler.lower() not in _PROFILERS:
        raise MisconfigurationException(f"the profiler is {profiler!r}, and must be one of {', '.join(_PROFILERS)}")
    if profiler and not isinstance(profiler, str):
        _native.give_up("this profiler is not modelled")


def check_count(value: Any, name: str, least: int) -> None:
    if _native.call_for_user(_native.import_module("operator").lt, value, least):
        raise MisconfigurationException(f"{name} is {value}, and cannot be less than {least}")


def share_or_count(value: Any, name: str) -> Any:
    if value is None:
        return 1.0
    check_count(value, name, 0)
    if isinstance(value, int) or value <= 1:
        return value
    if value % 1 != 0:
        raise MisconfigurationException(f"{name} is {value}, and must be a whole number or at most 1.0")
    return int(value)


def loggers_of(given: Any, folder: str) -> list[Any]:
    if given is None or given is True:
        return [TensorBoardLogger(folder)]
    return [] if not given else list(given) if isinstance(given, Iterable) else [given]


def of_kind(callbacks: list[Any], kind: Any) -> list[Any]:
    return [callback for callback in callbacks if isinstance(callback, kind)]


def _in_order(callbacks: list[Any]) -> list[Any]:
    savers = of_kind(callbacks, kinds.Checkpoint)
    return [callback for callback in callbacks if not isinstance(callback, kinds.Checkpoint)] + savers


def callbacks_of(given: Any, saves: bool, shows_progress: bool, summarises: bool, max_time: Any) -> list[Any]:
    callbacks = [given] if isinstance(given, kinds.Callback) else list(given or ())
    for callback in callbacks:
        if not isinstance(callback, kinds.Callback) and not hasattr(callback, "state_dict"):
            raise AttributeError(f"a {type(callback).__name__} is among the callbacks, and is no Callback")
        if not isinstance(callback, kinds.Callback):
            _native.give_up("a callback that is no instance of Callback is not modelled")
    for option, is_on, kind, default in (
        ("enable_checkpointing", saves, kinds.Checkpoint, kinds.ModelCheckpoint),
        ("enable_progress_bar", shows_progress, kinds.ProgressBar, kinds.TQDMProgressBar),
    ):
        if of_kind(callbacks, kind) and not is_on:
            raise MisconfigurationException(f"{option} is off, and a {kind.__name__} is among the callbacks")
        if is_on and not of_kind(callbacks, kind):
            callbacks.append(default())
    if len(of_kind(callbacks, kinds.ProgressBar)) > 1:
        raise MisconfigurationException("the trainer can have only one progress bar")
    if max_time is not None and not of_kind(callbacks, kinds.Timer):
        callbacks.append(kinds.Timer(max_time))
    if summarises and not of_kind(callbacks, kinds.ModelSummary):
        callbacks.append(kinds.ModelSummary())
    keys = [callback.state_key for callback in callbacks if overrides(callback, "state_dict", kinds.Callback)]
    for place, key in enumerate(keys):
        if key in keys[:place]:
            raise RuntimeError(f"two callbacks have the same state_key, {key}")
    return _in_order(callbacks)


def with_modules_callbacks(callbacks: list[Any], given: Any) -> list[Any]:
    """Each of the module's replaces those of the trainer's class that it derives from."""
    own = list(given) if isinstance(given, Sequence) else [given]
    kept = [one for one in callbacks if type(one) is kinds.Callback or not of_kind(own, type(one))]
    return _in_order(kept + own)
