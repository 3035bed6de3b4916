"""What `fit`, `validate`, `test` and `predict` do around their loops."""

from typing import Any

import _native

from ..._release import refuse_removed
from ..._subclasses import overrides
from ...fabric.utilities.exceptions import MisconfigurationException
from ..callbacks import Timer
from ..core import LightningDataModule, LightningModule, saving
from ..loops import _evaluation, _training
from ..loops._data import Source
from . import _checkpoints, _options
from ._hooks import announce, call_module, has_hook
from .states import RunningStage, TrainerFn

_DEFAULT_EPOCHS = 1000


def _require_kind(trainer: Any, value: Any, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"the trainer needs a {kind.__name__}, and got a {type(value).__name__}")
    package = value._nn_package  # type: ignore[attr-defined]
    if package != trainer._nn_package:
        raise TypeError(f"{type(value).__name__} comes from {package}, and the trainer from {trainer._nn_package}")


def attach(trainer: Any, fn: TrainerFn, module: Any, loaders: dict[str, Any], data: Any) -> None:
    if module is None and fn is not TrainerFn.FITTING:
        module = trainer.lightning_module
    _require_kind(trainer, module, LightningModule)
    first = next(iter(loaders))
    if isinstance(loaders[first], LightningDataModule):
        data, loaders = loaders[first], {**loaders, first: None}
    if data is not None:
        if any([given is not None for given in loaders.values()]):
            raise MisconfigurationException(f"{fn.value}() takes either loaders or a data module, and got both")
        _require_kind(trainer, data, LightningDataModule)
        trainer.datamodule, data.trainer = data, trainer
    for stage in trainer._nn_data:
        given = loaders.get(stage)
        trainer._nn_data[stage] = Source(
            trainer, stage, given if given is not None else module if data is None else data
        )
    trainer.lightning_module, module.trainer = module, trainer
    trainer.state.fn = fn
    trainer.state.stage = RunningStage.TRAINING if fn is TrainerFn.FITTING else RunningStage(fn.value)


def _check_module(trainer: Any, module: Any) -> None:
    fn, name = trainer.state.fn.value, type(module).__name__
    needs = {"fit": ["training_step", "configure_optimizers"], "validate": ["validation_step"], "test": ["test_step"]}
    for hook in needs.get(fn, ()):
        if not has_hook(module, hook):
            raise MisconfigurationException(f"{fn}() needs a {hook} method, which {name} lacks")
    if fn == "predict" and not any([overrides(module, hook, LightningModule) for hook in ("predict_step", "forward")]):
        raise MisconfigurationException(f"predict() needs a predict_step or a forward method, which {name} lacks")
    for stage in {"fit": ["training", "validation"], "validate": ["validation"], "test": ["test"]}.get(fn, ()):
        if _native.defines(type(module), f"{stage}_epoch_end") and getattr(module, f"{stage}_epoch_end") is not None:
            refuse_removed(f"the hook {stage}_epoch_end", NotImplementedError)
    if fn == "fit" and not module.automatic_optimization:
        if trainer.gradient_clip_val is not None and trainer.gradient_clip_val > 0:
            raise MisconfigurationException("the trainer cannot clip gradients under manual optimization")
        if trainer.accumulate_grad_batches != 1:
            raise MisconfigurationException("the trainer cannot accumulate gradients under manual optimization")


def _tell_all(trainer: Any, hook: str) -> None:
    if trainer.datamodule is not None:
        _native.call_for_user(getattr(trainer.datamodule, hook), stage=trainer.state.fn)
    announce(trainer, hook, stage=trainer.state.fn)


