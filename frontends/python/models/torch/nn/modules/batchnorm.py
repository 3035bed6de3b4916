from typing import Any

from _native import apply

from ..._types import float32, int64
from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter


class _NormBase(Module):
    _unmodelled = " "
    _ranks: tuple[int, ...]

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: Any = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        tracks = track_running_stats
        _hold(self, num_features=num_features, eps=eps, momentum=momentum, affine=affine, track_running_stats=tracks)
        _hold_parameter(self, "weight", (num_features,), dtype, affine)
        _hold_parameter(self, "bias", (num_features,), dtype, affine)
        number = (dtype or float32).number
        self.register_buffer("running_mean", apply("empty", (num_features,), dtype=number) if tracks else None)
        self.register_buffer("running_var", apply("empty", (num_features,), dtype=number) if tracks else None)
        self.register_buffer("num_batches_tracked", apply("empty", (), dtype=int64.number) if tracks else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    reset_running_stats = reset_parameters

    def _check_input_dim(self, input: Any) -> None:
        if input.ndim not in self._ranks:
            raise ValueError(f"{type(self).__name__} cannot take an input of shape {[*input.shape]}")


class _BatchNorm(_NormBase):
    _unmodelled = " "

    def forward(self, input: Any) -> Any:
        self._check_input_dim(input)
        statistics = (self.running_mean, self.running_var)
        if self.training and not self.track_running_stats:
            statistics = (None, None)
        uses_batch = self.training or statistics[0] is None
        momentum = 0.0 if self.momentum is None else self.momentum
        return F.batch_norm(input, *statistics, self.weight, self.bias, uses_batch, momentum, self.eps)


class BatchNorm1d(_BatchNorm):
    _ranks, _unmodelled = (2, 3), " "


class BatchNorm2d(_BatchNorm):
    _ranks, _unmodelled = (4,), " "


class BatchNorm3d(_BatchNorm):
    _ranks, _unmodelled = (5,), " "


class SyncBatchNorm(_BatchNorm):
    """As in a single process."""

    _unmodelled = " convert_sync_batchnorm "

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: Any = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype)
        self.process_group = process_group

    def _check_input_dim(self, input: Any) -> None:
        if input.ndim < 2:
            raise ValueError(f"SyncBatchNorm cannot take an input of shape {[*input.shape]}")
