"""Schedules of the learning rate. Their steps are counted, and the rates that PyTorch's own give are not followed."""

from typing import Any

import _native

from .._arguments import check_choice, check_number, check_positive
from .._tensor import Tensor
from .optimizer import Optimizer, known_groups

_CYCLIC = " CosineAnnealingWarmRestarts CyclicLR OneCycleLR "
_MAX_LOADED_STEPS = 1 << 40


def __getattr__(name: str) -> Any:
    if f" {name} " in _CYCLIC:
        return getattr(_native.import_module("torch.optim._cyclic"), name)
    return _native.unmodelled(f"torch.optim.lr_scheduler.{name}")


def checked_optimizer(optimizer: Any) -> Optimizer:
    if not isinstance(optimizer, Optimizer):
        raise TypeError(f"a scheduler needs an optimizer, and got a {type(optimizer).__name__}")
    if any([_native.is_a(group["lr"], Tensor) for group in known_groups(optimizer)]):
        _native.give_up("scheduling a rate that is a tensor is not modelled")
    return optimizer


def for_each_group(value: Any, name: str, optimizer: Optimizer) -> list[Any]:
    count = len(checked_optimizer(optimizer).param_groups)
    if not _native.is_a(value, (list, tuple)):
        return [value] * count
    if len(value) != count:
        raise ValueError(f"there are {len(value)} values of {name} for {count} groups")
    return [*value]


class LRScheduler:
    _is_initial = _get_lr_called_within_step = False
    last_epoch: Any

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        self.optimizer, self.last_epoch = checked_optimizer(optimizer), last_epoch
        is_new = last_epoch == -1
        if not is_new and len(known_groups(optimizer)) < len(optimizer.param_groups):
            _native.assuming("the optimizer's state that is loaded was saved with a scheduler")
        for group in known_groups(optimizer):
            if not is_new and "initial_lr" not in group:
                raise KeyError(f"resuming at {last_epoch} needs an 'initial_lr' in each group of the optimizer")
            group.setdefault("initial_lr", group["lr"])
        self.base_lrs = [
            group["initial_lr"] if _native.is_known(group) else _native.any_float() for group in optimizer.param_groups
        ]
        self._initial_step()

    def _initial_step(self) -> None:
        self._step_count, self._is_initial = 0, True
        self.step()
        self._is_initial = False

    def _nn_advance(self, epoch: Any) -> None:
        self._step_count += 1
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch

    def _nn_any_rates(self) -> list[float]:
        return [_native.any_float() for _ in self.optimizer.param_groups]

    def _nn_apply(self, rates: Any) -> None:
        groups, self._last_lr = self.optimizer.param_groups, _native.call_for_user(list, rates)
        if len(self._last_lr) != len(groups):
            raise ValueError(f"the scheduler has {len(self._last_lr)} rates for {len(groups)} groups")
        for position, group in enumerate(groups):
            if _native.is_known(group):
                group["lr"] = self._last_lr[position]

    def step(self, epoch: Any = None) -> None:
        self._nn_advance(epoch)
        self._get_lr_called_within_step = True
        has_formula = epoch is not None and _native.defines(type(self), "_get_closed_form_lr")
        self._nn_apply(self._get_closed_form_lr() if has_formula else self.get_lr())  # type: ignore[attr-defined]
        self._get_lr_called_within_step = False

    def get_lr(self) -> list[float]:
        raise NotImplementedError(f"{type(self).__name__} has no get_lr method")

    def get_last_lr(self) -> list[float]:
        return self._last_lr

    def state_dict(self) -> Any:
        return _native.unmodelled("the state of a scheduler")

    def load_state_dict(self, state_dict: Any) -> None:
        if _native.is_known(state_dict):
            _native.give_up("loading this state into a scheduler is not modelled")
        _native.assuming("the state that is loaded fits the scheduler")
        for name in _native.own_attributes(self):
            if not name.startswith("_") and name not in ("optimizer", "lr_lambdas"):
                _native.set_own(self, name, _native.unmodelled(f"the {name} that a scheduler has loaded"))
        self.last_epoch = _native.any_int(0, _MAX_LOADED_STEPS)
        self._step_count = self.last_epoch + 1


class _LRScheduler(LRScheduler):
    pass


