"""Fractional and power-average pooling, and unpooling. Each function is made for several numbers of axes."""

from typing import TYPE_CHECKING, Any

from ..._operators import aten
from ..._tensor import Tensor
from ..modules.utils import _ntuple

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..common_types import _ratio_any_t, _size_any_t


def _fractional_max_pool(axes: int, always_has_indices: bool = False) -> Any:
    def fractional_max_pool(
        input: Tensor,
        kernel_size: "_size_any_t",
        output_size: "_size_any_t | None" = None,
        output_ratio: "_ratio_any_t | None" = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> Tensor | tuple[Tensor, Tensor]:
        if output_size is None:
            if output_ratio is None:
                raise ValueError("fractional pooling needs either an output_size or an output_ratio")
            if axes == 2 and isinstance(output_ratio, (int, float)):
                raise TypeError("fractional_max_pool2d needs a ratio for each axis")
            ratios = _ntuple(axes)(output_ratio)
            if len(ratios) < axes or (axes == 2 and len(ratios) > 2):
                raise (IndexError if len(ratios) < axes else ValueError)(f"{len(ratios)} ratios do not fit {axes} axes")
            output_size = [int(input.size(axis - axes) * ratios[axis]) for axis in range(axes)]
        if _random_samples is None:
            batch = 1 if input.ndim == axes + 1 else input.size(0)
            _random_samples = aten.rand((batch, input.size(-axes - 1), axes), dtype=input.dtype)
        results = getattr(aten, f"fractional_max_pool{axes}d")(input, kernel_size, output_size, _random_samples)
        return results if always_has_indices or return_indices else results[0]

    return fractional_max_pool


def _lp_pool(axes: int) -> Any:
    def lp_pool(
        input: Tensor,
        norm_type: float,
        kernel_size: "_size_any_t",
        stride: "_size_any_t | None" = None,
        ceil_mode: bool = False,
    ) -> Tensor:
        pool = getattr(aten, f"avg_pool{axes}d")
        means = pool(input.pow(norm_type), kernel_size, () if stride is None else stride, 0, ceil_mode)
        sides = (kernel_size,) if axes == 1 else _ntuple(axes)(kernel_size)
        if len(sides) != axes:
            raise ValueError(f"the kernel size {[*sides]} does not fit {axes} axes")
        if norm_type == 0:
            raise ZeroDivisionError("the norm_type is 0")
        area = sides[0]
        for side in sides[1:]:
            area = area * side
        return means.sign().mul(means.abs().relu()).mul(area).pow(1.0 / norm_type)

    return lp_pool


def _unpooled_sides(
    input: Tensor, kernel: "Sequence[int]", stride: "Sequence[int]", padding: "Sequence[int]", wanted: Any
) -> list[int]:
    axes = len(kernel)
    if min(len(stride), len(padding), input.ndim) < axes:
        raise IndexError(f"the kernel {[*kernel]} has more axes than the stride, the padding or the input")
    sides = [(input.size(at - axes) - 1) * stride[at] + kernel[at] - 2 * padding[at] for at in range(axes)]
    if wanted is None:
        return sides
    if len(wanted) not in (axes, axes + 2):
        raise ValueError(f"the output size {[*wanted]} does not fit {axes} axes")
    for at in range(axes):
        side, least, most = wanted[at - axes], sides[at] - stride[at] + 1, sides[at] + stride[at] - 1
        if (side < least) | (side > most):
            raise ValueError(f"an output size of {side} is outside {least} to {most}")
    return [*wanted[-axes:]]


def _max_unpool(axes: int) -> Any:
    def max_unpool(
        input: Tensor,
        indices: Tensor,
        kernel_size: "_size_any_t",
        stride: "_size_any_t | None" = None,
        padding: "_size_any_t" = 0,
        output_size: "Sequence[int] | None" = None,
    ) -> Tensor:
        each = _ntuple(axes)
        steps, margins = each(kernel_size if stride is None else stride), each(padding)
        sides = _unpooled_sides(input, each(kernel_size), steps, margins, output_size)
        if axes == 1:
            return aten.max_unpool2d(input.unsqueeze(-1), indices.unsqueeze(-1), [*sides, 1]).squeeze(-1)
        if axes == 2:
            return aten.max_unpool2d(input, indices, sides)
        return aten.max_unpool3d(input, indices, sides, steps, margins)

    return max_unpool


fractional_max_pool2d, fractional_max_pool2d_with_indices = _fractional_max_pool(2), _fractional_max_pool(2, True)
fractional_max_pool3d, fractional_max_pool3d_with_indices = _fractional_max_pool(3), _fractional_max_pool(3, True)
lp_pool1d, lp_pool2d, lp_pool3d = _lp_pool(1), _lp_pool(2), _lp_pool(3)
max_unpool1d, max_unpool2d, max_unpool3d = _max_unpool(1), _max_unpool(2), _max_unpool(3)
