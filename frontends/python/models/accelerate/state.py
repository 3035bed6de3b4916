"""What all of a process's accelerators share: its place among the ranks, and its place in the accumulation."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

import _gpus
import _native
import torch
from torch import distributed


class DistributedType(StrEnum):
    NO = "NO"
    MULTI_CPU = "MULTI_CPU"
    MULTI_GPU = "MULTI_GPU"
    MULTI_NPU = "MULTI_NPU"
    MULTI_MLU = "MULTI_MLU"
    MULTI_XPU = "MULTI_XPU"
    MULTI_HPU = "MULTI_HPU"
    DEEPSPEED = "DEEPSPEED"
    FSDP = "FSDP"
    MEGATRON_LM = "MEGATRON_LM"
    XLA = "XLA"


def setting(name: str, default: Any) -> Any:
    """From the launcher. The verdict need not name each variable that it has not set."""
    return os.environ[name] if name.encode() in _native.import_module("posix").environ else default


class Process:
    """The one object of a process, once it has an Accelerator or a PartialState."""

    current: Any = None
    mixed_precision: str | None = None

    def __init__(self, cpu: bool, options: dict[str, Any]) -> None:
        has_gpu = not cpu and _gpus.are_present()
        local_rank = setting("LOCAL_RANK", None)
        self.distributed_type, self.backend = DistributedType.NO, None
        self.num_processes, self.process_index, self.local_process_index = 1, 0, 0
        self.device = torch.device("cuda" if has_gpu else "cpu")
        if local_rank is None or not (has_gpu or cpu):
            return
        self.distributed_type = DistributedType.MULTI_GPU if has_gpu else DistributedType.MULTI_CPU
        self.backend = options.pop("backend", None) if has_gpu else "gloo"
        self.backend = self.backend or "nccl"
        if not distributed.is_initialized():
            distributed.init_process_group(**{**options, "backend": self.backend})
        self.num_processes, self.process_index = distributed.get_world_size(), distributed.get_rank()
        self.local_process_index = int(local_rank)
        if has_gpu:
            index = self.local_process_index
            self.device = torch.device("cuda", index if self.backend == "nccl" else index % _gpus.count())
            torch.cuda.set_device(self.device)


def _shared(name: str) -> Any:
    return property(lambda self: getattr(Process.current, name))


def _only_if(is_chosen: Callable[[], bool], function: Any) -> Any:
    return lambda *args, **kwargs: _native.call_for_user(function, *args, **kwargs) if is_chosen() else None


class PartialState:
    device, distributed_type, num_processes = _shared("device"), _shared("distributed_type"), _shared("num_processes")
    process_index, local_process_index = _shared("process_index"), _shared("local_process_index")
    is_main_process = property(lambda self: self.process_index == 0)
    is_local_main_process = property(lambda self: self.local_process_index == 0)
    is_last_process = property(lambda self: self.process_index == self.num_processes - 1)
    use_distributed = property(lambda self: self.num_processes > 1)

    def __init__(self, cpu: bool = False, **kwargs: Any) -> None:
        if Process.current is None:
            Process.current = Process(cpu, kwargs)

    def __repr__(self) -> Any:
        return _native.unknown_text("the text of accelerate's state")

    def print(self, *args: Any, **kwargs: Any) -> None:
        pass

    def wait_for_everyone(self) -> None:
        if self.distributed_type is not DistributedType.NO:
            distributed.barrier()

    @contextmanager
    def _going_first(self, is_first: bool) -> Iterator[None]:
        if not is_first:
            self.wait_for_everyone()
        yield
        if is_first:
            self.wait_for_everyone()

    def main_process_first(self) -> Any:
        return self._going_first(self.is_main_process)

    def local_main_process_first(self) -> Any:
        return self._going_first(self.is_local_main_process)

    def on_main_process(self, function: Any) -> Any:
        return _only_if(lambda: self.is_main_process, function)

    def on_local_main_process(self, function: Any) -> Any:
        return _only_if(lambda: self.is_local_main_process, function)

    @contextmanager
    def split_between_processes(self, inputs: Any, apply_padding: bool = False) -> Iterator[Any]:
        if self.num_processes == 1:
            yield inputs
            return
        if apply_padding or not isinstance(inputs, (list, tuple, torch.Tensor)):
            _native.give_up("split_between_processes is modelled only for a sequence, without padding")
        each, extra = divmod(len(inputs), self.num_processes)
        start, end = [rank * each + min(rank, extra) for rank in (self.process_index, self.process_index + 1)]
        yield inputs[start:end]

    def destroy_process_group(self) -> None:
        if distributed.is_initialized():
            distributed.destroy_process_group()


class AcceleratorState(PartialState):
    mixed_precision = _shared("mixed_precision")
    deepspeed_plugin = fsdp_plugin = parallelism_config = None

    def __init__(self) -> None:
        if not is_initialized():
            raise ValueError("make an Accelerator before an AcceleratorState")

    @staticmethod
    def _reset_state(reset_partial_state: bool = False) -> None:
        if reset_partial_state:
            Process.current = None
        elif Process.current is not None:
            Process.current.mixed_precision = None


def is_initialized() -> bool:
    return Process.current is not None and Process.current.mixed_precision is not None


class Accumulation:
    num_steps, sync_with_dataloader, adjust_scheduler = 1, True, True
    sync_gradients = True
    loader: Any = None  # The prepared one that is being gone through.

    @property
    def plugin_kwargs(self) -> dict[str, Any]:
        return {"num_steps": self.num_steps}

    def _set_sync_gradients(self, sync_gradients: bool) -> None:
        self.sync_gradients = sync_gradients

    @property
    def end_of_dataloader(self) -> bool:
        return self.loader is not None and self.loader.end_of_dataloader

    @property
    def remainder(self) -> int:
        return -1 if self.loader is None else self.loader.remainder


accumulation = Accumulation()
