from typing import TYPE_CHECKING

from ..._tensor import Tensor
from .. import functional as F
from ..module import Module
from .utils import _hold

if TYPE_CHECKING:
    from ..common_types import _size_any_t


class Fold(Module):
    _unmodelled = " "

    def __init__(
        self,
        output_size: "_size_any_t",
        kernel_size: "_size_any_t",
        dilation: "_size_any_t" = 1,
        padding: "_size_any_t" = 0,
        stride: "_size_any_t" = 1,
    ) -> None:
        super().__init__()
        _hold(self, output_size=output_size, kernel_size=kernel_size, dilation=dilation, padding=padding, stride=stride)

    def forward(self, input: Tensor) -> Tensor:
        return F.fold(input, self.output_size, self.kernel_size, self.dilation, self.padding, self.stride)


class Unfold(Module):
    _unmodelled = " "

    def __init__(
        self,
        kernel_size: "_size_any_t",
        dilation: "_size_any_t" = 1,
        padding: "_size_any_t" = 0,
        stride: "_size_any_t" = 1,
    ) -> None:
        super().__init__()
        _hold(self, kernel_size=kernel_size, dilation=dilation, padding=padding, stride=stride)

    def forward(self, input: Tensor) -> Tensor:
        return F.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)
