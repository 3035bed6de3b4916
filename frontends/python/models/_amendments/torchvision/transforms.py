"""Short ways through the transforms that would take long to follow. Whatever is unusual goes the real way.

ColorJitter, AutoAugment and its kin draw among many operations, each of which keeps an image's size and mode. The
resizes and crops branch on an image's sides, which is slow unless those are constants, and never changes the result.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import _native
import torch
from _installed import Release
from PIL import Image

_RELEASE = Release("torchvision", "torchvision", "0.25")
_FILTERS = {name: getattr(Image, name.upper()) for name in ("nearest", "bilinear", "bicubic", "lanczos")}


def _filter_name(transform: Any) -> Any:
    """It is one of torchvision's, or one of Pillow's numbers."""
    given = transform.interpolation
    names = [name for name, number in _FILTERS.items() if isinstance(given, int) and given == number]
    return names[0] if names else getattr(given, "value", None)


def _are_counts(numbers: Any, least: int) -> bool:
    return isinstance(numbers, (list, tuple)) and all([isinstance(one, int) and one >= least for one in numbers])


def _is_usual_fill(fill: Any, channels: int) -> bool:
    return fill is None or isinstance(fill, int) or (_are_counts(fill, 0) and len(fill) == channels)


def _augment(transform: Any, image: Any) -> Any:
    bins, magnitude = getattr(transform, "num_magnitude_bins", 10), getattr(transform, "magnitude", 0)
    steps = [getattr(transform, name, 1) for name in ("num_ops", "mixture_width", "severity")]
    if not (_are_counts([magnitude, *steps], 0) and _are_counts([bins], max(magnitude + 1, 2))):
        return None
    filter = getattr(transform.interpolation, "value", None)
    if isinstance(image, Image.Image):
        is_usual = image.mode in ("L", "RGB") and _is_usual_fill(transform.fill, len(image.mode))
        return image.copy() if is_usual and filter in ("nearest", "bilinear", "bicubic") else None
    if type(image).__name__ not in ("Tensor", "Image") or image.dtype is not torch.uint8 or image.ndim not in (3, 4):
        return None
    is_usual = image.shape[-3] in (1, 3) and _is_usual_fill(transform.fill, image.shape[-3]) and image.numel() > 0
    if not is_usual or filter not in ("nearest", "bilinear"):
        return None
    changed = _native.import_module("torch._operators").aten.any_layout(torch.empty(image.shape, dtype=torch.uint8))
    return changed if type(image) is torch.Tensor else changed.as_subclass(type(image))


def _has_area(image: Any) -> bool:
    return isinstance(image, Image.Image) and _native.holds((image.width > 0) & (image.height > 0))


def _has_open_sides(image: Any) -> bool:
    return _has_area(image) and not _native.are_fixed(image.size)


def _is_pair(size: Any) -> bool:
    return _are_counts(size, 1) and len(size) == 2


def _resize(transform: Any, image: Any) -> Any:
    size = [transform.size] if isinstance(transform.size, int) else transform.size
    if not (_has_open_sides(image) and _are_counts(size, 1) and _filter_name(transform) in _FILTERS):
        return None
    if getattr(transform, "max_size", None) is not None or len(size) not in (1, 2):
        return None
    if len(size) == 2:
        return image.resize(size[::-1])
    # The shorter side gets the size, and the other keeps the proportion.
    width, height = image.size
    return image.resize([_native.max(size[0], size[0] * a // b) for a, b in ((width, height), (height, width))])


def _resize_some_part(transform: Any, image: Any) -> Any:
    if not (_has_area(image) and _is_pair(transform.size) and len(transform.ratio) == len(transform.scale) == 2):
        return None
    is_usual = 0 < transform.ratio[0] <= 1 <= transform.ratio[1] and 0 <= transform.scale[0] <= transform.scale[1]
    return image.resize(transform.size[::-1]) if is_usual and _filter_name(transform) in _FILTERS else None


def _jitter(transform: Any, image: Any) -> Any:
    # Before release 0.20, a change of hue could overflow under NumPy 2.
    is_usual = _has_area(image) and image.mode == "RGB" and _RELEASE.series >= (0, 20)
    return image.copy() if is_usual else None


def _crop_centre(transform: Any, image: Any) -> Any:
    if not (_has_open_sides(image) and _is_pair(transform.size)):
        return None
    height, width = transform.size
    # A smaller image is padded first, which depends on its mode.
    fits = _native.holds((image.width >= width) & (image.height >= height))
    return image.crop((0, 0, width, height)) if fits or image.mode in ("L", "RGB") else None


def _crop_anywhere(transform: Any, image: Any) -> Any:
    if not (_has_open_sides(image) and _is_pair(transform.size)) or transform.padding or transform.pad_if_needed:
        return None
    height, width = transform.size
    if (image.width < width) | (image.height < height):
        raise ValueError(f"an image of the size {image.size} is too small for a crop of {(width, height)}")
    return image.crop((0, 0, width, height))


_SHORT_WAYS = {
    **dict.fromkeys(("AugMix", "AutoAugment", "RandAugment", "TrivialAugmentWide"), _augment),
    "CenterCrop": _crop_centre,
    "ColorJitter": _jitter,
    "RandomCrop": _crop_anywhere,
    "RandomResizedCrop": _resize_some_part,
    "Resize": _resize,
}


def _shorten(cls: Any, short_way: Callable[[Any, Any], Any]) -> None:
    real = cls.forward

    @wraps(real)
    def forward(self: Any, *inputs: Any, **named: Any) -> Any:
        is_plain = type(self) is cls and len(inputs) == 1 and not named and _native.is_known(inputs[0])
        result = short_way(self, inputs[0]) if is_plain else None
        return _native.call_for_user(real, self, *inputs, **named) if result is None else result

    cls.forward = forward


def shorten(module: Any) -> None:
    for name, short_way in _SHORT_WAYS.items():
        if _native.has_own(module, name):
            _shorten(getattr(module, name), short_way)
