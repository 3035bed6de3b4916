from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import _native
import torch

from ..._release import refuse_removed
from ..._subclasses import ignore
from ...fabric.utilities.apply_func import convert_to_tensors
from ...fabric.utilities.exceptions import MisconfigurationException
from . import saving
from .hooks import CheckpointHooks, DataHooks, ModelHooks
from .mixins import HyperparametersMixin

_READ_ONLY = ("current_epoch", "device", "dtype", "global_rank", "global_step", "local_rank", "logger", "loggers")


class _Attachment:
    """A copy of the module shares this, and so neither copies the trainer nor has it."""

    _is_frozen = True

    def __init__(self, module: Any, trainer: Any) -> None:
        self.module, self.trainer = module, trainer


class _ClassOnly:
    """A class method that an instance refuses."""

    _is_frozen = True

    def __init__(self, function: Any) -> None:
        self._function = function

    def __get__(self, instance: Any, cls: Any) -> Any:
        def refuse(*args: Any, **kwargs: Any) -> None:
            refuse_removed(f"calling {self._function.__name__} on an instance, and not on its class,", TypeError)

        return _native.bind(self._function, cls) if instance is None else refuse


class LightningModule(HyperparametersMixin, ModelHooks, DataHooks, CheckpointHooks, torch.nn.Module):
    _unmodelled = (
        " __getstate__ _apply_batch_transfer_handler _automatic_optimization _call_batch_hook _compiler_ctx"
        " _current_fx_name _device _device_mesh _dtype _example_input_array _fabric _fabric_optimizers"
        " _jit_is_scripting _log_dict_through_fabric _metric_attributes _on_before_batch_transfer"
        " _param_requires_grad_state _strict_loading _verify_is_manual_optimization precision to_tensorrt"
        " to_torchscript truncated_bptt_steps use_amp "
    )
    _nn_package = "lightning"
    _nn_attachment: Any = None
    _nn_dtype = torch.float32
    CHECKPOINT_HYPER_PARAMS_KEY = "hyper_parameters"
    CHECKPOINT_HYPER_PARAMS_NAME = "hparams_name"
    CHECKPOINT_HYPER_PARAMS_TYPE = "hparams_type"
    automatic_optimization = strict_loading = True
    device_mesh = fabric = None
    _nn_device = torch.device("cpu")
    _nn_toggled: Any = ()
    example_input_array: Any = None

    training_step = validation_step = test_step = configure_optimizers = configure_callbacks = ignore
    load_from_checkpoint = _ClassOnly(saving.load_from_checkpoint)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "trainer" and not _native.is_a(value, torch.nn.Module):
            return self._nn_attach(value)
        is_property = name in _READ_ONLY and getattr(type(self), name) is getattr(LightningModule, name)
        if is_property and not _native.is_a(value, (torch.nn.Module, torch.nn.Parameter)):
            raise AttributeError(f"'{name}' is a property of LightningModule, and cannot be set")
        if name == "hparams":
            refuse_removed("assigning to hparams", AttributeError)
        return super().__setattr__(name, value)

    def _nn_attach(self, trainer: Any) -> None:
        self._nn_attachment = _Attachment(self, trainer)
        for _, child in self._nn_members("module"):  # type: ignore[operator]
            if isinstance(child, LightningModule):
                child._nn_attach(trainer)

    @property
    def _trainer(self) -> Any:
        attachment = self._nn_attachment
        return attachment.trainer if attachment is not None and attachment.module is self else None

    @property
    def trainer(self) -> Any:
        trainer = self._trainer
        if trainer is None:
            raise RuntimeError(f"this {type(self).__name__} has no trainer yet")
        return trainer

    current_epoch = property(lambda self: self._trainer.current_epoch if self._trainer else 0)
    global_step = property(lambda self: self._trainer.global_step if self._trainer else 0)
    global_rank = property(lambda self: self._trainer.global_rank if self._trainer else 0)
    local_rank = property(lambda self: self._trainer.local_rank if self._trainer else 0)
    logger = property(lambda self: self._trainer.logger if self._trainer else None)
    loggers = property(lambda self: self._trainer.loggers if self._trainer else [])
    on_gpu = property(lambda self: self.device.type == "cuda")
    dtype = property(lambda self: self._nn_dtype)
    device = property(lambda self: self._nn_device)

    def _apply(self, fn: Any, recurse: bool = True) -> Any:
        sample = fn(torch.zeros(1, dtype=self._nn_dtype, device=self._nn_device))
        self._nn_dtype, self._nn_device = sample.dtype, sample.device
        return super()._apply(fn, recurse)  # type: ignore[no-untyped-call]

    def predict_step(self, *args: Any, **kwargs: Any) -> Any:
        return _native.call_for_user(self, kwargs.get("batch", args[0]))

    def print(self, *args: Any, **kwargs: Any) -> None:
        _ = self.trainer

    def log(
        self,
        name: str,
        value: Any,
        prog_bar: bool = False,
        logger: bool | None = None,
        on_step: bool | None = None,
        on_epoch: bool | None = None,
        reduce_fx: Any = "mean",
        enable_graph: bool = False,
        sync_dist: bool = False,
        sync_dist_group: Any = None,
        add_dataloader_idx: bool = True,
        batch_size: int | None = None,
        metric_attribute: str | None = None,
        rank_zero_only: bool = False,
    ) -> None:
        results = _native.import_module("lightning.pytorch.trainer._results")
        results.check_kind(name, value)
        trainer = self._trainer
        if trainer is None or trainer.barebones:
            return
        if trainer.lightning_module is not self:
            raise MisconfigurationException("only the module that the trainer runs can log, and this is a part of it")
        request = results.Request(name, prog_bar, logger is None or logger, on_step, on_epoch, reduce_fx)
        trainer._nn_metrics.log(request, value, add_dataloader_idx, batch_size, metric_attribute)

    def log_dict(self, dictionary: Any, *args: Any, **options: Any) -> None:
        is_collection = _native.defines(type(dictionary), "_nn_is_collection")
        for name, value in dictionary.items(keep_base=False) if is_collection else dictionary.items():
            self.log(name, value, *args, **options)

    def all_gather(self, data: Any, group: Any = None, sync_grads: bool = False) -> Any:
        apply = _native.import_module("lightning_utilities").apply_to_collection
        return apply(convert_to_tensors(data, self.device), torch.Tensor, self.trainer.strategy.all_gather)

    def optimizers(self, use_pl_optimizer: bool = True) -> Any:
        found = self.trainer._nn_optimizers if use_pl_optimizer else self.trainer.optimizers
        return found[0] if len(found) == 1 else found

    def lr_schedulers(self) -> Any:
        found = [config.scheduler for config in self.trainer.lr_scheduler_configs]
        return found[0] if len(found) == 1 else found or None

    def backward(self, loss: Any, *args: Any, **kwargs: Any) -> None:
        _native.call_for_user(_native.call_for_user(getattr, loss, "backward"), *args, **kwargs)

    def manual_backward(self, loss: Any, *args: Any, **kwargs: Any) -> None:
        if self.automatic_optimization:
            raise MisconfigurationException("manual_backward needs self.automatic_optimization = False")
        self.trainer._nn_backward(loss, *args, **kwargs)

    def optimizer_step(self, epoch: int, batch_idx: int, optimizer: Any, optimizer_closure: Any = None) -> None:
        optimizer.step(closure=optimizer_closure)

    def optimizer_zero_grad(self, epoch: int, batch_idx: int, optimizer: Any) -> None:
        optimizer.zero_grad()

    def lr_scheduler_step(self, scheduler: Any, metric: Any) -> None:
        _native.call_for_user(scheduler.step, *(() if metric is None else (metric,)))

    def configure_gradient_clipping(
        self, optimizer: Any, gradient_clip_val: Any = None, gradient_clip_algorithm: Any = None
    ) -> None:
        self.clip_gradients(optimizer, gradient_clip_val, gradient_clip_algorithm)

    def clip_gradients(
        self, optimizer: Any, gradient_clip_val: Any = None, gradient_clip_algorithm: Any = None
    ) -> None:
        trainer = self.trainer
        for name, given in (("val", gradient_clip_val), ("algorithm", gradient_clip_algorithm)):
            if given is not None and getattr(trainer, f"gradient_clip_{name}") not in (None, given):
                raise MisconfigurationException(f"the trainer and clip_gradients have different gradient_clip_{name}s")
        check_clipping(gradient_clip_val, gradient_clip_algorithm)

    def toggle_optimizer(self, optimizer: Any) -> None:
        """Freezes the parameters of the other optimizers."""
        own = {id(parameter): None for group in optimizer.param_groups for parameter in group["params"]}
        groups = [group for other in self.trainer.optimizers for group in other.param_groups]
        others = [parameter for group in groups for parameter in group["params"] if id(parameter) not in own]
        self._nn_toggled = tuple([parameter for parameter in others if parameter.requires_grad])
        for parameter in self._nn_toggled:
            parameter.requires_grad = False

    def untoggle_optimizer(self, optimizer: Any) -> None:
        for parameter in self._nn_toggled:
            parameter.requires_grad = True
        self._nn_toggled = ()

    @contextmanager
    def toggled_optimizer(self, optimizer: Any) -> Iterator[None]:
        self.toggle_optimizer(optimizer)
        yield
        self.untoggle_optimizer(optimizer)

    def freeze(self) -> Any:
        return self.requires_grad_(False).eval()

    def unfreeze(self) -> Any:
        return self.requires_grad_(True).train()

    def to_onnx(self, file_path: Any = None, input_sample: Any = None, **kwargs: Any) -> Any:
        sample = self.example_input_array if input_sample is None else input_sample
        if sample is None:
            raise ValueError("exporting needs an input_sample or self.example_input_array")
        return torch.onnx.export(self, self._nn_transfer(sample, 0), file_path, **kwargs)

    def _nn_transfer(self, batch: Any, index: int) -> Any:
        """Through the three hooks, of which the data module's come first."""
        trainer = self._trainer
        data = None if trainer is None else trainer.datamodule
        for name in ("on_before_batch_transfer", "transfer_batch_to_device", "on_after_batch_transfer"):
            owner = self if data is None or getattr(type(data), name) is getattr(DataHooks, name) else data
            extra = (self.device, index) if name == "transfer_batch_to_device" else (index,)
            batch = _native.call_for_user(getattr(owner, name), batch, *extra)
        return batch


def check_clipping(limit: Any, algorithm: Any) -> None:
    if limit is not None and not isinstance(limit, (int, float)):
        raise TypeError(f"gradient_clip_val must be a number, and is {limit!r}")
    if algorithm is not None and algorithm.lower() not in ("norm", "value"):
        raise MisconfigurationException(f"gradient_clip_algorithm is {algorithm!r}, and must be 'norm' or 'value'")
