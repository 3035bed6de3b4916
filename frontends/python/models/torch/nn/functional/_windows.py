"""Padding, and cutting an image into the windows of a convolution."""

from typing import TYPE_CHECKING

from ..._operators import aten
from ..._tensor import Tensor
from ..modules.utils import _pair

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..common_types import _size_any_t


def pad(input: Tensor, pad: "Sequence[int]", mode: str = "constant", value: float | None = None) -> Tensor:
    return aten.pad(input, pad, mode, value)


def unfold(
    input: Tensor,
    kernel_size: "_size_any_t",
    dilation: "_size_any_t" = 1,
    padding: "_size_any_t" = 0,
    stride: "_size_any_t" = 1,
) -> Tensor:
    return aten.im2col(input, _pair(kernel_size), _pair(dilation), _pair(padding), _pair(stride))


def fold(
    input: Tensor,
    output_size: "_size_any_t",
    kernel_size: "_size_any_t",
    dilation: "_size_any_t" = 1,
    padding: "_size_any_t" = 0,
    stride: "_size_any_t" = 1,
) -> Tensor:
    return aten.col2im(input, _pair(output_size), _pair(kernel_size), _pair(dilation), _pair(padding), _pair(stride))
