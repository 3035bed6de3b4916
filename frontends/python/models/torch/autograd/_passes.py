"""The backward pass. The interpreter walks the graph, and gradients have their tensors' shapes."""

from typing import Any

import _native

from .._modes import MODES, Switch
from .._operators import aten
from .._tensor import BACKWARD_HOOKS, Tensor, as_argument


def _listed(tensors: Any) -> list[Any]:
    return [tensors] if isinstance(tensors, Tensor) else [*tensors]


def _check_seeds(outputs: list[Any], seeds: Any) -> None:
    given = [None] * len(outputs) if seeds is None else _listed(seeds)
    if len(given) != len(outputs):
        _native.give_up("a number of gradients other than that of the tensors is not modelled")
    for output, seed in zip(outputs, given, strict=True):
        shape = as_argument(output, "autograd.backward").shape
        if seed is not None and as_argument(seed, "autograd.backward").shape != shape:
            raise RuntimeError(f"the gradient has shape {[*seed.shape]}, and the tensor {[*shape]}")
        if seed is None and output.numel() != 1:
            raise RuntimeError(f"backward() needs a scalar, but the tensor has shape {[*shape]}")
        if seed is None and output.is_complex():
            raise RuntimeError("backward() needs a real number, but the tensor is complex")


def _run(outputs: list[Any], inputs: Any, retain_graph: Any, create_graph: bool, accumulates: bool) -> list[Any]:
    """Gives whether each of the inputs was reached."""
    for tensor in inputs or ():
        if not as_argument(tensor, "autograd.grad").requires_grad:
            raise RuntimeError("a tensor whose gradient is asked for does not require one")
    retains = True if (create_graph if retain_graph is None else retain_graph) else False  # noqa: SIM210
    functions, are_reached = _native.backward(outputs, inputs, retains, accumulates)
    for function, is_sure in functions:
        if is_sure or _native.any_int(0, 1):
            Switch(is_grad_enabled=bool(create_graph)).run(function)
    if BACKWARD_HOOKS:
        _native.unmodelled("what a hook does in the backward pass")(*BACKWARD_HOOKS)
    return are_reached


def backward(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    grad_variables: Any = None,
    inputs: Any = None,
) -> None:
    outputs = _listed(tensors)
    _check_seeds(outputs, grad_variables if grad_tensors is None else grad_tensors)
    wanted = None if inputs is None else _listed(inputs)
    if wanted is not None and not wanted:
        raise RuntimeError("the inputs of backward() cannot be empty")
    if create_graph or not all([tensor.is_leaf for tensor in wanted or ()]):
        _native.note_event(Tensor._ODD_GRADIENTS)
    for sync in MODES.gradient_syncs if wanted is None else ():
        sync.before_backward(outputs)
    _run(outputs, wanted, retain_graph, create_graph, True)


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> tuple[Any, ...]:
    if is_grads_batched or (materialize_grads and allow_unused is False):
        _native.give_up("this use of autograd.grad is not modelled")
    results, wanted = _listed(outputs), _listed(inputs)
    _check_seeds(results, grad_outputs)
    gradients = []
    for tensor, is_reached in zip(wanted, _run(results, wanted, retain_graph, create_graph, False), strict=True):
        if not is_reached and not allow_unused and not materialize_grads:
            raise RuntimeError("the result does not depend on a tensor whose gradient is asked for")
        gradient = aten.empty_like(tensor) if is_reached or materialize_grads else None
        gradients.append(_native.blur_lineage(gradient, results) if create_graph and is_reached else gradient)
    return tuple(gradients)
