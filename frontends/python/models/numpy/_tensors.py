"""Arrays as tensors, in so far as PyTorch fails when NumPy does, and lays out its result in the same way."""

from typing import Any

import _native
import torch

from ._array import is_vector, items_of, ndarray
from ._types import common_type, computed_in, float64, int64, type_named

aten = _native.import_module("torch._operators").aten


def type_of(tensor: Any) -> Any:
    return type_named(tensor.dtype._name)


def torch_type(dtype: Any) -> Any:
    return getattr(torch, type_named(dtype).name)


def sizes_of(shape: Any) -> list[int]:
    return [_native.index(size) for size in ([shape] if isinstance(shape, int) else items_of(shape))]


def array_of(tensor: Any, sharing: Any = None) -> Any:
    if tensor.ndim == 0:
        _native.give_up("an array without axes is not modelled")
    return ndarray._over(tensor, sharing)


def refuse_handlers() -> None:
    if _native.is_catching():
        _native.give_up("which class of exception NumPy raises here is not modelled")


def tensor_of(values: Any) -> Any:
    """Of an array or of nested lists. For a vector, it is a copy."""
    refuse_handlers()
    if is_vector(values):
        vector = values if isinstance(values, ndarray) else ndarray._of([*values])
        return torch.tensor(vector._items, dtype=torch_type(vector.dtype))
    return array_of(values._tensor)._tensor if isinstance(values, ndarray) else aten.stack(parts_of(values))


def in_row_order(tensor: Any) -> Any:
    """NumPy and PyTorch differ in the order that they give to a result whose operands are in another."""
    if sum([size != 1 for size in tensor.shape]) > 1 and not tensor.is_contiguous():
        _native.give_up("how NumPy lays out what it makes of a transposed or sliced array is not modelled")
    return tensor


def parts_of(arrays: Any) -> list[Any]:
    """Tensors of one type, ready to be joined."""
    parts = [in_row_order(tensor_of(part)) for part in items_of(arrays)]
    if not parts:
        raise ValueError("there are no arrays to join")
    dtype = type_of(parts[0])
    for part in parts:
        dtype = common_type(dtype, type_of(part))
    return [part.to(torch_type(dtype)) for part in parts]


def viewed(array: ndarray, view: Any) -> Any:
    refuse_handlers()
    return array_of(view(array_of(array._as_tensor())._tensor), array._sharing)


def _without_gaps(tensor: Any) -> Any:
    if not tensor.is_contiguous():
        _native.give_up("whether NumPy copies a transposed or sliced array to reshape it is not modelled")
    return tensor


def reshaped(array: ndarray, shape: Any) -> Any:
    sizes = [max(size, -1) for size in sizes_of(shape)]
    return viewed(array, lambda tensor: _without_gaps(tensor).view(sizes))


def transposed(array: ndarray, axes: Any) -> Any:
    return viewed(array, lambda tensor: aten.numpy_T(tensor) if axes is None else tensor.permute(sizes_of(axes)))


def fresh_copy(tensor: Any) -> Any:
    return tensor.clone(memory_format=torch.contiguous_format)


def flattened(array: ndarray) -> Any:
    return array_of(fresh_copy(tensor_of(array)).flatten())


def converted(array: Any, dtype: Any) -> Any:
    tensor = array.detach() if isinstance(array, torch.Tensor) else tensor_of(array)
    return array_of(tensor.clone() if dtype is None else tensor.to(torch_type(dtype), copy=True))


def _plain_index(index: Any) -> Any:
    for item in index if isinstance(index, tuple) else (index,):
        is_position = isinstance(item, int) and not isinstance(item, bool)
        is_forward = isinstance(item, slice) and (item.step is None or item.step > 0)
        if not (is_position or is_forward or item is None or item is ...):
            _native.give_up(
                "arrays are modelled only with integers, forward slices, new axes or one list as their index"
            )
    return index


