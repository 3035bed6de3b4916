"""An array. A vector of int64 or float64 may be a list of numbers, which is exact and never written to.

Every other array is held as a tensor, and _tensors.py computes with it.
"""

from typing import Any

import _native

from ._types import float64, int64, type_named


def _tensors() -> Any:
    return _native.import_module("numpy._tensors")


def is_vector(values: Any) -> bool:
    if isinstance(values, ndarray):
        return values._items is not None
    return isinstance(values, (list, tuple, range)) and all([isinstance(item, (int, float)) for item in values])


def items_of(values: Any) -> Any:
    if not isinstance(values, (list, tuple, range, ndarray)):
        _native.give_up(f"NumPy on a {type(values).__name__} is not modelled")
    return [*values]


class ndarray:
    _shares_memory = _takes_unknown_floats = True
    _items: Any = None
    _tensor: Any = None
    _type: Any = None
    _sharing: Any = None  # All that lies over the memory of one list, and is lost together.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _native.give_up("the constructor of ndarray is not modelled")

    @staticmethod
    def _of(items: Any, dtype: Any = None) -> Any:
        if not all([isinstance(item, (int, float)) and not isinstance(item, bool) for item in items]):
            _native.give_up("this is modelled only for an array with one axis of numbers")
        made = _native.allocate(ndarray)
        made._type = dtype or (int64 if items and all([isinstance(item, int) for item in items]) else float64)
        made._items = [_native.as_numpy(item if made._type is int64 else float(item)) for item in items]
        made._sharing = [made]
        return made

    @staticmethod
    def _over(tensor: Any, sharing: Any = None) -> Any:
        made = _native.allocate(ndarray)
        made._tensor, made._sharing = tensor, sharing
        return made

    def _as_tensor(self) -> Any:
        if self._items is None:
            return self._tensor.detach()
        tensor = _tensors().tensor_of(self)
        self._sharing.append(tensor)
        return tensor

    shape = property(lambda self: tuple(self._tensor.shape) if self._items is None else (len(self._items),))
    ndim = property(lambda self: len(self.shape))
    size = property(lambda self: self._tensor.numel() if self._items is None else len(self._items))
    dtype = property(lambda self: self._type or _tensors().type_of(self._tensor))
    T = property(lambda self: self.transpose())

    def __len__(self) -> int:
        return len(self._tensor if self._items is None else self._items)

    def __iter__(self) -> Any:
        return (self[index] for index in range(len(self))) if self._items is None else iter(self._items)

    def __getitem__(self, index: Any) -> Any:
        if self._items is None or not isinstance(index, (int, slice)) or isinstance(index, bool):
            return _tensors().read(self, index)
        if isinstance(index, int):
            return self._items[index]
        part = ndarray._of(self._items[index], self._type)
        part._sharing = self._sharing
        self._sharing.append(part)
        return part

    def __setitem__(self, index: Any, value: Any) -> None:
        if self._sharing is not None:
            _native.give_up("writing into an array that was made from a list or a range is not modelled")
        _tensors().write(self, index, value)

    def tolist(self) -> Any:
        if self._items is None:
            return self._tensor.tolist()
        return [int(item) if self._type is int64 else float(item) for item in self._items]

    def astype(self, dtype: Any) -> Any:
        dtype = type_named(dtype)
        if self._items is None or (dtype is not int64 and dtype is not float64):
            return _tensors().converted(self, dtype)
        return ndarray._of([int(item) if dtype is int64 else item for item in self._items], dtype)

    def copy(self) -> Any:
        return self.flatten().reshape(self.shape) if self._items is None else ndarray._of(self._items, self._type)

    def flatten(self) -> Any:
        return _tensors().flattened(self) if self._items is None else self.copy()

    def ravel(self) -> Any:
        return self.reshape(-1)

    def reshape(self, shape: Any, /, *more: int) -> Any:
        return _tensors().reshaped(self, (shape, *more) if more else shape)

    def transpose(self, *axes: Any) -> Any:
        return _tensors().transposed(self, axes[0] if len(axes) == 1 else axes or None)

    def sum(self) -> Any:
        if self._items is None and self.dtype._is_float:
            return _native.any_numpy_float()
        return sum(self._numbers(), _native.as_numpy(0 if self.dtype is int64 else 0.0))

    def mean(self) -> Any:
        return self.sum() / self.size if self.size else _native.any_numpy_float()

    def prod(self) -> Any:
        total = _native.as_numpy(1 if self.dtype is int64 else 1.0)
        for item in self._numbers():
            total *= item
        return total

    def max(self) -> Any:
        return max(self._numbers())

    def min(self) -> Any:
        return min(self._numbers())

    def _numbers(self) -> Any:
        return self._items if self._items is not None else [*self.flatten()]

    def __neg__(self: Any) -> Any:
        return self * -1 if self._items is None else ndarray._of([-item for item in self._items], self._type)

    def __abs__(self) -> Any:
        if self._items is None:
            return _tensors().mapped("abs", self)
        return ndarray._of([abs(item) for item in self._items], self._type)

    def _unmodelled_operator(self, *args: Any) -> Any:
        _native.give_up("this operation on an array is not modelled")


def _add_operator(name: str, compute: Any, is_regular: Any = None) -> None:
    def apply(a: Any, b: Any) -> Any:
        if not all([isinstance(side, (int, float)) or is_vector(side) for side in (a, b)]):
            return _tensors().combined(name, compute, a, b)
        left, right = [[side] if isinstance(side, (int, float)) else [*side] for side in (a, b)]
        count = len(right) if len(left) == 1 else len(left)
        if len(right) not in (1, count):
            raise ValueError(f"cannot broadcast arrays of {len(left)} and {len(right)} numbers")
        pairs = [(left[index % len(left)], right[index % len(right)]) for index in range(count)]
        if not pairs or (is_regular is not None and not all([is_regular(x, y) for x, y in pairs])):
            _native.give_up("NumPy's arithmetic on nothing, or where Python's raises, is not modelled")
        return ndarray._of([compute(x, y) for x, y in pairs])

    def apply_in_place(self: Any, other: Any) -> Any:
        result = _tensors().combined(name, compute, self, other, is_kept=False)
        if result.shape != self.shape:
            raise ValueError(f"a result of shape {[*result.shape]} does not fit the array of shape {[*self.shape]}")
        self[...] = result
        return self

    setattr(ndarray, f"__{name}__", apply)
    setattr(ndarray, f"__r{name}__", lambda self, other: apply(other, self))
    setattr(ndarray, f"__i{name}__", apply_in_place)


_add_operator("add", lambda x, y: x + y)
_add_operator("sub", lambda x, y: x - y)
_add_operator("mul", lambda x, y: x * y)
_add_operator("truediv", lambda x, y: x / y, lambda x, y: y != 0)
_add_operator("floordiv", lambda x, y: x // y, lambda x, y: y != 0)
_add_operator("mod", lambda x, y: x % y, lambda x, y: y != 0)
_add_operator("pow", lambda x, y: x**y, lambda x, y: y >= 0 if isinstance(x + y, int) else x > 0)
for _name in ("eq", "ne", "lt", "le", "gt", "ge", "bool", "and", "or", "matmul", "int", "float"):
    setattr(ndarray, f"__{_name}__", ndarray._unmodelled_operator)
