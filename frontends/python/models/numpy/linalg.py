"""The shapes and types of linear algebra. As for tensors, a matrix is taken to suit its function."""

import math
from collections import namedtuple
from typing import Any

import _native

from ._array import common_order, ndarray, new, permuted
from ._checks import ARGUMENT, SIZES, Shape, axes_of, broadcast, check_choice, integer, least, require
from ._contents import ANYTHING, NOT_NEGATIVE, Spread, between
from ._conversion import ArrayLike, as_array, unwrapped
from ._products import dot, matmul  # noqa: F401
from ._reductions import Lanes
from ._types import FLOAT16, FLOAT64, INT32, INT64, as_real, common_type, dtype, is_integral


class LinAlgError(ValueError):
    pass


def _named(**results: Any) -> Any:
    return namedtuple("Result", [*results])(**results)


def _type_of(*arrays: ndarray) -> dtype:
    if any([array.dtype is FLOAT16 for array in arrays]):
        raise TypeError("numpy.linalg does not take float16")
    return common_type([FLOAT64 if is_integral(array.dtype) else array.dtype for array in arrays], [])


class _Matrices:
    def __init__(self, a: ArrayLike, is_square: bool = False) -> None:
        array = self.array = as_array(a)
        require(array.ndim >= 2, (LinAlgError, "rank"), "it needs matrices, and gets the shape {}", array.shape)
        self.batch, (self.rows, self.columns) = array.shape[:-2], array.shape[-2:]
        if is_square:
            text = "it needs square matrices, and gets the shape {}"
            require(self.rows == self.columns, (LinAlgError, "size"), text, array.shape)
        self.dtype, self.shorter = _type_of(array), least(self.rows, self.columns)

    def each(self, *sizes: int, of: dtype | None = None, spread: Spread = ANYTHING) -> Any:
        """A result of these sizes for each matrix."""
        outer = common_order([permuted(self.array, tuple(range(len(self.batch))))], self.batch)
        order = outer and (*outer, *range(len(outer), len(outer) + len(sizes)))
        return unwrapped(new(self.batch + sizes, of or self.dtype, spread, order))

    def reals(self, *sizes: int, spread: Spread = ANYTHING) -> Any:
        return self.each(*sizes, of=as_real(self.dtype), spread=spread)


def _solvable(a: ArrayLike) -> _Matrices:
    _native.assuming("the matrices that NumPy inverts or factorizes suit that")
    return _Matrices(a, True)


def inv(a: ArrayLike) -> Any:
    matrices = _solvable(a)
    return matrices.each(matrices.rows, matrices.rows)


def cholesky(a: ArrayLike, /, *, upper: bool = False) -> Any:
    return inv(a)


def pinv(a: ArrayLike, rcond: Any = None, hermitian: bool = False) -> Any:
    matrices = _Matrices(a, hermitian)
    if matrices.array.size == 0:
        _native.give_up("the pseudo-inverse of an empty array is not modelled")
    return matrices.each(matrices.columns, matrices.rows)


def det(a: ArrayLike) -> Any:
    return _Matrices(a, True).each()


def slogdet(a: ArrayLike) -> Any:
    matrices = _Matrices(a, True)
    return _named(sign=matrices.each(), logabsdet=matrices.reals())


def solve(a: ArrayLike, b: ArrayLike) -> ndarray:
    matrices, sides = _solvable(a), as_array(b)
    own = sides.shape[-2:]
    text = "matrices of shape {} do not fit right-hand sides of shape {}"
    require(own[:1] == (matrices.rows,), SIZES, text, matrices.array.shape, sides.shape)
    shape = broadcast(matrices.batch, sides.shape[:-2]) + own
    return new(shape, _type_of(matrices.array, sides), ANYTHING, None if len(shape) > len(own) + 1 else ())


