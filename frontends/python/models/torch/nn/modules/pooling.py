from typing import TYPE_CHECKING, Any

from ..._tensor import Tensor
from .. import functional as F
from ..module import Module
from .utils import _hold, _ntuple, _single

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..common_types import _ratio_any_t, _size_any_opt_t, _size_any_t


class _Pool(Module):
    _unmodelled = " "
    _nn_axes: int

    def _nn_function(self, stem: str) -> Any:
        return getattr(F, f"{stem}{self._nn_axes}d")


class _MaxPoolNd(_Pool):
    _unmodelled = " "

    def __init__(
        self,
        kernel_size: "_size_any_t",
        stride: "_size_any_t | None" = None,
        padding: "_size_any_t" = 0,
        dilation: "_size_any_t" = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        _hold(self, kernel_size=kernel_size, stride=kernel_size if stride is None else stride, padding=padding)
        _hold(self, dilation=dilation, return_indices=return_indices, ceil_mode=ceil_mode)

    def forward(self, input: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        window = self.kernel_size, self.stride, self.padding, self.dilation
        return self._nn_function("max_pool")(input, *window, self.ceil_mode, self.return_indices)


class _MaxUnpoolNd(_Pool):
    _unmodelled = " "

    def __init__(
        self, kernel_size: "_size_any_t", stride: "_size_any_t | None" = None, padding: "_size_any_t" = 0
    ) -> None:
        super().__init__()
        each, step = _ntuple(self._nn_axes), kernel_size if stride is None else stride
        _hold(self, kernel_size=each(kernel_size), stride=each(step), padding=each(padding))

    def forward(self, input: Tensor, indices: Tensor, output_size: "Sequence[int] | None" = None) -> Tensor:
        return self._nn_function("max_unpool")(input, indices, self.kernel_size, self.stride, self.padding, output_size)


class _AvgPoolNd(_Pool):
    pass


class AvgPool1d(_AvgPoolNd):
    _unmodelled = " "

    def __init__(
        self,
        kernel_size: "_size_any_t",
        stride: "_size_any_t | None" = None,
        padding: "_size_any_t" = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        super().__init__()
        _hold(self, kernel_size=_single(kernel_size), stride=_single(kernel_size if stride is None else stride))
        _hold(self, padding=_single(padding), ceil_mode=ceil_mode, count_include_pad=count_include_pad)

    def forward(self, input: Tensor) -> Tensor:
        return F.avg_pool1d(input, self.kernel_size, self.stride, self.padding, self.ceil_mode, self.count_include_pad)


class _AvgPoolWithDivisor(_AvgPoolNd):
    _unmodelled = " "

    def __init__(
        self,
        kernel_size: "_size_any_t",
        stride: "_size_any_t | None" = None,
        padding: "_size_any_t" = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        _hold(self, kernel_size=kernel_size, stride=kernel_size if stride is None else stride, padding=padding)
        _hold(self, ceil_mode=ceil_mode, count_include_pad=count_include_pad, divisor_override=divisor_override)

    def forward(self, input: Tensor) -> Tensor:
        window = self.kernel_size, self.stride, self.padding, self.ceil_mode
        return self._nn_function("avg_pool")(input, *window, self.count_include_pad, self.divisor_override)


class _FractionalMaxPool(_Pool):
    _unmodelled = " "

    def __init__(
        self,
        kernel_size: "_size_any_t",
        output_size: "_size_any_t | None" = None,
        output_ratio: "_ratio_any_t | None" = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> None:
        super().__init__()
        each = _ntuple(self._nn_axes)
        if self._nn_axes == 3 and any([side <= 0 for side in each(kernel_size)]):
            raise ValueError(f"the kernel size is {kernel_size}, and must be positive")
        if (output_size is None) == (output_ratio is None):
            raise ValueError("fractional pooling needs either an output_size or an output_ratio")
        sizes, ratios = (None, each(output_ratio)) if output_size is None else (each(output_size), None)
        if ratios is not None and not all([0 < ratios[axis] < 1 for axis in range(self._nn_axes)]):
            raise ValueError(f"the output_ratio is {output_ratio}, and must lie between 0 and 1")
        _hold(self, kernel_size=each(kernel_size), output_size=sizes, output_ratio=ratios)
        _hold(self, return_indices=return_indices)
        self.register_buffer("_random_samples", _random_samples)

    def forward(self, input: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        window = self.kernel_size, self.output_size, self.output_ratio
        return self._nn_function("fractional_max_pool")(input, *window, self.return_indices, self._random_samples)


class _LPPoolNd(_Pool):
    _unmodelled = " "

    def __init__(
        self, norm_type: float, kernel_size: "_size_any_t", stride: "_size_any_t | None" = None, ceil_mode: bool = False
    ) -> None:
        super().__init__()
        _hold(self, norm_type=norm_type, kernel_size=kernel_size, stride=stride, ceil_mode=ceil_mode)

    def forward(self, input: Tensor) -> Tensor:
        return self._nn_function("lp_pool")(input, float(self.norm_type), self.kernel_size, self.stride, self.ceil_mode)


class _AdaptiveMaxPoolNd(_Pool):
    _unmodelled = " "

    def __init__(self, output_size: "_size_any_opt_t", return_indices: bool = False) -> None:
        super().__init__()
        _hold(self, output_size=output_size, return_indices=return_indices)

    def forward(self, input: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        return self._nn_function("adaptive_max_pool")(input, self.output_size, self.return_indices)


class _AdaptiveAvgPoolNd(_Pool):
    _unmodelled = " "

    def __init__(self, output_size: "_size_any_opt_t") -> None:
        super().__init__()
        _hold(self, output_size=output_size)

    def forward(self, input: Tensor) -> Tensor:
        return self._nn_function("adaptive_avg_pool")(input, self.output_size)


class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd):
    _nn_axes, _unmodelled = 1, " "


class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd):
    _nn_axes, _unmodelled = 2, " "


class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd):
    _nn_axes, _unmodelled = 3, " "


class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd):
    _nn_axes, _unmodelled = 1, " "


class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd):
    _nn_axes, _unmodelled = 2, " "


class AdaptiveMaxPool3d(_AdaptiveMaxPoolNd):
    _nn_axes, _unmodelled = 3, " "


class AvgPool2d(_AvgPoolWithDivisor):
    _nn_axes, _unmodelled = 2, " "


class AvgPool3d(_AvgPoolWithDivisor):
    _nn_axes, _unmodelled = 3, " "


class FractionalMaxPool2d(_FractionalMaxPool):
    _nn_axes, _unmodelled = 2, " "


class FractionalMaxPool3d(_FractionalMaxPool):
    _nn_axes, _unmodelled = 3, " "


class LPPool1d(_LPPoolNd):
    _nn_axes, _unmodelled = 1, " "


class LPPool2d(_LPPoolNd):
    _nn_axes, _unmodelled = 2, " "


class LPPool3d(_LPPoolNd):
    _nn_axes, _unmodelled = 3, " "


class MaxPool1d(_MaxPoolNd):
    _nn_axes, _unmodelled = 1, " "


class MaxPool2d(_MaxPoolNd):
    _nn_axes, _unmodelled = 2, " "


class MaxPool3d(_MaxPoolNd):
    _nn_axes, _unmodelled = 3, " "


class MaxUnpool1d(_MaxUnpoolNd):
    _nn_axes, _unmodelled = 1, " "


class MaxUnpool2d(_MaxUnpoolNd):
    _nn_axes, _unmodelled = 2, " "


class MaxUnpool3d(_MaxUnpoolNd):
    _nn_axes, _unmodelled = 3, " "
