"""The methods and operators that arrays and scalars have."""

from typing import Any

import _native

from . import _arithmetic, _joining, _ordering, _picking, _shapes
from ._array import (
    copied,
    is_in_columns,
    is_in_rows,
    ndarray,
    new,
    order_of,
    permuted,
    set_axes,
    torch_side,
    values,
    write,
)
from ._checks import ARGUMENT, SIZES, require
from ._conversion import as_array, astype, converted, element, is_number, is_tensor, order_named, unwrapped
from ._elementwise import UFUNCS
from ._handover import minding_keywords
from ._indexing import get_item, set_item
from ._products import dot, matmul
from ._reductions import METHODS
from ._releases import refuse_since
from ._types import BOOL, OBJECT, generic, type_named
from ._ufuncs import put_out

# fmt: off
OPERATORS = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floor_divide",
    "mod": "remainder", "pow": "power", "lshift": "left_shift", "rshift": "right_shift", "and": "bitwise_and",
    "or": "bitwise_or", "xor": "bitwise_xor",
}
COMPARISONS = {
    "lt": "less", "le": "less_equal", "gt": "greater", "ge": "greater_equal", "eq": "equal", "ne": "not_equal",
}
_UNARY = {"neg": "negative", "pos": "positive", "abs": "absolute", "invert": "invert"}
_FUNCTIONS = METHODS | {
    "argpartition": _ordering.argpartition, "argsort": _ordering.argsort, "astype": astype, "clip": _arithmetic.clip,
    "diagonal": _shapes.diagonal, "dot": dot, "flatten": _shapes.flatten, "nonzero": _picking.nonzero,
    "ravel": _shapes.ravel, "repeat": _joining.repeat, "round": _arithmetic.around,
    "searchsorted": _ordering.searchsorted, "swapaxes": _shapes.swapaxes, "take": _picking.take,
}
# fmt: on


def _only_number(value: Any, function: str) -> Any:
    array = as_array(value)
    if array.ndim > 0:
        require(
            array.size == 1,
            (TypeError, "size"),
            "{}() needs one number, and gets an array of shape {}",
            function,
            array.shape,
        )
        refuse_since((2, 4), TypeError(f"{function}() takes no array with axes"))
    return element(array)


def _same_sort(value: Any, result: ndarray) -> Any:
    """What a scalar's method gives is a scalar, where it can be."""
    return result if isinstance(value, ndarray) else unwrapped(result)


