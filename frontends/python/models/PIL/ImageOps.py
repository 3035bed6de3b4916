from typing import Any

import _native

from ._arguments import integer
from .Image import BICUBIC, ROTATE_90, Image, new


def _edges(border: Any) -> tuple[Any, ...]:
    """Left, top, right and bottom."""
    if not isinstance(border, tuple):
        return (border,) * 4
    if len(border) not in (2, 4):
        raise ValueError(f"a border has 2 or 4 numbers, and this one has {len(border)}")
    return border * (4 // len(border))


def _with_new_levels(image: Image) -> Image:
    image._require_mode(("L", "RGB"), "map the levels of", NotImplementedError if image.mode == "P" else OSError)
    return image.copy()


def autocontrast(image: Image, cutoff: float = 0) -> Image:
    if not 0 <= cutoff <= 100:
        _native.give_up("this cutoff is not modelled")
    return _with_new_levels(image)


def equalize(image: Image) -> Image:
    return _with_new_levels(image.convert("RGB") if image.mode == "P" else image)


def invert(image: Image) -> Image:
    return image.copy() if image.mode == "1" else _with_new_levels(image)


def posterize(image: Image, bits: int) -> Image:
    if integer(bits, "the number of bits") > 8:
        raise TypeError(f"a level has 8 bits, so it cannot keep {bits}")
    return _with_new_levels(image)


def solarize(image: Image, threshold: float = 128) -> Image:
    threshold + 0.0
    return _with_new_levels(image)


def grayscale(image: Image) -> Image:
    return image.convert("L")


def flip(image: Image) -> Image:
    return image.copy()


mirror = flip


def exif_transpose(image: Image, *, in_place: bool = False) -> Image | None:
    result = image.copy()
    if not image._is_upright and image._source.header.is_sideways():
        result = image.transpose(ROTATE_90)
    target = image if in_place else result
    target._width, target._height, target._is_upright = result.width, result.height, True
    return None if in_place else result


def expand(image: Image, border: Any = 0, fill: Any = 0) -> Image:
    left, top, right, bottom = _edges(border)
    image.load()
    return new(image.mode, (left + image.width + right, top + image.height + bottom), fill)


def crop(image: Image, border: Any = 0) -> Image:
    left, top, right, bottom = _edges(border)
    return image.crop((left, top, image.width - right, image.height - bottom))


def scale(image: Image, factor: float, resample: Any = BICUBIC) -> Image:
    return image.resize((round(factor * image.width), round(factor * image.height)), resample)


def _in_proportion(image: Image, size: Any, method: Any, keeps_width: bool) -> Image:
    width, height = size
    if keeps_width:
        return image.resize((width, round(image.height / image.width * width)), method)
    return image.resize((round(image.width / image.height * height), height), method)


def contain(image: Image, size: Any, method: Any = BICUBIC) -> Image:
    return _in_proportion(image, size, method, image.width * size[1] > size[0] * image.height)


def cover(image: Image, size: Any, method: Any = BICUBIC) -> Image:
    return _in_proportion(image, size, method, image.width * size[1] < size[0] * image.height)


def pad(image: Image, size: Any, method: Any = BICUBIC, color: Any = None, centering: Any = (0.5, 0.5)) -> Image:
    inner = contain(image, size, method)
    return inner if color is not None and inner.size == size else new(image.mode, size, color)


def fit(image: Image, size: Any, method: Any = BICUBIC, bleed: float = 0.0, centering: Any = (0.5, 0.5)) -> Image:
    return image.resize(size, method)
