"""Tensors from Python's data."""

from typing import Any

import _native

from ._arguments import check_fits, check_flags
from ._devices import ON_CPU, place_on, place_on_gpu
from ._modes import MODES
from ._operators import aten
from ._tensor import Tensor, moved
from ._types import Size, bfloat16, boolean, float16, float32, float64, int8, int16, int32, int64, uint8

_MAX_FOLLOWED_FLOATS = 256
# fmt: off
_OLD_NAMES = {
    bfloat16: "BFloat16", boolean: "Bool", uint8: "Byte", int8: "Char", float64: "Double", float32: "Float",
    float16: "Half", int32: "Int", int64: "Long", int16: "Short",
}
# fmt: on


def _placed(made: Any, device: Any = None, requires_grad: bool = False, pin_memory: bool = False) -> Any:
    """Takes a new tensor, and the options that have no bearing on a shape."""
    _native.put_on(made, place_on(device))
    if pin_memory is not False:
        check_flags(pin_memory=pin_memory)
    if requires_grad is not False:
        made.requires_grad_(requires_grad)
    return made


def _type_of(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.dtype
    return boolean if isinstance(value, bool) else int64 if isinstance(value, int) else MODES.default_type


def _leaf_type(leaf: Any) -> Any:
    return float64 if _native.is_numpy(leaf) and isinstance(leaf, float) else _type_of(leaf)


def _is_numpys(data: Any) -> bool:
    """An array, or one of the scalars that are objects."""
    return not isinstance(data, (int, float)) and _native.defines(type(data), "_as_tensor")


def _lists_arrays(data: Any) -> bool:
    if not isinstance(data, (list, tuple)) or _native.kind_of_numbers(data) is not None:
        return False
    rows = [row for row, _ in _native.runs(data) if not _native.is_numpy(row)]
    return bool(rows) and all([_is_numpys(row) or _lists_arrays(row) for row in rows])


def _flattened(data: Any, leaves: Any) -> Any:
    """The shape of nested lists."""
    if isinstance(data, (int, float)):
        leaves.append(data)
        return ()
    if _native.defines(type(data), "_is_sequence"):
        data = [*data]
    if not isinstance(data, (list, tuple, range)):
        if _is_numpys(data):
            if _native.defines(type(data), "_shares_memory"):
                _native.give_up("a tensor of both Python's numbers and NumPy's arrays is not modelled")
            data = data._as_tensor()
        leaves.append(data if isinstance(data, Tensor) else data + 0)
        return ()
    if not [None for row in data if type(row) is not int]:  # Long lists of indices are worth a shorter way.
        leaves += data
        return (len(data),)
    shapes = [_flattened(row, leaves) for row in data]
    for shape in shapes:
        if shape != shapes[0]:
            if 0 in shapes[0]:
                _native.give_up("rows that follow an empty one are not modelled")
            raise ValueError(f"the rows of a tensor differ in shape: {[*shapes[0]]} and {[*shape]}")
    return (len(data), *(shapes[0] if shapes else ()))


def _from_runs(numbers: Any, dtype: Any) -> Tensor | None:
    """Keeps the repeats of a list counted. None unless they are numbers of one type, and spelling them out may fail."""
    if _native.is_constant(len(numbers)) and _native.kind_of_numbers(numbers) is not None:
        return None
    runs = _native.runs(numbers)
    kinds = [_leaf_type(number) if isinstance(number, (int, float)) else None for number, _ in runs]
    if not all([kind is not None and kind is kinds[0] for kind in kinds]):
        return None
    if dtype is None and kinds[0] is not MODES.default_type and len(numbers) == 0:
        return aten.zeros(0)
    parts = []
    for number, count in runs:
        part = aten.full((count,), number, dtype=dtype or kinds[0])
        is_any_of_many = _native.values_vary([number]) and not _native.holds(count <= 1)
        parts.append(aten.samples(part, tensor(number, dtype=dtype)) if is_any_of_many else part)
    return aten.cat(parts)


def _from_counted_rows(data: Any, dtype: Any) -> Tensor | None:
    """For rows of ints whose length, or whose number, is counted. None for anything else."""
    runs = _native.runs(data) if _native.is_a(data, (list, tuple)) else []
    is_counted = [_native.has_runs(row) and not _native.is_constant(len(row)) for row, _ in runs]
    is_table = runs and all([_native.is_a(row, (list, tuple)) for row, _ in runs])
    if not is_table or not (any(is_counted) or not _native.is_constant(len(data))) or len(data) == 0:
        return None
    rows = [(tensor(row, dtype=dtype), count) for row, count in runs]
    if any([row.dtype is not rows[0][0].dtype for row, _ in rows]):
        return None
    first = rows[0][0].shape
    for row, count in rows:
        if row.shape != first and count > 0:
            raise ValueError(f"the rows of a tensor differ in shape: {[*first]} and {[*row.shape]}")
    return aten.cat([row.expand(count, *first) for row, count in rows if row.shape == first])


def tensor(data: Any, *, dtype: Any = None, **options: Any) -> Any:
    if _native.is_a(dtype, type):
        dtype = aten.empty(0, dtype=dtype).dtype
    if _native.has_runs(data) and (counted := _from_runs(data, dtype)) is not None:
        return _placed(counted, **options)
    if _lists_arrays(data):
        data = _native.import_module("numpy._torch").array_of_rows(data)
    elif (counted := _from_counted_rows(data, dtype)) is not None:
        return _placed(counted, **options)
    if _is_numpys(data):
        return _placed(data._as_tensor().to(dtype).clone(), **options)
    if isinstance(data, Tensor):
        stays = {"device": data.device} if options.get("device") is None else {}
        return _placed(data.detach().to(dtype).clone(), **options | stays)
    leaves: Any = []
    shape = _flattened(data, leaves)
    natural = MODES.default_type
    if leaves and not [None for leaf in leaves if type(leaf) is not int]:
        natural = int64
    elif leaves:
        natural = _leaf_type(leaves[0])
        for kind in {_leaf_type(leaf): None for leaf in leaves}:
            natural = natural if kind is natural else aten.promote_types(natural, kind)
        leaves = [leaf.item() if _native.is_a(leaf, Tensor) else leaf for leaf in leaves]
    dtype = dtype or natural
    if dtype.itemsize < 8 and not dtype.is_floating_point and dtype is not boolean:
        for leaf in leaves:
            check_fits(leaf, dtype)
    if not natural.is_floating_point and not natural.is_complex:
        return _placed(aten.tensor(shape, leaves, dtype), **options)
    is_followed = 0 < len(leaves) <= _MAX_FOLLOWED_FLOATS and all([_native.is_known(leaf) for leaf in leaves])
    if is_followed and not shape and dtype.is_floating_point:
        # A scalar is often a running total, which would never let a loop come to rest.
        return _placed(aten.full((), leaves[0], dtype=dtype), **options)
    floats = [float(leaf) for leaf in leaves] if is_followed else None
    return _placed(aten.tensor(shape, floats, dtype), **options)


def as_tensor(data: Any, dtype: Any = None, device: Any = None) -> Any:
    if _is_numpys(data):
        number = place_on(device)
        is_shared = number == ON_CPU and (dtype is None or dtype._name == data.dtype.name)
        return moved(data._as_tensor(is_shared), number, dtype)
    return data.to(device, dtype) if isinstance(data, Tensor) else tensor(data, dtype=dtype, device=device)


def asarray(
    obj: Any, *, dtype: Any = None, device: Any = None, copy: bool | None = None, requires_grad: bool = False
) -> Any:
    if copy is not None:
        check_flags(copy=copy)
    made = as_tensor(obj, dtype, device)
    if copy is False and made is not obj:
        _native.give_up("whether asarray() can do without a copy is not modelled")
    made = made.clone() if copy else made
    return made if requires_grad is False else made.requires_grad_(requires_grad)


def from_numpy(ndarray: Any) -> Any:
    if isinstance(ndarray, (int, float)) or not _native.defines(type(ndarray), "_shares_memory"):
        kind = "number" if isinstance(ndarray, (int, float)) else type(ndarray).__name__
        raise TypeError(f"from_numpy() needs an array, and got a {kind}")
    return ndarray._as_tensor(True)


class TensorType:
    """One of the old classes, such as FloatTensor. They take either sizes or data."""

    _is_frozen = True

    def __init__(self, dtype: Any, is_cuda: bool = False) -> None:
        self.dtype, self.number, self.is_cuda = dtype, dtype.number, is_cuda

    def __call__(self, *args: Any, device: Any = None) -> Any:
        number = place_on_gpu(device) if self.is_cuda else ON_CPU if device is None else place_on(device)
        if not self.is_cuda and number != ON_CPU:
            raise RuntimeError("a typed constructor makes a tensor on the CPU; use torch.tensor() for another device")
        return self.made(args, number)

    def made(self, args: Any, number: int) -> Any:
        if len(args) == 1 and _is_numpys(args[0]) and args[0].ndim == 0:
            is_data = _native.defines(type(args[0]), "_shares_memory") and args[0].dtype.kind not in "iu"
            args = args if is_data else (args[0].__index__(),)
        if len(args) == 1 and isinstance(args[0], float):
            raise TypeError("a typed constructor takes sizes or a sequence, and got a float; use torch.tensor()")
        if len(args) == 1 and not isinstance(args[0], (int, Size)):
            if not isinstance(args[0], Tensor):
                return moved(as_tensor(args[0], self.dtype, "cpu"), number)
            if args[0].dtype is not self.dtype or (_native.device_of(args[0]) > ON_CPU) != (number > ON_CPU):
                _native.give_up("a typed constructor of a tensor of another type or device is not modelled")
            return aten.alias(args[0])
        return _native.put_on(aten.empty(*args or (0,), dtype=self.dtype), number)

    def __instancecheck__(self, value: Any) -> Any:
        if not isinstance(value, Tensor) or value.dtype is not self.dtype:
            return False
        return value.is_cuda if self.is_cuda else value.is_cpu


def type_name(tensor: Tensor) -> Any:
    if tensor.dtype not in _OLD_NAMES or tensor.is_meta:
        return _native.unmodelled("the name of this tensor's type")
    return f"torch.{'cuda.' if tensor.is_cuda else ''}{_OLD_NAMES[tensor.dtype]}Tensor"


def type_named(name: str) -> TensorType:
    for dtype, old in _OLD_NAMES.items():
        if name in (f"torch.{old}Tensor", f"torch.cuda.{old}Tensor"):
            return TensorType(dtype, ".cuda." in name)
    return (
        TensorType(MODES.default_type)
        if name == "torch.Tensor"
        else _native.give_up(f"the type {name} is not modelled")
    )


BFloat16Tensor = TensorType(bfloat16)
BoolTensor = TensorType(boolean)
ByteTensor = TensorType(uint8)
CharTensor = TensorType(int8)
DoubleTensor = TensorType(float64)
FloatTensor = TensorType(float32)
HalfTensor = TensorType(float16)
IntTensor = TensorType(int32)
LongTensor = TensorType(int64)
ShortTensor = TensorType(int16)
