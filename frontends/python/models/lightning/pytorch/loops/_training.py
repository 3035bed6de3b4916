"""The loops of `fit`. They count in closed form and branch seldom, so that the interpreter can leap over them."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import _effects
import _native
import torch

from ...fabric.utilities.exceptions import MisconfigurationException
from ..callbacks import Checkpoint, EarlyStopping
from ..trainer._hooks import announce, call_callbacks, call_module, takes_batch_index
from ..trainer.states import RunningStage
from ._data import numbered
from ._evaluation import evaluate

_MOST_EPOCHS = 2**40


def _check_sanity(trainer: Any) -> None:
    trainer.state.stage = RunningStage.SANITY_CHECKING
    call_callbacks(trainer, trainer.callbacks, "on_sanity_check_start")
    evaluate(trainer)
    call_callbacks(trainer, trainer.callbacks, "on_sanity_check_end")
    trainer._nn_metrics.forget()
    trainer.state.stage = RunningStage.TRAINING


def _stops_early(trainer: Any) -> bool:
    if not trainer.should_stop:
        return False
    return trainer.current_epoch >= trainer.min_epochs and trainer.global_step >= (trainer.min_steps or 0)  # type: ignore[no-any-return]


def _is_out_of_steps(trainer: Any) -> bool:
    return trainer.max_steps != -1 and trainer.global_step >= trainer.max_steps  # type: ignore[no-any-return]


def _is_done(trainer: Any) -> bool:
    return _is_out_of_steps(trainer) or _stops_early(trainer) or trainer.num_training_batches == 0


def _epochs_left(trainer: Any) -> Iterable[int]:
    """At most. The interpreter leaps sooner over a loop whose length it knows."""
    if trainer.max_epochs != -1:
        return range(math.ceil(trainer.max_epochs) - trainer.current_epoch)
    return itertools.count() if trainer.max_steps == -1 else range(_MOST_EPOCHS)


def _validates_this_epoch(trainer: Any) -> bool:
    period = trainer.check_val_every_n_epoch
    return trainer.enable_validation and (period is None or (trainer.current_epoch + 1) % period == 0)


def _validation_interval(trainer: Any) -> int | None:
    """In batches. None for once, at the end of the epoch."""
    given, count = trainer.val_check_interval, trainer._nn_data["train"].count()
    if isinstance(given, int):
        is_checked = count is not None and trainer.check_val_every_n_epoch is not None and trainer.limit_val_batches > 0
        if is_checked and count > 0 and given > count:
            raise ValueError(f"val_check_interval is {given}, and an epoch has only {count} batches")
        return given
    if given == 1.0:
        return None
    if count is None:
        raise MisconfigurationException("the loader has no length, so val_check_interval must be an int or 1.0")
    return max(1, int(count * given))


def _with_ends(batches: Iterator[Any]) -> Iterator[tuple[Any, bool]]:
    """Each batch, and whether it is the last."""
    held: list[Any] = []
    for batch in batches:
        if held:
            yield held.pop(), False
        held.append(batch)
    if held:
        yield held.pop(), True


def _loss_in(trainer: Any, output: Any) -> Any:
    if output is None and trainer.world_size > 1:
        raise RuntimeError("training_step returns None, which it cannot with several processes")
    if isinstance(output, Mapping):
        if output.get("loss") is None:
            raise MisconfigurationException("training_step returns a dict without a 'loss'")
        return output["loss"]
    return _checked_output(output)


def _checked_output(output: Any) -> Any:
    if output is not None and not isinstance(output, (torch.Tensor, Mapping)):
        raise MisconfigurationException(f"training_step returns a {type(output).__name__}, not a tensor, dict or None")
    return output


def _as_dict(output: Any) -> dict[str, Any]:
    return {} if output is None else dict(output) if isinstance(output, Mapping) else {"loss": output}


class _Epoch:
    def __init__(self, trainer: Any, batches_before: int) -> None:
        self.trainer, self.module = trainer, trainer.lightning_module
        self.wants_index = takes_batch_index(self.module.training_step)
        self.is_automatic = self.module.automatic_optimization
        self.group = trainer.accumulate_grad_batches
        self.first_step, self.count = trainer.global_step, trainer._nn_data["train"].count()
        self.validates, self.interval = _validates_this_epoch(trainer), _validation_interval(trainer)
        self.offset = batches_before if trainer.check_val_every_n_epoch is None else 0
        self.schedulers = trainer.lr_scheduler_configs if self.is_automatic else []
        self.done, self.is_cut = 0, False
        if not isinstance(self.group, int) or self.group < 1:
            _native.give_up(f"accumulating the gradients of {self.group} batches is not modelled")

    has_ended = property(lambda self: self.is_cut or (self.count is not None and self.done == self.count))

    def _batches(self) -> Iterator[tuple[int, Any]]:
        batches, count = self.trainer._nn_data["train"].combined._nn_batches(), self.count
        if self.is_automatic and self.trainer.max_steps != -1:
            left = (self.trainer.max_steps - self.first_step) * self.group
            count = left if count is None else min(count, left)
        return numbered(_with_ends(batches) if self.count is None else batches, count)

    def run(self) -> None:
        trainer = self.trainer
        for index, fetched in self._batches():
            batch, is_last = fetched if self.count is None else (fetched, index + 1 == self.count)
            self.done = index + 1
            if self.count is None:
                self.is_cut = is_last
            if not self._run_batch(batch, index, is_last):
                return
            stops = _stops_early(trainer)
            if self.validates and (stops or (self.interval and (self.offset + index + 1) % self.interval == 0)):
                self._validate()
                self.validates = not stops
            self._step_schedulers("step", True, index, is_last)
            if _stops_early(trainer) or (not self.is_automatic and _is_out_of_steps(trainer)):
                break
        if self.validates and self.interval is None and self.has_ended:
            self._validate()

    def _validate(self) -> None:
        self.trainer.state.stage = RunningStage.VALIDATING
        has_own = not _native.is_modelled(type(self.module).on_validation_model_zero_grad)
        if has_own and self._updates(self.done - 1, self.has_ended):
            call_module(self.trainer, "on_validation_model_zero_grad")
        evaluate(self.trainer)
        self.trainer.state.stage = RunningStage.TRAINING

    def _updates(self, index: int, is_last: bool) -> bool:
        return ((index + 1) % self.group == 0) | is_last  # type: ignore[no-any-return]

    def _run_batch(self, fetched: Any, index: int, is_last: bool) -> bool:
        """False if the module passes over the rest of the epoch."""
        trainer, outputs = self.trainer, None
        if self.is_automatic:
            trainer.global_step = self.first_step + index // self.group
        batch = self.module._nn_transfer(fetched, 0)
        trainer._nn_metrics.start_batch(batch)
        if batch is not None:
            answer = announce(trainer, "on_train_batch_start", batch, index)
            if isinstance(answer, int) and answer == -1:
                self.is_cut = True
                self._step_schedulers("step", False, index, True)
                self.end_schedulers(False)
                return False
            arguments = (batch, index) if self.wants_index else (batch,)
            if self.is_automatic:
                outputs = self._optimize(arguments, index, is_last)
            else:
                outputs = _as_dict(_checked_output(call_module(trainer, "training_step", *arguments)))
        elif self.is_automatic:
            _native.give_up("a batch that is None is not modelled")
        self._step_schedulers("step", False, index, is_last)
        if self._schedulers_of("epoch", False) and is_last:
            self.end_schedulers(False)
        announce(trainer, "on_train_batch_end", outputs, batch, index)
        self._log(index, is_last)
        return True

    def _optimize(self, arguments: tuple[Any, ...], index: int, is_last: bool) -> dict[str, Any]:
        trainer, outputs = self.trainer, []

        def closure() -> Any:
            output = call_module(trainer, "training_step", *arguments)
            loss = _loss_in(trainer, output)
            if index % self.group == 0:
                announce(trainer, "on_before_zero_grad", trainer.optimizers[0])
                call_module(trainer, "optimizer_zero_grad", trainer.current_epoch, index, trainer.optimizers[0])
            if loss is not None:
                trainer._nn_backward(loss)
            outputs.append(output)
            return loss

        if self._updates(index, is_last):
            call_module(trainer, "optimizer_step", trainer.current_epoch, index, trainer._nn_optimizers[0], closure)
        else:
            closure()
        if not outputs:
            raise MisconfigurationException("optimizer_step does not run its closure")
        trainer.global_step = self.first_step + (index + _native.choose(is_last, self.group, 1)) // self.group
        return _as_dict(outputs[-1])

    def _log(self, index: int, is_last: bool) -> None:
        trainer = self.trainer
        if trainer._nn_metrics.has_readers() and trainer.log_every_n_steps != 0 and self._updates(index, is_last):
            steps = trainer.global_step if self.is_automatic else self.offset + index + 1
            if trainer.fast_dev_run or steps % trainer.log_every_n_steps == 0:
                trainer._nn_metrics.send("step", steps - 1)

    def _schedulers_of(self, interval: str, on_plateau: bool) -> list[Any]:
        return [one for one in self.schedulers if one.interval == interval and one.reduce_on_plateau == on_plateau]

    def _step_schedulers(self, interval: str, on_plateau: bool, index: int, is_last: bool) -> None:
        metrics = self.trainer._nn_metrics
        for config in self._schedulers_of(interval, on_plateau):
            if (interval == "epoch" or self._updates(index, is_last)) and (index + 1) % config.frequency == 0:
                if not on_plateau or metrics.is_visible(config.monitor):
                    value = _effects.tensor() if on_plateau else None
                    call_module(self.trainer, "lr_scheduler_step", config.scheduler, value)
                elif config.strict and not (
                    self.validates and self.interval is None and is_last and interval == "step"
                ):
                    raise MisconfigurationException(
                        f"ReduceLROnPlateau monitors '{config.monitor}', which is not yet logged; {metrics.listed()}"
                    )

    def end_schedulers(self, on_plateau: bool) -> None:
        self._step_schedulers("epoch", on_plateau, self.trainer.current_epoch, True)


def _run_epoch(trainer: Any, batches_before: int) -> int:
    """Gives the number of its batches."""
    source, metrics = trainer._nn_data["train"], trainer._nn_metrics
    source.load()
    source.set_epoch()
    announce(trainer, "on_train_epoch_start")
    epoch = trainer._nn_epoch = _Epoch(trainer, batches_before)
    if not _stops_early(trainer):
        epoch.run()
    metrics.end_batches()
    monitors = [one for one in trainer.callbacks if isinstance(one, (EarlyStopping, Checkpoint))]
    others = [one for one in trainer.callbacks if not isinstance(one, (EarlyStopping, Checkpoint))]
    call_callbacks(trainer, others, "on_train_epoch_end")
    call_module(trainer, "on_train_epoch_end")
    call_callbacks(trainer, monitors, "on_train_epoch_end")
    metrics.compute()
    if epoch._schedulers_of("epoch", True) and epoch.has_ended:
        epoch.end_schedulers(True)
    metrics.send("epoch", trainer.global_step - 1)
    metrics.reset()
    trainer.current_epoch += 1
    return epoch.done


def fit(trainer: Any) -> None:
    if trainer.enable_validation and trainer.num_sanity_val_steps > 0:
        _check_sanity(trainer)
    trainer._nn_data["train"].load()
    _validation_interval(trainer)
    if trainer.limit_train_batches == 0 or not _epochs_left(trainer) or _is_done(trainer):
        return
    if _validates_this_epoch(trainer):
        trainer._nn_data["val"].load()
    announce(trainer, "on_train_start")
    batches = 0
    for _ in _epochs_left(trainer):
        if _is_done(trainer):
            break
        if not _native.is_constant(trainer.should_stop) and not trainer.should_stop:
            trainer.should_stop = False  # It is already. As a constant, it does not weigh on the steps.
        done = _run_epoch(trainer, batches)
        batches += done if trainer.check_val_every_n_epoch is None else 0
    announce(trainer, "on_train_end")
