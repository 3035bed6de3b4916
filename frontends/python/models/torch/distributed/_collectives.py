"""The collective calls on tensors. Gloo compares the shapes of a call's tensors, and NCCL only their sizes."""

from typing import Any

import _native

from .._devices import is_surely_on_cpu
from .._operators import aten
from .._tensor import Tensor, forget_values
from .._types import int16
from ._groups import Backend, ProcessGroup, resolved
from ._values import ReduceOp, has_all_here, overwrite, ranks, receive, reduce_in_place


class Work:
    _is_frozen = True

    def wait(self, timeout: Any = None) -> bool:
        return True


def _done(async_op: bool) -> Work | None:
    return Work() if async_op else None


def whole(group: Any) -> ProcessGroup:
    found = resolved(group)
    if found._members is not None:
        _native.give_up("a collective call in a group of only some ranks is not modelled")
    return found


def root_of(group: ProcessGroup, stated: int | None, in_group: int | None, default: int | None = None) -> int:
    if stated is not None and in_group is not None:
        raise ValueError("the root is given both as a global rank and as one of the group")
    root = stated if stated is not None else in_group if in_group is not None else default
    if root is None:
        raise ValueError("this call needs the rank of its root")
    if (root < 0) | (root >= group._size):
        raise RuntimeError(f"there is no rank {root} in a group of size {group._size}")
    if not ranks().is_common(root):
        ranks().doubt("the ranks may name different roots for this call")
    return root


def _check_tensor(group: ProcessGroup, tensor: Any, role: str = "tensor") -> None:
    if not isinstance(tensor, Tensor):
        raise TypeError(f"{role} must be a tensor, and is of type '{type(tensor).__name__}'")
    if tensor.dtype is int16:
        raise RuntimeError("a collective call takes no tensor of int16")
    if group._backend == Backend.NCCL and is_surely_on_cpu(tensor):
        raise RuntimeError("the backend nccl takes only tensors on a GPU, and this one is on the CPU")


def _is_gloo(group: ProcessGroup, tensor: Tensor) -> bool:
    return group._backend == Backend.GLOO or is_surely_on_cpu(tensor)


def _check_part(group: ProcessGroup, shape: Any, size: int, tensor: Tensor) -> None:
    """A part of a list or of a larger tensor, beside the tensor of one rank."""
    message = f"each rank's part has shape {[*shape]}, and its tensor {[*tensor.shape]}"
    if size != tensor.numel():
        if not _is_gloo(group, tensor):
            _native.give_up("a collective call on parts of different sizes is not modelled")
        raise RuntimeError(message)
    if group._backend != Backend.NCCL and tuple(shape) != tuple(tensor.shape):
        if not _is_gloo(group, tensor):
            _native.give_up("whether the backend takes a part of another shape depends on the tensor's device")
        raise RuntimeError(message)


def _check_list(group: ProcessGroup, parts: Any, role: str, tensor: Tensor) -> None:
    if not isinstance(parts, list):
        raise TypeError(f"{role} must be a list of tensors, and is of type '{type(parts).__name__}'")
    if len(parts) != group._size:
        raise RuntimeError(f"{role} needs a tensor for each of the {group._size} ranks, and has {len(parts)}")
    for part, count in _native.runs(parts):
        if count > 0:
            _check_tensor(group, part, f"each item of {role}")
            if part.dtype is not tensor.dtype:
                raise ValueError(f"{role} holds a tensor of {part.dtype}, and the rank's own is of {tensor.dtype}")
            _check_part(group, part.shape, part.numel(), tensor)


