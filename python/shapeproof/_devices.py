"""DataParallel on a machine without the GPUs: PyTorch's own scatter and gather, with the copies left out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch.nn.parallel import scatter_gather


class _Scatter:
    @staticmethod
    def apply(devices: Sequence[int], sizes: None, axis: int, tensor: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(tensor.chunk(len(devices), axis))


class _Gather:
    @staticmethod
    def apply(device: int, axis: int, *tensors: torch.Tensor) -> torch.Tensor:
        if axis == 0 and all(tensor.dim() == 0 for tensor in tensors):
            return torch.stack(tensors)
        if len({tensor.dim() for tensor in tensors}) > 1:
            raise RuntimeError("Expected all input tensors to have the same number of dimensions")
        return torch.cat(tensors, axis)


def _replica_of(module: Any) -> Any:
    replica = module._replicate_for_data_parallel()
    replica._parameters = dict(module._parameters)
    replica._modules = {name: child if child is None else _replica_of(child) for name, child in module._modules.items()}
    return replica


class _DataParallel(torch.nn.Module):
    def __init__(
        self, module: torch.nn.Module, device_ids: Sequence[int] | None = None, output_device: Any = None, dim: int = 0
    ) -> None:
        super().__init__()
        self.module, self.dim = module, dim
        self.device_ids = list(range(torch.cuda.device_count()) if device_ids is None else device_ids)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        inputs, keywords = scatter_gather.scatter_kwargs(args, kwargs, self.device_ids, self.dim)
        copy = _replica_of if len(self.device_ids) > 1 else lambda module: module
        outputs = [copy(self.module)(*a, **k) for a, k in zip(inputs or [()], keywords or [{}], strict=True)]
        return outputs[0] if len(self.device_ids) == 1 else scatter_gather.gather(outputs, 0, self.dim)


@contextmanager
def simulated_gpus(count: int) -> Iterator[None]:
    with (
        patch.object(scatter_gather, "Scatter", _Scatter),
        patch.object(scatter_gather, "Gather", _Gather),
        patch.object(torch.nn, "DataParallel", _DataParallel),
        patch.object(torch.cuda, "device_count", lambda: count),
    ):
        yield
