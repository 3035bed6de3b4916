from typing import Any

import _native


class _Context:
    _unmodelled = " needs_input_grad saved_tensors "

    def _ignore(self, *args: Any) -> None:
        pass

    mark_dirty = mark_non_differentiable = save_for_backward = set_materialize_grads = _ignore


class Function:
    """Only the forward pass runs."""

    forward: Any

    @classmethod
    def apply(cls, *args: Any) -> Any:
        return cls.forward(*args) if _native.defines(cls, "setup_context") else cls.forward(_Context(), *args)


def Variable(data: Any, requires_grad: bool = False) -> Any:
    return data.detach()
