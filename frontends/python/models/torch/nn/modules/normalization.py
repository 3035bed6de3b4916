from typing import TYPE_CHECKING, Any

import _native

from ..._tensor import Tensor, forget_values
from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter, _single

if TYPE_CHECKING:
    from ..common_types import _size_any_t


class _Normalization(Module):
    _unmodelled = " "

    def reset_parameters(self) -> None:
        pass


class LayerNorm(_Normalization):
    _unmodelled = " "

    def __init__(
        self,
        normalized_shape: "_size_any_t",
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        _hold(self, normalized_shape=_single(normalized_shape), eps=eps, elementwise_affine=elementwise_affine)
        _hold_parameter(self, "weight", self.normalized_shape, device, dtype, elementwise_affine)
        _hold_parameter(self, "bias", self.normalized_shape, device, dtype, elementwise_affine and bias)
        self.reset_parameters()

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(_Normalization):
    _unmodelled = " "

    def __init__(
        self,
        normalized_shape: "_size_any_t",
        eps: float | None = None,
        elementwise_affine: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        _hold(self, normalized_shape=_single(normalized_shape), eps=eps, elementwise_affine=elementwise_affine)
        _hold_parameter(self, "weight", self.normalized_shape, device, dtype, elementwise_affine)
        self.reset_parameters()

    def forward(self, x: Tensor) -> Tensor:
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
        _hold_parameter(self, "weight", (num_channels,), device, dtype, affine)
        _hold_parameter(self, "bias", (num_channels,), device, dtype, affine)
        self.reset_parameters()

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


class LocalResponseNorm(Module):
    _unmodelled = " "

    def __init__(self, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> None:
        super().__init__()
        _hold(self, size=size, alpha=alpha, beta=beta, k=k)

    def forward(self, input: Tensor) -> Tensor:
        return F.local_response_norm(input, self.size, self.alpha, self.beta, self.k)


class CrossMapLRN2d(Module):
    _unmodelled = " "

    def __init__(self, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1) -> None:
        super().__init__()
        _hold(self, size=size, alpha=alpha, beta=beta, k=k)

    def forward(self, input: Tensor) -> Tensor:
        if input.ndim != 4:
            raise ValueError(f"CrossMapLRN2d cannot take an input of shape {[*input.shape]}")
        if input.numel() == 0 or not input.is_floating_point() or self.size < 1 or input.size(1) < self.size:
            _native.give_up("CrossMapLRN2d is modelled only for floats with at least `size` channels")
        # PyTorch adds up the squares of neighbouring channels in a loop that writes into this tensor.
        sums = forget_values(input.new_empty(input.shape))
        scale = sums.mul_(self.alpha / self.size).add_(self.k)
        return scale.pow(-self.beta).mul_(input)
