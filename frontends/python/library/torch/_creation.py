from typing import Any

import _native
from _native import apply

from ._tensor import Tensor, function, listed, method
from ._types import Size, boolean, float16, float32, float64, int32, int64, preserve_format, uint8


def _placed(device: Any = None, requires_grad: bool = False, generator: Any = None, pin_memory: bool = False) -> None:
    """Takes the options that have no bearing on a shape."""


def _as_shape(size: Any, name: str) -> Any:
    if _native.is_a(size, int):
        raise TypeError(f"the size in torch.{name} must be a tuple, and is an integer")
    return size


def _type_of(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.dtype
    return boolean if isinstance(value, bool) else int64 if isinstance(value, int) else float32


@function
def full(size: Any, fill_value: Any, *, dtype: Any = None, **options: Any) -> Any:
    _placed(**options)
    return apply("full", _as_shape(size, "full"), fill_value, dtype=(dtype or _type_of(fill_value)).number)


def _add_factory(name: str, fill_value: Any) -> None:
    def make(*sizes: Any, size: Any = None, dtype: Any = None, **options: Any) -> Any:
        _placed(**options)
        shape, number = listed(sizes) if size is None else size, (dtype or float32).number
        return (
            apply(name, shape, dtype=number) if fill_value is None else apply("full", shape, fill_value, dtype=number)
        )

    def like(input: Any, *, dtype: Any = None, memory_format: Any = preserve_format, **options: Any) -> Any:
        made = make(input.shape, dtype=dtype or input.dtype, **options)
        if memory_format is not preserve_format:
            return made.contiguous(memory_format)
        # It takes the strides too.
        return apply("copy_", input.to(made.dtype).clone(), made) if _native.may_be_strided(input) else made

    function(make, name)
    function(like, f"{name}_like")
    method(
        lambda self, *sizes, dtype=None, **options: make(*sizes, dtype=dtype or self.dtype, **options), f"new_{name}"
    )


for _name, _value in (("zeros", 0), ("ones", 1), ("empty", None), ("rand", None), ("randn", None)):
    _add_factory(_name, _value)


@function
def full_like(input: Any, fill_value: Any, *, dtype: Any = None, **options: Any) -> Any:
    return apply("copy_", input.to(dtype).clone(), input.new_full(input.shape, fill_value, dtype=dtype, **options))


@method
def new_full(self: Any, size: Any, fill_value: Any, *, dtype: Any = None, **options: Any) -> Any:
    return full(size, fill_value, dtype=dtype or self.dtype, **options)


@function
def randint(*args: Any, size: Any = None, dtype: Any = None, **options: Any) -> Any:
    _placed(**options)
    *bounds, shape = args if size is None else (*args, size)
    low, high = bounds if len(bounds) == 2 else (0, *bounds)
    return apply("randint", low, high, _as_shape(shape, "randint"), dtype=(dtype or int64).number)


@function
def randperm(n: int, **options: Any) -> Any:
    return randint(max(n, 1), (n,), **options)


@function
def arange(*args: Any, start: Any = None, end: Any = None, step: Any = 1, dtype: Any = None, **options: Any) -> Any:
    _placed(**options)
    args = (*args, *[bound for bound in (start, end) if bound is not None])
    start, end, step = (0, args[0], step) if len(args) == 1 else (*args, step) if len(args) == 2 else args
    if not any([_type_of(bound).is_floating_point for bound in (start, end, step)]):
        return apply("arange", start, end, step, dtype=int64.number).to(dtype)
    if dtype is not None and not dtype.is_floating_point:
        _native.give_up("a range of integers with float bounds is not modelled")
    return (
        apply("arange", 0, _native.ceil((end - start) / step), 1, dtype=int64.number).to(dtype or float32) * step
    ) + start


@function
def linspace(start: Any, end: Any, steps: int, *, dtype: Any = None, **options: Any) -> Any:
    _placed(**options)
    return apply("linspace", start, end, steps, dtype=(dtype or float32).number)


@function
def eye(n: int, m: Any = None, *, dtype: Any = None, **options: Any) -> Any:
    _placed(**options)
    return apply("tensor", (n, n if m is None else m), dtype=(dtype or float32).number)


@function
def hann_window(window_length: int, periodic: bool = True, **options: Any) -> Any:
    return linspace(0, 1, window_length, **options).sin()


for _name in ("hamming_window", "blackman_window", "bartlett_window", "kaiser_window"):
    function(hann_window, _name)


def _flattened(data: Any, leaves: Any) -> Any:
    """The shape of nested lists."""
    if isinstance(data, (int, float)):
        leaves.append(data)
        return ()
    if not isinstance(data, (list, tuple, range)):
        leaves.append(data.item() if isinstance(data, Tensor) else data + 0 if not isinstance(data, bool) else data)
        return ()
    if not [None for row in data if type(row) is not int]:  # Long lists of indices are worth a shorter way.
        leaves += data
        return (len(data),)
    shapes = [_flattened(row, leaves) for row in data]
    for shape in shapes:
        if shape != shapes[0]:
            raise ValueError(f"the rows of a tensor differ in shape: {[*shapes[0]]} and {[*shape]}")
    return (len(data), *(shapes[0] if shapes else ()))


@function
def tensor(data: Any, dtype: Any = None, **options: Any) -> Any:
    _placed(**options)
    if _native.defines(type(data), "_as_tensor"):
        data = data._as_tensor()
    if isinstance(data, Tensor):
        return data.to(dtype).clone()
    leaves: Any = []
    shape = _flattened(data, leaves)
    kinds = [int64 if type(leaf) is int else _type_of(leaf) for leaf in leaves]
    natural = float32 if float32 in kinds or not kinds else int64 if int64 in kinds else boolean
    return apply("tensor", shape, None if natural is float32 else leaves, dtype=(dtype or natural).number)


@function
def as_tensor(data: Any, dtype: Any = None, **options: Any) -> Any:
    if _native.defines(type(data), "_as_tensor"):
        data = data._as_tensor()
    return data.to(dtype) if isinstance(data, Tensor) else tensor(data, dtype, **options)


@function
def from_numpy(ndarray: Any) -> Any:
    if not _native.defines(type(ndarray), "_as_tensor"):
        raise TypeError(f"from_numpy() needs an array, and got a {type(ndarray).__name__}")
    return ndarray._as_tensor()


@method
def new_tensor(self: Any, data: Any, *, dtype: Any = None, **options: Any) -> Any:
    return tensor(data, dtype or self.dtype, **options)


@function
def randint_like(input: Any, *bounds: Any, dtype: Any = None, **options: Any) -> Any:
    return input.to(dtype).clone().copy_(randint(*bounds, input.shape, dtype=dtype or input.dtype, **options))


def _typed(dtype: Any) -> Any:
    """The old constructors take either sizes or data."""

    def make(*args: Any) -> Any:
        if len(args) == 1 and not isinstance(args[0], (int, Size)):
            if isinstance(args[0], Tensor):
                _native.give_up("a typed constructor of a tensor is not modelled")
            return tensor(args[0], dtype)
        return apply("empty", listed(args or (0,)), dtype=dtype.number)

    make.number = dtype.number  # type: ignore[attr-defined]
    return make


for _name, _dtype in (
    ("Bool", boolean),
    ("Byte", uint8),
    ("Double", float64),
    ("Float", float32),
    ("Half", float16),
    ("Int", int32),
    ("Long", int64),
):
    function(_typed(_dtype), f"{_name}Tensor")
method(lambda self, *args: _typed(self.dtype)(*args), "new")