class Schedule(LRScheduler):
    """One of PyTorch's own."""

    def _nn_keep(self, **numbers: Any) -> None:
        for name, value in numbers.items():
            if _native.is_a(value, (str, type(None), list, tuple, Tensor)):
                _native.give_up(f"the scheduler's {name} is no number, which fails once a step reads it")
            setattr(self, name, value)

    def get_lr(self) -> list[float]:
        return self._nn_any_rates()


class _InClosedForm(Schedule):
    def _get_closed_form_lr(self) -> list[float]:
        return self._nn_any_rates()


class _Periodic(Schedule):
    """Its formula divides by one of its settings."""

    _nn_period = ""
    _nn_divides_stepwise = True

    def _nn_start(self, optimizer: Optimizer, last_epoch: int, **numbers: Any) -> None:
        self._nn_keep(**numbers)
        LRScheduler.__init__(self, optimizer, last_epoch)

    def _nn_has_no_period(self) -> bool:
        period = getattr(self, self._nn_period)
        return _native.is_known(period) and period == 0

    def _get_closed_form_lr(self) -> list[float]:
        if self._nn_has_no_period():
            raise ZeroDivisionError(f"the scheduler's {self._nn_period} is 0")
        return self._nn_any_rates()

    def get_lr(self) -> list[float]:
        divides = self._nn_divides_stepwise and not self._is_initial
        return self._get_closed_form_lr() if divides else self._nn_any_rates()


class StepLR(_Periodic):
    _nn_period = "step_size"

    def __init__(self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1) -> None:
        self._nn_start(optimizer, last_epoch, step_size=step_size, gamma=gamma)


class CosineAnnealingLR(_Periodic):
    _nn_period = "T_max"

    def __init__(self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1) -> None:
        self._nn_start(optimizer, last_epoch, T_max=T_max, eta_min=eta_min)


class PolynomialLR(_Periodic):
    _nn_period, _nn_divides_stepwise = "total_iters", False

    def __init__(self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1) -> None:
        if _native.is_known(power) and _native.is_a(power, (int, float)) and power < 0:
            _native.give_up("a negative power divides by 0 at the end of the schedule")
        self._nn_start(optimizer, last_epoch, total_iters=total_iters, power=power)


class LinearLR(_Periodic):
    _nn_period, _nn_divides_stepwise = "total_iters", False

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1.0 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        check_positive(start_factor, "start_factor", ValueError)
        check_number(start_factor, "start_factor", 0, 1, ValueError)
        check_number(end_factor, "end_factor", 0, 1, ValueError)
        self._nn_start(optimizer, last_epoch, start_factor=start_factor, end_factor=end_factor, total_iters=total_iters)


class ConstantLR(_InClosedForm):
    total_iters: int

    def __init__(
        self, optimizer: Optimizer, factor: float = 1.0 / 3, total_iters: int = 5, last_epoch: int = -1
    ) -> None:
        check_number(factor, "the factor", 0, 1, ValueError)
        self._nn_keep(factor=factor, total_iters=total_iters)
        self._nn_is_zero = _native.is_known(factor) and factor == 0
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        if self._nn_is_zero and 0 < self.last_epoch == self.total_iters:
            raise ZeroDivisionError("the scheduler's factor is 0, which it cannot undo")
        return self._nn_any_rates()


class ExponentialLR(_InClosedForm):
    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self._nn_keep(gamma=gamma)
        super().__init__(optimizer, last_epoch)


class MultiStepLR(_InClosedForm):
    def __init__(self, optimizer: Optimizer, milestones: Any, gamma: float = 0.1, last_epoch: int = -1) -> None:
        if _native.is_a(milestones, (int, float)):
            raise TypeError("the milestones must be a list, and are one number")
        self._nn_keep(gamma=gamma)
        super().__init__(optimizer, last_epoch)


class _ByFunction(LRScheduler):
    def __init__(self, optimizer: Optimizer, lr_lambda: Any, last_epoch: int = -1) -> None:
        self.lr_lambdas = for_each_group(lr_lambda, "lr_lambda", optimizer)
        if not all([callable(function) for function in self.lr_lambdas]):
            raise TypeError("lr_lambda must be a function, or a list with one for each group")
        super().__init__(optimizer, last_epoch)

    def _nn_scaled(self, rates: list[float]) -> list[float]:
        factors = [_native.call_for_user(function, self.last_epoch) for function in self.lr_lambdas]
        for factor in factors:
            check_number(factor, "the result of lr_lambda")
        return [rate * factor for rate, factor in zip(rates, factors, strict=False)]


