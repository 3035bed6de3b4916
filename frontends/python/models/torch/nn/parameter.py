"""The tensors that a module registers by their class."""

from typing import TYPE_CHECKING, Any

import _native

from .._devices import device_numbered, place_on
from .._modes import MODES
from .._operators import aten
from .._tensor import Tensor
from .module import Parameter as Parameter

if TYPE_CHECKING:
    from .common_types import _size_any_t


class Buffer(Tensor):
    _is_buffer = True

    def __init__(self, data: Tensor | None = None, *, persistent: bool = True) -> None:
        _native.rebind(self, Tensor() if data is None else data.detach())
        self.persistent = persistent


class UninitializedTensorMixin:
    """A tensor without a value, which no operator takes, until `materialize` gives it one."""

    cls_to_become: type
    dtype: Any = None

    @property
    def shape(self) -> Any:
        raise RuntimeError("a lazy module's tensors have no shape before its first call")

    def numel(self) -> int:
        raise ValueError("a lazy module's tensors have no size before its first call")

    def _nn_convert(self, convert: Any) -> None:
        sample = convert(aten.empty((0,), dtype=self.dtype, device=device_numbered(_native.device_of(self))))
        self.dtype = sample.dtype
        _native.put_on(self, _native.device_of(sample))

    def materialize(self, shape: "_size_any_t", device: Any = None, dtype: Any = None) -> None:
        made = aten.empty(shape, dtype=dtype or self.dtype, device=device or device_numbered(_native.device_of(self)))
        _native.rebind(self, _native.initialised(made))
        del self.dtype
        _native.set_class(self, self.cls_to_become)


class UninitializedParameter(UninitializedTensorMixin, Parameter):
    cls_to_become = Parameter

    def __init__(self, requires_grad: bool = True, device: Any = None, dtype: Any = None) -> None:
        _native.put_on(self, place_on(device))
        self._requires_grad, self.dtype = requires_grad, dtype or MODES.default_type


class UninitializedBuffer(UninitializedTensorMixin, Tensor):
    cls_to_become = Tensor
    _is_buffer = True

    def __init__(
        self, requires_grad: bool = False, device: Any = None, dtype: Any = None, persistent: bool = True
    ) -> None:
        _native.put_on(self, place_on(device))
        self._requires_grad, self.dtype, self.persistent = requires_grad, dtype or MODES.default_type, persistent


def is_lazy(param: object) -> bool:
    return isinstance(param, UninitializedTensorMixin)
