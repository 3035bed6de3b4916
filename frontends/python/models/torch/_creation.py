from typing import Any

import _native
from _native import apply

from ._arguments import check_fits, check_flags, check_generator
from ._tensor import FUNCTIONS, Tensor, as_argument, function, listed, method, unfollowed
from ._types import Size, boolean, float16, float32, float64, int32, int64, preserve_format, uint8

_MAX_FOLLOWED_FLOATS = 256


def _placed(made: Any, device: Any = None, requires_grad: bool = False, pin_memory: bool = False) -> Any:
    """Takes the options that have no bearing on a shape."""
    if pin_memory is not False and pin_memory is not None:
        check_flags(pin_memory=pin_memory)
    if requires_grad is not False and requires_grad is not None:
        made.requires_grad_(requires_grad)
    return made


def _drawn(made: Any, generator: Any = None, **options: Any) -> Any:
    check_generator(generator)
    return _placed(made, **options)


def _type_of(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.dtype
    return boolean if isinstance(value, bool) else int64 if isinstance(value, int) else float32


@function
def full(size: Any, fill_value: Any, *, dtype: Any = None, **options: Any) -> Any:
    if dtype is None:
        dtype = _type_of(fill_value.item() if _native.is_a(fill_value, Tensor) else fill_value)
    check_fits(fill_value, dtype)
    return _placed(apply("full", size, fill_value, dtype=dtype.number), **options)


def _add_factory(name: str, fill_value: Any) -> None:
    is_random = name.startswith("rand")

    def make(*sizes: Any, size: Any = None, dtype: Any = None, **options: Any) -> Any:
        if (size is None) == (not sizes):
            raise TypeError(f"torch.{name} needs one size")
        shape, number = listed(sizes) if size is None else size, (dtype or float32).number
        made = (
            apply(name, shape, dtype=number) if fill_value is None else apply("full", shape, fill_value, dtype=number)
        )
        return (_drawn if is_random else _placed)(made, **options) if options else made

    def like(input: Any, *, dtype: Any = None, memory_format: Any = preserve_format, **options: Any) -> Any:
        made = make(as_argument(input, f"{name}_like").shape, dtype=dtype or input.dtype, **options)
        if memory_format is not preserve_format:
            return made.contiguous(memory_format)
        # It takes the strides too.
        return apply("copy_", input.to(made.dtype).clone(), made) if _native.may_be_strided(input) else made

    function(make, name)
    function(like, f"{name}_like")
    if not is_random:
        method(
            lambda self, *sizes, dtype=None, **options: make(*sizes, dtype=dtype or self.dtype, **options),
            f"new_{name}",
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
    *bounds, shape = args if size is None else (*args, size)
    if len(bounds) not in (1, 2):
        _native.give_up("our model of randint() does not take these arguments")
    low, high = bounds if len(bounds) == 2 else (0, *bounds)
    if dtype is not None and dtype.is_complex:
        raise RuntimeError("randint() draws no complex numbers")
    return _drawn(apply("randint", low, high, shape, dtype=(dtype or int64).number), **options)


@function
def randperm(n: int, *, dtype: Any = None, **options: Any) -> Any:
    if dtype not in (None, int64, int32, float32, float64):
        _native.give_up("randperm() of this type is not modelled")
    return _drawn(apply("randperm", n).to(dtype), **options)


@function
def arange(*args: Any, start: Any = None, end: Any = None, step: Any = 1, dtype: Any = None, **options: Any) -> Any:
    args = (*args, *[bound for bound in (start, end) if bound is not None])
    start, end, step = (0, args[0], step) if len(args) == 1 else (*args, step) if len(args) == 2 else args
    if dtype is not None and (dtype is boolean or dtype.is_complex):
        _native.give_up("a range of this type is not modelled")
    if not any([_native.is_float(bound) or _type_of(bound).is_floating_point for bound in (start, end, step)]):
        return _placed(apply("arange", start + 0, end + 0, step + 0, dtype=int64.number).to(dtype), **options)
    if dtype is not None and not dtype.is_floating_point:
        _native.give_up("a range of integers with float bounds is not modelled")
    if step == 0 or (end - start) * step < 0:
        raise RuntimeError(f"steps of {step} do not lead from {start} to {end}")
    counted = apply("arange", 0, _native.ceil((end - start) / step), 1, dtype=int64.number)
    return _placed(counted.to(dtype or float32) * step + start, **options)


@function
def linspace(start: Any, end: Any, steps: int, *, dtype: Any = None, **options: Any) -> Any:
    if dtype is boolean:
        _native.give_up("a range of this type is not modelled")
    return _placed(apply("linspace", start, end, steps, dtype=(dtype or float32).number), **options)


@function
def eye(n: int, m: Any = None, *, dtype: Any = None, **options: Any) -> Any:
    rows, columns = [apply("arange", 0, count, 1, dtype=int64.number) for count in (n, n if m is None else m)]
    return _placed((rows.unsqueeze(1) == columns).to(dtype or float32), **options)


@function
def hann_window(window_length: int, periodic: bool = True, **options: Any) -> Any:
    check_flags(periodic=periodic)
    window = linspace(0, 1, window_length, **options)
    if not window.is_floating_point():
        _native.give_up("a window that is not of floats is not modelled")
    return unfollowed(window)


for _name in ("hamming_window", "blackman_window", "bartlett_window", "kaiser_window"):
    function(hann_window, _name)


def _leaf_type(leaf: Any) -> Any:
    return float64 if _native.is_numpy(leaf) and isinstance(leaf, float) else _type_of(leaf)


def _flattened(data: Any, leaves: Any) -> Any:
    """The shape of nested lists."""
    if isinstance(data, (int, float)):
        leaves.append(data)
        return ()
    if not isinstance(data, (list, tuple, range)):
        leaves.append(data if isinstance(data, Tensor) else data + 0)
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
def tensor(data: Any, *, dtype: Any = None, **options: Any) -> Any:
    if _native.defines(type(data), "_as_tensor"):
        data = data._as_tensor()
    if isinstance(data, Tensor):
        return _placed(data.to(dtype).clone(), **options)
    leaves: Any = []
    shape = _flattened(data, leaves)
    natural = float32
    if leaves and not [None for leaf in leaves if type(leaf) is not int]:
        natural = int64
    elif leaves:
        natural = _leaf_type(leaves[0])
        for kind in {_leaf_type(leaf): None for leaf in leaves}:
            natural = natural if kind is natural else FUNCTIONS["promote_types"](natural, kind)
        leaves = [leaf.item() if _native.is_a(leaf, Tensor) else leaf for leaf in leaves]
    dtype = dtype or natural
    if dtype.itemsize < 8 and not dtype.is_floating_point and dtype is not boolean:
        for leaf in leaves:
            check_fits(leaf, dtype)
    if not natural.is_floating_point and not natural.is_complex:
        return _placed(apply("tensor", shape, leaves, dtype=dtype.number), **options)
    is_followed = 0 < len(leaves) <= _MAX_FOLLOWED_FLOATS and all([_native.is_known(leaf) for leaf in leaves])
    if is_followed and not shape and dtype.is_floating_point:
        # A scalar is often a running total, which would never let a loop come to rest.
        return _placed(apply("full", (), leaves[0], dtype=dtype.number), **options)
    floats = [float(leaf) for leaf in leaves] if is_followed else None
    return _placed(apply("tensor", shape, floats, dtype=dtype.number), **options)


@function
def as_tensor(data: Any, dtype: Any = None, device: Any = None) -> Any:
    if _native.defines(type(data), "_as_tensor"):
        data = data._as_tensor()
    return data.to(dtype) if isinstance(data, Tensor) else tensor(data, dtype=dtype)


@function
def from_numpy(ndarray: Any) -> Any:
    if not _native.defines(type(ndarray), "_as_tensor"):
        raise TypeError(f"from_numpy() needs an array, and got a {type(ndarray).__name__}")
    return ndarray._as_tensor()


@method
def new_tensor(self: Any, data: Any, *, dtype: Any = None, **options: Any) -> Any:
    return tensor(data, dtype=dtype or self.dtype, **options)


@function
def randint_like(input: Any, *bounds: Any, dtype: Any = None, **options: Any) -> Any:
    return input.to(dtype).clone().copy_(randint(*bounds, input.shape, dtype=dtype or input.dtype, **options))


def _typed(dtype: Any) -> Any:
    """The old constructors take either sizes or data."""

    def make(*args: Any) -> Any:
        if len(args) == 1 and not isinstance(args[0], (int, Size)):
            if isinstance(args[0], Tensor):
                _native.give_up("a typed constructor of a tensor is not modelled")
            return tensor(args[0], dtype=dtype)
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
