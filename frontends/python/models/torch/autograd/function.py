"""Functions with a backward pass of their own. Only the forward pass runs."""

from typing import Any

import _native


class FunctionCtx:
    _unmodelled = " needs_input_grad saved_tensors "

    def _ignore(self, *args: Any) -> None:
        pass

    mark_dirty = mark_non_differentiable = save_for_backward = set_materialize_grads = _ignore


class Function:
    forward: Any

    @classmethod
    def apply(cls, *args: Any) -> Any:
        return cls.forward(*args) if _native.defines(cls, "setup_context") else cls.forward(FunctionCtx(), *args)


class InplaceFunction(Function):
    pass


def once_differentiable(fn: Any) -> Any:
    return fn
