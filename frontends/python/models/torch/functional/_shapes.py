"""Splitting, joining and broadcasting."""

from typing import TYPE_CHECKING, Any

from .._operators import aten
from .._tensor import Tensor, as_argument
from .._types import Size, boolean, int64

if TYPE_CHECKING:
    from collections.abc import Sequence


def split(tensor: Tensor, split_size_or_sections: int | list[int], dim: int = 0) -> tuple[Tensor, ...]:
    parts: tuple[Tensor, ...] = as_argument(tensor, "split").split(split_size_or_sections, dim)
    return parts


def atleast_1d(*tensors: Any) -> Any:
    return aten.atleast_1d(tensors[0] if len(tensors) == 1 else tensors)


def atleast_2d(*tensors: Any) -> Any:
    return aten.atleast_2d(tensors[0] if len(tensors) == 1 else tensors)


def atleast_3d(*tensors: Any) -> Any:
    return aten.atleast_3d(tensors[0] if len(tensors) == 1 else tensors)


def block_diag(*tensors: Tensor) -> Any:
    return aten.block_diag(tensors)


def cartesian_prod(*tensors: Tensor) -> Any:
    return aten.cartesian_prod(tensors)


def meshgrid(*tensors: Any, indexing: str | None = None) -> Any:
    lines = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], (list, tuple)) else tensors
    return aten.meshgrid(lines) if indexing is None else aten.meshgrid(lines, indexing=indexing)


def broadcast_tensors(*tensors: Tensor) -> Any:
    return aten.broadcast_tensors(tensors)


def broadcast_shapes(*shapes: "int | Sequence[int] | None") -> Size:
    common: list[int] = []
    for shape in shapes:
        sizes = [] if shape is None else [shape] if isinstance(shape, int) else [*shape]
        common = [1] * (len(sizes) - len(common)) + common
        for axis in range(-len(sizes), 0):
            size, other = sizes[axis], common[axis]
            if size < 0:
                raise ValueError(f"the shape {sizes} has the negative size {size}")
            if (size != other) & (size != 1) & (other != 1):
                raise RuntimeError(f"cannot broadcast {other} with {size}, in shapes {common} and {sizes}")
            common[axis] = size if other == 1 else other
    return Size(common)


def unravel_index(indices: Tensor, shape: "int | Sequence[int]") -> Any:

    if indices.is_floating_point() or indices.is_complex() or indices.dtype is boolean:
        raise TypeError(f"indices must be integers, but are {indices.dtype}")
    sizes: list[Any] = [*shape] if isinstance(shape, (list, tuple, range)) else [shape]
    for size in sizes:
        if not isinstance(size, int):
            raise TypeError(f"a shape holds integers, and this has a value of type '{type(size).__name__}'")
        if size < 0:
            raise ValueError(f"the shape {sizes} has the negative size {size}")
    strides = [Size(sizes[axis + 1 :]).numel() for axis in range(max(len(sizes), 1))]
    return (
        indices.unsqueeze(-1) // indices.new_tensor(strides, dtype=int64) % indices.new_tensor(sizes, dtype=int64)
    ).unbind(-1)
