"""The Tensor class. It gets a method for each operator from the schemas, and defines what PyTorch binds by hand."""

from typing import TYPE_CHECKING, Any

import _native

from . import _types
from ._arguments import bound, check_flags, check_integers, unboxed
from ._devices import ON_CPU, ON_META, device_numbered, is_on_cpu, is_on_gpu, place_on, place_on_gpu
from ._modes import MODES
from ._operators import aten
from ._types import DTYPES, Size

_TensorBase: Any = _native.builtin_types()[10]
# Those of any module. They are not run, so what they change is not followed.
BACKWARD_HOOKS: list[Any] = []


def destination(args: Any, device: Any, dtype: Any) -> tuple[Any, Any]:
    """`to` takes a device, a dtype, or a tensor that stands for both. Gives the device's number, and the dtype."""
    number = None if device is None else place_on(device)
    for position, argument in enumerate(args):
        if isinstance(argument, Tensor):
            number, dtype = _native.device_of(argument), argument.dtype
        elif isinstance(argument, _types.dtype):
            dtype = argument
        elif isinstance(argument, (list, tuple, dict)):
            raise TypeError(f"to() needs a device, a dtype or a tensor, and got a {type(argument).__name__}")
        elif position == 0 and argument is not None:
            number = place_on(argument)
    return number, dtype


def moved(tensor: Any, number: Any, dtype: Any = None, memory_format: Any = None, **flags: bool) -> Any:
    dtype = tensor.dtype if dtype is None else dtype
    own = _native.device_of(tensor)
    if number is None or _native.holds(own == number):
        is_kept = dtype is tensor.dtype and memory_format is None and not flags
        return tensor if is_kept else aten.to(tensor, dtype, memory_format=memory_format, **flags)
    if _native.holds(own == ON_META):
        raise NotImplementedError("a tensor on the meta device has no data to move; use to_empty() for a module")
    return _native.put_on(aten.to(tensor, dtype, memory_format=memory_format, copy=True), number)


#: The tracers and exporters that are running a model.
CAPTURES: list[str] = []


def _only_element(tensor: "Tensor", error: type[Exception]) -> Any:
    if tensor.numel() != 1:
        raise error(f"a tensor of shape {[*tensor.shape]} is not one number")
    if _native.holds(_native.device_of(tensor) == ON_META):
        raise RuntimeError("a tensor on the meta device has no values")
    if CAPTURES and "export" in CAPTURES and _native.holds_data(tensor):
        _native.give_up("whether a model that reads the values of a tensor can be exported is not modelled")
    return _native.only_element(tensor)


class _Node:
    """A `grad_fn`, of which only that it is there is followed."""

    _is_frozen = True


class _Fields(tuple[Any, ...]):
    """The results of an operator that names them, such as `values` and `indices`."""


