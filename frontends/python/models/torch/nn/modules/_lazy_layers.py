"""The lazy forms of layers. PyTorch has each beside the layer that it becomes."""

from typing import TYPE_CHECKING, Any

from ..._tensor import Tensor
from ..parameter import UninitializedBuffer, UninitializedParameter
from . import batchnorm, conv, instancenorm, linear
from .lazy import LazyModuleMixin

if TYPE_CHECKING:
    from ..common_types import _size_any_t


def _defer_parameters(layer: Any, has_bias: bool, device: Any, dtype: Any) -> None:
    layer.weight = UninitializedParameter(device=device, dtype=dtype)
    if has_bias:
        layer.bias = UninitializedParameter(device=device, dtype=dtype)


def _materialize(layer: Any, weight_shape: tuple[int, ...], outputs: int) -> None:
    layer.weight.materialize(weight_shape)
    if layer.bias is not None:
        layer.bias.materialize((outputs,))


class LazyLinear(LazyModuleMixin, linear.Linear):
    cls_to_become, _unmodelled = linear.Linear, " "

    def __init__(self, out_features: int, bias: bool = True, device: Any = None, dtype: Any = None) -> None:
        super().__init__(0, 0, False, device)
        self.out_features = out_features
        _defer_parameters(self, bias, device, dtype)

    def initialize_parameters(self, input: Tensor) -> None:
        self.in_features = input.size(-1)
        if self.has_uninitialized_params():
            _materialize(self, (self.out_features, self.in_features), self.out_features)


class _LazyConvXdMixin(LazyModuleMixin):
    _unmodelled = " _get_in_channels _get_num_spatial_dims "

    def initialize_parameters(self: Any, input: Tensor, *args: Any, **kwargs: Any) -> None:
        if not self.has_uninitialized_params():
            return
        if input.ndim - self._nn_axes not in (1, 2):
            raise RuntimeError(f"{type(self).__name__} cannot take an input of shape {[*input.shape]}")
        self.in_channels = input.size(-self._nn_axes - 1)
        if self.in_channels % self.groups != 0:
            raise ValueError(f"{self.in_channels} channels do not divide into {self.groups} groups")
        whole, grouped = (self.in_channels, self.out_channels)[:: 1 if self.transposed else -1]
        _materialize(self, (whole, grouped // self.groups, *self.kernel_size), self.out_channels)


class _LazyConv(_LazyConvXdMixin):
    _unmodelled = " "

    def __init__(
        self,
        out_channels: int,
        kernel_size: "_size_any_t",
        stride: "_size_any_t" = 1,
        padding: "str | _size_any_t" = 0,
        dilation: "_size_any_t" = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(0, 0, kernel_size, stride, padding, dilation, groups, False, padding_mode, device, dtype)
        self.out_channels = out_channels
        _defer_parameters(self, bias, device, dtype)


class _LazyConvTranspose(_LazyConvXdMixin):
    _unmodelled = " "

    def __init__(
        self,
        out_channels: int,
        kernel_size: "_size_any_t",
        stride: "_size_any_t" = 1,
        padding: "_size_any_t" = 0,
        output_padding: "_size_any_t" = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: "_size_any_t" = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        window = kernel_size, stride, padding, output_padding
        super().__init__(0, 0, *window, groups, False, dilation, padding_mode, device, dtype)
        self.out_channels = out_channels
        _defer_parameters(self, bias, device, dtype)


class _LazyNormBase(LazyModuleMixin, batchnorm._NormBase):
    _unmodelled = " "

    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(0, eps, momentum, False, False, device, dtype)
        self.affine, self.track_running_stats = affine, track_running_stats
        if affine:
            _defer_parameters(self, True, device, dtype)
        if track_running_stats:
            self.running_mean, self.running_var = (
                UninitializedBuffer(device=device, dtype=dtype),
                UninitializedBuffer(device=device, dtype=dtype),
            )
            self.num_batches_tracked = batchnorm._new_counter(device)

    def initialize_parameters(self, input: Tensor) -> None:
        if not self.has_uninitialized_params():
            return
        self.num_features = input.size(1)
        for tensor in (self.weight, self.bias, self.running_mean, self.running_var):
            if tensor is not None:
                tensor.materialize((self.num_features,))


class LazyConv1d(_LazyConv, conv.Conv1d):
    cls_to_become, _unmodelled = conv.Conv1d, " "


class LazyConv2d(_LazyConv, conv.Conv2d):
    cls_to_become, _unmodelled = conv.Conv2d, " "


class LazyConv3d(_LazyConv, conv.Conv3d):
    cls_to_become, _unmodelled = conv.Conv3d, " "


class LazyConvTranspose1d(_LazyConvTranspose, conv.ConvTranspose1d):
    cls_to_become, _unmodelled = conv.ConvTranspose1d, " "


class LazyConvTranspose2d(_LazyConvTranspose, conv.ConvTranspose2d):
    cls_to_become, _unmodelled = conv.ConvTranspose2d, " "


class LazyConvTranspose3d(_LazyConvTranspose, conv.ConvTranspose3d):
    cls_to_become, _unmodelled = conv.ConvTranspose3d, " "


class LazyBatchNorm1d(_LazyNormBase, batchnorm._BatchNorm):
    cls_to_become = batchnorm.BatchNorm1d
    _nn_ranks, _unmodelled = cls_to_become._nn_ranks, " "


class LazyBatchNorm2d(_LazyNormBase, batchnorm._BatchNorm):
    cls_to_become = batchnorm.BatchNorm2d
    _nn_ranks, _unmodelled = cls_to_become._nn_ranks, " "


class LazyBatchNorm3d(_LazyNormBase, batchnorm._BatchNorm):
    cls_to_become = batchnorm.BatchNorm3d
    _nn_ranks, _unmodelled = cls_to_become._nn_ranks, " "


class LazyInstanceNorm1d(_LazyNormBase, instancenorm._InstanceNorm):
    cls_to_become = instancenorm.InstanceNorm1d
    _nn_ranks, _unmodelled = cls_to_become._nn_ranks, " "


class LazyInstanceNorm2d(_LazyNormBase, instancenorm._InstanceNorm):
    cls_to_become = instancenorm.InstanceNorm2d
    _nn_ranks, _unmodelled = cls_to_become._nn_ranks, " "


class LazyInstanceNorm3d(_LazyNormBase, instancenorm._InstanceNorm):
    cls_to_become = instancenorm.InstanceNorm3d
    _nn_ranks, _unmodelled = cls_to_become._nn_ranks, " "