def _prepare(trainer: Any, module: Any) -> None:
    module._nn_drop_unpicklable()
    own_callbacks = call_module(trainer, "configure_callbacks")
    if own_callbacks:
        trainer.callbacks = _options.with_modules_callbacks(trainer.callbacks, own_callbacks)
    for callback in trainer.callbacks:
        callback._nn_module = module
    _check_module(trainer, module)
    trainer.strategy._nn_launch()
    data = trainer.datamodule
    if data is not None and has_hook(data, "prepare_data"):
        _require_initialised(data)
        _native.call_for_user(data.prepare_data)
    call_module(trainer, "prepare_data")
    _tell_all(trainer, "setup")
    call_module(trainer, "configure_sharded_model")
    call_module(trainer, "configure_model")


def _require_initialised(data: Any) -> None:
    if not _native.has_own(data, "_nn_is_made"):
        raise AttributeError(f"{type(data).__name__} does not call LightningDataModule.__init__()")


def _log_hyperparameters(trainer: Any) -> None:
    owners = [one for one in (trainer.lightning_module, trainer.datamodule) if one is not None and one._log_hyperparams]
    merged: dict[str, Any] = {}
    for owner in owners:
        saved = _native.own_attribute(owner, "_hparams_initial", {})
        for name in [name for name in merged if name in saved]:
            if type(merged[name]) is not type(saved[name]) or merged[name] != saved[name]:
                raise RuntimeError(
                    f"the module and the data module log different values of the hyperparameter '{name}'"
                )
        merged.update(saved if isinstance(saved, dict) or len(owners) > 1 else {})
    for logger in trainer.loggers:
        if owners:
            _native.call_for_user(logger.log_hyperparams, merged)
        _native.call_for_user(logger.log_graph, trainer.lightning_module)
        _native.call_for_user(logger.save)


def _prepare_to_fit(trainer: Any, module: Any) -> None:
    optimizer = _native.import_module("lightning.pytorch.core.optimizer")
    given = call_module(trainer, "configure_optimizers")
    trainer.optimizers, trainer.lr_scheduler_configs = optimizer.configured(module, given)
    trainer._nn_optimizers = [optimizer.wrapped(one, trainer) for one in trainer.optimizers]
    announce(trainer, "on_fit_start")


def _run_loops(trainer: Any) -> Any:
    try:
        if trainer.state.fn is TrainerFn.FITTING:
            return _training.fit(trainer)
        return _evaluation.predict(trainer) if trainer.predicting else _evaluation.evaluate(trainer)
    except StopIteration:
        _native.give_up("a StopIteration in a hook ends Lightning's loop, which is not modelled")


def run(trainer: Any, path: Any, weights_only: bool | None) -> Any:
    module, is_fitting = trainer.lightning_module, trainer.state.fn is TrainerFn.FITTING
    if is_fitting:
        trainer.should_stop = False
        if trainer.max_epochs is None:
            has_end = trainer.max_steps != -1 or _options.of_kind(trainer.callbacks, Timer)
            trainer.max_epochs = -1 if has_end else _DEFAULT_EPOCHS
        if trainer.min_epochs is None:
            trainer.min_epochs = 0 if trainer.min_steps is None else 1
    _prepare(trainer, module)
    trainer.ckpt_path, is_loading = path, not _native.is_a(path, type(None))
    checkpoint = saving.read(path, weights_only) if is_loading else None
    if is_loading:
        _checkpoints.restore_modules(trainer, checkpoint)
    trainer._nn_metrics.forget()
    trainer.strategy._nn_place(module, is_fitting and trainer._nn_syncs_norms)
    if is_fitting:
        _prepare_to_fit(trainer, module)
    if trainer.loggers and trainer.enable_autolog_hparams:
        _log_hyperparameters(trainer)
    if is_loading and is_fitting:
        _checkpoints.resume(trainer, checkpoint)
    if trainer.datamodule is not None:
        _require_initialised(trainer.datamodule)
    results = _run_loops(trainer)
    module.cpu()
    if is_fitting:
        announce(trainer, "on_fit_end")
    _tell_all(trainer, "teardown")
    for logger in trainer.loggers:
        _native.call_for_user(logger.finalize, "success")
    trainer.state.stage = None
    return results
