"""Drawing changes only pixels, so all that is modelled is what it refuses."""

from typing import Any

import _native

from ._arguments import check_colour, integer
from .Image import Image


def _points(xy: Any) -> list[tuple[Any, Any]]:
    """They come as pairs, or as their numbers in a row."""
    if not isinstance(xy, (list, tuple)) or not xy:
        _native.give_up("these coordinates are not modelled")
    if isinstance(xy[0], (list, tuple)):
        return [(x + 0, y + 0) for x, y in xy]
    if len(xy) % 2 == 1:
        raise ValueError(f"{len(xy)} numbers are no list of points")
    return [(xy[at] + 0, xy[at + 1] + 0) for at in range(0, len(xy), 2)]


class ImageDraw:
    _is_frozen = True

    def __init__(self, im: Image, mode: str | None = None) -> None:
        im.load()
        self.mode = mode or im.mode
        if self.mode != im.mode and (im.mode, mode) != ("RGB", "RGBA"):
            raise ValueError(f"Pillow cannot draw in the mode {mode} on an image of the mode {im.mode}")

    def _check_pen(self, width: int, *colours: Any) -> None:
        if not isinstance(width, int):
            _native.give_up("a line whose width is no int is not modelled")
        for colour in colours:
            check_colour(colour, self.mode)

    def point(self, xy: Any, fill: Any = None) -> None:
        self.line(xy, fill)

    def line(self, xy: Any, fill: Any = None, width: int = 0, joint: str | None = None) -> None:
        self._check_pen(integer(width, "the width"), fill)
        _points(xy)

    def polygon(self, xy: Any, fill: Any = None, outline: Any = None, width: int = 1) -> None:
        self._check_pen(width, fill, outline)
        if len(_points(xy)) < 2:
            raise TypeError("a polygon needs 2 points or more")

    def rectangle(self, xy: Any, fill: Any = None, outline: Any = None, width: int = 1) -> None:
        self._check_pen(width, fill, outline)
        corners = _points(xy)
        if len(corners) != 2:
            raise TypeError(f"a box has 2 corners, and this one has {len(corners)}")
        if corners[1][0] < corners[0][0] or corners[1][1] < corners[0][1]:
            raise ValueError(f"the box {corners} ends before it starts")

    ellipse = rectangle

    def text(self, xy: Any, text: str, fill: Any = None, font: Any = None) -> None:
        self.line([xy], fill)
        if not isinstance(text, str):
            _native.give_up("drawing what is not a str is not modelled")


Draw = ImageDraw
