"""The sizes and modes of the image files that a program opens and saves, for Pillow and OpenCV."""

import os
from typing import Any

import _absent
import _batch_place
import _file_names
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

    def size(self, key: str, name: str, lo: int, hi: int) -> Any:
        if key not in self.seen:
            if len(self.seen) == _MAX_WITH_DIMS:
                return _native.any_int(lo, hi)
            _native.remember(self, "seen", (*self.seen, key))
        return _native.size_of_data(f"image.{name}[{self.seen.index(key)}]", lo, hi)


_by_stem, _by_path = _AbsentFiles(), _AbsentFiles()
# By the place of a standard dataset's folder, the mode of its images, and their size if they have but one.
_known = _filesystem.Table()


def expect(folder: Any, mode: str, size: tuple[int, int] | None = None) -> None:
    place = _filesystem.place_of(folder)
    if place is not None:
        _native.remember(_known, place, (MODES.index(mode), size))


class Header:
    """Without a `fault`, it has a `mode`, a `width` and a `height`. It raises what `open` raises."""

    _is_frozen = True
    place = fault = ""
    has_more = is_absent = is_listed = is_unknown = False

    def __init__(self, file: Any) -> None:
        name = file if _stored.is_path(file) else getattr(file, "name", None)
        saved, content = _stored.load(file), _stored.content_of(file)
        sample = _file_names.of(_filesystem.fspath(name)) if _stored.is_path(name) else None
        if saved is not None and saved.kind == "image":
            self.mode, self.width, self.height = saved.value
        elif sample is not None:
            self._take_from_folder(sample) if sample.listing is None else self._take_from_listing(sample)
        elif content.why_unknown and _native.is_known(name) and _stored.is_path(name) and _filesystem.is_assumed(name):
            self._take_dims(_filesystem.place_of(name))
        elif content.why_unknown:
            self._take_any()
        else:
            self._read(_stored.place_on_disk(file) or _native.give_up("an image in these bytes is not followed"))

    def _take_any(self) -> None:
        _native.assuming("the files that are opened as images, and are not followed, can be loaded")
        self.is_unknown = True
        self.mode = _native.any_int(0, len(MODES) - 1)
        self.width, self.height = _native.any_int(1, _LONGEST_SIDE), _native.any_int(1, _LONGEST_SIDE)

    def _take_from_folder(self, sample: Any) -> None:
        place = _filesystem.place_of(sample.folder())
        mode, size = (None, None) if place is None else _native.own_attribute(_known, place, (None, None))
        if mode is None and not _filesystem.lacks_data(sample.folder()):
            return self._take_any()
        self.is_absent = True
        self.mode = _absent.size(place, "channels", 1, 4) - 1 if mode is None else mode
        if size is None:
            _native.assuming("the absent images of a folder differ in size only between the samples of a batch")
            number = _batch_place.number()
            size = [_absent.size(place, f"{side}[{number}]", *_absent.SIDES) for side in ("width", "height")]
        self.width, self.height = size

    def _take_from_listing(self, sample: Any) -> None:
        mode, width, height, fault, first_faulty = _native.listed_image(sample.listing, sample.index, MODES)
        if fault == 1:
            return self._read(first_faulty)
        if fault == 2:
            _native.give_up("some images of the dataset are not read")
        self.mode, self.width, self.height, self.is_listed = mode, width, height, True

    def _take_dims(self, place: str) -> None:
        _native.assuming("absent images of one name, such as a photo and its mask, have one size")
        stem = os.path.splitext(os.path.basename(place))[0]
        self.is_absent = True
        self.mode = _by_path.size(place, "channels", 1, 4) - 1
        self.width = _by_stem.size(stem, "width", *_absent.SIDES)
        self.height = _by_stem.size(stem, "height", *_absent.SIDES)

    def _read(self, place: str) -> None:
        self.place = place
        found = _native.image_header(place, False)
        if isinstance(found, str):
            self.fault = f"Pillow cannot load {_native.shown_path(place)}: {found}"
        else:
            self.mode = MODES.index(found[0])
            self.width, self.height, self.has_more = found[1:4]

    def is_sideways(self) -> Any:
        if self.is_unknown or self.is_listed:
            return _native.any_int(0, 1) == 1
        return self.place != "" and _native.image_header(self.place, True)[4]


def save(file: Any, mode: str | None, width: int, height: int) -> None:
    """`mode` is the one in which it will be opened, or None if that is not known."""
    number = _native.any_int(0, len(MODES) - 1) if mode is None else MODES.index(mode)
    _stored.save(file, "image", (number, width, height))
