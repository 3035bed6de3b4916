from typing import Any

import _native

from ...fabric.utilities.exceptions import MisconfigurationException
from .callback import Callback


class ModelSummary(Callback):
    """To list the layers' sizes, it runs the module on its example."""

    def __init__(self, max_depth: int = 1, **summarize_kwargs: Any) -> None:
        self._max_depth = max_depth

    def on_fit_start(self, trainer: Any, pl_module: Any) -> None:
        if not self._max_depth or pl_module.example_input_array is None:
            return
        example = pl_module._nn_transfer(pl_module.example_input_array, 0)
        modes = [(part, part.training) for part in pl_module._nn_known_modules()]
        pl_module.eval()
        if isinstance(example, dict):
            _native.call_for_user(pl_module, **example)
        else:
            _native.call_for_user(pl_module, *(example if isinstance(example, (list, tuple)) else [example]))
        for part, is_training in modes:
            part.training = is_training


class RichModelSummary(ModelSummary):
    pass


def _require_logger(callback: Callback, trainer: Any) -> None:
    if not trainer.loggers:
        raise MisconfigurationException(f"{type(callback).__name__} needs a logger, and the trainer has none")


class LearningRateMonitor(Callback):
    def __init__(
        self, logging_interval: str | None = None, log_momentum: bool = False, log_weight_decay: bool = False
    ) -> None:
        if logging_interval not in (None, "step", "epoch"):
            raise MisconfigurationException(f"logging_interval is {logging_interval!r}, not 'step', 'epoch' or None")
        self.logging_interval = logging_interval

    def on_train_start(self, trainer: Any, pl_module: Any) -> None:
        _require_logger(self, trainer)
        named = [config.name for config in trainer.lr_scheduler_configs if config.name]
        for name in named or [f"lr-{type(optimizer).__name__}" for optimizer in trainer.optimizers]:
            trainer._nn_metrics.visible.put(name)


class DeviceStatsMonitor(Callback):
    def __init__(self, cpu_stats: bool | None = None) -> None:
        pass

    def setup(self, trainer: Any, pl_module: Any, stage: str) -> None:
        if stage == "fit":
            _require_logger(self, trainer)


class GradientAccumulationScheduler(Callback):
    def __init__(self, scheduling: dict[int, int]) -> None:
        if not scheduling:
            raise TypeError("the schedule is empty")
        for epoch, count in scheduling.items():
            if not isinstance(epoch, int) or not isinstance(count, int) or epoch < 0 or count < 1:
                raise MisconfigurationException(f"the schedule cannot have {count!r} batches from the epoch {epoch!r}")
        self.scheduling = {0: 1, **scheduling}

    def on_train_start(self, trainer: Any, pl_module: Any) -> None:
        if not pl_module.automatic_optimization:
            raise RuntimeError("gradients cannot be accumulated under manual optimization")
        if trainer.accumulate_grad_batches != 1:
            raise ValueError("the trainer has accumulate_grad_batches, and a schedule for it too")

    def on_train_epoch_start(self, trainer: Any, pl_module: Any) -> None:
        for epoch in sorted(self.scheduling):
            if trainer.current_epoch >= epoch:
                trainer.accumulate_grad_batches = self.scheduling[epoch]


class LambdaCallback(Callback):
    def __init__(self, **hooks: Any) -> None:
        for name, hook in hooks.items():
            if not _native.defines(Callback, name):
                raise TypeError(f"there is no hook called '{name}'")
            if hook is not None:
                setattr(self, name, hook)


class Timer(Callback):
    def __init__(self, duration: Any = None, interval: str = "step", verbose: bool = True) -> None:
        if isinstance(duration, str) and len(duration.strip().split(":")) != 4:
            raise MisconfigurationException(f"the duration {duration!r} is not of the form DD:HH:MM:SS")
        self._nn_has_limit = duration is not None

    def time_elapsed(self, stage: str = "train") -> float:
        return _native.any_float()  # type: ignore[no-any-return]

    def on_train_epoch_end(self, trainer: Any, pl_module: Any) -> None:
        if self._nn_has_limit:
            _native.assuming("the trainer's time runs out between two epochs, if at all")
            trainer.should_stop = trainer.should_stop | (_native.any_int(0, 1) == 1)
