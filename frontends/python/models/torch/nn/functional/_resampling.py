from typing import TYPE_CHECKING, Any

from ..._operators import aten
from ..._tensor import Tensor

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..common_types import _ratio_any_t, _size_any_t

# The modes that take any number of axes, with the stem of their operators, and those that take one number only.
_ANY_AXES = {"nearest": "upsample_nearest", "nearest-exact": "_upsample_nearest_exact", "area": "adaptive_avg_pool"}
_FIXED_AXES = {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}
_SAMPLING_MODES = ("bilinear", "nearest", "bicubic")
_BORDER_MODES = ("zeros", "border", "reflection")


def _for_each_side(input: Tensor, given: Any) -> Any:
    each = given if isinstance(given, (list, tuple)) else (given,) * (input.ndim - 2)
    if len(each) != max(input.ndim - 2, 0):
        raise ValueError(f"interpolate got {len(each)} sizes for an input of shape {[*input.shape]}")
    return each


def interpolate(
    input: Tensor,
    size: "_size_any_t | None" = None,
    scale_factor: "_ratio_any_t | None" = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    axes = input.ndim - 2
    if align_corners is not None and mode in _ANY_AXES:
        raise ValueError(f"align_corners does not go with the mode '{mode}'")
    if (size is None) == (scale_factor is None):
        raise ValueError("interpolate needs either a size or a scale_factor")
    if recompute_scale_factor and size is not None:
        raise ValueError("recompute_scale_factor does not go with a size")
    each = _for_each_side(input, scale_factor if size is None else size)
    if antialias and (mode not in ("bilinear", "bicubic") or axes != 2):
        raise ValueError(f"antialias does not go with the mode '{mode}' and an input of shape {[*input.shape]}")
    if mode not in _ANY_AXES and mode not in _FIXED_AXES:
        raise NotImplementedError(f"interpolate has no mode '{mode}'")
    if axes not in ((1, 2, 3) if mode in _ANY_AXES else (_FIXED_AXES[mode],)):
        raise NotImplementedError(f"the mode '{mode}' cannot resize an input of shape {[*input.shape]} like this")

    sizes, factors = (None, each) if size is None else (each, None)
    if size is None and (recompute_scale_factor or mode == "area"):
        sizes, factors = [int(input.size(2 + axis) * each[axis]) for axis in range(axes)], None
    if mode in _ANY_AXES:
        resize = getattr(aten, f"{_ANY_AXES[mode]}{axes}d")
        return resize(input, sizes) if mode == "area" else resize(input, sizes, factors)
    resize = getattr(aten, f"_upsample_{mode}2d_aa" if antialias else f"upsample_{mode}{axes}d")
    return resize(input, sizes, False if align_corners is None else align_corners, factors)


def upsample(
    input: Tensor,
    size: "_size_any_t | None" = None,
    scale_factor: "_ratio_any_t | None" = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    return interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(
    input: Tensor, size: "_size_any_t | None" = None, scale_factor: "_ratio_any_t | None" = None
) -> Tensor:
    return interpolate(input, size, scale_factor)


def upsample_bilinear(
    input: Tensor, size: "_size_any_t | None" = None, scale_factor: "_ratio_any_t | None" = None
) -> Tensor:
    return interpolate(input, size, scale_factor, "bilinear", True)


def grid_sample(
    input: Tensor, grid: Tensor, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool | None = None
) -> Tensor:
    if mode not in _SAMPLING_MODES or padding_mode not in _BORDER_MODES:
        raise ValueError(f"grid_sample has no mode '{mode}' with the padding '{padding_mode}'")
    is_aligned = False if align_corners is None else align_corners
    return aten.grid_sampler(input, grid, _SAMPLING_MODES.index(mode), _BORDER_MODES.index(padding_mode), is_aligned)


def affine_grid(theta: Tensor, size: "Sequence[int]", align_corners: bool | None = None) -> Tensor:
    if not theta.is_floating_point():
        raise ValueError(f"theta must be float, but is {theta.dtype}")
    axes = len(size) - 2
    if axes not in (2, 3):
        raise NotImplementedError(f"affine_grid needs the size of images or volumes, and got {[*size]}")
    if theta.shape[1:] != (axes, axes + 1):
        raise ValueError(f"theta has shape {[*theta.shape]}, and must have {[size[0], axes, axes + 1]}")
    # With aligned corners, PyTorch only warns of a side of 1 and checks no further.
    if min(size) <= 0 and not (align_corners and min(size[2:]) == 1):
        raise ValueError(f"affine_grid needs positive sizes, and got {[*size]}")
    return aten.affine_grid_generator(theta, size, False if align_corners is None else align_corners)
