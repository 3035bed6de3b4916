from typing import Any

import _native

from ._modes import MODES

DTYPES: dict[int, Any] = {}


class dtype:
    _is_frozen = True
    _schema_type = "ScalarType"

    def __init__(self, name: str, number: int, itemsize: int, kind: str = "integer") -> None:
        self._name, self.number, self.itemsize = name, number, itemsize
        self.is_floating_point, self.is_complex = kind == "float", kind == "complex"
        DTYPES[number] = self

    def __repr__(self) -> str:
        return f"torch.{self._name}"


# Numbered as in the IR.
uint8, int8, int16, int32, int64 = (
    dtype("uint8", 2, 1),
    dtype("int8", 3, 1),
    dtype("int16", 5, 2),
    dtype("int32", 6, 4),
    dtype("int64", 7, 8),
)
float16, bfloat16 = dtype("float16", 10, 2, "float"), dtype("bfloat16", 16, 2, "float")
float32, float64 = dtype("float32", 1, 4, "float"), dtype("float64", 11, 8, "float")
complex64, complex128 = dtype("complex64", 14, 8, "complex"), dtype("complex128", 15, 16, "complex")
boolean = dtype("bool", 9, 1)


class _WithoutKernels(dtype):
    """Libraries compare a tensor's type with these."""

    _is_frozen = True

    def __init__(self, name: str) -> None:
        self._name, self.is_floating_point, self.is_complex = name, name.startswith("float"), False
        self.number = self.itemsize = _native.unmodelled(f"a tensor of {name}")


uint16, uint32, uint64 = _WithoutKernels("uint16"), _WithoutKernels("uint32"), _WithoutKernels("uint64")
float8_e4m3fn, float8_e5m2 = _WithoutKernels("float8_e4m3fn"), _WithoutKernels("float8_e5m2")
float8_e4m3fnuz, float8_e5m2fnuz = _WithoutKernels("float8_e4m3fnuz"), _WithoutKernels("float8_e5m2fnuz")
float8_e8m0fnu = _WithoutKernels("float8_e8m0fnu")


class finfo:
    _is_frozen = True

    def __init__(self, type: Any = None) -> None:
        type = type or MODES.default_type
        if not type.is_floating_point or isinstance(type, _WithoutKernels):
            _native.give_up("finfo of this type is not modelled")
        fraction, exponent = {float16: (10, 15), bfloat16: (7, 127), float32: (23, 127), float64: (52, 1023)}[type]
        self.bits, self.eps = 8 * type.itemsize, 2.0**-fraction
        self.max = (2 - self.eps) * 2.0**exponent
        self.min = -self.max
        self.tiny = self.smallest_normal = 2.0 ** (1 - exponent)


class iinfo:
    _is_frozen = True

    def __init__(self, type: Any) -> None:
        if type.is_floating_point or type.is_complex or type is boolean:
            raise TypeError(f"iinfo needs an integer type, and got {type}")
        self.bits = 8 * type.itemsize
        half: int = 2 ** (self.bits - 2)
        self.min, self.max = (0, 255) if type is uint8 else (-half - half, half - 1 + half)


class memory_format:
    _is_frozen = True
    _schema_type = "MemoryFormat"

    def __init__(self, name: str) -> None:
        self._name = name


contiguous_format, preserve_format = memory_format("contiguous_format"), memory_format("preserve_format")
legacy_contiguous_format = contiguous_format
channels_last, channels_last_3d = memory_format("channels_last"), memory_format("channels_last_3d")


class layout:
    _is_frozen = True
    _schema_type = "Layout"

    def __init__(self, name: str) -> None:
        self._name = name


strided, sparse_coo = layout("strided"), layout("sparse_coo")


class Size(tuple[int, ...]):
    def numel(self) -> int:
        count = 1
        for size in self:
            count *= size
        return count

    def __repr__(self) -> str:
        return f"torch.Size({[*self]})"


class Mode:
    """One that makes no difference to what is followed, as a context or a decorator."""

    _is_frozen = True

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return args[0] if args and callable(args[0]) else _native.allocate(cls)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *details: Any) -> None:
        pass

    def __call__(self, function: Any) -> Any:
        return function
