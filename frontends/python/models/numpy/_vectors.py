"""Arrays with one axis, as lists of numbers that are never written to."""

from typing import Any

import _native


class _ScalarType:
    _is_frozen = True

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, value: Any) -> Any:
        return ndarray.of([value]).astype(self)[0]

    def __eq__(self, other: Any) -> Any:
        return self is _type_named(other)


float32, float64, int32, int64 = [_ScalarType(name) for name in ("float32", "float64", "int32", "int64")]


def _type_named(dtype: Any) -> Any:
    if dtype is int or dtype is int64 or (isinstance(dtype, str) and dtype in ("int", "int64")):
        return int64
    if dtype is float or dtype is float64 or (isinstance(dtype, str) and dtype in ("float", "float64")):
        return float64
    _native.give_up("NumPy's types other than int64 and float64 are not modelled")


def items_of(values: Any) -> Any:
    if not isinstance(values, (list, tuple, range, ndarray)):
        _native.give_up(f"NumPy on a {type(values).__name__} is not modelled")
    return [*values]


def each(function: Any, x: Any) -> Any:
    if isinstance(x, (int, float)):
        return _native.as_numpy(function(x))
    return ndarray.of([function(item) for item in items_of(x)])


class ndarray:
    ndim = 1
    dtype: Any
    _items: Any
    _sharing: Any  # The arrays over the same memory, which are lost together.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _native.give_up("the constructor of ndarray is not modelled")

    @staticmethod
    def of(items: Any, dtype: Any = None) -> Any:
        if not all([isinstance(item, (int, float)) and not isinstance(item, bool) for item in items]):
            _native.give_up("arrays are modelled only with one axis of numbers")
        made = _native.allocate(ndarray)
        made.dtype = dtype or (int64 if items and all([isinstance(item, int) for item in items]) else float64)
        made._items = [_native.as_numpy(item if made.dtype is int64 else float(item)) for item in items]
        made._sharing = [made]
        return made

    shape = property(lambda self: (len(self._items),))
    size = property(lambda self: len(self._items))

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Any:
        return iter(self._items)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int) and not isinstance(index, bool):
            return self._items[index]
        if not isinstance(index, slice):
            _native.give_up("arrays are modelled only with an integer or a slice as the index")
        part = ndarray.of(self._items[index], self.dtype)
        part._sharing = self._sharing
        self._sharing.append(part)
        return part

    def __setitem__(self, *args: Any) -> None:
        _native.give_up("writing into an array is not modelled")

    def _unmodelled_operator(self, *args: Any) -> Any:
        _native.give_up("this operation on an array is not modelled")

    def tolist(self) -> Any:
        return [int(item) if self.dtype is int64 else float(item) for item in self._items]

    def astype(self, dtype: Any) -> Any:
        dtype = _type_named(dtype)
        return ndarray.of([int(item) if dtype is int64 else item for item in self._items], dtype)

    def sum(self) -> Any:
        return sum(self._items, _native.as_numpy(0 if self.dtype is int64 else 0.0))

    def mean(self) -> Any:
        return self.sum() / len(self) if self._items else _native.any_float()

    def prod(self) -> Any:
        total = _native.as_numpy(1 if self.dtype is int64 else 1.0)
        for item in self._items:
            total *= item
        return total

    def max(self) -> Any:
        return max(self._items)

    def min(self) -> Any:
        return min(self._items)

    def __neg__(self) -> Any:
        return ndarray.of([-item for item in self._items], self.dtype)

    def _as_tensor(self) -> Any:
        import torch

        library: Any = torch
        tensor = library.tensor(self._items, dtype=library.int64 if self.dtype is int64 else library.float64)
        self._sharing.append(tensor)
        return tensor


def _add_operator(name: str, compute: Any, is_regular: Any = None) -> None:
    def apply(a: Any, b: Any) -> Any:
        left, right = [[side] if isinstance(side, (int, float)) else items_of(side) for side in (a, b)]
        count = len(right) if len(left) == 1 else len(left)
        if len(right) not in (1, count):
            raise ValueError(f"cannot broadcast arrays of {len(left)} and {len(right)} numbers")
        pairs = [(left[index % len(left)], right[index % len(right)]) for index in range(count)]
        if not pairs or (is_regular is not None and not all([is_regular(x, y) for x, y in pairs])):
            _native.give_up("NumPy's arithmetic on nothing, or where Python's raises, is not modelled")
        return ndarray.of([compute(x, y) for x, y in pairs])

    setattr(ndarray, f"__{name}__", apply)
    setattr(ndarray, f"__r{name}__", lambda self, other: apply(other, self))
    setattr(ndarray, f"__i{name}__", ndarray.__setitem__)


_add_operator("add", lambda x, y: x + y)
_add_operator("sub", lambda x, y: x - y)
_add_operator("mul", lambda x, y: x * y)
_add_operator("truediv", lambda x, y: x / y, lambda x, y: y != 0)
_add_operator("floordiv", lambda x, y: x // y, lambda x, y: y != 0)
_add_operator("mod", lambda x, y: x % y, lambda x, y: y != 0)
_add_operator("pow", lambda x, y: x**y, lambda x, y: y >= 0 if isinstance(x + y, int) else x > 0)
for _name in ("eq", "ne", "lt", "le", "gt", "ge", "bool", "and", "or", "matmul", "abs", "int", "float"):
    setattr(ndarray, f"__{_name}__", ndarray._unmodelled_operator)
