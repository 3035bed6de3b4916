"""No filter changes an image's size or mode, so all that is modelled is which modes each takes."""

from typing import Any

import _native

from ._arguments import integer
from .Image import Image

_BLURRED_MODES = ("L", "LA", "RGB", "RGBA", "CMYK")
_MODES_OF_8_BITS = (*_BLURRED_MODES, "1", "PA", "YCbCr", "HSV")


class _Filter:
    _is_frozen = True
    _modes: tuple[str, ...] = (*_MODES_OF_8_BITS, "I", "I;16", "I;16B")

    def filter(self, image: Any) -> Any:
        _native.give_up("Pillow's own storage of an image is not modelled")

    def _check(self, image: Image) -> None:
        image._require_mode(self._modes, "apply this filter to")


class BLUR(_Filter):
    pass


CONTOUR = DETAIL = EDGE_ENHANCE = EDGE_ENHANCE_MORE = EMBOSS = FIND_EDGES = SHARPEN = SMOOTH = SMOOTH_MORE = BLUR


class GaussianBlur(_Filter):
    _modes = _BLURRED_MODES

    def __init__(self, radius: Any = 2) -> None:
        self.radius = radius + 0

    def _check(self, image: Image) -> None:
        if image.mode not in self._modes and self.radius != 0:
            super()._check(image)


class BoxBlur(GaussianBlur):
    def __init__(self, radius: Any) -> None:
        if radius < 0:
            raise ValueError(f"the radius is {radius}, and must be 0 or more")
        self.radius = radius


class UnsharpMask(_Filter):
    _modes = _BLURRED_MODES

    def __init__(self, radius: float = 2, percent: int = 150, threshold: int = 3) -> None:
        self.radius, self.percent, self.threshold = radius + 0, percent, threshold

    def _check(self, image: Image) -> None:
        integer(self.percent, "percent")
        integer(self.threshold, "the threshold")
        super()._check(image)


class MedianFilter(_Filter):
    _modes = (*_MODES_OF_8_BITS, "I", "F")

    def __init__(self, size: int = 3) -> None:
        if size % 2 == 0:
            raise ValueError(f"the filter's size is {size}, and must be odd")
        if not isinstance(size, int) or size < 3:
            _native.give_up("a filter of this size is not modelled")
        self.size = size


MinFilter = MaxFilter = MedianFilter
