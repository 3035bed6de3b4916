"""What works on channels, or on each pixel by itself."""

from typing import Any

import _native

from ._arguments import INTERPOLATED, ORDINARY, Matrix, check_no_output, check_numbers, error, integer

COLOR_BGR2BGRA = COLOR_RGB2RGBA = 0
COLOR_BGRA2BGR = COLOR_RGBA2RGB = 1
COLOR_BGR2RGBA = COLOR_RGB2BGRA = 2
COLOR_BGRA2RGB = COLOR_RGBA2BGR = 3
COLOR_BGR2RGB = COLOR_RGB2BGR = 4
COLOR_BGRA2RGBA = COLOR_RGBA2BGRA = 5
COLOR_BGR2GRAY, COLOR_RGB2GRAY, COLOR_BGRA2GRAY, COLOR_RGBA2GRAY = 6, 7, 10, 11
COLOR_GRAY2BGR = COLOR_GRAY2RGB = 8
COLOR_GRAY2BGRA = COLOR_GRAY2RGBA = 9
COLOR_BGR2XYZ, COLOR_RGB2XYZ, COLOR_XYZ2BGR, COLOR_XYZ2RGB = 32, 33, 34, 35
COLOR_BGR2YCrCb, COLOR_RGB2YCrCb, COLOR_YCrCb2BGR, COLOR_YCrCb2RGB = 36, 37, 38, 39
COLOR_BGR2YCR_CB, COLOR_RGB2YCR_CB, COLOR_YCR_CB2BGR, COLOR_YCR_CB2RGB = 36, 37, 38, 39
COLOR_BGR2HSV, COLOR_RGB2HSV, COLOR_HSV2BGR, COLOR_HSV2RGB = 40, 41, 54, 55
COLOR_BGR2Lab, COLOR_RGB2Lab, COLOR_Lab2BGR, COLOR_Lab2RGB = 44, 45, 56, 57
COLOR_BGR2LAB, COLOR_RGB2LAB, COLOR_LAB2BGR, COLOR_LAB2RGB = 44, 45, 56, 57
COLOR_BGR2HLS, COLOR_RGB2HLS, COLOR_HLS2BGR, COLOR_HLS2RGB = 52, 53, 60, 61
COLOR_BGR2YUV, COLOR_RGB2YUV, COLOR_YUV2BGR, COLOR_YUV2RGB = 82, 83, 84, 85
THRESH_BINARY, THRESH_BINARY_INV, THRESH_TRUNC, THRESH_TOZERO, THRESH_TOZERO_INV, THRESH_OTSU = 0, 1, 2, 3, 4, 8

_LINEAR, _CURVED = ("uint8", "uint16", "float32"), ("uint8", "float32")
# The codes, the channels that they take and that they give, and their types.
_CONVERSIONS = (
    ((0, 2, 5), (1, 3, 4), 4, _LINEAR),
    ((1, 3, 4), (1, 3, 4), 3, _LINEAR),
    ((6, 7, 10, 11), (3, 4), 1, _LINEAR),
    ((8,), (1,), 3, _LINEAR),
    ((9,), (1,), 4, _LINEAR),
    ((32, 33, 36, 37, 82, 83), (3, 4), 3, _LINEAR),
    ((34, 35, 38, 39, 84, 85), (3,), 3, _LINEAR),
    ((40, 41, 44, 45, 52, 53), (3, 4), 3, _CURVED),
    ((54, 55, 56, 57, 60, 61), (3,), 3, _CURVED),
)


def cvtColor(src: Any, code: int, dst: Any = None) -> Any:
    check_no_output(dst)
    image = Matrix(src, (*ORDINARY, "int64", "bool"))
    for codes, taken, given, types in _CONVERSIONS:
        if integer(code, "the code") in codes:
            image.require_channels(taken, "make this conversion of")
            image.require_type(types, "make this conversion of")
            return image.like(channels=given)
    _native.give_up("this conversion of colours is not modelled")


def split(m: Any) -> tuple[Any, ...]:
    image = Matrix(m, refuses_empty=False)
    return tuple([image.like(channels=1) for _ in range(_native.fix(image.channels))])


def merge(mv: Any) -> Any:
    if not isinstance(mv, (list, tuple)) or not mv:
        _native.give_up("this argument of merge() is not modelled")
    first, *others = [Matrix(part, refuses_empty=False) for part in mv]
    for other in others:
        if (other.width != first.width) | (other.height != first.height) or other.type != first.type:
            raise error(f"channels differ in size or type: {[(part.shape, part.dtype.name) for part in mv]}")
    return first.like(channels=sum([other.channels for other in others], first.channels))


def _combined(src1: Any, src2: Any) -> Any:
    first = Matrix(src1, refuses_empty=False)
    if isinstance(src2, (int, float)) and first.channels <= 4:
        return first.like()
    second = Matrix(src2, refuses_empty=False)
    differs = (first.width != second.width) | (first.height != second.height)
    # A few numbers in a row count as one colour.
    if differs & (first.width > 1) & (first.height > 1) & (second.width > 1) & (second.height > 1):
        raise error(f"two images differ in size: {src1.shape} and {src2.shape}")
    if differs | (first.channels != second.channels) or first.type != second.type:
        _native.give_up("OpenCV's arithmetic on these two arrays is not modelled")
    return first.like()


add = subtract = absdiff = bitwise_and = bitwise_or = bitwise_xor = _combined


def addWeighted(src1: Any, alpha: float, src2: Any, beta: float, gamma: float) -> Any:
    check_numbers(alpha, beta, gamma)
    return _combined(src1, src2)


def bitwise_not(src: Any) -> Any:
    return Matrix(src, refuses_empty=False).like()


def convertScaleAbs(src: Any, dst: Any = None, alpha: float = 1, beta: float = 0) -> Any:
    check_no_output(dst)
    check_numbers(alpha, beta)
    return Matrix(src, refuses_empty=False).like(type="uint8")


def LUT(src: Any, lut: Any) -> Any:
    image = Matrix(src, ("uint8",), refuses_empty=False)
    if lut.ndim != 1 or lut.dtype.name not in ORDINARY:
        _native.give_up("this table is not modelled")
    if len(lut) != 256:
        raise error(f"a table has 256 entries, and this one has {len(lut)}")
    return image.like(type=lut.dtype.name)


def equalizeHist(src: Any) -> Any:
    image = Matrix(src, refuses_empty=False)
    image.require_channels((1,), "equalize")
    image.require_type(("uint8",), "equalize")
    return image.like()


def threshold(src: Any, thresh: float, maxval: float, type: int) -> tuple[Any, Any]:
    check_numbers(thresh, maxval)
    is_found = integer(type, "the type") >= THRESH_OTSU
    image = Matrix(src, ("uint8",) if is_found else INTERPOLATED, refuses_empty=False)
    if not THRESH_BINARY <= type - THRESH_OTSU * is_found <= THRESH_TOZERO_INV:
        _native.give_up("this type of threshold is not modelled")
    if is_found:
        image.require_channels((1,), "find a threshold for")
    return _native.any_float(), image.like()
