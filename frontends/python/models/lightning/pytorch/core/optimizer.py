"""What `configure_optimizers` may return, and the wrapper in which a module gets its optimizers."""

from typing import Any

import _native
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler, ReduceLROnPlateau

from ..._release import refuse_removed
from ..._subclasses import ignore, overrides
from ...fabric.utilities.exceptions import MisconfigurationException
from ..trainer._hooks import positional_parameters
from ..utilities.types import LRSchedulerConfig
from .module import LightningModule

_SCHEDULER_KEYS = ("scheduler", "name", "interval", "frequency", "reduce_on_plateau", "monitor", "strict")


class LightningOptimizer:
    def __init__(self, optimizer: Any, trainer: Any) -> None:
        self.optimizer = self._optimizer = optimizer
        self._nn_trainer = trainer

    defaults = property(lambda self: self.optimizer.defaults)
    param_groups = property(lambda self: self.optimizer.param_groups)
    state = property(lambda self: self.optimizer.state)

    def step(self, closure: Any = None, **kwargs: Any) -> Any:
        if closure is not None and not callable(closure):
            raise MisconfigurationException(f"the closure of a step must be callable, and is {closure!r}")
        return self._nn_trainer._nn_step(self.optimizer, closure or ignore, kwargs)


def wrapped(optimizer: Any, trainer: Any) -> Any:
    """It is an instance of the optimizer's class too."""
    kind = type(f"Lightning{type(optimizer).__name__}", (LightningOptimizer, type(optimizer)), {})
    return kind(optimizer, trainer)


class _NoOptimizer(Optimizer):
    def __init__(self) -> None:
        self.defaults, self.param_groups = {}, []

    def step(self, closure: Any = ignore) -> Any:
        return closure()


def _is_optimizer(value: Any) -> bool:
    if _native.is_modelled(type(value)):
        return isinstance(value, Optimizer)
    return isinstance(value, Optimizer) or all([hasattr(value, name) for name in ("param_groups", "step", "state")])


def _optimizer_in(settings: dict[str, Any]) -> Any:
    if "optimizer" not in settings:
        raise KeyError("optimizer")
    return settings["optimizer"]


def _parts_of(given: Any) -> tuple[list[Any], list[Any], str | None]:
    """The optimizers, the schedulers, and what those monitor."""
    if isinstance(given, dict):
        return [_optimizer_in(given)], [given["lr_scheduler"]] if "lr_scheduler" in given else [], given.get("monitor")
    if not isinstance(given, (list, tuple)):
        if given is None or _is_optimizer(given):
            return [given or _NoOptimizer()], [], None
    elif len(given) == 2 and isinstance(given[0], list) and all([_is_optimizer(one) for one in given[0]]):
        return given[0], given[1] if isinstance(given[1], list) else [given[1]], None
    elif all([isinstance(one, dict) for one in given]):
        listed = [one["lr_scheduler"] for one in given if "lr_scheduler" in one]
        schedulers = [one if isinstance(one, dict) else {"scheduler": one} for one in listed]
        return [_optimizer_in(one) for one in given], schedulers, None
    elif all([_is_optimizer(one) for one in given]):
        return list(given), [], None
    raise MisconfigurationException(
        "configure_optimizers must return an optimizer, a list of them, a list of them and one of schedulers, or a dict"
    )


def _config_of(given: Any, monitor: str | None, is_automatic: bool) -> LRSchedulerConfig:
    settings = given if isinstance(given, dict) else {"scheduler": given, "monitor": monitor}
    if "scheduler" not in settings:
        raise (MisconfigurationException if is_automatic else TypeError)("the dict of a scheduler lacks 'scheduler'")
    if not is_automatic and any([key not in _SCHEDULER_KEYS for key in settings]):
        raise TypeError(f"the dict of a scheduler can only have the keys {', '.join(_SCHEDULER_KEYS)}")
    config = LRSchedulerConfig(**{key: value for key, value in settings.items() if key in _SCHEDULER_KEYS})
    if is_automatic:
        if config.interval not in ("step", "epoch"):
            raise MisconfigurationException(f"a scheduler's interval is {config.interval!r}, not 'step' or 'epoch'")
        config.reduce_on_plateau = settings.get("reduce_on_plateau", isinstance(config.scheduler, ReduceLROnPlateau))
        if config.reduce_on_plateau and config.monitor is None:
            raise MisconfigurationException("ReduceLROnPlateau needs a 'monitor', and configure_optimizers gives none")
    return config


def configured(module: Any, given: Any) -> tuple[list[Any], list[LRSchedulerConfig]]:
    optimizers, schedulers, monitor = _parts_of(given)
    is_automatic = module.automatic_optimization
    configs = [_config_of(scheduler, monitor, is_automatic) for scheduler in schedulers]
    if "optimizer_idx" in positional_parameters(module.training_step)[0]:
        refuse_removed("the optimizer_idx of training_step", RuntimeError)
    if is_automatic and len(optimizers) > 1:
        refuse_removed("automatic optimization with several optimizers", RuntimeError)
    for config in configs:
        scheduler = config.scheduler
        stepped = _native.call_for_user(getattr, scheduler, "optimizer")
        if not any([stepped is optimizer for optimizer in optimizers]):
            raise MisconfigurationException("a scheduler has an optimizer that configure_optimizers does not return")
        if not isinstance(scheduler, (LRScheduler, ReduceLROnPlateau)):
            name = type(scheduler).__name__
            if not hasattr(scheduler, "state_dict") or not hasattr(scheduler, "load_state_dict"):
                raise TypeError(f"a scheduler needs state_dict and load_state_dict, which {name} lacks")
            if is_automatic and not overrides(module, "lr_scheduler_step", LightningModule):
                raise MisconfigurationException(f"{name} is no LRScheduler, so the module needs an lr_scheduler_step")
    return optimizers, configs
