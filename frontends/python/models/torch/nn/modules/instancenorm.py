from typing import Any

from ..._tensor import Tensor
from .. import functional as F
from .batchnorm import _NormBase
from .utils import _with_lazy_layers

__getattr__ = _with_lazy_layers("instancenorm")


class _InstanceNorm(_NormBase):
    _unmodelled = " "

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype)

    def _get_no_batch_dim(self) -> int:
        return self._nn_ranks[0]

    def _apply_instance_norm(self, input: Tensor) -> Tensor:
        state = self.running_mean, self.running_var, self.weight, self.bias
        uses_input = self.training or not self.track_running_stats
        return F.instance_norm(input, *state, uses_input, 0.0 if self.momentum is None else self.momentum, self.eps)

    def _handle_no_batch_input(self, input: Tensor) -> Tensor:
        return self._apply_instance_norm(input.unsqueeze(0)).squeeze(0)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        is_single = input.ndim == self._get_no_batch_dim()
        return self._handle_no_batch_input(input) if is_single else self._apply_instance_norm(input)


class InstanceNorm1d(_InstanceNorm):
    _nn_ranks, _unmodelled = (2, 3), " "


class InstanceNorm2d(_InstanceNorm):
    _nn_ranks, _unmodelled = (3, 4), " "


class InstanceNorm3d(_InstanceNorm):
    _nn_ranks, _unmodelled = (4, 5), " "
