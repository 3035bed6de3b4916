"""For the libraries that save values to files. `file` is a path or a binary stream."""

import _io
from typing import Any

import _absent
import _filesystem
import _native
from _contents import Content, Stored

_UNITS = (1, 1 << 40)


def is_path(file: Any) -> bool:
    return isinstance(file, (str, bytes)) or _filesystem.is_path_like(file)


def save(file: Any, kind: str, value: Any) -> None:
    """Nothing else may hold the value."""
    if is_path(file):
        _filesystem.create(file, False).append(Stored(kind, value))
    else:
        file.write(Stored(kind, value))


def _stream_of(file: Any) -> Any:
    if is_path(file):
        return _io.FileIO(file)
    if isinstance(file, _io._TextIOBase):
        raise TypeError("the file must be opened in binary mode")
    return file if _native.defines(type(file), "_next_value") else _io.BytesIO(file.read())


def load(file: Any) -> Any:
    """The Stored that comes next, or None if the program has saved none there."""
    return _stream_of(file)._next_value()


def content_of(file: Any) -> Content:
    return _stream_of(file)._source()


def place_on_disk(file: Any) -> Any:
    """Empty unless it is a file of the disk, as it is there."""
    content = content_of(file)
    return "" if content.pieces else content.place


def size(file: Any, unit: int = 1) -> Any:
    """In whole units. For absent data it is a dim, which is named after the file."""
    content = content_of(file)
    if not (content.why_unknown and is_path(file) and _filesystem.is_assumed(file)):
        return content.size() // unit
    return _absent.size(_filesystem.place_of(file), "length", *_UNITS)


def array_header(file: Any, member: str = "") -> Any:
    """The type, the shape and the order in a file of the disk, or else unknown. None for a whole `.npz` file."""
    place = place_on_disk(file)
    why = content_of(file).why_unknown or "the array in this file is not known"
    return _native.array_header(place, member) if place else _native.unknown_value(why)
