"""Validation, testing and prediction."""

from typing import Any

import _native
import torch

from ..._subclasses import overrides
from ..core import LightningModule
from ..trainer._hooks import announce, call_module, check_loader_index, takes_batch_index
from ._data import Source, numbered


def _passes(source: Source, most: Any) -> list[tuple[Any, int | None]]:
    """For each loader that is gone through by itself: how to start it, and the number of its batches."""
    if source.combined is None:
        return []
    counts = [
        count if isinstance(most, float) else most if count is None else min(count, most) for count in source.counts
    ]
    if None not in counts and sum(counts) == 0:  # type: ignore[arg-type]
        return []
    if source.combined._mode != "sequential":
        return [(source.combined._nn_batches, source.combined._nn_count(counts))]
    starts = [lambda loader=loader: _native.call_for_user(iter, loader) for loader in source.combined.flattened]
    return list(zip(starts, counts, strict=True))


def _run_batches(trainer: Any, stage: str, passes: list[Any], outputs: list[list[Any]] | None) -> None:
    module, metrics, are_several = trainer.lightning_module, trainer._nn_metrics, len(passes) > 1
    step, before, after = f"{stage}_step", f"on_{stage}_batch_start", f"on_{stage}_batch_end"
    wants_index = takes_batch_index(getattr(module, step))
    for place, (start, count) in enumerate(passes):
        which = (place,) if are_several else ()
        for index, fetched in numbered(start(), count):
            batch = module._nn_transfer(fetched, place)
            metrics.start_batch(batch, place if are_several else None)
            announce(trainer, before, batch, index, *which)
            output = call_module(trainer, step, batch, *((index, *which) if wants_index else which))
            announce(trainer, after, output, batch, index, *which)
            if outputs is not None:
                outputs[place].append(output)
            elif not trainer.sanity_checking:
                metrics.send("step", _native.any_int(0, 2**40))


def _start(trainer: Any, stage: str, are_several: bool) -> list[tuple[Any, bool]]:
    """Gives the mode that each part of the module had."""
    module = trainer.lightning_module
    for hook in (f"{stage}_step", f"on_{stage}_batch_start", f"on_{stage}_batch_end"):
        check_loader_index(module, hook, are_several)
    modes = [(part, part.training) for part in module._nn_known_modules()]
    call_module(trainer, f"on_{stage}_model_eval")
    announce(trainer, f"on_{stage}_start")
    announce(trainer, f"on_{stage}_epoch_start")
    return modes


def _restore(modes: list[tuple[Any, bool]]) -> None:
    for part, is_training in modes:
        _native.set_own(part, "training", is_training)


def _without_gradients(loop: Any) -> Any:
    def run(trainer: Any) -> Any:
        is_inference = trainer._nn_uses_inference_mode and trainer.state.fn != "fit"
        mode: Any = torch.inference_mode() if is_inference else torch.no_grad()
        return mode.run(loop, trainer)

    return run


@_without_gradients
def evaluate(trainer: Any) -> list[dict[str, float]]:
    stage, source = ("test", trainer._nn_data["test"]) if trainer.testing else ("validation", trainer._nn_data["val"])
    metrics, is_trial = trainer._nn_metrics, trainer.sanity_checking
    source.load()
    passes = _passes(source, trainer.num_sanity_val_steps if is_trial else float("inf"))
    if not passes:
        return []
    source.set_epoch()
    modes = _start(trainer, stage, len(passes) > 1)
    _run_batches(trainer, stage, passes, None)
    metrics.end_batches()
    announce(trainer, f"on_{stage}_epoch_end")
    metrics.compute()
    is_reported = trainer.state.fn != "fit"
    results = [metrics.for_loggers("epoch", (None, place)) for place in range(len(passes)) if is_reported]
    if not is_trial:
        trainer._nn_has_validated = True
        metrics.send("epoch", trainer.global_step)
    announce(trainer, f"on_{stage}_end")
    metrics.reset()
    if overrides(trainer.lightning_module, f"on_{stage}_model_train", LightningModule):
        call_module(trainer, f"on_{stage}_model_train")
    else:
        _restore(modes)
    return results


@_without_gradients
def predict(trainer: Any) -> Any:
    source = trainer._nn_data["predict"]
    source.load()
    passes = _passes(source, float("inf"))
    if not passes:
        return None
    outputs: list[list[Any]] = [[] for _ in passes]
    modes = _start(trainer, "predict", len(passes) > 1)
    _run_batches(trainer, "predict", passes, outputs)
    trainer._nn_predictions = outputs if len(passes) > 1 else outputs[0]
    announce(trainer, "on_predict_epoch_end")
    announce(trainer, "on_predict_end")
    _restore(modes)
    return trainer._nn_predictions
