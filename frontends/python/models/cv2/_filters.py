"""What works on a pixel's neighbours."""

from typing import Any

import _native
import numpy

from ._arguments import INTERPOLATED, Matrix, check_no_output, check_numbers, error, integer, pair

MORPH_RECT, MORPH_CROSS, MORPH_ELLIPSE = 0, 1, 2
MORPH_ERODE, MORPH_DILATE, MORPH_OPEN, MORPH_CLOSE, MORPH_GRADIENT = 0, 1, 2, 3, 4


def _kernel_size(ksize: Any) -> tuple[int, int]:
    width, height = pair(ksize, "the kernel's size")
    if (width <= 0) | (height <= 0):
        raise error(f"the kernel's size is ({width}, {height}), and must be positive")
    return width, height


def _check_kernel(kernel: Any) -> None:
    if Matrix(kernel, refuses_empty=False).channels != 1:
        _native.give_up("a kernel with channels is not modelled")


def blur(src: Any, ksize: Any) -> Any:
    _kernel_size(ksize)
    return Matrix(src, INTERPOLATED).like()


def GaussianBlur(src: Any, ksize: Any, sigmaX: float, dst: Any = None, sigmaY: float = 0) -> Any:
    check_no_output(dst)
    check_numbers(sigmaX, sigmaY)
    image = Matrix(src, INTERPOLATED)
    width, height = pair(ksize, "the kernel's size")
    for side, length, sigma in ((width, image.width, sigmaX), (height, image.height, sigmaY)):
        # Without a size, the kernel takes one from its sigma. OpenCV does not blur along an axis of one pixel.
        is_valid = side % 2 == 1 if side > 0 else sigma > 0 or sigmaX > 0
        if not is_valid and length > 1:
            raise error(f"the kernel's size is ({width}, {height}), and must be odd and positive")
    return image.like()


def medianBlur(src: Any, ksize: int) -> Any:
    image = Matrix(src)
    if (integer(ksize, "the kernel's size") < 0) | (ksize % 2 == 0):
        raise error(f"the kernel's size is {ksize}, and must be odd and positive")
    if ksize > 5:
        image.require_type(("uint8",), "take so large a median of")
        if image.channels not in (1, 3, 4):
            _native.give_up("so large a median is not modelled for these channels")
    elif ksize > 1:
        image.require_type(("uint8", "uint16", "int16", "float32"), "take a median of")
    return image.like()


def filter2D(src: Any, ddepth: int, kernel: Any) -> Any:
    if ddepth != -1:
        _native.give_up("a filter to another type is not modelled")
    _check_kernel(kernel)
    return Matrix(src, INTERPOLATED).like()


def getStructuringElement(shape: int, ksize: Any) -> Any:
    if shape not in (MORPH_RECT, MORPH_CROSS, MORPH_ELLIPSE):
        _native.give_up("a kernel of this shape is not modelled")
    width, height = _kernel_size(ksize)
    return numpy.empty((height, width), "uint8")


def dilate(src: Any, kernel: Any, dst: Any = None, *, iterations: int = 1) -> Any:
    check_no_output(dst)
    integer(iterations, "the number of iterations")
    if kernel is not None:
        _check_kernel(kernel)
    return Matrix(src, INTERPOLATED).like()


erode = dilate


def morphologyEx(src: Any, op: int, kernel: Any, *, iterations: int = 1) -> Any:
    if not MORPH_ERODE <= integer(op, "the operation") <= MORPH_GRADIENT:
        _native.give_up("this morphological operation is not modelled")
    return dilate(src, kernel, iterations=iterations)


def Canny(image: Any, threshold1: float, threshold2: float) -> Any:
    check_numbers(threshold1, threshold2)
    source = Matrix(image, refuses_empty=False)
    source.require_type(("uint8",), "find the edges of")
    return source.like(channels=1)
