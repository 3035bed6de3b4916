from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import _native
import torch
from torch.nn.parallel import DistributedDataParallel
from torch.optim.lr_scheduler import LRScheduler
from torch.optim.optimizer import Optimizer
from torch.utils.data import DataLoader

from . import utils
from .checkpointing import Checkpointing
from .data_loader import prepare_data_loader, skip_first_batches
from .optimizer import AcceleratedOptimizer
from .scheduler import AcceleratedScheduler
from .state import AcceleratorState, DistributedType, PartialState, Process, accumulation, setting
from .tracking import Tracking, chosen_trackers
from .utils.operations import holds_only_tensors

_IGNORED = ("rng_types", "dynamo_backend", "dynamo_plugin")


def _options_among(handlers: Any, kind: type[utils.KwargsHandler]) -> dict[str, Any]:
    found = [handler for handler in handlers or () if isinstance(handler, kind)]
    if len(found) > 1:
        raise ValueError(f"kwargs_handlers may hold only one {kind.__name__}")
    return found[0].to_kwargs() if found else {}


def _choose_precision(stated: str | None) -> None:
    chosen = Process.current.mixed_precision
    if stated is not None and chosen not in (None, stated):
        raise ValueError(f"an earlier Accelerator has fixed the mixed precision as '{chosen}'")
    chosen = chosen or stated or setting("ACCELERATE_MIXED_PRECISION", "no")
    if chosen == "fp8":
        _native.halt("training in fp8 is not modelled")
    Process.current.mixed_precision = chosen


def _start_accumulation(steps: int, plugin: Any) -> None:
    if plugin is None:
        stated = setting("ACCELERATE_GRADIENT_ACCUMULATION_STEPS", steps)
        plugin = utils.GradientAccumulationPlugin(_native.call_for_user(int, stated))
    elif steps != 1:
        raise ValueError("pass either gradient_accumulation_steps or gradient_accumulation_plugin")
    for name in ("num_steps", "sync_with_dataloader", "adjust_scheduler"):
        setattr(accumulation, name, getattr(plugin, name))


def _is_prepared(value: Any) -> bool:
    return _native.has_own(value, "_is_accelerate_prepared") or _native.defines(type(value), "_is_accelerate_prepared")


def _of_accumulation(name: str) -> Any:
    return property(lambda self: getattr(accumulation, name), lambda self, new: setattr(accumulation, name, new))


