from ..._operators import aten
from ..._tensor import Tensor
from ..module import Module
from .utils import _hold


class PixelShuffle(Module):
    _unmodelled = " "

    def __init__(self, upscale_factor: int) -> None:
        super().__init__()
        _hold(self, upscale_factor=upscale_factor)

    def forward(self, input: Tensor) -> Tensor:
        return aten.pixel_shuffle(input, self.upscale_factor)


class PixelUnshuffle(Module):
    _unmodelled = " "

    def __init__(self, downscale_factor: int) -> None:
        super().__init__()
        _hold(self, downscale_factor=downscale_factor)

    def forward(self, input: Tensor) -> Tensor:
        return aten.pixel_unshuffle(input, self.downscale_factor)
