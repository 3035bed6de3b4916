"""The values of columns whose file is absent. They are taken for numbers once the program uses them as such."""

from typing import Any

import _native
from numpy._array import new
from numpy._contents import GIVEN
from numpy._types import FLOAT64, INT64, is_numeric, type_named

_OPERATORS = ("sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "pow")
_REDUCTIONS = ("mean", "std", "var")


def assume_numbers() -> None:
    _native.assuming("the columns of an absent table that are used as numbers hold numbers")


class UntypedArray:
    _is_frozen = _is_value = _takes_unknown_floats = True
    _stands_for = _native.import_module("numpy").ndarray

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape, self.ndim = shape, len(shape)

    def _as(self, of: Any) -> Any:
        """As in any table's values, the order in memory is not known."""
        return new(self.shape, of, GIVEN, None)

    def _as_numbers(self) -> Any:
        assume_numbers()
        return self._as(INT64 if _native.any_int(0, 1) == 1 else FLOAT64)

    def astype(self, dtype: Any) -> Any:
        if not is_numeric(type_named(dtype)):
            return self._unknown()
        assume_numbers()
        return self._as(type_named(dtype))

    def _unknown(self) -> Any:
        _native.give_up("what type the columns of an absent table have is not known")

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self._unknown() if dtype is None else self.astype(dtype)

    to_numpy = __array__

    def _as_tensor(self, shares_memory: bool = False) -> Any:
        return self._as_numbers()._as_tensor()

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        part = self._as(FLOAT64)[index]
        return self._unknown() if isinstance(part, float) else UntypedArray(part.shape)

    def reshape(self, *shape: Any) -> Any:
        return UntypedArray(self._as(FLOAT64).reshape(*shape).shape)

    def copy(self) -> Any:
        return self

    def __eq__(self, other: object) -> Any:
        return self._unknown()


def _on_numbers(name: str, gives_floats: bool) -> Any:
    def method(self: UntypedArray, *args: Any, **kwargs: Any) -> Any:
        return getattr(self.astype(FLOAT64) if gives_floats else self._as_numbers(), name)(*args, **kwargs)

    return method


for _name in _OPERATORS:
    setattr(UntypedArray, f"__{_name}__", _on_numbers(f"__{_name}__", _name.endswith("truediv")))
for _name in _REDUCTIONS:
    setattr(UntypedArray, _name, _on_numbers(_name, True))
