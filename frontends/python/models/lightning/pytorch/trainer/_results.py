"""`self.log`: which names are logged where, and when callbacks and loggers see them. The values are not followed."""

from collections.abc import Iterable, Mapping
from typing import Any

import _effects
import _native
import torch
from _filesystem import Table

from ..._release import refuse_removed
from ...fabric.utilities.exceptions import MisconfigurationException

_STAGES = ("train", "validation", "test")
_IN_TRAINING_STEP = (
    "training_step on_train_batch_start on_train_batch_end backward on_before_backward on_after_backward"
    " optimizer_step on_before_optimizer_step optimizer_zero_grad on_before_zero_grad configure_gradient_clipping"
)
# For each hook that may log: whether it does so for each step by default, and whether it can.
_HOOKS = {
    **dict.fromkeys(_IN_TRAINING_STEP.split(), (True, True)),
    **{f"{stage}_step": (False, True) for stage in _STAGES[1:]},
    **{f"on_{stage}_batch_{side}": (False, True) for stage in _STAGES[1:] for side in ("start", "end")},
    **{f"on_{stage}_{when}": (False, False) for stage in _STAGES for when in ("start", "epoch_start", "epoch_end")},
}
_REDUCTIONS = ("mean", "sum", "min", "max")


def _is_metric(value: Any) -> bool:
    return _native.is_known(value) and _native.defines(type(value), "_nn_is_metric")


def check_kind(name: str, value: Any) -> None:
    if not _native.is_known(value) and not _native.is_float(value):
        _native.unmodelled("whether this value can be logged")(value)
    elif not (_native.is_float(value) or isinstance(value, (int, torch.Tensor)) or _is_metric(value)):
        if isinstance(value, dict):
            refuse_removed(f"logging a dict as '{name}', without log_dict,", ValueError)
        if _native.import_module("numbers").Number not in type(value).__mro__ and not _is_numpy_scalar(value):
            raise ValueError(f"'{name}' is logged with a {type(value).__name__}, and needs a number or a tensor")


def _is_numpy_scalar(value: Any) -> bool:
    return any([base.__name__ == "number" for base in type(value).__mro__])


def _has_tensor(batch: Any) -> bool:
    if not _native.is_known(batch) or isinstance(batch, torch.Tensor):
        return True
    if isinstance(batch, (list, tuple)):
        return any([_has_tensor(item) for item, _ in _native.runs(batch)])
    if isinstance(batch, Mapping):
        return _has_tensor(list(batch.values()))
    if _native.defines(type(batch), "__dataclass_fields__"):
        return _has_tensor([getattr(batch, name) for name in type(batch).__dataclass_fields__])
    is_opaque = isinstance(batch, str) or type(batch).__name__ == "ndarray" or not isinstance(batch, Iterable)
    return not is_opaque and _has_tensor(list(batch))


def _reduction_of(given: Any) -> str:
    for name in _REDUCTIONS:
        if (given.lower().replace("avg", "mean") == name) if isinstance(given, str) else given is getattr(torch, name):
            return name
    for name, builtin in (("sum", sum), ("min", min), ("max", max)):
        if given is builtin:
            return name
    raise MisconfigurationException(f"reduce_fx must be one of {', '.join(_REDUCTIONS)}")


class Request:
    """One way of logging one name."""

    _is_frozen = True

    def __init__(self, name: str, in_bar: bool, in_logs: bool, on_step: Any, on_epoch: Any, reduction: Any) -> None:
        self.name, self.in_bar, self.in_logs = name, bool(in_bar), bool(in_logs)
        self.on_step, self.on_epoch, self.reduction = on_step, on_epoch, reduction
        self.hook: str = ""
        self.suffix = ""
        self.is_training = False
        self.loader: int | None = None

    def complete(self, hook: str) -> None:
        if hook not in _HOOKS:
            raise MisconfigurationException(f"self.log cannot be used {f'in {hook}' if hook else 'outside a hook'}")
        by_step, has_steps = _HOOKS[hook]
        self.hook, self.reduction = hook, _reduction_of(self.reduction)
        self.on_step = by_step if self.on_step is None else bool(self.on_step)
        self.on_epoch = not by_step if self.on_epoch is None else bool(self.on_epoch)
        if self.on_step and not has_steps:
            raise MisconfigurationException(f"'{self.name}' is logged with on_step, and {hook} is in no step")
        if not self.on_step and not self.on_epoch:
            raise MisconfigurationException(f"'{self.name}' is logged with neither on_step nor on_epoch")

    def shown_name(self, level: str) -> str:
        return f"{self.name}_{level}{self.suffix}" if self.on_step and self.on_epoch else self.name + self.suffix


