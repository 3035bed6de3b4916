from typing import Any

import _native

from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter, _ntuple, _reverse_repeat_tuple


class _ConvNd(Module):
    _unmodelled = " _output_padding "
    _axes: int

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any,
        padding: Any,
        dilation: Any,
        transposed: bool,
        output_padding: Any,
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
            _first_window=(kernel_size, padding, dilation),
        )
        channels = (in_channels, out_channels // groups) if transposed else (out_channels, in_channels // groups)
        _hold_parameter(self, "weight", (*channels, *kernel_size), dtype)
        _hold_parameter(self, "bias", (out_channels,), dtype, bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    def _sides(self) -> Any:
        """PyTorch fixes these in the constructor, whatever becomes of `padding` later."""
        kernel_size, padding, dilation = self._first_window
        if not isinstance(padding, str):
            return _reverse_repeat_tuple(padding, 2)
        totals = [d * (k - 1) if padding == "same" else 0 for d, k in zip(dilation, kernel_size, strict=False)]
        return [side for total in totals[::-1] for side in (total // 2, total - total // 2)]

    _reversed_padding_repeated_twice = property(_sides)


class _Conv(_ConvNd):
    _unmodelled = " "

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
        dtype: Any = None,
    ) -> None:
        each = _ntuple(self._axes)
        window = each(kernel_size), each(stride), padding if isinstance(padding, str) else each(padding), each(dilation)
        super().__init__(in_channels, out_channels, *window, False, each(0), groups, bias, padding_mode, device, dtype)

    def _conv_forward(self, input: Any, weight: Any, bias: Any) -> Any:
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode), 0
        return F._GENERATED[f"conv{self._axes}d"](input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Any) -> Any:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    _unmodelled = " "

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
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        if padding_mode != "zeros":
            raise ValueError(f"a transposed convolution pads with zeros, not in the mode '{padding_mode}'")
        if isinstance(padding, str):
            _native.give_up("a transposed convolution with named padding is not modelled")
        each = _ntuple(self._axes)
        window = each(kernel_size), each(stride), each(padding), each(dilation)
        super().__init__(
            in_channels, out_channels, *window, True, each(output_padding), groups, bias, padding_mode, device, dtype
        )

    def _padding_to_reach(self, input: Any, output_size: Any) -> Any:
        if len(output_size) not in (self._axes, input.ndim):
            raise ValueError(f"the output size {[*output_size]} does not fit the input {[*input.shape]}")
        extras = []
        for axis in range(-self._axes, 0):
            step, wanted = self.stride[axis], output_size[axis]
            extent = self.dilation[axis] * (self.kernel_size[axis] - 1) + 1
            least = (input.size(axis) - 1) * step - 2 * self.padding[axis] + extent
            if (wanted < least) | (wanted >= least + step):
                raise ValueError(f"an output size of {wanted} is outside {least} to {least + step - 1}")
            extras.append(wanted - least)
        return extras

    def forward(self, input: Any, output_size: Any = None) -> Any:
        extra = self.output_padding if output_size is None else self._padding_to_reach(input, output_size)
        convolve = F._GENERATED[f"conv_transpose{self._axes}d"]
        return convolve(input, self.weight, self.bias, self.stride, self.padding, extra, self.groups, self.dilation)


class Conv1d(_Conv):
    _axes, _unmodelled = 1, " "


class Conv2d(_Conv):
    _axes, _unmodelled = 2, " "


class Conv3d(_Conv):
    _axes, _unmodelled = 3, " "


class ConvTranspose1d(_ConvTransposeNd):
    _axes, _unmodelled = 1, " "


class ConvTranspose2d(_ConvTransposeNd):
    _axes, _unmodelled = 2, " "


class ConvTranspose3d(_ConvTransposeNd):
    _axes, _unmodelled = 3, " "
