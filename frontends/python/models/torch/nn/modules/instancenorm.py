from typing import Any

from .. import functional as F
from .batchnorm import _NormBase


class _InstanceNorm(_NormBase):
    _unmodelled = " _apply_instance_norm _get_no_batch_dim _handle_no_batch_input "

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: Any = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype)

    def forward(self, input: Any) -> Any:
        self._check_input_dim(input)
        is_single = input.ndim == self._ranks[0]
        state = self.running_mean, self.running_var, self.weight, self.bias
        uses_input = self.training or not self.track_running_stats
        momentum = 0.0 if self.momentum is None else self.momentum
        output = F.instance_norm(input.unsqueeze(0) if is_single else input, *state, uses_input, momentum, self.eps)
        return output.squeeze(0) if is_single else output


class InstanceNorm1d(_InstanceNorm):
    _ranks, _unmodelled = (2, 3), " "


class InstanceNorm2d(_InstanceNorm):
    _ranks, _unmodelled = (3, 4), " "


class InstanceNorm3d(_InstanceNorm):
    _ranks, _unmodelled = (4, 5), " "
