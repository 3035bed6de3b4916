"""The Tensor class. The operations in the neighbouring modules add themselves to it."""

from typing import Any

import _native
from _native import apply

from . import _types
from ._arguments import bound, check_flags, check_integers
from ._types import DTYPES, Size

FUNCTIONS: dict[str, Any] = {}
_TensorBase: Any = _native.builtin_types()[10]


def dtype_among(args: Any, default: Any) -> Any:
    """`to` takes a device, a dtype, or a tensor that stands for both."""
    for argument in reversed(args):
        if isinstance(argument, Tensor):
            return argument.dtype
        if isinstance(argument, _types.dtype):
            return argument
        if isinstance(argument, (list, tuple, dict)):
            raise TypeError(f"to() needs a device, a dtype or a tensor, and got a {type(argument).__name__}")
    return default


@_native.register_tensor
class Tensor(_TensorBase):  # type: ignore[misc]
    _is_tensor = True
    shape = property(lambda self: _native.shape(self, Size))
    ndim = property(_native.rank)
    dtype = property(lambda self: DTYPES[_native.element_type(self)])
    device = _types.device()
    is_meta = is_nested = is_sparse = is_quantized = False
    _place: Any = None  # Where in another tensor this one lies, if writing to it should update that one's values.
    data = property(lambda self: self.detach(), _native.rebind)

    def __init__(self, *sizes: Any) -> None:
        is_data = len(sizes) == 1 and isinstance(sizes[0], (list, tuple, Tensor)) and not isinstance(sizes[0], Size)
        _native.rebind(
            self, FUNCTIONS["tensor"](sizes[0], dtype=_types.float32) if is_data else FUNCTIONS["empty"](*sizes or (0,))
        )

    @staticmethod
    def _refuse(op: str, wanted: str, value: Any) -> None:
        """`apply` calls this for an input of the wrong kind."""
        if value is None or isinstance(value, (int, float, str, list, tuple)):
            raise TypeError(f"{op.split('.')[1]}() needs {wanted}, and got a value of type '{type(value).__name__}'")
        _native.give_up(f"a {type(value).__name__} is not modelled as {wanted}")

    def dim(self) -> Any:
        return _native.rank(self)

    def size(self, dim: Any = None) -> Any:
        shape = _native.shape(self, Size)
        if dim is None:
            return shape
        if type(dim) is not int:
            check_integers(dim=dim)
        if not -self.ndim <= dim < self.ndim:
            raise IndexError(f"there is no axis {dim} in the shape {[*shape]}")
        return shape[dim]

    def numel(self) -> Any:
        return self.shape.numel()

    def __len__(self) -> Any:
        if self.ndim == 0:
            raise TypeError("a scalar tensor has no length")
        return self.shape[0]

    def __iter__(self) -> Any:
        return (self[index] for index in range(len(self)))

    def __contains__(self, element: Any) -> Any:
        return (self == element).any().item()

    def item(self) -> Any:
        if self.numel() != 1:
            raise RuntimeError(f"a tensor of shape {[*self.shape]} is not one number")
        return _native.only_element(self)

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __index__(self) -> Any:
        return _native.index(self.item())

    def __format__(self, spec: str) -> Any:
        if spec and self.ndim > 0:
            raise TypeError(f"the format '{spec}' needs a tensor without axes")
        return _native.unmodelled("the text of a tensor")

    def tolist(self) -> Any:
        return self.item() if self.ndim == 0 else [row.tolist() for row in self]

    def backward(self, gradient: Any = None, **options: Any) -> None:
        if options:
            bound("backward", {}, (), options, ("retain_graph", "create_graph", "inputs"))
        if gradient is not None and as_argument(gradient, "autograd.backward").shape != self.shape:
            raise RuntimeError(f"the gradient has shape {[*gradient.shape]}, and the tensor {[*self.shape]}")
        if gradient is None and self.numel() != 1:
            raise RuntimeError(f"backward() needs a scalar, but the tensor has shape {[*self.shape]}")

    def to(
        self,
        *args: Any,
        dtype: Any = None,
        device: Any = None,
        non_blocking: bool = False,
        copy: bool = False,
        memory_format: Any = None,
    ) -> Any:
        if non_blocking is not False or copy is not False:
            check_flags(non_blocking=non_blocking, copy=copy)
        dtype = dtype_among(args, dtype)
        result = self if dtype is None or dtype is self.dtype else apply("to", self, dtype=dtype.number)
        if memory_format is not None and memory_format is not _types.preserve_format:
            result = in_any_layout(result.contiguous(memory_format))
        return result.clone() if copy else result

    def type(self, dtype: Any, non_blocking: bool = False) -> Any:
        return self.to(dtype=DTYPES[dtype.number], non_blocking=non_blocking)

    def type_as(self, other: Any) -> Any:
        return self.to(as_argument(other, "Tensor.type_as").dtype)

    def cuda(self, device: Any = None, non_blocking: bool = False) -> Any:
        return self

    def _unchanged(self) -> Any:
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Any:
        check_flags(requires_grad=requires_grad)
        if requires_grad is True and not (self.is_floating_point() or self.is_complex()):
            raise RuntimeError(f"a tensor of type {self.dtype} cannot require gradients")
        self.requires_grad = requires_grad
        return self

    def detach(self) -> Any:
        return apply("alias", self)

    def numpy(self) -> Any:
        if self.dtype is _types.bfloat16:
            raise TypeError("NumPy has no bfloat16")
        from numpy._tensors import TensorArray  # type: ignore[import-not-found]

        return TensorArray(self)

    def clone(self, *, memory_format: Any = None) -> Any:
        copy = apply("clone", self)
        return copy if memory_format in (None, _types.preserve_format) else copy.contiguous(memory_format)

    def contiguous(self, memory_format: Any = None) -> Any:
        rank = None if memory_format is None else memory_format._rank
        if rank is None:
            return apply("contiguous", self) if _native.may_be_strided(self) else self
        return self.permute(0, *range(2, rank), 1).contiguous().permute(0, rank - 1, *range(1, rank - 1))

    def is_contiguous(self, memory_format: Any = None) -> Any:
        if _native.may_be_strided(self) or memory_format not in (None, _types.contiguous_format):
            return _native.unmodelled("whether this tensor is contiguous")
        return True

    def element_size(self) -> Any:
        return self.dtype.itemsize

    def is_floating_point(self) -> Any:
        return self.dtype.is_floating_point

    def is_complex(self) -> Any:
        return self.dtype.is_complex

    ndimension, nelement = dim, numel
    cpu = detach_ = pin_memory = retain_grad = _unchanged