@_native.register_tensor
class Tensor(_TensorBase):  # type: ignore[misc]
    _is_tensor, _real_module = True, "torch"
    _private_names = (
        " _addmm_activation _autocast_to_full_precision _autocast_to_reduced_precision _backward_hooks _base _cdata"
        " _clear_non_serializable_cached_data _coalesced_ _conj _conj_physical _dimI _dimV _dtensor__new__ _fix_weakref"
        " _grad _grad_fn _has_symbolic_sizes_strides _indices _is_all_true _is_any_true _is_view _is_zerotensor"
        " _lazy_clone _make_subclass _make_wrapper_subclass _neg_view _nested_tensor_size"
        " _nested_tensor_storage_offsets"
        " _nested_tensor_strides _nnz _post_accumulate_grad_hooks _python_dispatch _reduce_ex_internal"
        " _rev_view_func_unsafe _sparse_mask_projection _to_dense _to_sparse _to_sparse_bsc _to_sparse_bsr"
        " _to_sparse_csc _to_sparse_csr _typed_storage _update_names _use_count _values _version _view_func"
        " _view_func_unsafe "
    )
    shape = property(lambda self: _native.shape(self, Size))
    ndim = property(_native.rank)
    dtype = property(lambda self: DTYPES[_native.element_type(self)])
    device = property(lambda self: device_numbered(_native.device_of(self)))
    is_cpu, is_cuda = property(is_on_cpu), property(is_on_gpu)
    is_meta = property(lambda self: _native.device_of(self) == ON_META)
    is_mps = is_xpu = is_nested = is_sparse = is_quantized = volatile = False
    _requires_grad = False  # As it was set.
    _ODD_GRADIENTS = "a gradient is kept that is not followed"
    _place: Any = None  # Where in another tensor this one lies, if writing to it should update that one's values.
    data = property(lambda self: _native.untrack(self.detach()), _native.rebind)

    T = property(lambda self: aten.numpy_T(self))
    mT = property(lambda self: aten.mT(self))
    H = property(lambda self: aten.matrix_H(self))
    mH = property(lambda self: aten.mH(self))
    real = property(lambda self: aten.real(self), lambda self, value: aten.real(self).__setitem__(..., value))
    imag = property(lambda self: aten.imag(self), lambda self, value: aten.imag(self).__setitem__(..., value))
    itemsize = property(lambda self: self.dtype.itemsize)
    nbytes = property(lambda self: self.numel() * self.dtype.itemsize)
    layout = _types.strided

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __add__(self, other: Any) -> Any: ...

        __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __pow__ = __mod__ = __add__
        __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __add__

    def __init__(self, *sizes: Any, device: Any = None) -> None:
        from ._creation import TensorType

        if type(self) is not Tensor:
            _native.give_up("a subclass of Tensor, which what is computed from it keeps, is not modelled")
        is_tensor = len(sizes) == 1 and isinstance(sizes[0], Tensor)
        made = aten.alias(sizes[0]) if is_tensor else TensorType(MODES.default_type)(*sizes, device=device)
        _native.rebind(self, made)
        if is_tensor:
            _native.attach([self], [sizes[0]], [], None)

    @staticmethod
    def _with_fields(results: Any, names: Any) -> Any:
        named = _Fields(results)
        for position in range(len(names)):
            _native.set_own(named, names[position], results[position])
        return named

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

    def __reversed__(self) -> Any:
        return self if self.ndim == 0 else self.flip(0)

    def __contains__(self, element: Any) -> Any:
        return (self == element).any().item()

    def item(self) -> Any:
        return _only_element(self, RuntimeError)

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(_only_element(self, ValueError))

    def __float__(self) -> float:
        return float(_only_element(self, ValueError))

    def __index__(self) -> Any:
        return _native.index(_only_element(self, TypeError))

    def __format__(self, spec: str) -> Any:
        if spec and self.ndim > 0:
            raise TypeError(f"the format '{spec}' needs a tensor without axes")
        return _native.unknown_text("the text of a tensor")

    def tolist(self) -> Any:
        return self.item() if self.ndim == 0 else [row.tolist() for row in self]

    def backward(
        self, gradient: Any = None, retain_graph: bool | None = None, create_graph: bool = False, inputs: Any = None
    ) -> None:
        from .autograd._passes import backward

        backward(self, [gradient], retain_graph, create_graph, inputs=inputs)

    def to(self, *args: Any, dtype: Any = None, device: Any = None, memory_format: Any = None, **flags: bool) -> Any:
        if flags or len(args) > 1:
            given = [argument for argument in args[1:] if _native.is_a(argument, (int, float, str))]
            if len(args) > 2 and _native.is_a(args[-1], type(None)):
                raise TypeError("to() takes a bool for non_blocking and copy, and got None")
            flags = bound("to", {"non_blocking": False, "copy": False}, given, flags)
            check_flags(**flags)
            if len(args) > 1 and _native.is_a(args[0], (int, float)) and _native.is_a(args[1], bool):
                _native.give_up("to() takes a number before a flag for a tensor, which is not modelled")
        return moved(self, *destination(args, device, dtype), memory_format, **flags)

    def type(self, dtype: Any = None, non_blocking: bool = False) -> Any:
        creation = _native.import_module("torch._creation")
        if dtype is None:
            return creation.type_name(self)
        if isinstance(dtype, _types.dtype):
            return self.to(dtype, non_blocking=non_blocking)
        named = "torch.Tensor" if dtype is Tensor else dtype
        kind = creation.type_named(named) if isinstance(named, str) else named
        if kind.is_cuda:
            return moved(self, None if self.is_cuda else place_on_gpu(None), kind.dtype)
        return moved(self, ON_CPU, kind.dtype)

    def type_as(self, other: Any) -> Any:
        return moved(self, _native.device_of(as_argument(other, "Tensor.type_as")), other.dtype)

    def cuda(self, device: Any = None, non_blocking: bool = False, memory_format: Any = None) -> Any:
        return moved(self, place_on_gpu(device), None, memory_format)

    def cpu(self, memory_format: Any = None) -> Any:
        return moved(self, ON_CPU, None, memory_format)

    def pin_memory(self) -> Any:
        if _native.holds(self.is_cuda):
            raise RuntimeError("only a tensor on the CPU can be pinned")
        return self

    def get_device(self) -> Any:
        return self.device.index if self.is_cuda else -1

    def _unchanged(self) -> Any:
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Any:
        check_flags(requires_grad=requires_grad)
        if requires_grad is True and not (self.dtype.is_floating_point or self.dtype.is_complex):
            raise RuntimeError(f"a tensor of type {self.dtype} cannot require gradients")
        if requires_grad is True:
            _native.check_may_require_gradient(self)
        else:
            _native.note_freezing(self)
        if requires_grad is False and not self.is_leaf:
            raise RuntimeError("only a leaf can be told to require no gradient; detach() this tensor instead")
        if requires_grad is not True or self.is_leaf is not False:
            self._requires_grad = requires_grad
        return self

    requires_grad = property(_native.requires_grad, requires_grad_)
    is_leaf = property(_native.is_leaf)

    @property
    def grad_fn(self) -> Any:
        return None if self.is_leaf else _Node()

    @property
    def grad(self) -> Any:
        if _native.may_have_happened(self._ODD_GRADIENTS):
            return _native.unmodelled("a gradient, after code that is not followed, retain_grad() or create_graph,")
        has_one = _native.has_gradient(self)
        if has_one is None or (MODES.has_unseen_gradients and self.requires_grad):
            has_one = _native.any_int(0, 1) == 1
        return aten.empty_like(self) if has_one else None

    @grad.setter
    def grad(self, gradient: Any) -> None:
        if gradient is not None and as_argument(gradient, "Tensor.grad").shape != self.shape:
            raise RuntimeError(f"the gradient has shape {[*gradient.shape]}, and the tensor {[*self.shape]}")
        if gradient is not None and gradient.device != self.device:
            raise RuntimeError(f"the gradient is on {gradient.device}, and the tensor on {self.device}")
        if gradient is not None and gradient.dtype is not self.dtype:
            raise RuntimeError(f"the gradient has type {gradient.dtype}, and the tensor {self.dtype}")
        _native.set_gradients([self], gradient is not None)

    def retain_grad(self) -> None:
        if not self.requires_grad:
            raise RuntimeError("a tensor that requires no gradient cannot retain one")
        if not self.is_leaf:
            _native.note_event(self._ODD_GRADIENTS)

    def detach_(self) -> Any:
        self._requires_grad = False
        return aten.detach_(self)

    def as_subclass(self, cls: Any) -> Any:
        from ._subclassing import as_subclass

        return as_subclass(self, cls)

    def copy_(self, other: Any, non_blocking: bool = False) -> Any:
        return aten.copy_(self, other, non_blocking)

    def nonzero(self, *, as_tuple: bool = False) -> Any:
        check_flags(as_tuple=as_tuple)
        return aten.nonzero_numpy(self) if as_tuple else aten.nonzero(self)

    def split(self, split_size: Any, dim: int = 0) -> Any:
        if _native.is_known(split_size) and _native.is_numpy(unboxed(split_size)):
            raise TypeError("split() needs an int of Python's or a list, and got one of NumPy's scalars")
        return aten.split(self, split_size, dim)

    def unflatten(self, dim: int, sizes: Any) -> Any:
        return aten.unflatten(self, dim, sizes)

    def unbind(self, dim: int = 0, *, axis: int | None = None) -> Any:
        dim = dim if axis is None else axis
        if _native.is_constant(self.size(dim)):
            return aten.unbind(self, dim)
        # An operator has a fixed number of results, and a comprehension need not.
        return tuple([self.select(dim, index) for index in range(self.size(dim))])

    def unique(
        self, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
    ) -> Any:
        from .functional._unique import unique

        return unique(self, sorted, return_inverse, return_counts, dim)

    def unique_consecutive(
        self, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
    ) -> Any:
        from .functional._unique import unique_consecutive

        return unique_consecutive(self, return_inverse, return_counts, dim)

    def norm(self, p: "float | str | None" = "fro", dim: Any = None, keepdim: bool = False, dtype: Any = None) -> Any:
        from .functional._norms import norm

        return norm(self, p, dim, keepdim, dtype=dtype)

    def stft(
        self,
        n_fft: int,
        hop_length: int | None = None,
        win_length: int | None = None,
        window: "Tensor | None" = None,
        center: bool = True,
        pad_mode: str = "reflect",
        normalized: bool = False,
        onesided: bool | None = None,
        return_complex: bool | None = None,
        align_to_window: bool | None = None,
    ) -> Any:
        from .functional._spectral import stft

        return stft(
            self,
            n_fft,
            hop_length,
            win_length,
            window,
            center,
            pad_mode,
            normalized,
            onesided,
            return_complex,
            align_to_window,
        )

    def lu(self, pivot: bool = True, get_infos: bool = False) -> Any:
        from .functional._factorizations import lu

        return lu(self, pivot, get_infos)

    def new(self, *args: Any, device: Any = None) -> Any:
        from ._creation import TensorType

        return TensorType(self.dtype).made(args, _native.device_of(self) if device is None else place_on(device))

    def new_tensor(self, data: Any, *, dtype: Any = None, device: Any = None, **options: Any) -> Any:
        from ._creation import tensor

        return tensor(data, dtype=dtype or self.dtype, device=self.device if device is None else device, **options)

    def numpy(self, *, force: bool = False) -> Any:
        check_flags(force=force)
        if not force and _native.device_of(self) > ON_CPU:
            raise TypeError(f"a tensor on {self.device} cannot become an array; call .cpu() first")
        if self.dtype is _types.bfloat16:
            raise TypeError("NumPy has no bfloat16")
        if not force and MODES.is_grad_enabled and self.requires_grad:
            raise RuntimeError("a tensor that requires a gradient cannot become an array; detach() it first")
        return _native.import_module("numpy._array").ndarray._over(self.detach().cpu() if force else self.detach())

    def contiguous(self, *, memory_format: Any = None) -> Any:
        is_unchanged = memory_format is None and not _native.may_be_strided(self)
        return self if is_unchanged else aten.contiguous(self, memory_format=memory_format)

    def is_contiguous(self, memory_format: Any = None) -> Any:
        if memory_format is _types.channels_last:
            return self.ndim == 4 and self.permute(0, 2, 3, 1).is_contiguous()
        if memory_format in (None, _types.contiguous_format):
            placement = _native.placement(self) if _native.may_be_strided(self) else ((), None, True)
            if placement is not None:
                return placement[2]
        return _native.any_int(0, 1) == 1

    def stride(self, dim: int | None = None) -> Any:
        self.size(dim)
        placement = _native.placement(self)
        if placement is None:
            return _native.unmodelled("the strides of this tensor")
        return placement[0] if dim is None else placement[0][dim]

    def storage_offset(self) -> Any:
        placement = _native.placement(self)
        if placement is None or placement[1] is None or self.numel() == 0:
            return _native.unmodelled("where this tensor begins in its storage")
        return placement[1]

    def element_size(self) -> Any:
        return self.dtype.itemsize

    def is_floating_point(self) -> Any:
        return self.dtype.is_floating_point

    def is_complex(self) -> Any:
        return self.dtype.is_complex

    ndimension, nelement = dim, numel
    share_memory_ = to_dense = _unchanged