def _check_joined(group: ProcessGroup, joined: Any, tensor: Tensor) -> None:
    _check_tensor(group, joined)
    if joined.dtype is not tensor.dtype:
        raise RuntimeError(f"one tensor is of {joined.dtype}, and the other of {tensor.dtype}")
    if joined.numel() != tensor.numel() * group._size:
        raise RuntimeError(f"{group._size} parts of shape {[*tensor.shape]} do not make up {[*joined.shape]}")
    part = (joined.shape[0] // group._size, *joined.shape[1:]) if joined.ndim > 0 else (1,)
    _check_part(group, part, tensor.numel(), tensor)


def _check_op(group: ProcessGroup, op: Any, tensor: Tensor) -> None:
    if not isinstance(op, ReduceOp):
        raise TypeError(f"op must be a ReduceOp, and is of type '{type(op).__name__}'")
    if op.name.startswith("B") and (tensor.is_floating_point() or group._backend == Backend.NCCL):
        raise RuntimeError(f"ReduceOp.{op.name} needs integers, and another backend than nccl")
    if op is ReduceOp.AVG and not tensor.is_floating_point() and _is_gloo(group, tensor):
        raise RuntimeError(f"ReduceOp.AVG needs floats, and the tensor is of {tensor.dtype}")


def _meet(call: str, group: ProcessGroup, tensor: Tensor, root: int = 0, waits: bool = True) -> bool:
    """True if the other ranks' tensors can be told from this one."""
    if _native.holds(group._size == 1):
        return ranks().count == 1
    kind = tensor.dtype.number
    if not ranks().meet(call, kind + 64 * root, tensor.numel(), waits):
        return False
    if not ranks().is_common(kind):
        ranks().doubt(f"the ranks may give {call} tensors of different types")
    ranks().require_agreement(tensor.numel(), f"the size of the tensor for {call}", tuple(tensor.shape))
    return has_all_here(group)


def _fill(parts: list[Tensor], tensor: Tensor, is_followed: bool) -> None:
    """A list of symbolic length has one tensor that stands for all, and its values can only be forgotten."""
    if _native.has_runs(parts):
        for part, _ in _native.runs(parts):
            _native.forget_elements(part)
        return
    sent = tensor.clone()
    for other, part in enumerate(parts):
        receive(part, sent, other if is_followed else None)


def barrier(group: Any = None, async_op: bool = False, device_ids: Any = None) -> Work | None:
    if not _native.holds(whole(group)._size == 1):
        ranks().meet("barrier")
    return _done(async_op)


def monitored_barrier(group: Any = None, timeout: Any = None, wait_all_ranks: bool = False) -> None:
    if whole(group)._backend == Backend.NCCL:
        raise ValueError("monitored_barrier needs the backend gloo")
    ranks().meet("monitored_barrier")


def all_reduce(tensor: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False) -> Work | None:
    group = whole(group)
    _check_tensor(group, tensor)
    _check_op(group, op, tensor)
    if not _native.holds(group._size == 1):
        reduce_in_place(tensor, op, group._size if _meet("all_reduce", group, tensor) else None)
    return _done(async_op)


def reduce(
    tensor: Tensor,
    dst: int | None = None,
    op: ReduceOp = ReduceOp.SUM,
    group: Any = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    group = whole(group)
    _check_tensor(group, tensor)
    _check_op(group, op, tensor)
    _meet("reduce", group, tensor, root_of(group, dst, group_dst), waits=False)
    forget_values(tensor)
    return _done(async_op)


def broadcast(
    tensor: Tensor, src: int | None = None, group: Any = None, async_op: bool = False, group_src: int | None = None
) -> Work | None:
    group = whole(group)
    _check_tensor(group, tensor)
    root = root_of(group, src, group_src)
    size = tensor.numel()
    if not _native.holds(group._size == 1):
        if has_all_here(group) and ranks().are_together() and size > ranks().on(root, size):
            _native.give_up("broadcast fills only a part of a tensor that is larger than the root's, or hangs")
        receive(tensor, tensor, root if _meet("broadcast", group, tensor, root, root == 0) else None)
    return _done(async_op)


def all_gather(tensor_list: list[Tensor], tensor: Tensor, group: Any = None, async_op: bool = False) -> Work | None:
    group = whole(group)
    _check_tensor(group, tensor)
    _check_list(group, tensor_list, "tensor_list", tensor)
    _fill(tensor_list, tensor, _meet("all_gather", group, tensor))
    return _done(async_op)


def gather_into(joined: Tensor, tensor: Tensor, group: ProcessGroup) -> None:
    is_followed = _meet("all_gather_into_tensor", group, tensor)
    is_small = _native.is_constant(joined.numel()) and joined.numel() <= 64 and _native.is_constant(group._size)
    if is_followed and is_small and not tensor.is_floating_point():
        parts = [tensor.new_empty(tensor.shape) for _ in range(group._size)]
        _fill(parts, tensor, True)
        overwrite(joined, aten.stack(parts))
    else:
        part = tensor.new_empty(tensor.shape)
        receive(part, tensor, 0 if is_followed and not _native.differs_by(tensor) else None)
        overwrite(joined, part.unsqueeze(0).expand(group._size, *part.shape))


def all_gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, group: Any = None, async_op: bool = False
) -> Work | None:
    group = whole(group)
    _check_tensor(group, input_tensor)
    _check_joined(group, output_tensor, input_tensor)
    gather_into(output_tensor, input_tensor, group)
    return _done(async_op)


def is_root_with_list(group: ProcessGroup, root: int, parts: Any, role: str) -> bool:
    if group._rank != root:
        if parts:
            raise ValueError(f"only the root may pass {role}, and rank {group._rank} does")
        return False
    if not parts:
        raise ValueError(f"the root must pass {role}")
    return True


def gather(
    tensor: Tensor,
    gather_list: Any = None,
    dst: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    group = whole(group)
    _check_tensor(group, tensor)
    root = root_of(group, dst, group_dst, 0)
    _meet("gather", group, tensor, root, waits=False)
    if is_root_with_list(group, root, gather_list, "gather_list"):
        _check_list(group, gather_list, "gather_list", tensor)
        _fill(gather_list, tensor, False)
    return _done(async_op)


def scatter(
    tensor: Tensor,
    scatter_list: Any = None,
    src: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Work | None:
    group = whole(group)
    _check_tensor(group, tensor)
    root = root_of(group, src, group_src, 0)
    _meet("scatter", group, tensor, root, root == 0)
    if is_root_with_list(group, root, scatter_list, "scatter_list"):
        _check_list(group, scatter_list, "scatter_list", tensor)
    forget_values(tensor)
    return _done(async_op)


def reduce_scatter(
    output: Tensor, input_list: list[Tensor], op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    group = whole(group)
    _check_tensor(group, output)
    _check_op(group, op, output)
    _check_list(group, input_list, "input_list", output)
    _meet("reduce_scatter", group, output)
    forget_values(output)
    return _done(async_op)


def reduce_scatter_tensor(
    output: Tensor, input: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    group = whole(group)
    _check_tensor(group, output)
    _check_op(group, op, output)
    _check_joined(group, input, output)
    _meet("reduce_scatter_tensor", group, output)
    forget_values(output)
    return _done(async_op)


def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: Any = None,
    input_split_sizes: Any = None,
    group: Any = None,
    async_op: bool = False,
) -> Work | None:
    group = whole(group)
    _check_tensor(group, output)
    _check_tensor(group, input)
    is_even = input.ndim > 0 and output.shape == input.shape and input.shape[0] % group._size == 0
    if output_split_sizes or input_split_sizes or not is_even or output.dtype is not input.dtype:
        _native.give_up("all_to_all_single is modelled only for equal parts")
    _meet("all_to_all_single", group, input)
    forget_values(output)
    return _done(async_op)
