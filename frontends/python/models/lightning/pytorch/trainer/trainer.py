import os
from contextlib import nullcontext
from math import inf
from typing import Any

import _native

from ..._release import require_second_series
from ...fabric.utilities.exceptions import MisconfigurationException
from .. import callbacks as kinds
from .. import strategies
from ..core.module import check_clipping
from ..loggers import DummyLogger
from ..loops._data import Source
from . import _checkpoints, _options, _run
from ._hooks import announce, call_module
from ._results import Metrics
from .states import RunningStage, TrainerFn, TrainerState


def _is_at(stage: RunningStage) -> Any:
    return property(lambda self: self.state.stage is stage)


class Trainer:
    _nn_package = "lightning"

    def __init__(
        self,
        *,
        accelerator: Any = "auto",
        strategy: Any = "auto",
        devices: Any = "auto",
        num_nodes: int = 1,
        precision: Any = None,
        logger: Any = None,
        callbacks: Any = None,
        fast_dev_run: int = False,
        max_epochs: int | None = None,
        min_epochs: int | None = None,
        max_steps: int = -1,
        min_steps: int | None = None,
        max_time: Any = None,
        limit_train_batches: float | None = None,
        limit_val_batches: float | None = None,
        limit_test_batches: float | None = None,
        limit_predict_batches: float | None = None,
        overfit_batches: float = 0.0,
        val_check_interval: Any = None,
        check_val_every_n_epoch: int | None = 1,
        num_sanity_val_steps: int | None = None,
        log_every_n_steps: int | None = None,
        enable_checkpointing: bool | None = None,
        enable_progress_bar: bool | None = None,
        enable_model_summary: bool | None = None,
        accumulate_grad_batches: int = 1,
        gradient_clip_val: float | None = None,
        gradient_clip_algorithm: str | None = None,
        deterministic: Any = None,
        benchmark: bool | None = None,
        inference_mode: bool = True,
        use_distributed_sampler: bool = True,
        profiler: Any = None,
        detect_anomaly: bool = False,
        barebones: bool = False,
        plugins: Any = None,
        sync_batchnorm: bool = False,
        reload_dataloaders_every_n_epochs: int = 0,
        default_root_dir: Any = None,
        enable_autolog_hparams: bool = True,
        model_registry: str | None = None,
        **others: Any,
    ) -> None:
        require_second_series()
        _options.refuse_keywords(others)
        if plugins or model_registry or not isinstance(val_check_interval, (int, float, type(None))):
            _native.give_up("plugins, model registries and validation by the clock are not modelled")
        switches = (enable_checkpointing, enable_progress_bar, enable_model_summary)
        extras = (*switches, logger, log_every_n_steps, num_sanity_val_steps, fast_dev_run, detect_anomaly, profiler)
        if barebones and any([bool(extra) for extra in extras]):
            raise ValueError("a barebones trainer has no checkpoints, logs, progress bar, summary or trial runs")
        self.barebones, self.fast_dev_run = barebones, fast_dev_run
        self.strategy = strategies.chosen(strategy, accelerator, devices, num_nodes, precision)
        self._nn_uses_inference_mode = inference_mode
        self._nn_splits_data, self._nn_syncs_norms = use_distributed_sampler, sync_batchnorm
        self.default_root_dir = os.path.normpath(os.fspath(default_root_dir or os.getcwd()))
        saves, shows_progress, summarises = [not barebones if on is None else on for on in switches]
        self.callbacks = _options.callbacks_of(callbacks, saves, shows_progress, summarises, max_time)
        self.loggers = _options.loggers_of(False if barebones else logger, self.default_root_dir)
        self.log_every_n_steps = 50 if log_every_n_steps is None else log_every_n_steps
        self.enable_autolog_hparams = enable_autolog_hparams
        _options.check_profiler(profiler)

        check_clipping(gradient_clip_val, gradient_clip_algorithm)
        self.gradient_clip_val, self.gradient_clip_algorithm = gradient_clip_val, gradient_clip_algorithm
        self.accumulate_grad_batches = accumulate_grad_batches
        _options.check_count(max_epochs if isinstance(max_epochs, int) else -1, "max_epochs", -1)
        _options.check_count(max_steps, "max_steps", -1)
        self.max_epochs, self.min_epochs, self.max_steps, self.min_steps = max_epochs, min_epochs, max_steps, min_steps

        if not isinstance(check_val_every_n_epoch, (int, type(None))):
            raise MisconfigurationException(f"check_val_every_n_epoch must be an int, and is {check_val_every_n_epoch}")
        if check_val_every_n_epoch is None and isinstance(val_check_interval, float):
            raise MisconfigurationException("without check_val_every_n_epoch, val_check_interval must be an int")
        _options.check_count(reload_dataloaders_every_n_epochs, "reload_dataloaders_every_n_epochs", 0)
        self.check_val_every_n_epoch = check_val_every_n_epoch
        self.reload_dataloaders_every_n_epochs = reload_dataloaders_every_n_epochs
        sanity_steps = (0 if barebones else 2) if num_sanity_val_steps is None else num_sanity_val_steps
        self.num_sanity_val_steps = inf if sanity_steps == -1 else sanity_steps
        limits = [limit_train_batches, limit_val_batches, limit_test_batches, limit_predict_batches]
        self._nn_limit(limits, val_check_interval, overfit_batches)
        self._nn_start()

    def _nn_limit(self, limits: list[Any], interval: Any, overfit_batches: float) -> None:
        _options.check_count(self.fast_dev_run, "fast_dev_run", 0)
        if self.fast_dev_run:
            self.max_steps = int(self.fast_dev_run)
            limits, interval = [self.max_steps] * 4, None
            self.max_epochs, self.check_val_every_n_epoch, self.num_sanity_val_steps = 1, 1, 0
            self.loggers = [DummyLogger()] if self.loggers else []
        self.overfit_batches = _options.share_or_count(overfit_batches, "overfit_batches")
        if self.overfit_batches > 0:
            limits = [overfit_batches, overfit_batches, *limits[2:]]
        self.limit_train_batches = _options.share_or_count(limits[0], "limit_train_batches")
        self.limit_val_batches = _options.share_or_count(limits[1], "limit_val_batches")
        self.limit_test_batches = _options.share_or_count(limits[2], "limit_test_batches")
        self.limit_predict_batches = _options.share_or_count(limits[3], "limit_predict_batches")
        self.val_check_interval = _options.share_or_count(interval, "val_check_interval")

    def _nn_start(self) -> None:
        self.state = TrainerState()
        self.lightning_module: Any = None
        self.datamodule: Any = None
        self.ckpt_path: Any = None
        self.current_epoch = self.global_step = 0
        self._nn_epoch: Any = None
        self.should_stop = self.interrupted = self.received_sigterm = False
        self.optimizers: list[Any] = []
        self.lr_scheduler_configs: list[Any] = []
        self._nn_optimizers: list[Any] = []
        self._nn_hook, self._nn_has_validated = "", False
        self._nn_metrics = Metrics(self)
        self._nn_data = {stage: Source(self, stage, None) for stage in ("train", "val", "test", "predict")}

    def fit(
        self,
        model: Any,
        train_dataloaders: Any = None,
        val_dataloaders: Any = None,
        datamodule: Any = None,
        ckpt_path: Any = None,
        weights_only: bool | None = None,
    ) -> None:
        _run.attach(self, TrainerFn.FITTING, model, {"train": train_dataloaders, "val": val_dataloaders}, datamodule)
        _run.run(self, _checkpoints.chosen_path(self, ckpt_path, True), weights_only)

    def validate(
        self,
        model: Any = None,
        dataloaders: Any = None,
        ckpt_path: Any = None,
        verbose: bool = True,
        datamodule: Any = None,
        weights_only: bool | None = None,
    ) -> Any:
        _run.attach(self, TrainerFn.VALIDATING, model, {"val": dataloaders}, datamodule)
        return _run.run(self, _checkpoints.chosen_path(self, ckpt_path, model is not None), weights_only)

    def test(
        self,
        model: Any = None,
        dataloaders: Any = None,
        ckpt_path: Any = None,
        verbose: bool = True,
        datamodule: Any = None,
        weights_only: bool | None = None,
    ) -> Any:
        _run.attach(self, TrainerFn.TESTING, model, {"test": dataloaders}, datamodule)
        return _run.run(self, _checkpoints.chosen_path(self, ckpt_path, model is not None), weights_only)

    def predict(
        self,
        model: Any = None,
        dataloaders: Any = None,
        datamodule: Any = None,
        return_predictions: bool | None = None,
        ckpt_path: Any = None,
        weights_only: bool | None = None,
    ) -> Any:
        if return_predictions and self.strategy._nn_spawns:
            raise MisconfigurationException("processes that are spawned cannot return predictions")
        _run.attach(self, TrainerFn.PREDICTING, model, {"predict": dataloaders}, datamodule)
        predictions = _run.run(self, _checkpoints.chosen_path(self, ckpt_path, model is not None), weights_only)
        return None if return_predictions is False or self.strategy._nn_spawns else predictions

    def save_checkpoint(self, filepath: Any, weights_only: bool | None = None, storage_options: Any = None) -> None:
        if self.lightning_module is None:
            raise AttributeError("the trainer has no module to save, until fit(), validate(), test() or predict()")
        _checkpoints.write(_checkpoints.contents(self, weights_only), filepath)

    def print(self, *args: Any, **kwargs: Any) -> None:
        pass

    def init_module(self, empty_init: bool | None = None) -> Any:
        return nullcontext()

    def _nn_backward(self, loss: Any, *args: Any, **kwargs: Any) -> None:
        announce(self, "on_before_backward", loss)
        call_module(self, "backward", loss, *args, **kwargs)
        announce(self, "on_after_backward")

    def _nn_step(self, optimizer: Any, closure: Any, options: dict[str, Any]) -> Any:
        is_automatic = self.lightning_module.automatic_optimization

        def up_to_the_update() -> Any:
            loss = _native.call_for_user(closure)
            announce(self, "on_before_optimizer_step", optimizer)
            if is_automatic:
                limit, algorithm = self.gradient_clip_val, self.gradient_clip_algorithm
                clipping = {"gradient_clip_val": limit, "gradient_clip_algorithm": algorithm}
                call_module(self, "configure_gradient_clipping", optimizer, **clipping)
            return loss

        result = _native.call_for_user(optimizer.step, closure=up_to_the_update, **options)
        if not is_automatic and self._nn_hook == "training_step":
            self.global_step += 1
        return result

    training, sanity_checking = _is_at(RunningStage.TRAINING), _is_at(RunningStage.SANITY_CHECKING)
    validating, testing = _is_at(RunningStage.VALIDATING), _is_at(RunningStage.TESTING)
    predicting = _is_at(RunningStage.PREDICTING)
    evaluating = property(lambda self: self.validating or self.testing or self.sanity_checking)
    is_last_batch = property(lambda self: self._nn_epoch is not None and self._nn_epoch.has_ended)
    model = property(lambda self: self.lightning_module)

    precision = property(lambda self: self.strategy._nn_precision)
    world_size = property(lambda self: self.strategy.world_size)
    num_nodes = property(lambda self: self.strategy.num_nodes)
    num_devices = property(lambda self: self.strategy._nn_device_count)
    device_ids = property(lambda self: self.strategy._nn_device_ids())
    global_rank = property(lambda self: self.strategy.global_rank)
    local_rank = property(lambda self: self.strategy.local_rank)
    node_rank = property(lambda self: self.strategy.node_rank)
    is_global_zero = property(lambda self: self.strategy.is_global_zero)

    checkpoint_callbacks = property(lambda self: _options.of_kind(self.callbacks, kinds.Checkpoint))
    checkpoint_callback = property(lambda self: (self.checkpoint_callbacks or [None])[0])
    early_stopping_callbacks = property(lambda self: _options.of_kind(self.callbacks, kinds.EarlyStopping))
    early_stopping_callback = property(lambda self: (self.early_stopping_callbacks or [None])[0])
    progress_bar_callback = property(lambda self: (_options.of_kind(self.callbacks, kinds.ProgressBar) or [None])[0])

    callback_metrics = property(lambda self: self._nn_metrics.as_dict(self._nn_metrics.visible))
    logged_metrics = property(lambda self: self._nn_metrics.as_dict(self._nn_metrics.logged))
    progress_bar_metrics = property(lambda self: self._nn_metrics.as_dict(self._nn_metrics.in_bar))

    train_dataloader = property(lambda self: self._nn_data["train"].loaders())
    val_dataloaders = property(lambda self: self._nn_data["val"].loaders())
    test_dataloaders = property(lambda self: self._nn_data["test"].loaders())
    predict_dataloaders = property(lambda self: self._nn_data["predict"].loaders())
    num_val_batches = property(lambda self: self._nn_data["val"].shown_counts())
    num_test_batches = property(lambda self: self._nn_data["test"].shown_counts())
    num_predict_batches = property(lambda self: self._nn_data["predict"].shown_counts())
    num_sanity_val_batches = property(lambda self: [min(self.num_sanity_val_steps, n) for n in self.num_val_batches])

    @property
    def num_training_batches(self) -> Any:
        count = self._nn_data["train"].count()
        return inf if count is None else count

    @property
    def enable_validation(self) -> Any:
        return self._nn_data["val"].is_defined() and self._nn_data["val"].is_wanted()

    @property
    def estimated_stepping_batches(self) -> Any:
        if self.max_epochs == -1:
            return inf if self.max_steps == -1 else self.max_steps
        self._nn_data["train"].load()
        count = self._nn_data["train"].count()
        if count is None:
            return self.max_steps
        steps = -(-count // self.accumulate_grad_batches) * max(self.max_epochs, 1)  # type: ignore[type-var, operator]
        return steps if self.max_steps == -1 else min(steps, self.max_steps)

    @property
    def logger(self) -> Any:
        return self.loggers[0] if self.loggers else None

    @logger.setter
    def logger(self, logger: Any) -> None:
        self.loggers = [logger] if logger else []

    @property
    def log_dir(self) -> Any:
        if not self.loggers:
            return self.default_root_dir
        return self.logger.log_dir if _native.defines(type(self.logger), "_nn_is_local") else self.logger.save_dir