class LambdaLR(_ByFunction):
    def get_lr(self) -> list[float]:
        return self._nn_scaled(self.base_lrs)


class MultiplicativeLR(_ByFunction):
    def get_lr(self) -> list[float]:
        return self._nn_any_rates() if self._is_initial else self._nn_scaled(self._nn_any_rates())


class ReduceLROnPlateau(Schedule):
    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: Any = 0,
        eps: float = 1e-8,
    ) -> None:
        check_number(factor, "the factor")
        if _native.is_known(factor) and factor >= 1:
            raise ValueError(f"the factor is {factor}, and must be below 1")
        self.min_lrs = for_each_group(min_lr, "min_lr", optimizer)
        if any([_native.is_a(floor, (str, type(None))) for floor in self.min_lrs]):
            _native.give_up("the scheduler's min_lr is no number, which fails once a step reads it")
        check_choice(mode, "the mode", ("min", "max"), ValueError)
        check_choice(threshold_mode, "threshold_mode", ("rel", "abs"), ValueError)
        self._nn_keep(factor=factor, patience=patience, threshold=threshold, cooldown=cooldown, eps=eps)
        self.optimizer, self.mode, self.threshold_mode = optimizer, mode, threshold_mode
        self._last_lr = self._nn_any_rates()

    get_lr = LRScheduler.get_lr

    def step(self, metrics: Any, epoch: Any = None) -> None:  # type: ignore[override]
        if _native.is_a(metrics, Tensor):
            metrics.item()
        elif _native.is_known(metrics):
            check_number(float(metrics) if isinstance(metrics, str) else metrics, "the metric")
        self._nn_apply(self._nn_any_rates())


class _Combined(Schedule):
    def _nn_combine(self, schedulers: Any, optimizer: Any) -> None:
        if len(schedulers) == 0:
            raise ValueError(f"{type(self).__name__} needs a scheduler")
        self._schedulers, self.optimizer = schedulers, schedulers[0].optimizer if optimizer is None else optimizer
        for scheduler in schedulers:
            if isinstance(scheduler, ReduceLROnPlateau):
                raise ValueError(f"{type(self).__name__} has no metric to give to ReduceLROnPlateau")
            if scheduler.optimizer is not self.optimizer:
                raise ValueError("all the schedulers must belong to one optimizer")
        self._last_lr = self._nn_any_rates()

    get_lr = LRScheduler.get_lr


class ChainedScheduler(_Combined):
    def __init__(self, schedulers: Any, optimizer: Optimizer | None = None) -> None:
        self._nn_combine(schedulers, optimizer)

    def step(self) -> None:  # type: ignore[override]
        for scheduler in self._schedulers:
            scheduler.step()


class SequentialLR(_Combined):
    def __init__(self, optimizer: Optimizer, schedulers: Any, milestones: list[int], last_epoch: int = -1) -> None:
        self._nn_combine(schedulers, optimizer)
        if len(milestones) != len(schedulers) - 1:
            raise ValueError(
                f"{len(schedulers)} schedulers need {len(schedulers) - 1} milestones, not {len(milestones)}"
            )
        self._milestones, self.last_epoch, self._step_count = milestones, last_epoch + 1, 0
        if any([isinstance(part, _Combined) for part in schedulers]):
            _native.give_up("a combination of schedulers inside SequentialLR is not modelled")
        for part in schedulers:
            part.last_epoch -= 1
        schedulers[0]._initial_step()

    def step(self) -> None:  # type: ignore[override]
        self._nn_advance(None)
        for place, milestone in enumerate(self._milestones):
            if self.last_epoch < milestone:
                return self._nn_step(place)
        return self._nn_step(len(self._milestones))

    def _nn_step(self, place: int) -> None:
        current = self._schedulers[place]
        is_new = place > 0 and self.last_epoch == self._milestones[place - 1]
        LRScheduler.step(current, 0) if is_new else current.step()
        self._last_lr = current.get_last_lr()