def _converter(target: Any) -> Any:
    return lambda self: self.to(target)


for _name, _dtype in (
    ("float", _types.float32),
    ("double", _types.float64),
    ("half", _types.float16),
    ("bfloat16", _types.bfloat16),
    ("long", _types.int64),
    ("int", _types.int32),
    ("short", _types.int16),
    ("char", _types.int8),
    ("byte", _types.uint8),
    ("bool", _types.boolean),
):
    setattr(Tensor, _name, _converter(_dtype))
for _name in ("clone", "detach", "numel", "is_floating_point", "is_complex"):
    FUNCTIONS[_name] = getattr(Tensor, _name)


def method(definition: Any, name: str = "") -> Any:
    """Makes it `Tensor.name`."""
    setattr(Tensor, name or definition.__name__, definition)
    if definition.__name__ == "<lambda>":
        definition.__name__ = name  # It tells the interpreter whether the method works in place.
    return definition


def function(definition: Any, name: str = "") -> Any:
    """Makes it `torch.name`."""
    FUNCTIONS[name or definition.__name__] = definition
    return definition


_TAKE_NUMBERS = (
    " add bitwise_and bitwise_or bitwise_xor div divide floor_divide mul multiply pow remainder sub subtract"
    " true_divide "
)


def as_argument(value: Any, name: str) -> Any:
    if _native.is_a(value, (int, float, list, tuple, str, type(None))):
        raise TypeError(f"torch.{name} needs a tensor, and got a value of type '{type(value).__name__}'")
    return value


def both(definition: Any, name: str = "") -> Any:
    """Makes it `torch.name` and `Tensor.name`."""
    name = name or definition.__name__

    def checked(*args: Any, **kwargs: Any) -> Any:
        if args:
            as_argument(args[0], name)
        return definition(*args, **kwargs)

    function(definition if f" {name} " in _TAKE_NUMBERS else checked, name)
    return method(definition, name)


def written(target: Any, result: Any) -> Any:
    """Finishes an operation in place."""
    if target._place is not None and _native.is_known(result) and target._place.holds(target):
        return _native.rebind(target, target._place.write(result))
    return _native.rebind(target, result, True)


def overwritten(target: Any, result: Any) -> Any:
    """Makes an operation work in place, given its result. The target keeps its layout."""
    if result.dtype is not target.dtype:
        raise RuntimeError(f"a result of type {result.dtype} cannot be written into {target.dtype}")
    return written(target, apply("copy_", target, result))


def unfollowed(fresh: Any) -> Any:
    """For a result that was made with the right shape and type, but not the right values."""
    return apply("write", fresh)


def scrambled(target: Any) -> Any:
    """Writes values that are not followed into a tensor."""
    return _native.rebind(target, apply("write", target), True)


def in_any_layout(tensor: Any) -> Any:
    """For a result whose strides depend on the kernel. It is a view whose layout is not traced."""
    return tensor if tensor.ndim == 0 else tensor.unfold(0, 1, 1).squeeze(-1) if len(tensor) > 0 else tensor


def listed(sizes: Any) -> Any:
    """`f(2, 3)` and `f((2, 3))` mean the same."""
    return sizes[0] if len(sizes) == 1 and isinstance(sizes[0], (list, tuple)) else sizes


def _deferred(name: str) -> Any:
    def call(*args: Any, **kwargs: Any) -> Any:
        from . import _rare

        return getattr(_rare, name)(*args, **kwargs)

    call.__name__ = name
    return call


# fmt: off
for _name in (
    "addcdiv", "addcmul", "addmm", "allclose", "baddbmm", "bernoulli", "count_nonzero", "cumprod", "diag", "diff",
    "dot", "equal", "index_add", "isclose", "lerp", "masked_select", "median", "moveaxis", "movedim", "multinomial",
    "scatter_add", "tensor_split", "unique",
):
    both(_deferred(_name))
for _name in (
    "atleast_1d", "atleast_2d", "bucketize", "cdist", "hstack", "logspace", "normal", "promote_types", "std_mean",
    "var_mean", "vstack",
):
    function(_deferred(_name))
# fmt: on
for _name in ("addcdiv_", "addcmul_", "index_add_", "lerp_", "scatter_add_"):
    method(_deferred(_name))
