"""Pillow reads a file's header when it is opened, and its pixels when they are first needed."""

import os
from typing import Any

import _native
import _stored
from _image_files import Header, save

LOAD_TRUNCATED_IMAGES = False
MAXBLOCK = 65536

_FORMATS = {"jpg": "JPEG", "jpeg": "JPEG", "png": "PNG", "bmp": "BMP", "tif": "TIFF", "tiff": "TIFF"}
_WRITABLE_MODES = {
    "BMP": ("1", "L", "P", "RGB", "RGBA"),
    "JPEG": ("1", "L", "RGB", "CMYK", "YCbCr"),
    "PNG": ("1", "L", "LA", "P", "I", "I;16", "I;16B", "RGB", "RGBA"),
    "TIFF": ("1", "L", "LA", "P", "PA", "I", "F", "I;16", "I;16B", "RGB", "RGBA", "CMYK", "YCbCr"),
}


class _Source:
    """The file that an image, or the one that it was made from, came from."""

    is_closed = False

    def __init__(self, file: Any) -> None:
        self.stream = None if _stored.is_path(file) else file
        if self.stream is not None:
            file.seek(0)
        self.header = Header(file)

    def read_pixels(self) -> None:
        if self.is_closed or (self.stream is not None and self.stream.closed):
            _native.give_up("what Pillow raises for the pixels of a file that has been closed is not modelled")
        if not self.header.fault:
            return
        if LOAD_TRUNCATED_IMAGES or _native.is_catching():
            _native.give_up("what Pillow makes of a damaged file is not modelled")
        raise OSError(self.header.fault)


def _write(image: Any, file: Any, format: str | None) -> None:
    if format is None:
        extension = os.path.splitext(file if _stored.is_path(file) else getattr(file, "name", ""))[1]
        if not extension:
            raise ValueError("without a format, the name of an image's file needs an extension")
        format = _FORMATS.get(extension[1:].lower(), extension)
    format = format.upper()
    if format not in _WRITABLE_MODES or (image.width == 0) | (image.height == 0):
        _native.give_up("saving this image is not modelled")
    if image.mode not in _WRITABLE_MODES[format]:
        raise OSError(f"an image of the mode {image.mode} cannot be saved as {format}")
    is_kept = image.mode in ("L", "RGB") or (format == "PNG" and image.mode != "I" and image.mode != "I;16B")
    save(file, image.mode if is_kept else None, *image.size)