class _Flags:
    def __init__(self, array: ndarray) -> None:
        self._array = array

    c_contiguous = contiguous = property(lambda self: is_in_rows(self._array))
    f_contiguous = property(lambda self: is_in_columns(self._array))
    writeable = property(lambda self: self._array._is_writeable, lambda self, flag: self._array.setflags(write=flag))

    def __getitem__(self, key: str) -> Any:
        return getattr(self, {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable"}.get(key, key.lower()))


class Shared:
    """Of arrays and scalars."""

    T = property(lambda self: _same_sort(self, _shapes.transpose(self)))
    real = property(_arithmetic.real)
    imag = property(_arithmetic.imag)
    itemsize = property(lambda self: self.dtype.itemsize)
    nbytes = property(lambda self: self.size * self.dtype.itemsize)
    device = "cpu"

    def __array__(self, dtype: Any = None) -> ndarray:
        return converted(self, None if dtype is None else type_named(dtype))

    def __bool__(self) -> bool:
        array = as_array(self)
        require(
            array.size <= 1, SIZES, "an array of shape {} is neither true nor false; use any() or all()", array.shape
        )
        if array.size == 0:
            refuse_since((2, 2), ValueError("an empty array is neither true nor false"))
            return False
        return bool(element(converted(array, BOOL)))

    def __int__(self) -> int:
        return int(_only_number(self, "int"))

    def __float__(self) -> float:
        return float(_only_number(self, "float"))

    def __index__(self) -> int:
        array = as_array(self)
        if array.ndim > 0 or array.dtype.kind not in "iu":
            raise TypeError(f"an array of shape {[*array.shape]} and type {array.dtype.type.__name__} is no integer")
        return _native.index(element(array))

    def __format__(self, spec: str) -> Any:
        array = as_array(self)
        if array.ndim > 0 and spec:
            raise TypeError(f"the format '{spec}' needs an array without axes")
        is_pythons = array.ndim == 0 and array.dtype.kind != "c" and (spec or array.dtype.char not in "ef")
        return format(element(array), spec) if is_pythons else _native.unknown_text("the text of an array")

    def __copy__(self) -> Any:
        return self.copy("K")

    def __deepcopy__(self, memo: Any) -> Any:
        array = as_array(self)
        if array.dtype is not OBJECT:
            return self.copy("K")
        items = values(array) or _native.give_up("the objects in this array are not followed")
        return new(array.shape, OBJECT, _native.import_module("copy").deepcopy(items), order_of(array))

    def __divmod__(self, other: Any) -> Any:
        return UFUNCS["floor_divide"](self, other), UFUNCS["remainder"](self, other)

    def _as_tensor(self, shares_memory: bool = False) -> Any:
        return torch_side().tensor_of(as_array(self), shares_memory)

    def copy(self, order: str = "C") -> Any:
        array = as_array(self)
        return _same_sort(self, copied(array, order_named(order, array, array.ndim)))

    def reshape(self, shape: Any, /, *more: int, order: str = "C") -> Any:
        return _same_sort(self, _shapes.reshape(self, (shape, *more) if more else shape, order))

    def transpose(self, *axes: Any) -> Any:
        return _same_sort(self, _shapes.transpose(self, axes[0] if len(axes) == 1 else axes or None))

    def squeeze(self, axis: Any = None) -> Any:
        return _same_sort(self, _shapes.squeeze(self, axis))

    def conjugate(self) -> Any:
        return UFUNCS["conjugate"](self) if as_array(self).dtype.kind == "c" else self

    conj = conjugate

    def item(self, *index: Any) -> Any:
        array = as_array(self)
        if not index:
            require(array.size == 1, SIZES, "item() needs one element, and gets an array of shape {}", array.shape)
            return element(array)
        places = index[0] if isinstance(index[0], tuple) else index
        require(
            len(places) in (1, array.ndim), ARGUMENT, "item() takes one index, or one for each axis of {}", array.shape
        )
        return element(get_item(_shapes.flat(array) if len(places) == 1 else array, (*places, ...)))

    def tolist(self) -> Any:
        array = as_array(self)
        if array.ndim == 0:
            return element(array)
        items = values(array) if array.ndim == 1 else None
        return [get_item(array, (index, ...)).tolist() for index in range(array.shape[0])] if items is None else items


class _OfArrays:
    # The name `_` makes what the interpreter refuses to do with an array unknown, and no error.
    _unmodelled = (
        " _ __array_finalize__ __array_function__ __array_namespace__ __array_priority__"
        " __array_struct__ __array_ufunc__ __array_wrap__ __dlpack__ __dlpack_device__ base byteswap choose ctypes"
        " data dump dumps getfield itemset newbyteorder ptp put resize setfield to_device tostring "
    )
    _schema_type = "ndarray"
    __hash__ = None  # type: ignore[assignment]
    flags = property(_Flags)
    flat = property(lambda self: _Flat(self))
    mT = property(_shapes.matrix_transpose)
    strides = property(lambda self: _native.unmodelled("the strides of an array"))

    @property
    def __array_interface__(self: Any) -> dict[str, Any]:
        is_packed = _native.any_int(0, 1) == 1 if self._memory.is_vague else is_in_rows(self)
        strides = None if is_packed else tuple([_native.any_int(-(2**48), 2**48) for _ in self.shape])
        described = {"typestr": self.dtype.str, "descr": [("", self.dtype.str)], "shape": self.shape, "version": 3}
        return {"data": _native.unmodelled("the address of an array"), "strides": strides, **described}

    def tobytes(self: Any, order: str = "C") -> Any:
        return _native.import_module("_contents").RawBytes("an array", self.nbytes)

    def __new__(cls, shape: Any, dtype: Any = float) -> Any:
        if cls is not ndarray:
            _native.give_up("a subclass of ndarray is not modelled")
        return _native.import_module("numpy").empty(shape, dtype)

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def __setattr__(self: Any, name: str, value: Any) -> None:
        if name in ("dtype", "flat", "imag", "real", "strides"):
            _native.give_up(f"setting the {name} of an array is not modelled")
        view = _shapes.reshaped_view(self, _shapes.resolved_shape(self, value)) if name == "shape" else None
        if view is None:
            raise AttributeError(f"cannot set the attribute '{name}' of this array")
        set_axes(self, view.shape, view._strides, view._depths)

    def __len__(self: Any) -> Any:
        if self.ndim == 0:
            raise TypeError("an array without axes has no length")
        return self.shape[0]

    def __iter__(self: Any) -> Any:
        return map(lambda index: get_item(self, index), range(len(self)))  # noqa: C417

    def __contains__(self: Any, value: Any) -> Any:
        return METHODS["any"](UFUNCS["equal"].apply((self, value)))

    def __getitem__(self: Any, index: Any) -> Any:
        return get_item(self, index)

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        set_item(self, index, value)

    def __matmul__(self: Any, other: Any) -> Any:
        return _with_tensor("matmul", self, other) if is_tensor(other) else matmul(self, other)

    def __rmatmul__(self: Any, other: Any) -> Any:
        return as_array(matmul(other, self))._as_tensor() if is_tensor(other) else matmul(other, self)

    @staticmethod
    def _over(tensor: Any) -> Any:
        return torch_side().array_of(tensor)

    def _as_argument(self: Any) -> Any:
        """Of one of PyTorch's operators."""
        if self.ndim == 0 and self.dtype.kind in "iu":
            _native.give_up("an array without axes is not modelled as an argument of PyTorch's")
        return self

    def compress(self: Any, condition: Any, axis: int | None = None) -> Any:
        return _picking.compress(condition, self, axis)

    def fill(self: Any, value: Any) -> None:
        require(as_array(value).ndim == 0, SIZES, "fill() needs a number, and gets the shape {}", as_array(value).shape)
        set_item(self, ..., value)

    def partition(self: Any, kth: Any, axis: int = -1) -> None:
        write(self, _ordering.partition(self, kth, _native.index(axis)))

    def setflags(self: Any, write: bool | None = None) -> None:
        if write and not self._is_writeable:
            _native.give_up("whether this array can be made writeable is not followed")
        _native.store(self, "_is_writeable", self._is_writeable if write is None else bool(write))

    def sort(self: Any, axis: int = -1, kind: str | None = None) -> None:
        write(self, _ordering.sort(self, _native.index(axis), kind))

    def tofile(self: Any, fid: Any, /) -> None:
        _native.import_module("numpy._files").tofile(self, fid)

    def view(self: Any, dtype: Any = None, type: Any = None) -> Any:
        if isinstance(dtype, int):
            raise TypeError("the view() of an array takes a type of elements, and no sizes; use reshape()")
        if type is not None or (dtype is not None and dtype is not ndarray and type_named(dtype) is not self.dtype):
            _native.give_up("an array's memory as another type is not modelled")
        return permuted(self, tuple(range(self.ndim)))


class _Flat:
    def __init__(self, array: ndarray) -> None:
        self._array = array

    def __len__(self) -> int:
        return self._array.size

    def __array__(self) -> ndarray:
        return _shapes.flatten(self._array)

    def __iter__(self) -> Any:
        return iter(_shapes.flat(self._array))

    def __getitem__(self, index: Any) -> Any:
        picked = get_item(_shapes.flatten(self._array), index)
        return copied(picked) if isinstance(picked, ndarray) else picked

    def __setitem__(self, index: Any, value: Any) -> None:
        if not is_number(value) or not is_in_rows(self._array):
            _native.give_up("writing through flat is modelled only for a number and a contiguous array")
        set_item(_shapes.ravel(self._array), index, value)


def _with_tensor(name: str, array: Any, tensor: Any) -> Any:
    """An array leaves it to a tensor, which takes a scalar but no array."""
    if not isinstance(array, ndarray):
        return NotImplemented
    if name == "truediv":
        return tensor.reciprocal() * array
    if name == "eq":
        return tensor == array
    if name == "ne":
        _native.give_up("!= of an array and a tensor compares nothing")
    raise TypeError("this operator does not take an array and then a tensor; convert one with torch.from_numpy()")


def _is_repetition(name: str, value: Any, other: Any) -> bool:
    """A scalar leaves `*` to a list."""
    return name == "mul" and isinstance(value, generic) and isinstance(other, (list, tuple, str))


def _add_operator(name: str, function: Any) -> None:
    def forward(self: Any, other: Any) -> Any:
        if _is_repetition(name, self, other):
            return other * self.__index__()
        if name == "pow" and isinstance(self, ndarray) and self.dtype is BOOL and isinstance(other, int) and other == 2:
            return UFUNCS["square"](self)
        return _with_tensor(name, self, other) if is_tensor(other) else function(self, other)

    def reflected(self: Any, other: Any) -> Any:
        return forward(self, other) if _is_repetition(name, self, other) else function(other, self)

    def in_place(self: Any, other: Any) -> Any:
        return _with_tensor(name, self, other) if is_tensor(other) else put_out(function.apply((self, other)), self)

    setattr(Shared, f"__{name}__", forward)
    if name in OPERATORS:
        # By this name the interpreter knows that the array may have changed if it gives up on the call.
        in_place.__name__ = f"__i{name}__"
        setattr(Shared, f"__r{name}__", reflected)
        setattr(_OfArrays, in_place.__name__, in_place)


def _as_method(function: Any) -> Any:
    return lambda self: function(self)


for _name, _function in (OPERATORS | COMPARISONS).items():
    _add_operator(_name, UFUNCS[_function])
for _name, _function in _UNARY.items():
    setattr(Shared, f"__{_name}__", _as_method(UFUNCS[_function]))
for _name, _method in _FUNCTIONS.items():
    setattr(Shared, _name, minding_keywords(_name, _method))
_native.extend(ndarray, Shared)
_native.extend(ndarray, _OfArrays)
