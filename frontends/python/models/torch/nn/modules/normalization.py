from typing import Any

from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter, _single


class _Normalization(Module):
    _unmodelled = " "

    def reset_parameters(self) -> None:
        pass


class LayerNorm(_Normalization):
    _unmodelled = " "

    def __init__(
        self,
        normalized_shape: Any,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        _hold(self, normalized_shape=_single(normalized_shape), eps=eps, elementwise_affine=elementwise_affine)
        _hold_parameter(self, "weight", self.normalized_shape, dtype, elementwise_affine)
        _hold_parameter(self, "bias", self.normalized_shape, dtype, elementwise_affine and bias)
        self.reset_parameters()

    def forward(self, input: Any) -> Any:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(_Normalization):
    _unmodelled = " "

    def __init__(
        self,
        normalized_shape: Any,
        eps: Any = None,
        elementwise_affine: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        _hold(self, normalized_shape=_single(normalized_shape), eps=eps, elementwise_affine=elementwise_affine)
        _hold_parameter(self, "weight", self.normalized_shape, dtype, elementwise_affine)
        self.reset_parameters()

    def forward(self, x: Any) -> Any:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)


class GroupNorm(_Normalization):
    _unmodelled = " "

    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if num_channels % num_groups != 0:
            raise ValueError(f"{num_channels} channels do not divide into {num_groups} groups")
        _hold(self, num_groups=num_groups, num_channels=num_channels, eps=eps, affine=affine)
        _hold_parameter(self, "weight", (num_channels,), dtype, affine)
        _hold_parameter(self, "bias", (num_channels,), dtype, affine)
        self.reset_parameters()

    def forward(self, input: Any) -> Any:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)
