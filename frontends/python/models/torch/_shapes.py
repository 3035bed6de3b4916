"""Rearranging, joining and splitting."""

from typing import Any

import _native
from _native import apply

from ._arguments import MISSING, check_integers
from ._tensor import Tensor, as_argument, both, function, listed, method


def _add_sized(name: str, keyword: str) -> None:
    def rearrange(self: Any, *sizes: Any, **named: Any) -> Any:
        if named and (sizes or [*named] != [keyword]):
            _native.give_up(f"our model of {name}() does not take these arguments")
        if not sizes and not named:
            raise TypeError(f"{name}() is missing the argument '{keyword}'")
        return apply(name, self, named[keyword] if named else listed(sizes))

    method(rearrange, name)
    if name in ("view", "reshape", "expand"):
        method(lambda self, other: apply(name, self, as_argument(other, f"Tensor.{name}_as").shape), f"{name}_as")


for _name, _keyword in (
    ("view", "size"),
    ("reshape", "shape"),
    ("expand", "size"),
    ("repeat", "repeats"),
    ("permute", "dims"),
    ("flip", "dims"),
):
    _add_sized(_name, _keyword)
both(lambda input, axis0, axis1: apply("transpose", input, axis0, axis1), "swapaxes")
both(lambda input, dim0, dim1: apply("transpose", input, dim0, dim1), "swapdims")
both(lambda input: input.reshape(-1).contiguous(), "ravel")
function(lambda input, shape: apply("reshape", input, shape), "reshape")
function(lambda input, dims: apply("permute", input, dims), "permute")
function(lambda input, dims: apply("flip", input, dims), "flip")
both(lambda input, size: apply("expand", input, size), "broadcast_to")
both(lambda input, dim0, dim1: apply("transpose", input, dim0, dim1), "transpose")
both(lambda input, dim: apply("unsqueeze", input, dim), "unsqueeze")
both(lambda input, start_dim=0, end_dim=-1: apply("flatten", input, start_dim, end_dim), "flatten")
both(lambda input, dim, start, length: apply("narrow", input, dim, start, length), "narrow")
both(lambda input, dim, index: apply("select", input, dim, index), "select")
method(lambda self, dimension, size, step: apply("unfold", self, dimension, size, step), "unfold")
method(lambda self, dim=MISSING: _native.rebind(self, self.squeeze(dim)), "squeeze_")
method(lambda self, dim: _native.rebind(self, self.unsqueeze(dim)), "unsqueeze_")
Tensor.T = property(lambda self: self.permute([*range(self.ndim)][::-1]))
Tensor.mT = property(lambda self: self.transpose(-2, -1))


@both
def squeeze(input: Any, dim: Any = MISSING) -> Any:
    if dim is None:
        raise RuntimeError("the axis of squeeze() cannot be None; leave it out")
    return apply("squeeze", input, None if dim is MISSING else dim)


@both
def t(input: Any) -> Any:
    if input.ndim > 2:
        raise RuntimeError(f"t() takes at most two axes, and got {[*input.shape]}")
    return input.transpose(0, -1)


@both
def unflatten(input: Any, dim: int, sizes: Any) -> Any:
    whole, shape = input.size(dim), input.shape
    dim %= input.ndim
    if not sizes or input.numel() == 0:
        return _native.unmodelled("torch.unflatten of nothing")()
    parts = apply("view", apply("empty", (whole,)), sizes).shape
    return apply("view", input, (*shape[:dim], *parts, *shape[dim + 1 :]))


@both
def roll(input: Any, shifts: Any, dims: Any = ()) -> Any:
    if len(listed((shifts,))) != max(len(listed((dims,))), 1) or input.ndim == 0 or input.numel() == 0:
        return _native.unmodelled("torch.roll with these arguments")()
    for shift in listed((shifts,)):
        check_integers(shift=shift)
        _native.index(shift)
    for dim in listed((dims,)) or (0,):
        input = apply("roll", input, dim)
    return input


@both
def repeat_interleave(input: Any, repeats: Any, dim: Any = None) -> Any:
    return apply("repeat_interleave", input.flatten() if dim is None else input, repeats, 0 if dim is None else dim)


@method
def tile(input: Any, *dims: Any) -> Any:
    counts = listed(dims)
    return input.repeat([1] * (input.ndim - len(counts)) + [*counts])


