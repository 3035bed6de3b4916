"""How OpenCV's bindings take arrays, sizes and colours."""

from typing import Any

import _native
import numpy

INTERPOLATED = ("uint8", "uint16", "int16", "float32", "float64")
# Any other type is narrowed to int32, or is new in OpenCV 5.
ORDINARY = (*INTERPOLATED, "int8", "int32")


class error(Exception):
    pass


class Matrix:
    """An array as OpenCV sees it: rows and columns of pixels, each with its channels."""

    _is_frozen = True

    def __init__(self, array: Any, types: Any = ORDINARY, *, refuses_empty: bool = True) -> None:
        if array is None and refuses_empty:
            raise error("OpenCV got None for an image, which is what imread() gives for a file that it cannot read")
        if array is not None and not isinstance(array, (numpy.ndarray, int, float, tuple)):
            raise error(f"OpenCV needs a NumPy array, and got a value of type '{type(array).__name__}'")
        if not isinstance(array, numpy.ndarray) or array.ndim not in (2, 3):
            _native.give_up("OpenCV is modelled only for arrays with 2 or 3 axes")
        self.height, self.width, self.channels = (*array.shape, 1)[:3]
        self.type = array.dtype.name
        is_empty = (self.height == 0) | (self.width == 0)
        if refuses_empty and is_empty:
            raise error(f"OpenCV got an empty image, of the shape {array.shape}")
        if is_empty | (self.channels == 0) | (self.channels > 128) or self.type not in types:
            _native.give_up(f"this call of OpenCV is not modelled for this array of the type {self.type}")

    def require_type(self, types: Any, action: str) -> None:
        if self.type not in types:
            raise error(f"OpenCV cannot {action} an image of the type {self.type}")

    def require_channels(self, counts: Any, action: str) -> None:
        if self.channels not in counts:
            raise error(f"OpenCV cannot {action} an image of {self.channels} channels")

    def like(self, size: Any = None, channels: int | None = None, type: str | None = None) -> Any:
        """An axis of one channel is dropped."""
        width, height = size or (self.width, self.height)
        channels = self.channels if channels is None else channels
        return numpy.empty((height, width) if channels == 1 else (height, width, channels), type or self.type)


def integer(value: Any, role: str) -> int:
    if _native.is_float(value) or _native.is_a(value, (bool, str, list, tuple)):
        raise error(f"{role} must be an integer, and is of type '{type(value).__name__}'")
    if not isinstance(value, int) and not _native.is_numpy(value):
        _native.give_up(f"this value is not modelled as {role}")
    return _native.index(value)


def pair(value: Any, role: str) -> tuple[int, int]:
    if value is None:
        return 0, 0
    if isinstance(value, (int, float)) or len(value) != 2:
        raise error(f"{role} must be 2 integers, and is {value!r}")
    return integer(value[0], f"each number of {role}"), integer(value[1], f"each number of {role}")


def check_numbers(*values: Any) -> None:
    if not all([_native.is_float(value) or isinstance(value, int) or _native.is_numpy(value) for value in values]):
        _native.give_up("an argument of OpenCV's that is no number is not modelled")


def check_colour(colour: Any, image: Matrix) -> None:
    parts = colour if isinstance(colour, (list, tuple)) else (colour,)
    if len(parts) > 4:
        raise error(f"a colour has at most 4 numbers, and this one has {len(parts)}")
    check_numbers(*parts)
    if image.channels > 4 and parts != (0,):
        _native.give_up("a colour for more than 4 channels is not modelled")


def check_no_output(dst: Any) -> None:
    """A number there is passed over, which is what becomes of a flag that is not given by its name."""
    if dst is not None and not isinstance(dst, int):
        _native.give_up("OpenCV's writing into a given array is not modelled")
