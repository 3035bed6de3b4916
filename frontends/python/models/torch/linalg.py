from typing import Any

import _native

from ._arguments import check_number


def vector_norm(x: Any, ord: Any = 2, dim: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Any:
    if x.numel() == 0 or (dtype is not None and dtype is not x.dtype and x.dtype.itemsize >= dtype.itemsize):
        _native.give_up("the norm of an empty tensor, or in a narrower type, is not modelled")
    check_number(ord, "ord")
    return x.norm(ord, dim, keepdim).to(dtype)


def norm(A: Any, ord: Any = None, dim: Any = None, keepdim: bool = False) -> Any:
    if not isinstance(dim, int) and (ord is not None or dim is not None):
        _native.give_up("matrix norms are not modelled")
    return vector_norm(A, 2 if ord is None else ord, dim, keepdim)
