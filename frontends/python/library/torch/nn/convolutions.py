"""The layers that come in versions for one, two and three axes."""

from typing import Any

from _native import apply

from . import functional as F
from .module import Module, Parameter


def _weight(*sizes: int) -> Any:
    return Parameter(apply("empty", sizes))


class _Windowed(Module):
    _unmodelled = " _conv_forward reset_parameters transposed _reversed_padding_repeated_twice "
    _axes = 0

    def _each(self, value: Any) -> Any:
        return tuple(value) if isinstance(value, (list, tuple)) else (value,) * self._axes


class _Conv(_Windowed):
    _unmodelled = " output_padding "

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
    ) -> None:
        super().__init__()
        if padding == "same" and self._each(stride) != (1,) * self._axes:
            raise ValueError("'same' padding needs a stride of 1")
        if groups <= 0 or (in_channels % groups != 0) | (out_channels % groups != 0):
            raise ValueError(f"{in_channels} and {out_channels} channels do not both divide into {groups} groups")
        self.in_channels, self.out_channels, self.groups, self.padding_mode = (
            in_channels,
            out_channels,
            groups,
            padding_mode,
        )
        self.kernel_size, self.stride, self.dilation = self._each(kernel_size), self._each(stride), self._each(dilation)
        self.padding = padding if isinstance(padding, str) else self._each(padding)
        self.weight = _weight(*self._channel_axes(), *self.kernel_size)
        self.bias = _weight(out_channels) if bias else None

    def _channel_axes(self) -> Any:
        return self.out_channels, self.in_channels // self.groups

    def forward(self, input: Any) -> Any:
        padding: Any = self.padding
        if self.padding_mode != "zeros":
            input = F.pad(input, [amount + 0 for amount in padding[::-1] for _ in (0, 1)], self.padding_mode)
            padding = 0
        return F._GENERATED[f"conv{self._axes}d"](
            input, self.weight, self.bias, self.stride, padding, self.dilation, self.groups
        )


class _ConvTranspose(_Conv):
    _unmodelled = " _output_padding "

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Any = 1,
    ) -> None:
        super().__init__(in_channels, out_channels, kernel_size, stride, padding, dilation, groups, bias)
        self.output_padding = self._each(output_padding)

    def _channel_axes(self) -> Any:
        return self.in_channels, self.out_channels // self.groups

    def forward(self, input: Any) -> Any:
        convolve = F._GENERATED[f"conv_transpose{self._axes}d"]
        return convolve(
            input, self.weight, self.bias, self.stride, self.padding, self.output_padding, self.groups, self.dilation
        )


class _BatchNorm(_Windowed):
    _unmodelled = " _check_input_dim num_batches_tracked reset_running_stats "
    _is_affine = True
    running_mean: Any
    running_var: Any

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: Any = 0.1,
        affine: Any = None,
        track_running_stats: Any = None,
    ) -> None:
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine = self._is_affine if affine is None else affine
        self.track_running_stats = self._is_affine if track_running_stats is None else track_running_stats
        self.weight = _weight(num_features) if self.affine else None
        self.bias = _weight(num_features) if self.affine else None
        for name in ("running_mean", "running_var"):
            self.register_buffer(name, apply("empty", (num_features,)) if self.track_running_stats else None)

    def _require_rank(self, input: Any, other_rank: int) -> None:
        if input.ndim not in (other_rank, self._axes + 2):
            raise ValueError(f"{type(self).__name__} cannot take an input of shape {[*input.shape]}")

    def forward(self, input: Any) -> Any:
        self._require_rank(input, 2 if self._axes == 1 else self._axes + 2)
        return F.batch_norm(
            input,
            self.running_mean,
            self.running_var,
            self.weight,
            self.bias,
            self.training or not self.track_running_stats,
        )


class _InstanceNorm(_BatchNorm):
    _unmodelled = " "
    _is_affine = False

    def forward(self, input: Any) -> Any:
        self._require_rank(input, self._axes + 1)
        if input.ndim == self._axes + 1:
            return self.forward(input.unsqueeze(0)).squeeze(0)
        return F.instance_norm(
            input,
            self.running_mean,
            self.running_var,
            self.weight,
            self.bias,
            self.training or not self.track_running_stats,
        )


class Conv1d(_Conv):
    _axes, _unmodelled = 1, " "


class Conv2d(_Conv):
    _axes, _unmodelled = 2, " "


class Conv3d(_Conv):
    _axes, _unmodelled = 3, " "


class ConvTranspose1d(_ConvTranspose):
    _axes, _unmodelled = 1, " "


class ConvTranspose2d(_ConvTranspose):
    _axes, _unmodelled = 2, " "


class ConvTranspose3d(_ConvTranspose):
    _axes, _unmodelled = 3, " "


class BatchNorm1d(_BatchNorm):
    _axes, _unmodelled = 1, " "


class BatchNorm2d(_BatchNorm):
    _axes, _unmodelled = 2, " "


class BatchNorm3d(_BatchNorm):
    _axes, _unmodelled = 3, " "


class InstanceNorm1d(_InstanceNorm):
    _axes, _unmodelled = 1, " "


class InstanceNorm2d(_InstanceNorm):
    _axes, _unmodelled = 2, " "


class InstanceNorm3d(_InstanceNorm):
    _axes, _unmodelled = 3, " "