def lstsq(a: ArrayLike, b: ArrayLike, rcond: Any = None) -> tuple[Any, ...]:
    matrix, sides = _Matrices(a), as_array(b)
    fits = not matrix.batch and sides.ndim in (1, 2) and sides.shape[0] == matrix.rows
    text = "a matrix of shape {} does not fit right-hand sides of shape {}"
    require(fits, (LinAlgError, "size"), text, matrix.array.shape, sides.shape)
    of, rank = _type_of(matrix.array, sides), _native.any_int(0, matrix.shorter)
    count = _native.choose((rank == matrix.columns) & (matrix.rows > rank), (*sides.shape, 1)[1], 0)
    solution = new((matrix.columns, *sides.shape[1:]), of, ANYTHING)
    residuals, singular = new((count,), as_real(of), ANYTHING), new((matrix.shorter,), as_real(of), NOT_NEGATIVE)
    return solution, residuals, INT32.type(_native.as_numpy(rank)), singular


def eigvalsh(a: ArrayLike, UPLO: str = "L") -> Any:
    check_choice(UPLO, "UPLO", ("L", "U", "l", "u"))
    matrices = _Matrices(a, True)
    return matrices.reals(matrices.rows)


def eigh(a: ArrayLike, UPLO: str = "L") -> Any:
    matrices = _Matrices(a, True)
    return _named(eigenvalues=eigvalsh(a, UPLO), eigenvectors=matrices.each(matrices.rows, matrices.rows))


def svdvals(x: ArrayLike, /) -> Any:
    matrices = _Matrices(x)
    return matrices.reals(matrices.shorter, spread=NOT_NEGATIVE)


def svd(a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    matrices = _Matrices(a)
    if not compute_uv:
        return svdvals(a)
    left, right = (matrices.rows, matrices.columns) if full_matrices else (matrices.shorter, matrices.shorter)
    return _named(U=matrices.each(matrices.rows, left), S=svdvals(a), Vh=matrices.each(right, matrices.columns))


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    if mode not in ("reduced", "complete", "r"):
        _native.give_up(f"qr() in the mode '{mode}' is not modelled")
    matrices = _Matrices(a)
    inner = matrices.rows if mode == "complete" else matrices.shorter
    triangle = new((*matrices.batch, inner, matrices.columns), matrices.dtype, ANYTHING, None)
    return triangle if mode == "r" else _named(Q=matrices.each(matrices.rows, inner), R=triangle)


def matrix_rank(A: ArrayLike, tol: float | None = None) -> Any:
    matrices = _Matrices(A) if as_array(A).ndim > 1 else _native.give_up("the rank of a vector is not modelled")
    return matrices.each(of=INT64, spread=between(0, matrices.shorter))


def matrix_power(a: ArrayLike, n: int) -> ndarray:
    array = as_array(a)
    require(
        array.ndim >= 2 and array.shape[-1] == array.shape[-2],
        (LinAlgError, "size"),
        "it needs square matrices, and gets the shape {}",
        array.shape,
    )
    return array if integer(n) == 1 else new(array.shape, array.dtype if n >= 0 else inv(array).dtype, ANYTHING, None)


def multi_dot(arrays: Any) -> Any:
    require(len(arrays) >= 2, ARGUMENT, "multi_dot() needs two arrays or more")
    total = arrays[0]
    for array in arrays[1:]:
        if len(arrays) > 2 and as_array(array).ndim != 2:
            _native.give_up("multi_dot() of more than two is modelled only for matrices")
        total = dot(total, array)
    return total


def norm(x: ArrayLike, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    array = as_array(x)
    axes: Shape = axes_of(axis, array.ndim)
    lanes = Lanes(array, axes, keepdims)
    if axis is not None or ord is not None:
        require(
            len(axes) in (1, 2), ARGUMENT, "a norm is over one axis or two, and not over {} of {}", axes, array.shape
        )
        if len(axes) == 2:
            check_choice(
                ord, "the order of a matrix's norm", (None, "fro", "f", "nuc", 1, -1, 2, -2, math.inf, -math.inf)
            )
            if ord in ("nuc", 2, -2):
                _type_of(array)
        elif isinstance(ord, str):
            raise ValueError(f"a vector has no norm '{ord}'")
        if ord is not None and not isinstance(ord, str) and ord < 0 and not _native.holds(lanes.length > 0):
            _native.unmodelled("a norm of negative order of an array that may be empty")()
    of = FLOAT64 if is_integral(array.dtype) else as_real(array.dtype)
    return unwrapped(lanes.result(of, NOT_NEGATIVE))
