"""Reading and writing image files."""

import os
from typing import Any

import _native
import numpy
from _image_files import MODES, Header, save

from ._arguments import Matrix, error, integer

IMREAD_UNCHANGED, IMREAD_GRAYSCALE, IMREAD_COLOR, IMREAD_IGNORE_ORIENTATION = -1, 0, 1, 128

# Every release reads and writes these.
_EXTENSIONS = (".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
_AS_STORED = {"L": ((), "uint8"), "I;16": ((), "uint16"), "RGB": ((3,), "uint8"), "RGBA": ((4,), "uint8")}


def imread(filename: Any, flags: int = IMREAD_COLOR) -> Any:
    try:
        header = Header(os.fspath(filename))
    except OSError:
        return None
    if header.is_listed:
        _native.give_up("what OpenCV makes of the images of a large folder is not modelled")
    # Only later releases read GIF files.
    if header.fault or header.place.lower().endswith(".gif") or (header.place and MODES[header.mode] in ("I", "F")):
        _native.give_up("whether OpenCV can read this file is not modelled")
    height, width = header.height, header.width
    if integer(flags, "the flags") == IMREAD_UNCHANGED:
        mode = MODES[_native.fix(header.mode)]
        # Grey with alpha comes as BGRA.
        mode = "RGBA" if mode == "LA" and header.is_absent else mode
        if header.has_more or mode not in _AS_STORED:
            _native.give_up("the channels that OpenCV finds in this file are not modelled")
        channels, element = _AS_STORED[mode]
        return numpy.empty((height, width, *channels), element)
    colour = flags & ~IMREAD_IGNORE_ORIENTATION
    if colour not in (IMREAD_GRAYSCALE, IMREAD_COLOR):
        _native.give_up("these flags of imread() are not modelled")
    if colour == flags and header.place and header.is_sideways():
        if not header.place.lower().endswith((".jpg", ".jpeg")):
            _native.give_up("whether OpenCV turns this file upright depends on its release")
        height, width = width, height
    return numpy.empty((height, width, 3) if colour == IMREAD_COLOR else (height, width), "uint8")


def imwrite(filename: Any, img: Any, params: Any = None) -> bool:
    image = Matrix(img)
    image.require_channels((1, 3, 4), "save")
    extension = os.path.splitext(os.fspath(filename))[1].lower()
    if not extension:
        raise error("the name of an image's file needs an extension")
    if extension not in _EXTENSIONS:
        _native.give_up("saving in this format is not modelled")
    is_kept = image.type == "uint8" and extension != ".webp" and image.channels != 4
    try:
        save(filename, MODES[_native.fix(image.channels) - 1] if is_kept else None, image.width, image.height)
    except OSError:
        return False
    return True
