"""The schedulers that accept any number of steps."""
# ruff: noqa: RUF012

from typing import Any

import _native

from .._arguments import MISSING, bound, check_choice, check_number, check_positive
from .._tensor import Tensor
from . import Optimizer


class _Scheduler:
    _parameters: Any
    _period = ""  # The setting by which a step divides.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        parameters = {"optimizer": MISSING} | self._parameters
        if "verbose" in kwargs or len(args) == len(parameters) + 1:
            _native.give_up("only PyTorch before 2.7 takes verbose")
        settings = bound(type(self).__name__, parameters, args, kwargs)
        optimizer = settings.pop("optimizer")
        if _native.is_known(optimizer) and not isinstance(optimizer, Optimizer):
            raise TypeError(f"a scheduler needs an optimizer, and got a {type(optimizer).__name__}")
        self._nn_check(settings, optimizer)
        for name in settings:
            is_number = name not in ("mode", "threshold_mode", "milestones", "min_lr")
            if is_number and _native.is_a(settings[name], (str, type(None), list, tuple, Tensor)):
                _native.give_up(f"the scheduler's {name} is no number, which fails once a step reads it")
        if _native.is_known(settings.get("last_epoch")) and settings.get("last_epoch", -1) != -1:
            _native.give_up("resuming a schedule needs the state of the optimizer, which is not followed")
        if self._period:
            setattr(self, self._period, settings[self._period])

    def _nn_check(self, settings: Any, optimizer: Any) -> None:
        """For what only one schedule asks."""

    def step(self, epoch: Any = None) -> None:
        period = getattr(self, self._period) if self._period else 1
        if _native.is_known(period) and period == 0:
            raise ZeroDivisionError(f"the scheduler's {self._period} is 0")


class StepLR(_Scheduler):
    _is_frozen, _period = True, "step_size"
    _parameters = {"step_size": MISSING, "gamma": 0.1, "last_epoch": -1}


class MultiStepLR(_Scheduler):
    _is_frozen = True
    _parameters = {"milestones": MISSING, "gamma": 0.1, "last_epoch": -1}

    def _nn_check(self, settings: Any, optimizer: Any) -> None:
        if _native.is_a(settings["milestones"], (int, float)):
            raise TypeError("the milestones must be a list, and are one number")


class ExponentialLR(_Scheduler):
    _is_frozen = True
    _parameters = {"gamma": MISSING, "last_epoch": -1}


class CosineAnnealingLR(_Scheduler):
    _is_frozen, _period = True, "T_max"
    _parameters = {"T_max": MISSING, "eta_min": 0.0, "last_epoch": -1}


class LinearLR(_Scheduler):
    _is_frozen = True
    _parameters = {"start_factor": 1 / 3, "end_factor": 1.0, "total_iters": 5, "last_epoch": -1}

    def _nn_check(self, settings: Any, optimizer: Any) -> None:
        check_positive(settings["start_factor"], "start_factor", ValueError)
        for name in ("start_factor", "end_factor"):
            check_number(settings[name], name, 0, 1, ValueError)


class ReduceLROnPlateau(_Scheduler):
    _is_frozen = True
    _parameters = {"mode": "min", "factor": 0.1, "patience": 10, "threshold": 1e-4, "threshold_mode": "rel"}
    _parameters |= {"cooldown": 0, "min_lr": 0, "eps": 1e-8}

    def _nn_check(self, settings: Any, optimizer: Any) -> None:
        factor, floors = settings["factor"], settings["min_lr"]
        check_number(factor, "the factor")
        if _native.is_known(factor) and factor >= 1:
            raise ValueError(f"the factor is {factor}, and must be below 1")
        if _native.is_a(floors, (list, tuple)) and len(floors) != optimizer._nn_group_count:
            raise ValueError(f"there are {len(floors)} values of min_lr for {optimizer._nn_group_count} groups")
        if _native.is_a(floors, (str, type(None))):
            _native.give_up("the scheduler's min_lr is no number, which fails once a step reads it")
        check_choice(settings["mode"], "the mode", ("min", "max"), ValueError)
        check_choice(settings["threshold_mode"], "threshold_mode", ("rel", "abs"), ValueError)

    def step(self, *args: Any, **kwargs: Any) -> None:
        metrics = bound("step", {"metrics": MISSING, "epoch": None}, args, kwargs)["metrics"]
        if _native.is_a(metrics, Tensor):
            metrics.item()
        elif _native.is_known(metrics):
            check_number(float(metrics) if isinstance(metrics, str) else metrics, "the metric")
