"""Modes, sizes and colours, as Pillow's C code takes them."""

from typing import Any

import _native
from _image_files import MODES

BANDS = {"I;16": ("I",), "I;16B": ("I",), "YCbCr": ("Y", "Cb", "Cr")}
DEEP_MODES = ("I", "F", "I;16", "I;16B")
_RARE_MODES = ("LAB", "La", "RGBa", "RGBX", "I;16L", "I;16N", "BGR;15", "BGR;16", "BGR;24")
# fmt: off
_COMMON_COLOURS = (
    "black", "blue", "brown", "cyan", "gray", "green", "grey", "lime", "magenta", "orange", "pink", "purple", "red",
    "white", "yellow",
)
# fmt: on


def bands_of(mode: str) -> tuple[str, ...]:
    return BANDS.get(mode) or tuple(mode)


def number_of(mode: Any) -> int:
    if mode in _RARE_MODES:
        _native.give_up(f"images of the mode {mode} are not modelled")
    if not isinstance(mode, str):
        raise TypeError(f"an image's mode must be a str, and is {mode!r}")
    if mode not in MODES:
        raise ValueError(f"there is no image mode {mode!r}")
    return int(MODES.index(mode))


def integer(value: Any, role: str) -> int:
    if _native.is_float(value) or _native.is_a(value, (str, list, tuple, type(None))):
        raise TypeError(f"{role} must be an integer, and is of type '{type(value).__name__}'")
    return _native.index(value)


def integers(values: Any, count: int, role: str) -> list[int]:
    if isinstance(values, (int, float, str)) or values is None or len(values) != count:
        raise TypeError(f"{role} must be {count} integers, and is {values!r}")
    return [integer(value, f"each number of {role}") for value in values]


def check_colour(colour: Any, mode: str) -> None:
    if colour is None or (mode == "F" and _native.is_float(colour)) or isinstance(colour, int):
        return
    if isinstance(colour, str):
        is_hex = colour[:1] == "#" and len(colour) in (4, 5, 7, 9) and not colour[1:].lower().strip("0123456789abcdef")
        if not is_hex and colour.lower() not in _COMMON_COLOURS:
            _native.give_up("this name of a colour is not modelled")
    elif not isinstance(colour, (float, list, tuple)) or (mode in ("P", "PA") and not _native.is_float(colour)):
        _native.give_up(f"this colour is not modelled for the mode {mode}")
    elif isinstance(colour, tuple) and len(colour) == 1:
        check_colour(colour[0] + 0, mode)
    else:
        lengths = ((), (2,), (3, 4), (3, 4))[len(bands_of(mode)) - 1]
        if not isinstance(colour, tuple) or len(colour) not in lengths:
            raise TypeError(f"{colour!r} is no colour for an image of the mode {mode}")
        integers(colour, len(colour), "a colour")
