from typing import Any

import _native
from _native import apply

from ._arguments import MISSING, check_flags, check_number
from ._tensor import Tensor, both


class ValuesAndIndices(tuple[Any, ...]):
    values = property(lambda self: self[0])
    indices = property(lambda self: self[1])


def _add_reduction(name: str) -> None:
    def reduce(
        input: Any,
        dim: Any = MISSING,
        keepdim: Any = MISSING,
        *,
        axis: Any = MISSING,
        keepdims: Any = MISSING,
        dtype: Any = None,
    ) -> Any:
        dim, keepdim = dim if axis is MISSING else axis, keepdim if keepdims is MISSING else keepdims
        if dtype is not None and name not in ("sum", "mean", "prod"):
            raise TypeError(f"{name}() takes no argument 'dtype'")
        if dim is MISSING or dim is None:
            if name == "logsumexp" or (keepdim is not MISSING and name in ("sum", "mean", "prod") and dim is MISSING):
                _native.give_up(f"{name}() without an axis is not modelled with these arguments")
            if dim is None and name == "prod":
                _native.give_up("prod() with the axis None is not modelled")
            dim = None
        return apply(name, input.to(dtype=dtype), dim, False if keepdim is MISSING else keepdim).to(dtype=dtype)

    both(reduce, name)


def _add_spread(name: str) -> None:
    def reduce(
        input: Any, dim: Any = None, unbiased: bool = True, keepdim: bool = False, *, correction: Any = None
    ) -> Any:
        check_flags(unbiased=unbiased)
        check_number(correction or 0, "the correction")
        if isinstance(dim, bool) and (correction is not None or keepdim is not False):
            _native.give_up(f"our model of {name}() does not take these arguments")
        return apply(name, input, None if isinstance(dim, bool) else dim, keepdim)

    both(reduce, name)


def chosen(name: str, input: Any, dim: Any, keepdim: Any) -> Any:
    """One element of the whole tensor, or one along an axis together with its index."""
    if dim is None:
        raise RuntimeError(f"the axis of {name}() cannot be None; leave it out")
    if dim is not MISSING:
        return ValuesAndIndices(apply(name, input, dim, False if keepdim is MISSING else keepdim, outputs=2))
    if keepdim is not MISSING:
        raise TypeError(f"{name}() takes keepdim only together with dim")
    return apply(name, input)


def _add_extreme(name: str, pairwise: str) -> None:
    def reduce(input: Any, dim: Any = MISSING, keepdim: Any = MISSING) -> Any:
        is_pair = isinstance(dim, Tensor) and keepdim is MISSING
        return apply(pairwise, input, dim) if is_pair else chosen(name, input, dim, keepdim)

    both(reduce, name)


def _add_scan(name: str) -> None:
    both(lambda input, dim, dtype=None: apply(name, input.to(dtype=dtype), dim).to(dtype=dtype), name)


for _name in ("sum", "mean", "prod", "all", "any", "amax", "amin", "argmax", "argmin", "logsumexp"):
    _add_reduction(_name)
for _name in ("std", "var"):
    _add_spread(_name)
for _name in ("cumsum", "softmax", "log_softmax"):
    _add_scan(_name)
_add_extreme("max", "maximum")
_add_extreme("min", "minimum")


@both
def norm(input: Any, p: Any = 2, dim: Any = None, keepdim: bool = False) -> Any:
    if isinstance(p, str) and (p != "fro" or not (dim is None or isinstance(dim, int))):
        _native.give_up(f"torch.norm with p={p} is not modelled")
    if not isinstance(p, str) and p is not None:
        check_number(p, "p")
    return apply("norm", input, dim, keepdim)


@both
def sort(input: Any, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    check_flags(stable=stable)
    return ValuesAndIndices(apply("sort", input, dim, descending, outputs=2))


@both
def argsort(input: Any, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return sort(input, dim, descending, stable=stable).indices


@both
def topk(input: Any, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    check_flags(largest=largest, sorted=sorted)
    return ValuesAndIndices(apply("topk", input, k, dim, outputs=2))
