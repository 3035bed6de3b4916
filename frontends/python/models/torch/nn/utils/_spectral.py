"""What both forms of spectral normalization compute. The power iteration changes only values."""

from typing import Any

from ..._arguments import check_integers, check_number
from ..._operators import aten
from ..._tensor import Tensor


def checked_axis(module: Any, dim: int | None, n_power_iterations: int, eps: float) -> int:
    """That of the weight's rows."""
    check_integers(n_power_iterations=n_power_iterations * 1)
    check_number(eps, "eps")
    if n_power_iterations <= 0:
        raise ValueError(f"n_power_iterations is {n_power_iterations}, and must be positive")
    return int(getattr(module, "transposed", False)) if dim is None else dim


def as_matrix(weight: Tensor, dim: int) -> Tensor:
    rows_first = weight if dim == 0 else weight.permute(dim, *[axis for axis in range(weight.ndim) if axis != dim])
    return rows_first.reshape(rows_first.size(0), -1)


def singular_vectors(weight: Tensor, dim: int) -> list[Tensor]:
    return [weight.new_empty((size,)) for size in as_matrix(weight, dim).shape]


def normalized(weight: Tensor, dim: int, u: Tensor, v: Tensor) -> Tensor:
    return weight / aten.dot(u, aten.mv(as_matrix(weight, dim), v))
