from typing import TYPE_CHECKING

from ..._operators import aten
from ..._tensor import Tensor
from ..module import Module
from .utils import _hold, _ntuple

if TYPE_CHECKING:
    from ..common_types import _size_any_t


class _PadNd(Module):
    _unmodelled = " "
    _nn_axes: int
    _nn_mode: str

    def __init__(self, padding: "_size_any_t") -> None:
        super().__init__()
        _hold(self, padding=_ntuple(2 * self._nn_axes)(padding))

    def forward(self, input: Tensor) -> Tensor:
        return aten.pad(input, self.padding, self._nn_mode)


class _ReflectionPadNd(_PadNd):
    _nn_mode, _unmodelled = "reflect", " "


class _ReplicationPadNd(_PadNd):
    _nn_mode, _unmodelled = "replicate", " "


class _CircularPadNd(_PadNd):
    _unmodelled = " "

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim - self._nn_axes not in (1, 2):
            raise ValueError(f"{type(self).__name__} cannot take an input of shape {[*input.shape]}")

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        return aten.pad(input, self.padding, "circular")


class _ConstantPadNd(Module):
    _unmodelled = " "

    def __init__(self, value: float) -> None:
        super().__init__()
        _hold(self, value=value)

    def forward(self, input: Tensor) -> Tensor:
        return aten.pad(input, self.padding, "constant", self.value)


class _ConstantPad(_ConstantPadNd):
    _unmodelled = " "
    _nn_axes: int

    def __init__(self, padding: "_size_any_t", value: float) -> None:
        super().__init__(value)
        _hold(self, padding=_ntuple(2 * self._nn_axes)(padding))


class _ZeroPad(_ConstantPad):
    _unmodelled = " "

    def __init__(self, padding: "_size_any_t") -> None:
        super().__init__(padding, 0.0)


class CircularPad1d(_CircularPadNd):
    _nn_axes, _unmodelled = 1, " "


class CircularPad2d(_CircularPadNd):
    _nn_axes, _unmodelled = 2, " "


class CircularPad3d(_CircularPadNd):
    _nn_axes, _unmodelled = 3, " "


class ConstantPad1d(_ConstantPad):
    _nn_axes, _unmodelled = 1, " "


class ConstantPad2d(_ConstantPad):
    _nn_axes, _unmodelled = 2, " "


class ConstantPad3d(_ConstantPad):
    _nn_axes, _unmodelled = 3, " "


class ReflectionPad1d(_ReflectionPadNd):
    _nn_axes, _unmodelled = 1, " "


class ReflectionPad2d(_ReflectionPadNd):
    _nn_axes, _unmodelled = 2, " "


class ReflectionPad3d(_ReflectionPadNd):
    _nn_axes, _unmodelled = 3, " "


class ReplicationPad1d(_ReplicationPadNd):
    _nn_axes, _unmodelled = 1, " "


class ReplicationPad2d(_ReplicationPadNd):
    _nn_axes, _unmodelled = 2, " "


class ReplicationPad3d(_ReplicationPadNd):
    _nn_axes, _unmodelled = 3, " "


class ZeroPad1d(_ZeroPad, ConstantPad1d):
    pass


class ZeroPad2d(_ZeroPad, ConstantPad2d):
    pass


class ZeroPad3d(_ZeroPad, ConstantPad3d):
    pass
