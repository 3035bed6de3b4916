"""What moves pixels."""

from typing import Any

import _native
import numpy

from ._arguments import (
    INTERPOLATED,
    ORDINARY,
    Matrix,
    check_colour,
    check_no_output,
    check_numbers,
    error,
    integer,
    pair,
)

INTER_NEAREST, INTER_LINEAR, INTER_CUBIC, INTER_AREA, INTER_LANCZOS4 = 0, 1, 2, 3, 4
INTER_LINEAR_EXACT, INTER_NEAREST_EXACT, WARP_INVERSE_MAP = 5, 6, 16
BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP = 0, 1, 2, 3
BORDER_DEFAULT = BORDER_REFLECT101 = BORDER_REFLECT_101 = 4
ROTATE_90_CLOCKWISE, ROTATE_180, ROTATE_90_COUNTERCLOCKWISE = 0, 1, 2


def _check_flag(flag: Any, last: int, role: str) -> None:
    if not 0 <= integer(flag, role) <= last:
        _native.give_up(f"this value is not modelled as {role}")


def resize(src: Any, dsize: Any, dst: Any = None, fx: Any = 0, fy: Any = 0, interpolation: int = INTER_LINEAR) -> Any:
    check_no_output(dst)
    check_numbers(fx, fy)
    _check_flag(interpolation, INTER_NEAREST_EXACT, "the interpolation")
    width, height = pair(dsize, "the size")
    is_nearest = interpolation in (INTER_NEAREST, INTER_NEAREST_EXACT)
    image = Matrix(src, (*ORDINARY, "int64"))
    if (width <= 0) | (height <= 0):
        width, height = round(image.width * fx), round(image.height * fy)
    if (width <= 0) | (height <= 0):
        raise error(f"an image cannot be resized to ({width}, {height})")
    if interpolation == INTER_AREA and image.channels > 4:
        _native.give_up("INTER_AREA is not modelled for more than 4 channels")
    if not is_nearest and image.type not in INTERPOLATED and (width != image.width) | (height != image.height):
        if interpolation == INTER_LINEAR_EXACT:
            _native.give_up(f"INTER_LINEAR_EXACT is not modelled for the type {image.type}")
        if interpolation in (INTER_LINEAR, INTER_AREA) and (image.width % width == 0) & (image.height % height == 0):
            _native.give_up(f"shrinking an image of the type {image.type} by a whole factor is not modelled")
        image.require_type(INTERPOLATED, "interpolate")
    return image.like((width, height), type="int32" if image.type == "int64" else None)


def flip(src: Any, flipCode: int) -> Any:
    integer(flipCode, "flipCode")
    return Matrix(src, refuses_empty=False).like()


def transpose(src: Any) -> Any:
    image = Matrix(src, refuses_empty=False)
    if image.channels > 4:
        _native.give_up("turning an image of more than 4 channels is not modelled")
    return image.like((image.height, image.width))


def rotate(src: Any, rotateCode: int) -> Any:
    _check_flag(rotateCode, ROTATE_90_COUNTERCLOCKWISE, "rotateCode")
    return flip(src, -1) if rotateCode == ROTATE_180 else transpose(src)


def copyMakeBorder(
    src: Any, top: int, bottom: int, left: int, right: int, borderType: int, dst: Any = None, value: Any = 0
) -> Any:
    check_no_output(dst)
    _check_flag(borderType, BORDER_DEFAULT, "the kind of border")
    top, bottom, left, right = [integer(edge, "a border") for edge in (top, bottom, left, right)]
    image = Matrix(src, refuses_empty=False)
    check_colour(value, image)
    if (top < 0) | (bottom < 0) | (left < 0) | (right < 0):
        raise error(f"a border cannot be negative, and these are {top}, {bottom}, {left} and {right}")
    return image.like((left + image.width + right, top + image.height + bottom))


def _warp(rows: int) -> Any:
    def warp(
        src: Any, M: Any, dsize: Any, dst: Any = None, flags: int = 1, borderMode: int = 0, borderValue: Any = 0
    ) -> Any:
        check_no_output(dst)
        _check_flag(flags & ~WARP_INVERSE_MAP, INTER_LANCZOS4, "the interpolation")
        _check_flag(borderMode, BORDER_DEFAULT, "the kind of border")
        width, height = pair(dsize, "the size")
        image = Matrix(src, ORDINARY if flags == INTER_NEAREST else INTERPOLATED)
        check_colour(borderValue, image)
        if image.channels > 4 and flags != INTER_NEAREST and flags != INTER_LINEAR:
            _native.give_up("this interpolation is not modelled for more than 4 channels")
        if not isinstance(M, numpy.ndarray) and not isinstance(M, list):
            _native.give_up("this matrix is not modelled")
        if isinstance(M, list) or M.shape[:2] != (rows, 3) or M.dtype.name not in ("float32", "float64"):
            raise error(f"the matrix must be an array of floats of the shape ({rows}, 3)")
        return image.like(None if (width <= 0) | (height <= 0) else (width, height))

    return warp


warpAffine, warpPerspective = _warp(2), _warp(3)


def getRotationMatrix2D(center: Any, angle: float, scale: float) -> Any:
    x, y = center
    check_numbers(x, y, angle, scale)
    return numpy.empty((2, 3), "float64")


def _matrix_between(source: Any, target: Any, count: int) -> Any:
    for points in (source, target):
        if points.shape != (count, 2):
            _native.give_up("these points are not modelled")
        if points.dtype.name != "float32":
            raise error(f"the points must be of the type float32, and are of {points.dtype.name}")
    return numpy.empty((count - 1, 3), "float64")


def getAffineTransform(src: Any, dst: Any) -> Any:
    return _matrix_between(src, dst, 3)


def getPerspectiveTransform(src: Any, dst: Any) -> Any:
    return _matrix_between(src, dst, 4)


def pyrDown(src: Any) -> Any:
    image = Matrix(src, INTERPOLATED)
    return image.like(((image.width + 1) // 2, (image.height + 1) // 2))