class Accelerator(PartialState, Tracking, Checkpointing):
    gradient_state = accumulation
    sync_gradients, gradient_accumulation_steps = _of_accumulation("sync_gradients"), _of_accumulation("num_steps")
    mixed_precision = property(lambda self: self.state.mixed_precision)
    split_batches = property(lambda self: self.dataloader_config.split_batches)
    deepspeed_plugin, parallelism_config, is_fsdp2 = None, None, False
    gather, reduce = staticmethod(utils.gather), staticmethod(utils.operations.summed)
    pad_across_processes = staticmethod(utils.pad_across_processes)
    unwrap_model, skip_first_batches = staticmethod(utils.extract_model_from_parallel), staticmethod(skip_first_batches)

    def __init__(
        self,
        device_placement: bool = True,
        split_batches: bool = False,
        mixed_precision: str | None = None,
        gradient_accumulation_steps: int = 1,
        cpu: bool = False,
        dataloader_config: utils.DataLoaderConfiguration | None = None,
        *,
        log_with: Any = None,
        project_dir: Any = None,
        project_config: utils.ProjectConfiguration | None = None,
        gradient_accumulation_plugin: utils.GradientAccumulationPlugin | None = None,
        step_scheduler_with_optimizer: bool = True,
        kwargs_handlers: Any = None,
        **others: Any,
    ) -> None:
        for name, value in others.items():
            if name not in _IGNORED and not (name.endswith(("_plugin", "_plugins", "_config")) and value is None):
                _native.halt(f"an Accelerator with {name} is not modelled")
        if mixed_precision not in (None, "no", "fp16", "bf16", "fp8"):
            raise ValueError(f"mixed_precision is {mixed_precision!r}, and must be 'no', 'fp16', 'bf16' or 'fp8'")
        if split_batches and dataloader_config is None:
            _native.halt("what split_batches does as an argument of Accelerator depends on accelerate's release")
        Checkpointing.__init__(self)
        self.project_configuration = project_config or utils.ProjectConfiguration()
        if self.project_dir is None and not _native.is_a(project_dir, type(None)):
            self.project_configuration.set_directories(project_dir)
        cpu = cpu or setting("ACCELERATE_USE_CPU", "").lower() in ("1", "true")
        PartialState.__init__(self, cpu, **_options_among(kwargs_handlers, utils.InitProcessGroupKwargs))
        _choose_precision(mixed_precision)
        _start_accumulation(gradient_accumulation_steps, gradient_accumulation_plugin)
        self.state, self.step, self.device_placement = AcceleratorState(), 0, device_placement
        self.log_with = chosen_trackers(log_with, self.logging_dir)
        self.dataloader_config = dataloader_config or utils.DataLoaderConfiguration()
        self.step_scheduler_with_optimizer = step_scheduler_with_optimizer
        self._nn_ddp_options = _options_among(kwargs_handlers, utils.DistributedDataParallelKwargs)
        is_scaled = self.mixed_precision == "fp16" and self.device.type == "cuda"
        self.scaler = torch.amp.GradScaler() if is_scaled else None
        self.native_amp = is_scaled or self.mixed_precision == "bf16"

    def prepare(self, *args: Any, device_placement: Any = None) -> Any:
        places = [None] * len(args) if device_placement is None else device_placement
        if len(places) != len(args):
            raise ValueError(f"device_placement has {len(places)} entries, for {len(args)} objects")
        prepared = tuple([self._nn_prepare(value, place) for value, place in zip(args, places, strict=True)])
        return prepared if len(prepared) > 1 else prepared[0]

    def _nn_prepare(self, value: Any, device_placement: bool | None) -> Any:
        if not _native.is_known(value):
            return _native.unmodelled("what prepare makes of an unknown value")(value)
        if isinstance(value, DataLoader):
            return self.prepare_data_loader(value, device_placement)
        if isinstance(value, torch.nn.Module):
            return self.prepare_model(value, device_placement)
        if isinstance(value, Optimizer):
            return self.prepare_optimizer(value)
        return self.prepare_scheduler(value) if isinstance(value, LRScheduler) else value

    def _nn_places(self, device_placement: bool | None) -> bool:
        return self.device_placement if device_placement is None else device_placement

    def prepare_model(self, model: Any, device_placement: bool | None = None, evaluation_mode: bool = False) -> Any:
        if _is_prepared(model):
            return model
        self._models.append(model)
        if self.native_amp:
            _native.store(model, "forward", self.autocast()(model.forward))
            model.register_forward_hook(utils.operations.give_single_precision)
        if self._nn_places(device_placement):
            model = model.to(self.device)
        is_trained = any([parameter.requires_grad for parameter in model.parameters()])
        if not evaluation_mode and self.distributed_type is DistributedType.MULTI_CPU:
            model = DistributedDataParallel(model, **self._nn_ddp_options)
        elif not evaluation_mode and self.distributed_type is DistributedType.MULTI_GPU and is_trained:
            model = DistributedDataParallel(model, [self.device.index], self.device.index, **self._nn_ddp_options)
        model._is_accelerate_prepared = True
        return model

    def prepare_data_loader(self, data_loader: Any, device_placement: bool | None = None) -> Any:
        device = self.device if self._nn_places(device_placement) else None
        return (
            data_loader
            if _is_prepared(data_loader)
            else prepare_data_loader(data_loader, device, self.dataloader_config)
        )

    def prepare_optimizer(self, optimizer: Any, device_placement: bool | None = None) -> Any:
        return optimizer if _is_prepared(optimizer) else AcceleratedOptimizer(optimizer, self.scaler)

    def prepare_scheduler(self, scheduler: Any) -> Any:
        if _is_prepared(scheduler):
            return scheduler
        return AcceleratedScheduler(scheduler, self.step_scheduler_with_optimizer, self.split_batches)

    def autocast(self, autocast_handler: Any = None) -> Any:
        lowered = torch.float16 if self.mixed_precision == "fp16" else torch.bfloat16
        return torch.autocast(self.device.type, lowered) if self.native_amp else nullcontext()

    @contextmanager
    def accumulate(self, *models: Any) -> Iterator[None]:
        if accumulation.sync_with_dataloader and accumulation.end_of_dataloader:
            self.step, accumulation.sync_gradients = 0, True
        else:
            self.step += 1
            accumulation.sync_gradients = self.step % accumulation.num_steps == 0
        yield

    def no_sync(self, model: Any) -> Any:
        return nullcontext()

    def backward(self, loss: Any, **kwargs: Any) -> None:
        if not isinstance(loss, torch.Tensor):
            raise TypeError(f"backward needs a tensor, and got a value of type '{type(loss).__name__}'")
        (loss / accumulation.num_steps).backward(**kwargs)

    def clip_grad_norm_(self, parameters: Any, max_norm: float, norm_type: float = 2) -> Any:
        return torch.nn.utils.clip_grad_norm_(parameters, max_norm, norm_type)

    def clip_grad_value_(self, parameters: Any, clip_value: float) -> None:
        torch.nn.utils.clip_grad_value_(parameters, clip_value)

    def unscale_gradients(self, optimizer: Any = None) -> None:
        pass

    @property
    def optimizer_step_was_skipped(self) -> bool:
        return self.scaler is not None and _native.shared_int(0, 1) == 1

    def gather_for_metrics(self, input_data: Any, use_gather_object: bool = False) -> Any:
        """In the last batch, it drops the samples that only filled up the round."""
        as_objects = use_gather_object or not holds_only_tensors(input_data)
        gathered = utils.gather_object(input_data) if as_objects else utils.gather(input_data)
        kept = accumulation.remainder
        if not (accumulation.end_of_dataloader and kept > 0):
            return gathered
        if as_objects:
            return gathered[:kept] if isinstance(gathered, (list, tuple, str, torch.Tensor)) else gathered
        if not holds_only_tensors(gathered, least_rank=1):
            return gathered
        return utils.recursively_apply(lambda tensor: tensor[:kept], gathered)

    def free_memory(self, *objects: Any) -> list[None]:
        self._models, self.step = [], 0
        return [None] * len(objects)

    clear = free_memory

    def end_training(self) -> None:
        for tracker in self._nn_own_trackers():
            tracker.finish()
        self.destroy_process_group()
