"""Norms and distances."""

from typing import Any

from .._operators import aten
from .._tensor import Tensor, as_argument

_COMPUTE_MODES = {
    "use_mm_for_euclid_dist_if_necessary": None,
    "use_mm_for_euclid_dist": 1,
    "donot_use_mm_for_euclid_dist": 2,
}


def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Any = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: Any = None,
) -> Any:
    axes = [dim] if isinstance(dim, int) else dim
    if not isinstance(p, str):
        return aten.linalg_vector_norm(input, 2.0 if p is None else p, axes, keepdim, dtype=dtype, out=out)
    if p == "fro" and (axes is None or len(axes) <= 2):
        return aten.linalg_vector_norm(input, 2, axes, keepdim, dtype=dtype, out=out)
    if axes is None:
        axes = [*range(as_argument(input, "norm").ndim)]
    return aten.linalg_matrix_norm(input, p, axes, keepdim, dtype=dtype, out=out)


def cdist(x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary") -> Any:
    for name in _COMPUTE_MODES:
        if compute_mode == name:
            return aten.cdist(x1, x2, p, _COMPUTE_MODES[name])
    raise ValueError(f"compute_mode is {compute_mode!r}, and must be one of {[*_COMPUTE_MODES]}")
