from typing import Any

import _native

from ..._devices import is_surely_on_cpu, place_on
from ..._operators import aten
from ..._tensor import Tensor
from ..._types import int64
from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter, _new_state, _with_lazy_layers

__getattr__ = _with_lazy_layers("batchnorm")


def _new_counter(device: Any) -> Any:
    return _native.put_on(aten.empty((), dtype=int64), place_on(device))


class _NormBase(Module):
    _unmodelled = " "
    _version = 2
    _nn_ranks: tuple[int, ...] = ()

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        tracks = track_running_stats
        _hold(self, num_features=num_features, eps=eps, momentum=momentum, affine=affine, track_running_stats=tracks)
        _hold_parameter(self, "weight", (num_features,), device, dtype, affine)
        _hold_parameter(self, "bias", (num_features,), device, dtype, affine)
        for name in ("running_mean", "running_var"):
            self.register_buffer(name, _new_state((num_features,), device, dtype) if tracks else None)
        self.register_buffer("num_batches_tracked", _new_counter(device) if tracks else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    reset_running_stats = reset_parameters

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in self._nn_ranks:
            if not self._nn_ranks:
                raise NotImplementedError(f"{type(self).__name__} must define _check_input_dim")
            raise ValueError(f"{type(self).__name__} cannot take an input of shape {[*input.shape]}")


class _BatchNorm(_NormBase):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        statistics = (self.running_mean, self.running_var)
        if self.training and not self.track_running_stats:
            statistics = (None, None)
        uses_batch = bool(self.training) or (statistics[0] is None and statistics[1] is None)
        momentum = 0.0 if self.momentum is None else self.momentum
        return F.batch_norm(input, *statistics, self.weight, self.bias, uses_batch, momentum, self.eps)


class BatchNorm1d(_BatchNorm):
    _nn_ranks, _unmodelled = (2, 3), " "


class BatchNorm2d(_BatchNorm):
    _nn_ranks, _unmodelled = (4,), " "


class BatchNorm3d(_BatchNorm):
    _nn_ranks, _unmodelled = (5,), " "


class SyncBatchNorm(_BatchNorm):
    _unmodelled = " _check_non_zero_input_channels "

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype)
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim < 2:
            raise ValueError(f"SyncBatchNorm cannot take an input of shape {[*input.shape]}")

    def forward(self, input: Tensor) -> Tensor:
        """Over several ranks, one value for each channel is enough."""
        distributed = _native.import_module("torch.distributed")
        if not (self.training and distributed.is_initialized()):
            return super().forward(input)
        if is_surely_on_cpu(input):
            raise ValueError("in a process group, SyncBatchNorm needs its input on a GPU, and it is on the CPU")
        if distributed.get_world_size(self.process_group) == 1:
            return super().forward(input)
        self._check_input_dim(input)
        ranks = _native.import_module("_ranks")
        if not ranks.are_together():
            ranks.doubt("only some ranks may get to this SyncBatchNorm, which waits for all")
        statistics = self.running_mean
        if statistics is None:
            statistics = _native.initialised(aten.empty((input.shape[1],)))
        return F.batch_norm(input, statistics, statistics, self.weight, self.bias, False, 0.0, self.eps)

    @classmethod
    def convert_sync_batchnorm(cls, module: Module, process_group: Any = None) -> Module:
        result = module
        if isinstance(module, _BatchNorm):
            settings = module.eps, module.momentum, module.affine, module.track_running_stats
            result = SyncBatchNorm(module.num_features, *settings, process_group)
            for name in ("weight", "bias", "running_mean", "running_var", "num_batches_tracked", "training"):
                setattr(result, name, getattr(module, name))
        for name, child in module.named_children():
            result.add_module(name, cls.convert_sync_batchnorm(child, process_group))
        return result
