from typing import Any

import _native
from _native import apply

from ._tensor import Tensor, both


class ValuesAndIndices(tuple[Any, ...]):
    values = property(lambda self: self[0])
    indices = property(lambda self: self[1])


def _add_reduction(name: str) -> None:
    def reduce(
        input: Any,
        dim: Any = None,
        keepdim: bool = False,
        *,
        axis: Any = None,
        keepdims: bool = False,
        dtype: Any = None,
    ) -> Any:
        return apply(name, input.to(dtype), axis if dim is None else dim, keepdim | keepdims).to(dtype)

    both(reduce, name)


def _add_spread(name: str) -> None:
    def reduce(
        input: Any, dim: Any = None, unbiased: bool = True, keepdim: bool = False, *, correction: Any = None
    ) -> Any:
        return apply(name, input, None if isinstance(dim, bool) else dim, keepdim)

    both(reduce, name)


def _add_extreme(name: str, pairwise: str) -> None:
    def reduce(input: Any, dim: Any = None, keepdim: bool = False) -> Any:
        if isinstance(dim, Tensor):
            return apply(pairwise, input, dim)
        return (
            apply(name, input)
            if dim is None
            else ValuesAndIndices(apply(name, input, _native.index(dim), keepdim, outputs=2))
        )

    both(reduce, name)


def _add_scan(name: str) -> None:
    both(lambda input, dim, dtype=None: apply(name, input.to(dtype), dim).to(dtype), name)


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
    return apply("norm", input, dim, keepdim)


@both
def sort(input: Any, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return ValuesAndIndices(apply("sort", input, dim, outputs=2))


@both
def argsort(input: Any, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return sort(input, dim).indices


@both
def topk(input: Any, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    return ValuesAndIndices(apply("topk", input, k, dim, outputs=2))
