"""Scalars. Most of type int64, float64 and bool are Python's numbers with a mark; see eval/numpy_scalars.h."""

import numbers
from typing import Any

import _native

from . import _types
from ._arithmetic import around
from ._array import ndarray
from ._conversion import as_array, converted, element, is_number, unwrapped
from ._elementwise import UFUNCS
from ._indexing import get_item
from ._methods import COMPARISONS, OPERATORS, Shared
from ._types import generic, type_of_number


def class_of(number: float) -> Any:
    return type_of_number(number).type


def operate(name: str, a: Any, b: Any) -> Any:
    if name == "matmul":
        raise TypeError("NumPy's scalars do not take @")
    if name == "mul" and not (is_number(a) and is_number(b)):
        raise TypeError("a list or a tuple can be repeated only by an integer")
    return UFUNCS[OPERATORS.get(name) or COMPARISONS[name]](a, b)


class _OfScalars:
    """`self` may be a marked number."""

    _unmodelled = (
        " _ __array_interface__ __array_namespace__ __array_priority__ __array_struct__ __array_wrap__ __trunc__"
        " as_integer_ratio base bit_count byteswap choose compress data denominator dump dumps fill flags flat fromhex"
        " getfield hex itemset newbyteorder numerator ptp put resize setfield setflags sort strides to_device tobytes"
        " tofile tostring view "
    )
    _is_value = True
    shape, ndim, size = (), 0, 1
    dtype = property(lambda self: as_array(self).dtype)

    def __new__(cls: Any, value: Any = 0, /) -> Any:
        if cls._dtype is None:
            raise TypeError(f"numpy.{cls.__name__} is an abstract type")
        if isinstance(value, ndarray) and value.ndim > 0:
            return converted(value, cls._dtype)
        return unwrapped(converted(value, cls._dtype))

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def __getitem__(self: Any, index: Any) -> Any:
        if isinstance(index, int) and not is_number(self):
            # Here the interpreter goes through what has no `__iter__`, and NumPy does not.
            _native.give_up("one of NumPy's scalars is used as a sequence")
        return get_item(as_array(self), index)

    def __hash__(self: Any) -> int:
        return hash(element(as_array(self)))

    def __str__(self: Any) -> Any:
        return format(self)

    def __round__(self: Any, ndigits: int | None = None) -> Any:
        if self.dtype.kind in "bc":
            raise TypeError(f"a scalar of type {self.dtype.name} cannot be rounded")
        return _native.round(element(as_array(self))) if ndigits is None else around(self, ndigits)

    def __floor__(self: Any) -> Any:
        return _native.floor(element(as_array(self)))

    def __ceil__(self: Any) -> Any:
        return _native.ceil(element(as_array(self)))

    def _as_argument(self: Any) -> Any:
        """Of one of PyTorch's operators."""
        return _native.as_numpy(element(self._array))

    def is_integer(self: Any) -> Any:
        return element(as_array(self)) % 1 == 0


def _test_for(kind: type[generic]) -> Any:
    def has_instance(value: Any) -> bool:
        own = type_of_number(value).type if is_number(value) and _native.is_numpy(value) else None
        return issubclass(own, kind) if own is not None else _native.is_a(value, kind)

    return has_instance


_native.extend(generic, Shared)
_native.extend(generic, _OfScalars)
for _kind in _types.SCALAR_TYPES.values():
    _kind._has_instance, _kind._unmodelled = _test_for(_kind), " "
_native.set_own(generic, "_unmodelled", _OfScalars._unmodelled)
numbers.Integral.register(_types.integer)
numbers.Real.register(_types.floating)
numbers.Complex.register(_types.inexact)
numbers.Number.register(_types.number)
