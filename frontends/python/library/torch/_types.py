from typing import Any

import _native

DTYPES: dict[int, Any] = {}


class dtype:
    _is_frozen = True

    def __init__(self, name: str, number: int, kind: str = "integer") -> None:
        self._name, self.number = name, number
        self.is_floating_point, self.is_complex = kind == "float", kind == "complex"
        DTYPES[number] = self

    def __repr__(self) -> str:
        return f"torch.{self._name}"


# Numbered as in the IR.
uint8, int8, int16, int32, int64 = (
    dtype("uint8", 2),
    dtype("int8", 3),
    dtype("int16", 5),
    dtype("int32", 6),
    dtype("int64", 7),
)
float16, bfloat16 = dtype("float16", 10, "float"), dtype("bfloat16", 16, "float")
float32, float64 = dtype("float32", 1, "float"), dtype("float64", 11, "float")
complex64, complex128 = dtype("complex64", 14, "complex"), dtype("complex128", 15, "complex")
boolean = dtype("bool", 9)


class device:
    """Where a tensor lives makes no difference to its shape, so all devices are alike."""

    _is_frozen = True

    def __init__(self, *where: Any) -> None:
        pass

    def __eq__(self, other: Any) -> Any:
        return _native.unmodelled("comparing devices")


class Size(tuple[int, ...]):
    def numel(self) -> int:
        count = 1
        for size in self:
            count *= size
        return count

    def __repr__(self) -> str:
        return f"torch.Size({[*self]})"


class Mode:
    """no_grad, autocast and the like, as a context or a decorator."""

    _is_frozen = True

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return args[0] if args and callable(args[0]) else _native.allocate(cls)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *details: Any) -> None:
        pass

    def __call__(self, function: Any) -> Any:
        return function