class _Flags:
    """A set of names. Each is in it under a condition of its own, so that logging in one arm of a branch merges."""

    _is_frozen = True

    def __init__(self) -> None:
        self._table = Table()

    def put(self, name: str, condition: Any = True) -> None:
        if not _native.has_own(self._table, name):
            _native.remember(self._table, name, False)
        _native.store(self._table, name, self.has(name) | condition)

    def has(self, name: str) -> Any:
        return _native.own_attribute(self._table, name, False)

    def discard(self, name: str) -> None:
        _native.store(self._table, name, False)

    def candidates(self) -> list[str]:
        return list(_native.own_attributes(self._table))

    def names(self) -> list[str]:
        return [name for name in self.candidates() if self.has(name)]

    def clear(self) -> None:
        for name in self.candidates():
            self.discard(name)


class _CallbackMetrics(dict[str, Any]):
    """What the user adds to it can be monitored."""

    _stands_for = dict
    visible: _Flags

    def __setitem__(self, name: str, value: Any) -> None:
        self.visible.put(name)
        super().__setitem__(name, value)

    def update(self, *args: Any, **kwargs: Any) -> None:
        for name, value in dict(*args, **kwargs).items():
            self[name] = value


class Metrics:
    _is_frozen = True

    def __init__(self, trainer: Any) -> None:
        self._trainer = trainer
        self._requests, self._sources = Table(), Table()
        self._ever, self._in_epoch, self._in_step = _Flags(), _Flags(), _Flags()
        self.visible, self.logged, self.in_bar = _Flags(), _Flags(), _Flags()
        self.has_unlisted = False
        self.batch_has_tensor = True
        self.loader: int | None = None

    def start_batch(self, batch: Any, loader: int | None = None) -> None:
        self.batch_has_tensor, self.loader = batch is None or _has_tensor(batch), loader

    def log(self, request: Request, value: Any, adds_index: bool, batch_size: Any, attribute: str | None) -> None:
        trainer = self._trainer
        request.complete(trainer._nn_hook)
        if isinstance(value, torch.Tensor) and value.numel() != 1:
            raise ValueError(
                f"'{request.name}' is logged with a tensor of shape {[*value.shape]}, and needs one number"
            )
        is_metric = _is_metric(value)
        if is_metric and attribute is None and not value._nn_is_part_of(trainer.lightning_module):
            raise MisconfigurationException(f"the metric that is logged as '{request.name}' is no part of the module")
        is_averaged = request.on_epoch and request.reduction == "mean" and not is_metric
        if is_averaged and _native.is_a(batch_size, type(None)) and not self.batch_has_tensor:
            raise MisconfigurationException(f"the batch has no tensor, so logging '{request.name}' needs a batch_size")
        if not _native.is_known(request.name):
            self.has_unlisted = True
            return
        request.is_training, request.loader = trainer.training, self.loader
        if adds_index and self.loader is not None:
            request.suffix = f"/dataloader_idx_{self.loader}"
        key = self._register(request)
        if is_metric:
            _native.store(self._sources, key, value)
        self._in_epoch.put(key)
        if request.on_step:
            self._log_step(key, request, value._forward_cache if is_metric else value, is_metric)
        if request.hook.endswith("epoch_end"):
            self._publish(request, "epoch", True)

    def _register(self, request: Request) -> str:
        place = f"{request.hook} {request.name}{request.suffix} "
        key = f"{place}{request.loader}{request.in_bar}{request.in_logs}{request.on_step}{request.on_epoch}"
        key += str(request.reduction)
        if not _native.has_own(self._requests, key):
            _native.remember(self._requests, key, request)
            _native.remember(self._sources, key, None)
        if not _native.holds(self._ever.has(key)):
            for other in self._ever.candidates():
                if other != key and other.startswith(place) and self._ever.has(other):
                    raise MisconfigurationException(
                        f"'{request.name}' is logged twice in {request.hook}, with different options or loaders"
                    )
            self._ever.put(key)
        return key

    def _log_step(self, key: str, request: Request, value: Any, is_metric: bool) -> None:
        if is_metric:
            if value is None:
                return
            self._check_result(request, value)
        self._in_step.put(key)
        self._publish(request, "step", True)

    def _check_result(self, request: Request, result: Any) -> None:
        if not isinstance(result, torch.Tensor):
            raise ValueError(f"the metric '{request.name}' computes a {type(result).__name__}, and not a tensor")
        trainer = self._trainer
        has_reader = bool(trainer.loggers) or trainer.state.fn != "fit"
        if (request.in_bar or (request.in_logs and has_reader and not trainer.sanity_checking)) and result.numel() != 1:
            raise ValueError(f"the metric '{request.name}' has shape {[*result.shape]}, and must be one number")

    def _publish(self, request: Request, level: str, condition: Any) -> None:
        shown = request.shown_name(level)
        if request.is_training or level == "epoch":
            self.visible.put(shown, condition)
            self.visible.put(request.name + request.suffix, condition)
        if request.in_logs:
            self.logged.put(shown, condition)
        if request.in_bar:
            self.in_bar.put(shown, condition)

    def _of_stage(self) -> list[tuple[str, Request]]:
        is_training = self._trainer.training
        return [pair for pair in _native.own_attributes(self._requests).items() if pair[1].is_training == is_training]

    def end_batches(self) -> None:
        self.batch_has_tensor, self.loader = True, None
        for key, request in self._of_stage():
            if request.on_epoch:
                self._publish(request, "epoch", self._in_epoch.has(key))

    def compute(self) -> None:
        for key, request in self._of_stage():
            source = getattr(self._sources, key)
            if request.on_epoch and source is not None and self._in_epoch.has(key):
                self._check_result(request, _native.call_for_user(source.compute))

    def reset(self) -> None:
        for key, _ in self._of_stage():
            source = getattr(self._sources, key)
            if source is not None:
                _native.call_for_user(source.reset)
            for flags in (self._in_epoch, self._in_step):
                if flags.has(key) is not False:
                    flags.discard(key)

    def forget(self) -> None:
        for flags in (self.visible, self.logged, self.in_bar):
            flags.clear()

    def for_loggers(self, level: str, loaders: Any = None) -> dict[str, float]:
        flags = self._in_step if level == "step" else self._in_epoch
        return {
            request.shown_name(level): _native.any_float()
            for key, request in self._of_stage()
            if request.in_logs and getattr(request, f"on_{level}") and (loaders is None or request.loader in loaders)
            if flags.has(key)
        }

    def has_readers(self) -> bool:
        return any([not _native.is_modelled(type(logger).log_metrics) for logger in self._trainer.loggers])

    def send(self, level: str, step: int) -> None:
        """To the loggers that the user has written. The others read nothing."""
        for logger in self._trainer.loggers:
            if not _native.is_modelled(type(logger).log_metrics):
                values = self.for_loggers(level)
                if values:
                    if level == "epoch" or self._trainer.training:
                        values = {"epoch": self._trainer.current_epoch, **values}
                    _native.call_for_user(logger.log_metrics, metrics=values, step=step)
                    _native.call_for_user(logger.save)

    def is_visible(self, name: str) -> Any:
        if self.has_unlisted and not _native.holds(self.visible.has(name)):
            _native.give_up(f"whether '{name}' is logged is not followed")
        return self.visible.has(name)

    def listed(self) -> str:
        names = [name for name in self.visible.candidates() if _native.holds(self.visible.has(name))]
        return f"these are: {', '.join(names)}" if names else "nothing is"

    def as_dict(self, flags: _Flags) -> Any:
        if self.has_unlisted:
            return _native.unmodelled("the names of the metrics that are logged")
        if flags is self.in_bar:
            return {name: _native.any_float() for name in flags.names()}
        values = _CallbackMetrics({name: _effects.tensor() for name in flags.names()})
        values.visible = flags
        return values
