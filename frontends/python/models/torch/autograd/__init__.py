from typing import Any

import _native

from .._modes import enable_grad as enable_grad
from .._modes import no_grad as no_grad
from .._modes import set_grad_enabled as set_grad_enabled
from .._tensor import Tensor
from ._passes import backward as backward
from ._passes import grad as grad
from .function import Function as Function


class Variable:
    """The old wrapper of a tensor. Every tensor now counts as one."""

    _has_instance = lambda value: isinstance(value, Tensor)  # noqa: E731

    def __new__(cls, data: Any = None, requires_grad: bool = False, volatile: bool = False) -> Any:
        if cls is not Variable or (requires_grad and volatile):
            _native.give_up("this use of Variable is not modelled")
        if data is not None and not isinstance(data, Tensor):
            raise TypeError(f"Variable() needs a tensor, and got a {type(data).__name__}")
        made = Tensor() if data is None else data.detach()
        return made.requires_grad_() if requires_grad else made
