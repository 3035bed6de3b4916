from typing import TYPE_CHECKING, Any

from ..._tensor import Tensor
from .. import functional as F
from ..module import Module
from .utils import _hold

if TYPE_CHECKING:
    from ..common_types import _ratio_any_t, _size_any_t


def _as_floats(scale_factor: Any) -> Any:
    if isinstance(scale_factor, tuple):
        return tuple([float(factor) for factor in scale_factor])
    if scale_factor and isinstance(scale_factor, list):
        raise TypeError("Upsample() takes a tuple of scale factors, and not a list")
    return float(scale_factor) if scale_factor else None


class Upsample(Module):
    _unmodelled = " "

    def __init__(
        self,
        size: "_size_any_t | None" = None,
        scale_factor: "_ratio_any_t | None" = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        _hold(self, name=type(self).__name__, size=size, scale_factor=_as_floats(scale_factor), mode=mode)
        _hold(self, align_corners=align_corners, recompute_scale_factor=recompute_scale_factor)

    def forward(self, input: Tensor) -> Tensor:
        target = self.size, self.scale_factor
        return F.interpolate(input, *target, self.mode, self.align_corners, self.recompute_scale_factor)


class UpsamplingNearest2d(Upsample):
    _unmodelled = " "

    def __init__(self, size: "_size_any_t | None" = None, scale_factor: "_ratio_any_t | None" = None) -> None:
        super().__init__(size, scale_factor)


class UpsamplingBilinear2d(Upsample):
    _unmodelled = " "

    def __init__(self, size: "_size_any_t | None" = None, scale_factor: "_ratio_any_t | None" = None) -> None:
        super().__init__(size, scale_factor, "bilinear", True)
