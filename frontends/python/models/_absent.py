"""The dims of data that is not here. They are named after its file or folder, as `train.files` is.

They have wide ranges and no typical value, so a failure is an error only if no data avoids it.
"""

import _filesystem
import _native

FILES = (4, 10_000_000)
SIDES = (1, 8192)

_stems, _places = _filesystem.Table(), _filesystem.Table()


def _as_identifier(name: str) -> str:
    word = "".join([letter if letter.isascii() and letter.isalnum() else "_" for letter in name]) or "data"
    return f"_{word}" if word[0].isdigit() else word


def _stem(place: str) -> str:
    """Its own name, with as many of its folders in front as tell it from the data that came earlier."""
    if not _native.has_own(_stems, place):
        *folders, name = place.split("/")
        stem = _as_identifier(name.partition(".")[0])
        while _native.has_own(_places, stem):
            stem = _as_identifier(f"{folders.pop() if folders else ''}_{stem}")
        _native.remember(_stems, place, stem)
        _native.remember(_places, stem, place)
    return getattr(_stems, place)  # type: ignore[no-any-return]


def size(place: str, name: str, lo: int, hi: int) -> int:
    return _native.size_of_data(f"{_stem(place)}.{name}", lo, hi)
