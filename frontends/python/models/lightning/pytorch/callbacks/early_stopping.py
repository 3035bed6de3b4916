from typing import Any

import _effects
import _native

from ..._subclasses import require_followed
from ...fabric.utilities.exceptions import MisconfigurationException
from .callback import Callback


def check_mode(mode: str) -> str:
    if mode not in ("min", "max"):
        raise MisconfigurationException(f"the mode is {mode!r}, and must be 'min' or 'max'")
    return mode


class EarlyStopping(Callback):
    """Once its patience may have run out, the data decides at each check whether training goes on."""

    def __init__(
        self,
        monitor: str,
        min_delta: float = 0.0,
        patience: int = 3,
        verbose: bool = False,
        mode: str = "min",
        strict: bool = True,
        check_finite: bool = True,
        stopping_threshold: float | None = None,
        divergence_threshold: float | None = None,
        check_on_train_epoch_end: bool | None = None,
        log_rank_zero_only: bool = False,
    ) -> None:
        require_followed(self, "_evaluate_stopping_criteria _should_skip_check _validate_condition_metric")
        self.monitor, self.min_delta, self.patience, self.verbose = monitor, min_delta, patience, verbose
        self.mode, self.strict, self.check_finite = check_mode(mode), strict, check_finite
        self.stopping_threshold, self.divergence_threshold = stopping_threshold, divergence_threshold
        self._check_on_train_epoch_end, self._nn_checks = check_on_train_epoch_end, 0
        self.best_score = _effects.tensor()
        self.wait_count = self.stopped_epoch = _native.any_int(0, 2**40)

    state_key = property(lambda self: self._generate_state_key(monitor=self.monitor, mode=self.mode))

    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("wait_count", "stopped_epoch", "best_score", "patience")}

    def load_state_dict(self, state_dict: Any) -> None:
        self._nn_checks = self.patience

    def setup(self, trainer: Any, pl_module: Any, stage: str) -> None:
        if self._check_on_train_epoch_end is None:
            self._check_on_train_epoch_end = trainer.val_check_interval == 1 and trainer.check_val_every_n_epoch == 1

    def on_train_epoch_end(self, trainer: Any, pl_module: Any) -> None:
        if self._check_on_train_epoch_end:
            self._run_early_stopping_check(trainer)

    def on_validation_end(self, trainer: Any, pl_module: Any) -> None:
        if not self._check_on_train_epoch_end and trainer.state.fn == "fit" and not trainer.sanity_checking:
            self._run_early_stopping_check(trainer)

    def _run_early_stopping_check(self, trainer: Any) -> None:
        metrics = trainer._nn_metrics
        if trainer.fast_dev_run:
            return
        if not metrics.is_visible(self.monitor):
            if self.strict:
                raise RuntimeError(f"EarlyStopping monitors '{self.monitor}', which is not logged; {metrics.listed()}")
            return
        self._nn_checks += 1
        has_bounds = self.stopping_threshold is not None or self.divergence_threshold is not None
        may_stop = has_bounds | (self._nn_checks > max(self.patience, 1))
        trainer.should_stop = trainer.should_stop | (may_stop & (_native.any_int(0, 1) == 1))
