"""Pooling by maxima, and to a given size. Each function is made for one, two and three axes."""

from typing import TYPE_CHECKING, Any

from ..._operators import aten
from ..._tensor import Tensor
from ..modules.utils import _list_with_default

if TYPE_CHECKING:
    from ..common_types import _size_any_opt_t, _size_any_t


def _max_pool(operator: str, always_has_indices: bool = False) -> Any:
    def max_pool(
        input: Tensor,
        kernel_size: "_size_any_t",
        stride: "_size_any_t | None" = None,
        padding: "_size_any_t" = 0,
        dilation: "_size_any_t" = 1,
        ceil_mode: bool = False,
        return_indices: bool = False,
    ) -> Tensor | tuple[Tensor, Tensor]:
        pool = getattr(aten, f"{operator}_with_indices" if always_has_indices or return_indices else operator)
        return pool(input, kernel_size, () if stride is None else stride, padding, dilation, ceil_mode)

    return max_pool


def _adaptive_max_pool(axes: int, always_has_indices: bool = False) -> Any:
    def adaptive_max_pool(
        input: Tensor, output_size: "_size_any_opt_t", return_indices: bool = False
    ) -> Tensor | tuple[Tensor, Tensor]:
        sizes = output_size if axes == 1 else _list_with_default(output_size, input.shape)
        results = getattr(aten, f"adaptive_max_pool{axes}d")(input, sizes)
        return results if always_has_indices or return_indices else results[0]

    return adaptive_max_pool


max_pool1d, max_pool1d_with_indices = _max_pool("max_pool1d"), _max_pool("max_pool1d", True)
max_pool2d, max_pool2d_with_indices = _max_pool("max_pool2d"), _max_pool("max_pool2d", True)
max_pool3d, max_pool3d_with_indices = _max_pool("max_pool3d"), _max_pool("max_pool3d", True)
adaptive_max_pool1d, adaptive_max_pool1d_with_indices = _adaptive_max_pool(1), _adaptive_max_pool(1, True)
adaptive_max_pool2d, adaptive_max_pool2d_with_indices = _adaptive_max_pool(2), _adaptive_max_pool(2, True)
adaptive_max_pool3d, adaptive_max_pool3d_with_indices = _adaptive_max_pool(3), _adaptive_max_pool(3, True)


def adaptive_avg_pool2d(input: Tensor, output_size: "_size_any_opt_t") -> Tensor:
    return aten.adaptive_avg_pool2d(input, _list_with_default(output_size, input.shape))


def adaptive_avg_pool3d(input: Tensor, output_size: "_size_any_opt_t") -> Tensor:
    return aten.adaptive_avg_pool3d(input, _list_with_default(output_size, input.shape))
