"""The sizes and modes of the image files that a program opens and saves, for Pillow and OpenCV."""

import os
from typing import Any

import _filesystem
import _native
import _stored

# Images are numbered by their place here, so that a mode can be symbolic. The first four have 1 to 4 channels.
MODES = ("L", "LA", "RGB", "RGBA", "1", "P", "I", "F", "I;16", "I;16B", "PA", "CMYK", "YCbCr", "HSV")
_LONGEST_SIDE = 65535
# Enough to show that samples differ. The sizes of the rest are data.
_MAX_WITH_DIMS = 2


class _AbsentFiles:
    """Numbers the first few, so that each has dims of its own."""

    _is_frozen = True
    seen: tuple[str, ...] = ()

    def size(self, key: str, name: str, lo: int, hi: int, typical: int) -> Any:
        if key not in self.seen:
            if len(self.seen) == _MAX_WITH_DIMS:
                return _native.any_int(lo, hi)
            _native.remember(self, "seen", (*self.seen, key))
        return _native.dim(f"image.{name}[{self.seen.index(key)}]", lo, hi, typical, False)


_by_stem, _by_path = _AbsentFiles(), _AbsentFiles()


class Header:
    """Without a `fault`, it has a `mode`, a `width` and a `height`. It raises what `open` raises."""

    _is_frozen = True
    place = fault = ""
    has_more = is_absent = is_unknown = False

    def __init__(self, file: Any) -> None:
        name = file if _stored.is_path(file) else getattr(file, "name", None)
        saved, content = _stored.load(file), _stored.content_of(file)
        if saved is not None and saved.kind == "image":
            self.mode, self.width, self.height = saved.value
        elif content.why_unknown and _native.is_known(name) and _stored.is_path(name) and _filesystem.is_assumed(name):
            self._take_dims(_filesystem.place_of(name))
        elif content.why_unknown:
            _native.assuming("the files that are opened as images, and are not followed, can be loaded")
            self.is_unknown = True
            self.mode = _native.any_int(0, len(MODES) - 1)
            self.width, self.height = _native.any_int(1, _LONGEST_SIDE), _native.any_int(1, _LONGEST_SIDE)
        else:
            self._read(_stored.place_on_disk(file) or _native.give_up("an image in these bytes is not followed"))

    def _take_dims(self, place: str) -> None:
        _native.assuming("absent images of one name, such as a photo and its mask, have one size")
        stem = os.path.splitext(os.path.basename(place))[0]
        self.is_absent = True
        self.mode = _by_path.size(place, "channels", 1, 4, 3) - 1
        self.width = _by_stem.size(stem, "width", 32, 4096, 500)
        self.height = _by_stem.size(stem, "height", 32, 4096, 375)

    def _read(self, place: str) -> None:
        self.place = place
        found = _native.image_header(place, False)
        if isinstance(found, str):
            self.fault = f"Pillow cannot load {_native.shown_path(place)}: {found}"
        else:
            self.mode = MODES.index(found[0])
            self.width, self.height, self.has_more = found[1:4]

    def is_sideways(self) -> Any:
        if self.is_unknown:
            return _native.any_int(0, 1) == 1
        return self.place != "" and _native.image_header(self.place, True)[4]


def save(file: Any, mode: str | None, width: int, height: int) -> None:
    """`mode` is the one in which it will be opened, or None if that is not known."""
    number = _native.any_int(0, len(MODES) - 1) if mode is None else MODES.index(mode)
    _stored.save(file, "image", (number, width, height))
