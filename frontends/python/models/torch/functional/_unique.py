from typing import Any

from .._operators import aten
from .._tensor import Tensor


def _asked_for(results: Any, return_inverse: bool, return_counts: bool) -> Any:
    values, inverse, counts = results
    if return_inverse:
        return (values, inverse, counts) if return_counts else (values, inverse)
    return (values, counts) if return_counts else values


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    if dim is None:
        results = aten._unique2(input, sorted, return_inverse, return_counts)
    else:
        results = aten.unique_dim(input, dim, sorted, return_inverse, return_counts)
    return _asked_for(results, return_inverse, return_counts)


def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    return _asked_for(aten.unique_consecutive(input, return_inverse, return_counts, dim), return_inverse, return_counts)
