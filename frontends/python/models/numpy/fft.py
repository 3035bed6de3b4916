"""The shapes and types of Fourier transforms."""

from typing import Any

from ._array import ndarray, new, order_of
from ._checks import ARGUMENT, INDEX, axis_of, check_choice, integer, integers, replaced, require
from ._contents import ANYTHING
from ._conversion import ArrayLike, as_array
from ._joining import roll
from ._types import COMPLEX64, FLOAT64, as_real, is_integral, promoted


def _axis_in(array: ndarray, axis: int) -> int:
    require(-array.ndim <= axis < array.ndim, INDEX, "there is no axis {} in an array of shape {}", axis, array.shape)
    return axis_of(axis, array.ndim)


def _along_one(takes_reals: bool = False, gives_reals: bool = False) -> Any:
    def transform(a: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None) -> ndarray:
        array = as_array(a)
        axis = _axis_in(array, axis)
        count = integer(n) if n is not None else 2 * (array.shape[axis] - 1) if gives_reals else array.shape[axis]
        require(count > 0, ARGUMENT, "a Fourier transform cannot have {} points", count)
        check_choice(norm, "the norm", (None, "backward", "ortho", "forward"))
        if takes_reals and array.dtype.kind == "c":
            raise TypeError("this Fourier transform needs real numbers, and gets complex ones")
        given = FLOAT64 if is_integral(array.dtype) else array.dtype
        of = as_real(given) if gives_reals else promoted(given, COMPLEX64)
        return new(replaced(array.shape, axis, count // 2 + 1 if takes_reals else count), of, ANYTHING, order_of(array))

    return transform


fft, ifft = _along_one(), _along_one()
rfft, ihfft = _along_one(takes_reals=True), _along_one(takes_reals=True)
irfft, hfft = _along_one(gives_reals=True), _along_one(gives_reals=True)


def _along_several(last: Any, default_axes: Any) -> Any:
    def transform(a: ArrayLike, s: Any = None, axes: Any = default_axes, norm: str | None = None) -> ndarray:
        array = as_array(a)
        listed = [*range(-(array.ndim if s is None else len(s)), 0)] if axes is None else [*integers(axes)]
        sizes = [None] * len(listed) if s is None else [*integers(s)]
        require(len(sizes) == len(listed), ARGUMENT, "{} sizes do not fit the axes {}", len(sizes), listed)
        require(bool(listed) or last is fft, INDEX, "a Fourier transform of real numbers needs an axis")
        steps = [(fft, size, axis) for size, axis in zip(sizes, listed, strict=False)]
        steps[-1:] = [(last, size, axis) for _, size, axis in steps[-1:]]
        original = array
        for step, size, axis in steps if last is irfft else steps[::-1]:
            is_own = (size is None and step is not irfft) or size == -1
            array = step(array, original.shape[_axis_in(original, axis)] if is_own else size, axis, norm)
        return array

    return transform


fftn, ifftn, rfftn, irfftn = [_along_several(last, None) for last in (fft, fft, rfft, irfft)]
fft2, ifft2, rfft2, irfft2 = [_along_several(last, (-2, -1)) for last in (fft, fft, rfft, irfft)]


def _shifter(direction: int) -> Any:
    def shift(x: ArrayLike, axes: Any = None) -> ndarray:
        array = as_array(x)
        listed = [_axis_in(array, axis) for axis in (range(array.ndim) if axes is None else integers(axes))]
        require(bool(listed), ARGUMENT, "there is no axis to shift along")
        return roll(array, [direction * (array.shape[axis] // 2) for axis in listed], listed)

    return shift


fftshift, ifftshift = _shifter(1), _shifter(-1)


def _frequencies(is_halved: bool) -> Any:
    def frequencies(n: int, d: float = 1.0) -> ndarray:
        if not isinstance(n, int):
            raise ValueError("the number of frequencies must be an integer")
        if n * d == 0:
            raise ZeroDivisionError("there are no frequencies in a window of length 0")
        require(is_halved or n > 0, ARGUMENT, "there cannot be {} frequencies", n)
        return new((max(n // 2 + 1, 0) if is_halved else integer(n),), FLOAT64, ANYTHING)

    return frequencies


fftfreq, rfftfreq = _frequencies(False), _frequencies(True)