def read(array: ndarray, index: Any) -> Any:
    refuse_handlers()
    if not isinstance(index, tuple) and is_vector(index):
        rows = tensor_of(index)
        if rows.is_floating_point():
            _native.give_up("an index of floats, or an empty one, is not modelled")
        return array_of(in_row_order(tensor_of(array))[rows])
    part = array._as_tensor()[_plain_index(index)]
    if part.ndim > 0 or (... in index if isinstance(index, tuple) else index is ...):
        return array_of(part, array._sharing)
    if array.dtype is not int64 and not array.dtype._is_float:
        _native.give_up(f"NumPy's scalars of type {array.dtype.name} are not modelled")
    return _native.as_numpy(part.item()) if array.dtype is int64 else _native.any_numpy_float()


def write(array: ndarray, index: Any, value: Any) -> None:
    target = tensor_of(array)
    is_number = isinstance(value, (int, float))
    is_float = isinstance(value, float) if is_number else tensor_of(value).is_floating_point()
    if not computed_in(array.dtype)._is_float and is_float:
        _native.give_up("writing floats into an array of integers is not modelled")
    index = _listed_index(index) or _plain_index(index)
    if not is_number and (target[index].ndim == 0 or not isinstance(value, ndarray)):
        _native.give_up("writing a list into an array, or an array into one element, is not modelled")
    if is_number:  # NumPy does not mind a float that is too large.
        target[index] = aten.scalar_tensor(value, dtype=torch.float64 if is_float else torch.int64).to(target.dtype)
    else:  # Nor an overlap.
        target[index] = tensor_of(value).to(target.dtype, copy=True)


def _listed_index(index: Any) -> Any:
    """None unless it has only ranges, and then whole axes, as in `weight[range(n), range(n), :]`."""
    stated = index if isinstance(index, tuple) else (index,)
    items = [*stated]
    while items and isinstance(items[-1], slice) and items[-1].start is items[-1].stop is items[-1].step is None:
        items.pop()
    if not items or not all([isinstance(item, range) and len(item) > 0 for item in items]):
        return None
    return (*[tensor_of(item) for item in items], *stated[len(items) :])


def mapped(name: str, values: Any) -> Any:
    """A function of each element. Of a tensor, NumPy gives a tensor."""
    is_tensor = isinstance(values, torch.Tensor)
    tensor = values if is_tensor else tensor_of(values)
    if not computed_in(type_of(tensor))._is_float and name != "abs":
        if name in ("ceil", "floor", "round"):
            _native.give_up("the type of rounded integers depends on the release of NumPy")
        tensor = tensor.double()
    result = getattr(aten, name)(tensor)
    return result if is_tensor else array_of(result)


def _result_type(name: str, a: Any, b: Any) -> Any:
    """Of two tensors, or of a tensor and a number."""
    if isinstance(a, torch.Tensor) and isinstance(b, torch.Tensor):
        dtype = computed_in(common_type(type_of(a), type_of(b)))
    else:
        dtype, number = (type_of(a), b) if isinstance(a, torch.Tensor) else (type_of(b), a)
        is_wide = dtype is float64 or dtype is int64
        if not is_wide and (_native.is_numpy(number) or not dtype._is_float):
            _native.give_up("the type of this result depends on the release of NumPy")
        dtype = float64 if dtype is int64 and isinstance(number, float) else dtype
    return float64 if name == "truediv" and not dtype._is_float else dtype


def combined(name: str, compute: Any, a: Any, b: Any, is_kept: bool = True) -> Any:
    """The layout of a result that is not kept is of no account."""
    sides = [side if isinstance(side, (int, float)) else tensor_of(side) for side in (a, b)]
    dtype = _result_type(name, *sides)
    is_whole_power = name == "pow" and isinstance(b, int) and b >= 0
    if name in ("floordiv", "mod", "pow") and not dtype._is_float and not is_whole_power:
        _native.give_up("this operation on an array of integers is not modelled")
    if is_kept and all([isinstance(side, torch.Tensor) for side in sides]):
        sides = [in_row_order(side) for side in sides]
    return array_of(
        compute(*[side.to(torch_type(dtype)) if isinstance(side, torch.Tensor) else side for side in sides])
    )
