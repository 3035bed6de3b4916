from typing import TYPE_CHECKING, Any

from ..._operators import aten
from ..._tensor import Tensor
from ..module import Module
from .utils import _hold, _hold_parameter, _ntuple, _reverse_repeat_tuple, _with_lazy_layers

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..common_types import _size_any_t

__getattr__ = _with_lazy_layers("conv")


class _ConvNd(Module):
    _unmodelled = " "
    _nn_axes: int

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: str | tuple[int, ...],
        dilation: tuple[int, ...],
        transposed: bool,
        output_padding: tuple[int, ...],
        groups: int,
        bias: bool,
        padding_mode: str,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if groups <= 0 or (in_channels % groups != 0) | (out_channels % groups != 0):
            raise ValueError(f"{in_channels} and {out_channels} channels do not both divide into {groups} groups")
        if isinstance(padding, str):
            if padding not in ("same", "valid"):
                raise ValueError(f"the padding is '{padding}', and must be 'same', 'valid' or numbers")
            if padding == "same" and any([step != 1 for step in stride]):
                raise ValueError("'same' padding needs a stride of 1")
        if padding_mode not in ("zeros", "reflect", "replicate", "circular"):
            raise ValueError(f"there is no padding mode '{padding_mode}'")
        _hold(
            self,
            in_channels=in_channels,
            out_channels=out_channels,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            dilation=dilation,
            transposed=transposed,
            output_padding=output_padding,
            groups=groups,
            padding_mode=padding_mode,
            _nn_first_window=(kernel_size, padding, dilation),
        )
        channels = (in_channels, out_channels // groups) if transposed else (out_channels, in_channels // groups)
        _hold_parameter(self, "weight", (*channels, *kernel_size), device, dtype)
        _hold_parameter(self, "bias", (out_channels,), device, dtype, bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    def _nn_sides(self) -> "Sequence[int]":
        """PyTorch fixes these in the constructor, whatever becomes of `padding` later."""
        kernel_size, padding, dilation = self._nn_first_window
        if not isinstance(padding, str):
            return _reverse_repeat_tuple(padding, 2)
        totals = [d * (k - 1) if padding == "same" else 0 for d, k in zip(dilation, kernel_size, strict=False)]
        return [side for total in totals[::-1] for side in (total // 2, total - total // 2)]

    _reversed_padding_repeated_twice = property(_nn_sides)


class _Conv(_ConvNd):
    _unmodelled = " "

    def __init__(
        self,
        in_channels: int,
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
        each = _ntuple(self._nn_axes)
        window = each(kernel_size), each(stride), padding if isinstance(padding, str) else each(padding), each(dilation)
        super().__init__(in_channels, out_channels, *window, False, each(0), groups, bias, padding_mode, device, dtype)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = aten.pad(input, self._reversed_padding_repeated_twice, self.padding_mode), 0
        convolve = getattr(aten, f"conv{self._nn_axes}d")
        return convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    _unmodelled = " "

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: str | tuple[int, ...],
        dilation: tuple[int, ...],
        transposed: bool,
        output_padding: tuple[int, ...],
        groups: int,
        bias: bool,
        padding_mode: str,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        if padding_mode != "zeros":
            raise ValueError(f"a transposed convolution pads with zeros, not in the mode '{padding_mode}'")
        window = kernel_size, stride, padding, dilation, transposed, output_padding
        super().__init__(in_channels, out_channels, *window, groups, bias, padding_mode, device, dtype)

    def _output_padding(
        self,
        input: Tensor,
        output_size: "Sequence[int] | None",
        stride: "Sequence[int]",
        padding: "Sequence[int]",
        kernel_size: "Sequence[int]",
        num_spatial_dims: int,
        dilation: "Sequence[int] | None" = None,
    ) -> "Sequence[int]":
        if output_size is None:
            return _ntuple(1)(self.output_padding)
        leading = 2 if input.ndim == num_spatial_dims + 2 else 1
        if len(output_size) not in (num_spatial_dims, leading + num_spatial_dims):
            raise ValueError(f"the output size {[*output_size]} does not fit the input {[*input.shape]}")
        extras = []
        for axis in range(num_spatial_dims):
            step, wanted = stride[axis], output_size[axis - num_spatial_dims]
            extent = (1 if dilation is None else dilation[axis]) * (kernel_size[axis] - 1) + 1
            least = (input.size(leading + axis) - 1) * step - 2 * padding[axis] + extent
            if (wanted < least) | (wanted >= least + step):
                raise ValueError(f"an output size of {wanted} is outside {least} to {least + step - 1}")
            extras.append(wanted - least)
        return extras


class _ConvTransposeMixin(_ConvTransposeNd):
    pass


class _ConvTranspose(_ConvTransposeNd):
    _unmodelled = " "

    def __init__(
        self,
        in_channels: int,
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
        each = _ntuple(self._nn_axes)
        window = each(kernel_size), each(stride), each(padding), each(dilation)
        super().__init__(
            in_channels, out_channels, *window, True, each(output_padding), groups, bias, padding_mode, device, dtype
        )

    def forward(self, input: Tensor, output_size: "Sequence[int] | None" = None) -> Tensor:
        window = self.stride, self.padding
        extra = self._output_padding(input, output_size, *window, self.kernel_size, self._nn_axes, self.dilation)
        convolve = getattr(aten, f"conv_transpose{self._nn_axes}d")
        return convolve(input, self.weight, self.bias, *window, extra, self.groups, self.dilation)


class Conv1d(_Conv):
    _nn_axes, _unmodelled = 1, " "


class Conv2d(_Conv):
    _nn_axes, _unmodelled = 2, " "


class Conv3d(_Conv):
    _nn_axes, _unmodelled = 3, " "


class ConvTranspose1d(_ConvTranspose):
    _nn_axes, _unmodelled = 1, " "


class ConvTranspose2d(_ConvTranspose):
    _nn_axes, _unmodelled = 2, " "


class ConvTranspose3d(_ConvTranspose):
    _nn_axes, _unmodelled = 3, " "
