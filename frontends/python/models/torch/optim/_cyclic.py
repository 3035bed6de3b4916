"""The schedules that go up and down."""

from math import floor
from typing import Any

import _native

from .._arguments import check_choice, check_number, check_positive
from .lr_scheduler import Schedule, for_each_group
from .optimizer import Optimizer, known_groups


def _check_count(value: Any, role: str) -> None:
    check_positive(value, role, ValueError)
    if _native.is_known(value) and (not isinstance(value, int) or _native.is_numpy(value)):
        raise ValueError(f"{role} must be an int, and is {value!r}")


def set_in_groups(optimizer: Optimizer, **settings: Any) -> None:
    for name, value in settings.items():
        values = for_each_group(value, name, optimizer)
        for position, group in enumerate(optimizer.param_groups):
            check_number(values[position], name)
            if _native.is_known(group):
                group[name] = values[position]


class _Cycle(Schedule):
    """It may move the momentum against the rate."""

    cycle_momentum: bool

    def _nn_cycle_momentum(self, optimizer: Optimizer, cycles: bool, least: Any, most: Any) -> None:
        self.cycle_momentum = cycles
        if cycles:
            if "momentum" not in optimizer.defaults and "betas" not in optimizer.defaults:
                raise ValueError(f"{type(optimizer).__name__} has no momentum to cycle; pass cycle_momentum=False")
            set_in_groups(optimizer, base_momentum=least, max_momentum=most)

    def _nn_apply(self, rates: Any) -> None:
        super()._nn_apply(rates)
        for group in known_groups(self.optimizer) if self.cycle_momentum else ():
            if "betas" in self.optimizer.defaults:
                group["betas"] = (_native.any_float(), *group["betas"][1:])
            else:
                group["momentum"] = _native.any_float()


class CyclicLR(_Cycle):
    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: Any,
        max_lr: Any,
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Any = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: Any = 0.8,
        max_momentum: Any = 0.9,
        last_epoch: int = -1,
    ) -> None:
        set_in_groups(optimizer, lr=base_lr)
        self.max_lrs = for_each_group(max_lr, "max_lr", optimizer)
        for rate in self.max_lrs:
            check_number(rate, "max_lr")
        self._nn_keep(gamma=gamma)
        self.total_size = float(step_size_up) + float(step_size_up if step_size_down is None else step_size_down)
        if float(step_size_up) == 0 or self.total_size == 0:
            raise ZeroDivisionError("the rate has no steps in which to rise")
        if scale_fn is None:
            check_choice(mode, "the mode", ("triangular", "triangular2", "exp_range"), ValueError)
        if scale_fn is None and mode == "exp_range" and gamma > 1:
            _native.give_up("a gamma above 1 overflows after enough steps")
        self.mode, self.scale_mode, self._scale_fn_custom = mode, scale_mode, scale_fn
        self._nn_cycle_momentum(optimizer, cycle_momentum, base_momentum, max_momentum)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        if self._scale_fn_custom is not None:
            cycle = floor(self.last_epoch / self.total_size) + 1
            scale = _native.call_for_user(
                self._scale_fn_custom, cycle if self.scale_mode == "cycle" else self.last_epoch
            )
            check_number(scale, "the result of scale_fn")
        elif self.mode == "triangular2" and self.last_epoch >= 1024 * self.total_size:
            raise OverflowError("the height of a cycle cannot be halved more than 1023 times")
        return self._nn_any_rates()


class OneCycleLR(_Cycle):
    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: Any,
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: Any = 0.85,
        max_momentum: Any = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        if total_steps is None:
            if epochs is None or steps_per_epoch is None:
                raise ValueError("OneCycleLR needs total_steps, or else epochs and steps_per_epoch")
            _check_count(epochs, "epochs")
            _check_count(steps_per_epoch, "steps_per_epoch")
            total_steps = epochs * steps_per_epoch
        _check_count(total_steps, "total_steps")
        check_number(pct_start, "pct_start", 0, 1, ValueError)
        if not isinstance(pct_start, float):
            raise ValueError(f"pct_start must be a float, and is {pct_start}")
        check_choice(anneal_strategy, "anneal_strategy", ("cos", "linear"), ValueError)
        if last_epoch == -1:
            check_number(div_factor, "div_factor")
            check_number(final_div_factor, "final_div_factor")
            if div_factor == 0 or final_div_factor == 0:
                raise ZeroDivisionError("div_factor and final_div_factor cannot be 0")
            set_in_groups(optimizer, max_lr=max_lr, initial_lr=_native.any_float(), min_lr=_native.any_float())
        elif any(["max_lr" not in group for group in known_groups(optimizer)]):
            raise KeyError(f"resuming at {last_epoch} needs a 'max_lr' in each group of the optimizer")
        self._nn_cycle_momentum(optimizer, cycle_momentum, base_momentum, max_momentum)
        # The steps at which it stops rising, and at which its last phase starts.
        self.total_steps, self._nn_peak = total_steps, pct_start * total_steps - 1
        self._nn_descent = 2 * pct_start * total_steps - 2 if three_phase else self._nn_peak
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        step, total = self.last_epoch, self.total_steps
        if step > total:
            raise ValueError(f"the scheduler is stepped {step} times, and was made for {total}")
        if step == 0 and self._nn_peak == 0:
            raise ZeroDivisionError(f"pct_start of {total} steps is one step, which leaves none to rise in")
        # The step comes last, since asking about it would cut a long loop in two.
        if self._nn_descent == total - 1 and self._nn_peak < total and step == total:
            raise ZeroDivisionError("pct_start leaves no step for the last phase")
        return self._nn_any_rates()


class CosineAnnealingWarmRestarts(Schedule):
    def __init__(
        self, optimizer: Optimizer, T_0: int, T_mult: int = 1, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        _check_count(T_0, "T_0")
        _check_count(T_mult, "T_mult")
        if not isinstance(eta_min, (int, float)):
            raise ValueError(f"eta_min must be a number, and is of type '{type(eta_min).__name__}'")
        self._nn_keep(T_0=T_0, T_mult=T_mult, eta_min=eta_min)
        super().__init__(optimizer, last_epoch)

    def step(self, epoch: Any = None) -> None:
        if not _native.is_a(epoch, type(None)):
            check_number(epoch, "the epoch", 0, None, ValueError)
        self._nn_advance(None if epoch is None else floor(epoch))
        self._nn_apply(self.get_lr())
