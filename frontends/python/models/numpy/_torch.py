"""Arrays as tensors, and back. NumPy's own work leaves no operator in the IR, so a tensor is made as it is needed."""

from typing import Any

import _native
import torch

from ._array import contents_of, ndarray, new, permuted, spread_of, values
from ._checks import ARGUMENT, at_axes, require
from ._contents import ANYTHING, BOUNDED, DATA, DRAWN, EXACT, GIVEN, UNIFORM, Line, Spread, between, fitted
from ._conversion import as_array
from ._layout import ROWS, Order, axes_by_depth, inverse, is_contiguous
from ._types import UINT8, dtype, is_integral, is_numeric, type_named

aten = _native.import_module("torch._operators").aten
ON_CPU = _native.import_module("torch._devices").ON_CPU


def _torch_type(of: dtype) -> Any:
    if not is_numeric(of):
        raise TypeError("PyTorch takes an array of numbers, and this holds text or objects")
    if of.kind == "u" and of is not UINT8:
        _native.give_up(f"tensors of type {of.name} are not modelled; convert the array first")
    return getattr(torch, of.name)


def _filled(shape: tuple[int, ...], spread: Spread, of: dtype) -> Any:
    kind, bounds, own = spread.kind, spread.limits(of), _torch_type(of)
    if kind == DATA:
        return aten.empty(shape, dtype=own)
    if kind == UNIFORM and spread.value(of) is not None:
        return aten.full(shape, spread.value(of), dtype=own)
    if kind == DRAWN and bounds is None:
        return aten.randn(shape, dtype=own)
    if bounds is None:
        return aten.tensor(shape, None, own)
    if kind == DRAWN and is_integral(of) and _native.holds(bounds[0] <= bounds[1]):
        return aten.randint(bounds[0], bounds[1] + 1, shape, dtype=own)
    ends = [aten.scalar_tensor(end, dtype=torch.int64 if is_integral(of) else own) for end in bounds]
    return aten.where(aten.tensor(shape, None, torch.bool), *ends).to(own)


def _in_rows(array: ndarray) -> Any:
    contents, own = contents_of(array), _torch_type(array.dtype)
    if isinstance(contents, Line) and array.ndim == 1:
        first = contents.start + array._offset * contents.step
        return (aten.arange(array.shape[0]) * (array._strides[0] * contents.step) + first).to(own)
    items = None if isinstance(contents, Spread) else values(array)
    if items:
        return aten.tensor(array.shape, [item + 0 for item in items], own)
    return _filled(array.shape, spread_of(array), array.dtype)


def tensor_of(array: ndarray, shares_memory: bool) -> Any:
    _torch_type(array.dtype)
    for stride in array._strides:
        text = "PyTorch refuses an array with a negative stride, as after [::-1] or flip(); copy() this one of shape {}"
        require(stride >= 0, ARGUMENT, text, array.shape)
    order = axes_by_depth(array.shape, array._depths)
    upright = permuted(array, order)
    tensor = _in_rows(upright)
    if array._memory.is_vague or not _native.holds(is_contiguous(upright.shape, upright._strides)):
        tensor = aten.any_layout(tensor)
    if order != tuple(range(array.ndim)):
        tensor = aten.permute(tensor, inverse(order))
    _native.put_on(tensor, ON_CPU)
    if shares_memory:
        memory = array._memory
        if memory.tensor is None:
            memory.tensor = aten.alias(tensor)
        else:
            _native.share_storage(tensor, memory.tensor)
    return tensor


def _leaves(rows: Any) -> list[Any]:
    if not isinstance(rows, (list, tuple)):
        return [rows]
    return [leaf for row, _ in _native.runs(rows) for leaf in _leaves(row)]


def array_of_rows(rows: Any) -> ndarray:
    """For `torch.tensor()` of lists of arrays, which takes the length of each first row."""
    first, *others = _leaves(rows)
    if isinstance(first, ndarray) and first.ndim == 0:
        raise TypeError("PyTorch takes no list of arrays without axes; join them with numpy.array() first")
    if isinstance(first, ndarray) and first.size == 0:
        _native.give_up("rows that follow an empty one are not modelled")
    if any([as_array(other).dtype is not as_array(first).dtype for other in others]):
        _native.give_up("a tensor of NumPy's values of several types is not modelled")
    return as_array(rows)


def spread_of_tensor(tensor: Any) -> Spread:
    bounds = _native.bounds(tensor)
    if bounds is None:
        return GIVEN
    of = type_named(tensor.dtype._name)
    if not is_integral(of):
        return ANYTHING if bounds[0] == -bounds[1] == torch.inf else fitted(between(bounds[0], bounds[1]), of)
    ends = _native.extremes(tensor)
    return ANYTHING if ends is None else between(ends[0], ends[1], EXACT if ends[2] else BOUNDED)


def note_write(tensor: Any, written: Spread, of: dtype) -> None:
    """Tells the tensors over an array's memory that some of it was written."""
    _native.rebind(tensor, aten.write(tensor, _filled((1,), written, of)), True)


def _order_of_tensor(tensor: Any) -> Order:
    if not _native.may_be_strided(tensor):
        return ROWS
    placement, shape = _native.placement(tensor), tuple(tensor.shape)
    if placement is None:
        return None
    strides = placement[0]
    order: list[int] = []
    for axis in range(len(shape)):
        order.insert(sum([_native.holds(strides[other] >= strides[axis]) for other in order]), axis)
    return tuple(order) if _native.holds(is_contiguous(at_axes(shape, order), at_axes(strides, order))) else None


def array_of(tensor: Any) -> ndarray:
    if tensor.dtype is torch.bfloat16:
        raise TypeError("NumPy has no bfloat16")
    of, order = type_named(tensor.dtype._name), _order_of_tensor(tensor)
    items = _native.listed_elements(tensor, of._most_listed)
    array = new(tuple(tensor.shape), of, spread_of_tensor(tensor) if items is None else items, order)
    array._memory.is_vague = order is None
    array._memory.tensor = aten.alias(tensor)
    return array
