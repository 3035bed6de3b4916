"""The types of elements."""

from typing import Any

import _native


class ScalarType:
    _is_frozen = True

    def __init__(self, name: str) -> None:
        self.name, self._is_float = name, name.startswith("float")

    def __call__(self, value: Any) -> Any:
        if not (self._is_float or self is int64) or not isinstance(value, (int, float)):
            _native.give_up(f"numpy.{self.name}() of this value is not modelled")
        if self is float32:
            return _native.any_numpy_float()
        return _native.as_numpy(int(value) if self is int64 else float(value))

    def __eq__(self, other: Any) -> Any:
        return self is type_named(other)


float32, float64, int32, int64 = [ScalarType(name) for name in ("float32", "float64", "int32", "int64")]
uint8, bool_ = ScalarType("uint8"), ScalarType("bool")
_BY_NAME = {"float": float64, "int": int64} | {
    kind.name: kind for kind in (float32, float64, int32, int64, uint8, bool_)
}


def type_named(dtype: Any) -> Any:
    if isinstance(dtype, ScalarType):
        return dtype
    name = dtype.__name__ if dtype is int or dtype is float or dtype is bool else dtype
    if not isinstance(name, str) or name not in _BY_NAME:
        _native.give_up("this type of NumPy's is not modelled")
    return _BY_NAME[name]


def computed_in(dtype: ScalarType) -> ScalarType:
    if dtype is uint8 or dtype is bool_:
        _native.give_up(f"computing with an array of type {dtype.name} is not modelled")
    return dtype


def common_type(a: ScalarType, b: ScalarType) -> Any:
    return a if a is b else float64 if computed_in(a)._is_float | computed_in(b)._is_float else int64


class finfo:
    _is_frozen = True

    def __init__(self, dtype: Any) -> None:
        if type_named(dtype) is float64:
            self.eps, self.max, self.tiny = [
                _native.as_numpy(limit) for limit in (2.0**-52, 1.7976931348623157e308, 2.0**-1022)
            ]
        elif type_named(dtype) is float32:
            self.eps = self.max = self.tiny = _native.any_numpy_float()
        else:
            raise ValueError(f"finfo() needs a type of floats, and got {type_named(dtype).name}")
        self.min = -self.max