MODES.convert, MODES.single_precision, MODES.default_type = aten.to, _types.float32, _types.float32


def _converter(target: Any) -> Any:
    return lambda self, *, memory_format=None: self.to(target, memory_format=memory_format)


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
    ("cfloat", _types.complex64),
    ("cdouble", _types.complex128),
):
    setattr(Tensor, _name, _converter(_dtype))


def _reflected(compute: Any) -> Any:
    def reflected(self: Any, other: Any) -> Any:
        other = unboxed(other)
        return compute(self, other) if isinstance(other, (Tensor, int, float)) else NotImplemented

    return reflected


# fmt: off
for _name, _operator in (
    ("add", "add"), ("radd", "add"), ("iadd", "add_"), ("sub", "sub"), ("isub", "sub_"), ("mul", "mul"),
    ("rmul", "mul"), ("imul", "mul_"), ("truediv", "div"), ("div", "div"), ("itruediv", "div_"),
    ("floordiv", "floor_divide"), ("ifloordiv", "floor_divide_"), ("mod", "remainder"), ("imod", "remainder_"),
    ("pow", "pow"), ("ipow", "pow_"), ("matmul", "matmul"), ("rand", "bitwise_and"), ("ror", "bitwise_or"),
    ("rxor", "bitwise_xor"), ("eq", "eq"), ("ne", "ne"), ("lt", "lt"), ("le", "le"), ("gt", "gt"), ("ge", "ge"),
    ("neg", "neg"), ("pos", "positive"), ("abs", "abs"), ("invert", "bitwise_not"),
):
    setattr(Tensor, f"__{_name}__", _native.operator("Tensor", _operator, True))
# fmt: on
for _name, _compute in (
    ("rsub", lambda self, other: aten.rsub(self, other)),
    ("rtruediv", lambda self, other: self.reciprocal() * other),
    ("rdiv", lambda self, other: self.reciprocal() * other),
    ("rfloordiv", lambda self, other: aten.floor_divide(other, self)),
    ("rmod", lambda self, other: aten.remainder(other, self)),
    ("rpow", lambda self, other: aten.pow(other, self)),
    ("rmatmul", lambda self, other: aten.matmul(other, self) if isinstance(other, Tensor) else NotImplemented),
    ("rlshift", lambda self, other: aten.bitwise_left_shift(other, self)),
    ("rrshift", lambda self, other: aten.bitwise_right_shift(other, self)),
):
    setattr(Tensor, f"__{_name}__", _reflected(_compute))


def as_argument(value: Any, name: str) -> Any:
    if _native.is_a(value, (int, float, list, tuple, str, type(None))):
        raise TypeError(f"torch.{name} needs a tensor, and got a value of type '{type(value).__name__}'")
    return value


def forget_values(target: Any) -> Any:
    """Writes values that are not followed into a tensor, as an optimizer does."""
    return _native.rebind(target, aten.write(target), True)