def _tile(input: Any, dims: Any) -> Any:
    if isinstance(dims, (int, Tensor)):
        raise TypeError("torch.tile needs a tuple of repeats")
    return tile(as_argument(input, "tile"), dims)


function(_tile, "tile")


def as_list(tensors: Any, name: str) -> Any:
    if isinstance(tensors, Tensor):
        raise TypeError(f"torch.{name} needs a list of tensors, and got one tensor")
    return tensors


def _present(tensors: Any, name: str) -> Any:
    """Each tensor of a list with the number of times that it occurs in a row, which may be symbolic."""
    return [(as_argument(tensor, name), count) for tensor, count in _native.runs(as_list(tensors, name)) if count > 0]


@function
def cat(tensors: Any, dim: int = 0, *, axis: Any = None) -> Any:
    dim = dim if axis is None else axis
    parts = [
        part if _native.holds(count == 1) else part.repeat_interleave(count, dim)
        for part, count in _present(tensors, "cat")
    ]
    check_integers(dim=dim)
    # Adding 0 hands on the tags of the list.
    return apply("cat", dim + 0 * len(tensors), *parts)


function(cat, "concat")
function(cat, "concatenate")


@function
def stack(tensors: Any, dim: int = 0, *, axis: Any = None) -> Any:
    dim = dim if axis is None else axis
    runs = _present(tensors, "stack")
    stacked = apply("stack", dim, *[part for part, _ in runs])
    if all([_native.holds(count == 1) for _, count in runs]):
        return stacked
    return apply("cat", dim, *[part.unsqueeze(dim).repeat_interleave(count, dim) for part, count in runs])


def _split_evenly(input: Any, piece: int, count: int, dim: int) -> Any:
    count = _native.fix(count)
    return apply(
        "split_with_sizes", input, [piece] * (count - 1) + [input.size(dim) - piece * (count - 1)], dim, outputs=count
    )


def _size_to_split(input: Any, dim: int) -> Any:
    if input.ndim == 0:
        raise RuntimeError("a scalar cannot be split")
    return input.size(dim)


@both
def split(tensor: Any, split_size_or_sections: Any, dim: int = 0) -> Any:
    size, piece = _size_to_split(tensor, dim), split_size_or_sections
    if isinstance(piece, (list, tuple)):
        return apply("split_with_sizes", tensor, piece, dim, outputs=len(piece))
    check_integers(split_size=piece)
    if (piece < 0) | ((piece == 0) & (size > 0)):
        raise RuntimeError(f"cannot split an axis of size {size} into pieces of {piece}")
    return _split_evenly(tensor, piece, max(-(-size // max(piece, 1)), 1), dim)


method(lambda self, split_size, dim=0: split(self, split_size, dim), "split")
both(lambda input, split_sizes, dim=0: split(input, split_sizes, dim), "split_with_sizes")


@both
def chunk(input: Any, chunks: int, dim: int = 0) -> Any:
    check_integers(chunks=chunks)
    if chunks <= 0:
        raise RuntimeError(f"cannot make {chunks} chunks")
    size = _size_to_split(input, dim)
    piece = (size + chunks - 1) // chunks
    is_even = _native.holds(piece * chunks == size) or size == 0
    return _split_evenly(input, piece, chunks if is_even else max(min((size + piece - 1) // piece, chunks), 1), dim)


@both
def unbind(input: Any, dim: int = 0) -> Any:
    return tuple([input.select(dim, index) for index in range(input.size(dim))])


@function
def broadcast_tensors(*tensors: Any) -> Any:
    whole = as_argument(tensors[0], "broadcast_tensors")
    for other in tensors[1:]:
        whole = apply("logical_and", whole, other)
    return tuple([other.expand(whole.shape) for other in tensors])


@function
def meshgrid(*tensors: Any, indexing: Any = None) -> Any:
    lines = [*listed(tensors)]
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(f"the indexing is '{indexing}', and must be 'ij' or 'xy'")
    if not lines or any([line.ndim > 1 or line.dtype is not lines[0].dtype for line in lines]):
        raise RuntimeError("meshgrid() needs vectors of one type")
    axes = [*range(len(lines))]
    if indexing == "xy" and len(lines) > 1:
        axes[:2] = [1, 0]
    shape = [lines[axis].numel() for axis in axes]
    return tuple(
        [
            line.view([line.numel() if other == axis else 1 for other in range(len(lines))]).expand(shape)
            for axis, line in zip(axes, lines, strict=True)
        ]
    )
