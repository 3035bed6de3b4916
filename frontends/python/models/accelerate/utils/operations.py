"""Collective calls on nested tensors. A single process gets its own back."""

from collections.abc import Callable, Mapping
from typing import Any

import _native
import torch
from torch import Tensor, distributed
from torch.distributed._collectives import gather_into, whole

from ..state import DistributedType, PartialState


def _is_alone() -> bool:
    return PartialState().distributed_type is DistributedType.NO


def _mapped(function: Callable[[Any], Any], data: Any) -> Any:
    """One level of a nest. NotImplemented for a leaf."""
    if isinstance(data, (list, tuple)):
        parts = [function(part) for part in data]
        return type(data)(*parts) if _native.defines(type(data), "_fields") else type(data)(parts)
    if isinstance(data, (dict, Mapping)):
        return _native.call_for_user(type(data), {key: function(part) for key, part in data.items()})
    return NotImplemented


def recursively_apply(func: Callable[[Tensor], Any], data: Any, *, error_on_other_type: bool = False) -> Any:
    if isinstance(data, Tensor):
        return func(data)
    rebuilt = _mapped(lambda part: recursively_apply(func, part, error_on_other_type=error_on_other_type), data)
    if rebuilt is NotImplemented and error_on_other_type:
        raise TypeError(f"this takes only tensors, in any lists, tuples or dicts, and got a {type(data).__name__}")
    return data if rebuilt is NotImplemented else rebuilt


def _leaves(data: Any) -> list[Any]:
    if isinstance(data, Tensor) or not isinstance(data, (list, tuple, dict, Mapping)):
        return [data]
    parts = [part for part, _ in _native.runs(data)] if isinstance(data, (list, tuple)) else data.values()
    return [leaf for part in parts for leaf in _leaves(part)]


def holds_only_tensors(data: Any, least_rank: int = 0) -> bool:
    return all([isinstance(leaf, Tensor) and leaf.ndim >= least_rank for leaf in _leaves(data)])


def send_to_device(tensor: Any, device: Any, non_blocking: bool = False) -> Any:
    if not _native.is_known(tensor) or isinstance(tensor, (str, int, float)):
        return tensor
    if isinstance(tensor, Tensor) or _native.defines(type(tensor), "to"):
        return tensor.to(device)
    moved = _mapped(lambda part: send_to_device(part, device), tensor)
    return tensor if moved is NotImplemented else moved


def give_single_precision(module: Any, inputs: Any, output: Any) -> Any:
    """A forward hook for mixed precision."""

    def is_half(leaf: Any) -> bool:
        return _native.is_a(leaf, Tensor) and leaf.dtype in (torch.float16, torch.bfloat16)

    if not _native.is_known(output) or not any([is_half(leaf) for leaf in _leaves(output)]):
        return None
    return recursively_apply(lambda tensor: tensor.float() if is_half(tensor) else tensor, output)


def _gathered(tensor: Tensor) -> Tensor:
    group, own = whole(None), tensor[None] if tensor.ndim == 0 else tensor
    joined: Tensor = own.new_empty((group.size() * own.shape[0], *own.shape[1:]))
    gather_into(joined, own, group)
    return joined


def gather(tensor: Any) -> Any:
    return tensor if _is_alone() else recursively_apply(_gathered, tensor, error_on_other_type=True)


def gather_object(object: Any) -> Any:
    if _is_alone():
        return object
    each: list[Any] = [None] * _native.fix(PartialState().num_processes)
    distributed.all_gather_object(each, object)
    return [item for one in each for item in _native.call_for_user(list, one)]


def broadcast(tensor: Any, from_process: int = 0) -> Any:
    if not _is_alone():
        recursively_apply(lambda one: distributed.broadcast(one, from_process), tensor, error_on_other_type=True)
    return tensor


def broadcast_object_list(object_list: list[Any], from_process: int = 0) -> list[Any]:
    if not _is_alone():
        distributed.broadcast_object_list(object_list, from_process)
    return object_list


def reduce(tensor: Any, reduction: str = "mean", scale: float = 1.0) -> Any:
    def reduced(one: Any) -> Any:
        one = one.clone()
        if not _is_alone():
            distributed.all_reduce(one, distributed.ReduceOp.MAX if reduction == "max" else distributed.ReduceOp.SUM)
            if reduction == "mean":
                one /= PartialState().num_processes
        return one

    return recursively_apply(reduced, tensor, error_on_other_type=True)


def summed(tensor: Any, reduction: str = "sum", scale: float = 1.0) -> Any:
    """The accelerator's method has another default."""
    return reduce(tensor, reduction)


def pad_across_processes(tensor: Any, dim: int = 0, pad_index: int = 0, pad_first: bool = False) -> Any:
    def padded(one: Any) -> Any:
        if _is_alone() or not -one.ndim <= dim < one.ndim:
            return one
        size = torch.tensor(one.shape[dim], device=one.device)
        distributed.all_reduce(size, distributed.ReduceOp.MAX)
        shape = [*one.shape]
        shape[dim] = size.item() - shape[dim]
        padding = one.new_full(shape, pad_index)
        return torch.cat([padding, one] if pad_first else [one, padding], dim)

    return recursively_apply(padded, tensor, error_on_other_type=True)
