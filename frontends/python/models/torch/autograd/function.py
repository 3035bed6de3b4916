"""Functions with a backward pass of their own. Only the forward pass runs."""

from typing import Any

import _native

from .._operators import aten
from .._tensor import Tensor


class FunctionCtx:
    _unmodelled = " needs_input_grad saved_tensors "
    _is_dirty = False

    def _ignore(self, *args: Any) -> None:
        pass

    def mark_dirty(self, *args: Tensor) -> None:
        self._is_dirty = True

    mark_non_differentiable = save_for_backward = set_materialize_grads = _ignore


class Function:
    forward: Any

    @classmethod
    def apply(cls, *args: Any) -> Any:
        context = FunctionCtx()
        result = cls.forward(*args) if _native.defines(cls, "setup_context") else cls.forward(context, *args)
        # An input that is handed back comes out as a view, unless it was changed in place.
        is_input = _native.is_a(result, Tensor) and any([_native.is_a(one, Tensor) and one is result for one in args])
        return aten.alias(result) if is_input and not context._is_dirty else result


class InplaceFunction(Function):
    pass


def once_differentiable(fn: Any) -> Any:
    return fn
