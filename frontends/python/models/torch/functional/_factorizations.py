"""The older LU factorization, and the randomized ones of low rank."""

from typing import Any

import _native

from .._operators import aten
from .._tensor import Tensor, as_argument
from .._types import bfloat16, float32


def lu(A: Tensor, pivot: bool = True, get_infos: bool = False, out: Any = None) -> Any:
    results = aten._lu_with_info(A, pivot, not get_infos)
    if not get_infos:
        results = results[0], results[1]
    if out is None:
        return results
    if not isinstance(out, (tuple, list)) or len(out) != len(results):
        raise TypeError(f"lu() needs a tuple of {len(results)} tensors as 'out'")
    for target, result in zip(out, results, strict=True):
        target.resize_as_(result).copy_(result)
    return out


def _sides(matrix: Tensor, name: str) -> tuple[int, int]:
    if as_argument(matrix, name).ndim < 2:
        raise ValueError(f"{name}() needs a matrix or a batch of them, and gets the shape {[*matrix.shape]}")
    return matrix.size(-2), matrix.size(-1)


def _basis(matrix: Any, q: int, niter: int) -> Any:
    """Orthonormal columns that nearly span the range, found by subspace iteration."""
    is_kept = matrix.is_complex() or (matrix.is_floating_point() and matrix.dtype is not bfloat16)
    probes = aten.randn(matrix.size(-1), q, dtype=matrix.dtype if is_kept else float32)
    basis = aten.linalg_qr(matrix @ probes).Q
    for _ in range(niter):
        basis = aten.linalg_qr(matrix @ aten.linalg_qr(matrix.mH @ basis).Q).Q
    return basis


def svd_lowrank(
    A: Tensor, q: int | None = 6, niter: int | None = 2, M: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    rows, columns = _sides(A, "svd_lowrank")
    matrix: Any = A
    if M is not None:
        if as_argument(M, "svd_lowrank").dtype is not A.dtype:
            _native.give_up("svd_lowrank() is not modelled with an M of another type")
        matrix = aten.sub(A, M.broadcast_to(A.shape))
    is_wide = rows < columns
    if is_wide:
        matrix = matrix.mH
    basis = _basis(matrix, 6 if q is None else q, 2 if niter is None else niter)
    left, values, right = aten.linalg_svd(basis.mH @ matrix, False)
    return (right.mH, values, basis @ left) if is_wide else (basis @ left, values, right.mH)


def pca_lowrank(A: Tensor, q: int | None = None, center: bool = True, niter: int = 2) -> tuple[Tensor, Tensor, Tensor]:
    rows, columns = _sides(A, "pca_lowrank")
    most = min(rows, columns)
    if q is not None and not 0 <= q <= most:
        raise ValueError(f"q is {q}, and must be from 0 to {most} for the shape {[*A.shape]}")
    if niter < 0:
        raise ValueError(f"niter is {niter}, and must not be negative")
    return svd_lowrank(aten.sub(A, A.mean(-2, True)) if center else A, min(6, most) if q is None else q, niter)
