"""Fourier transforms along one axis at a time."""

from typing import Any

import _native
from _native import apply

from ._arguments import check_integers
from ._tensor import as_argument, in_any_layout, unfollowed
from ._types import complex64, complex128, float32, float64


def _size(input: Any, dim: Any) -> Any:
    check_integers(dim=dim)
    return as_argument(input, "fft").size(dim)


def _transformed(input: Any, dim: int, points: Any, size: Any, norm: Any, is_complex: bool) -> Any:
    if norm not in (None, "forward", "backward", "ortho"):
        raise RuntimeError(f"a Fourier transform has no normalization {norm!r}")
    check_integers(n=points)
    if points <= 0:
        raise RuntimeError(f"a Fourier transform needs 1 point or more, and got {points}")
    if input.numel() == 0 or (input.is_floating_point() and input.dtype.itemsize < 4):
        _native.give_up("a Fourier transform of an empty tensor or of halves depends on the kernel")
    is_double = input.dtype is float64 or input.dtype is complex128
    dtype = ((float32, float64), (complex64, complex128))[is_complex][is_double]
    shape = [*input.shape]
    shape[dim] = size
    return in_any_layout(unfollowed(apply("empty", shape, dtype=dtype.number)))


def fft(input: Any, n: Any = None, dim: int = -1, norm: Any = None) -> Any:
    size = _size(input, dim)
    points = size if n is None else n
    return _transformed(input, dim, points, points, norm, True)


ifft = fft


def rfft(input: Any, n: Any = None, dim: int = -1, norm: Any = None) -> Any:
    if input.is_complex():
        raise RuntimeError("rfft needs a real input")
    size = _size(input, dim)
    points = size if n is None else n
    return _transformed(input, dim, points, points // 2 + 1, norm, True)


def irfft(input: Any, n: Any = None, dim: int = -1, norm: Any = None) -> Any:
    size = _size(input, dim)
    points = 2 * (size - 1) if n is None else n
    return _transformed(input, dim, points, points, norm, False)


def _planar(along_last: Any) -> Any:
    def transform(input: Any, s: Any = None, dim: Any = (-2, -1), norm: Any = None) -> Any:
        sizes = (None, None) if s is None else s
        if len(dim) != 2 or len(sizes) != 2 or input.ndim < 2 or (dim[0] - dim[1]) % input.ndim == 0:
            _native.give_up("a transform over other than two axes is not modelled")
        sizes = [None if size == -1 else size for size in sizes]
        if along_last is irfft:
            return irfft(fft(input, sizes[0], dim[0]), sizes[1], dim[1], norm)
        return fft(along_last(input, sizes[1], dim[1]), sizes[0], dim[0], norm)

    return transform


fft2, ifft2, rfft2, irfft2 = _planar(fft), _planar(fft), _planar(rfft), _planar(irfft)
