"""Pillow. An image is its size and its mode; its pixels are data."""

__version__ = "12.3.0"


class UnidentifiedImageError(OSError):
    pass
