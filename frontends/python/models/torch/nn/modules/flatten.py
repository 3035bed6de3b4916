from typing import TYPE_CHECKING

import _native

from ..._arguments import is_plain_int
from ..._tensor import Tensor
from ..module import Module
from .utils import _hold

if TYPE_CHECKING:
    from collections.abc import Sequence


class Flatten(Module):
    _unmodelled = " "

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        _hold(self, start_dim=start_dim, end_dim=end_dim)

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)


class Unflatten(Module):
    _unmodelled = " NamedShape _require_tuple_int _require_tuple_tuple "

    def __init__(self, dim: int | str, unflattened_size: "Sequence[int]") -> None:
        super().__init__()
        if isinstance(dim, str):
            _native.give_up("named tensors are not modelled")
        is_listed = isinstance(unflattened_size, (tuple, list))
        if not is_listed or not all([is_plain_int(number) for number in (dim, *unflattened_size)]):
            raise TypeError("Unflatten needs an axis, and a tuple of integers as the sizes")
        _hold(self, dim=dim, unflattened_size=unflattened_size)

    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)
