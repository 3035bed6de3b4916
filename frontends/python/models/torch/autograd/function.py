"""Functions with a backward pass of their own."""

from typing import Any

import _native

from .._modes import MODES, no_grad
from .._operators import aten
from .._tensor import Tensor


def _tensors_among(values: Any) -> list[Tensor]:
    return [value for value in values if _native.is_a(value, Tensor)]


def _is_among(tensor: Tensor, tensors: Any) -> bool:
    return any([other is tensor for other in _tensors_among(tensors)])


class FunctionCtx:
    _unmodelled = " metadata name next_functions saved_variables "
    needs_input_grad: tuple[Any, ...]
    _dirty: tuple[Tensor, ...] = ()
    _constant: tuple[Tensor, ...] = ()
    _materializes = True
    saved_tensors: tuple[Any, ...] = ()

    def save_for_backward(self, *tensors: Any) -> None:
        for tensor in tensors:
            if _native.is_a(tensor, (int, float, str, list, tuple)):
                raise TypeError(f"save_for_backward() takes tensors, and got a value of type '{type(tensor).__name__}'")
        self.saved_tensors = tensors

    def mark_dirty(self, *args: Tensor) -> None:
        self._dirty = args

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self._constant = args

    def set_materialize_grads(self, value: bool) -> None:
        self._materializes = value


def _fits(gradient: Tensor, shape: Any) -> bool:
    """A gradient is summed over the axes along which its tensor can be expanded to it."""
    sizes = gradient.shape[gradient.ndim - len(shape) :]
    return gradient.ndim >= len(shape) and all([own in (1, size) for own, size in zip(shape, sizes, strict=True)])


def _run_backward(cls: Any, context: FunctionCtx, inputs: Any, outputs: Any) -> None:
    name = f"{cls.__name__}.backward()"
    if not context._materializes and len(outputs) > 1:
        _native.give_up(f"which gradients {name} is given is not followed")
    seeds = [aten.empty_like(output) if _native.is_a(output, Tensor) else None for output in outputs]
    given = _native.call_for_user(cls.backward, context, *seeds)
    gradients = given if isinstance(given, tuple) else (given,)
    if len(gradients) < len(inputs) or any([extra is not None for extra in gradients[len(inputs) :]]):
        raise RuntimeError(f"{name} gives {len(gradients)} gradients for the {len(inputs)} arguments of forward()")
    for at, value in enumerate(inputs):
        if gradients[at] is None:
            MODES.has_unseen_gradients = MODES.has_unseen_gradients or _native.is_a(value, Tensor)
        elif not isinstance(value, Tensor):
            raise RuntimeError(f"{name} gives a gradient for argument {at}, which is no tensor")
        elif not isinstance(gradients[at], Tensor):
            raise TypeError(f"{name} gives a value of type '{type(gradients[at]).__name__}' for a gradient")
        elif context.needs_input_grad[at] and not _fits(gradients[at], value.shape):
            shapes = f"{[*gradients[at].shape]} for argument {at}, whose shape is {[*value.shape]}"
            raise RuntimeError(f"{name} gives a gradient of shape {shapes}")


class Function:
    forward: Any
    setup_context: Any

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError("a custom function needs a backward() for its gradients")

    @classmethod
    def apply(cls, *args: Any) -> Any:
        context = FunctionCtx()
        context.needs_input_grad = tuple([_native.is_a(value, Tensor) and value.requires_grad for value in args])
        if _native.defines(cls, "setup_context"):
            result = no_grad().run(cls.forward, *args)
            no_grad().run(cls.setup_context, context, args, result)
        else:
            result = no_grad().run(cls.forward, context, *args)
        if not _native.is_known(result):
            return result
        # An input that is handed back comes out as a view, unless it was changed in place.
        outputs = [
            aten.detach(part) if _is_among(part, args) and not _is_among(part, context._dirty) else part
            for part in (result if isinstance(result, tuple) else (result,))
        ]
        varying = [
            part
            for part in _tensors_among(outputs)
            if (part.is_floating_point() or part.is_complex()) and not _is_among(part, context._constant)
        ]
        saved = _tensors_among(context.saved_tensors)
        _native.attach(varying, _tensors_among(args), saved, lambda: _run_backward(cls, context, args, outputs))
        return tuple(outputs) if isinstance(result, tuple) else outputs[0]


class InplaceFunction(Function):
    pass


def once_differentiable(fn: Any) -> Any:
    return fn
