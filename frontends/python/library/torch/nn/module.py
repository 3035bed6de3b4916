from typing import Any

import _native

from .. import _types
from .._tensor import Tensor


class Parameter(Tensor):
    def __init__(self, data: Any, requires_grad: bool = True) -> None:
        _native.rebind(self, data)
        self.requires_grad = requires_grad


class Module:
    """Children and parameters are ordinary attributes, found by their class."""

    _unmodelled = (
        " _apply _backward_hooks _buffers _forward_hooks _forward_pre_hooks _get_name _load_from_state_dict _modules"
        " _parameters _version buffers compile extra_repr get_buffer get_parameter get_submodule load_state_dict"
        " named_buffers register_backward_hook register_forward_hook register_forward_pre_hook"
        " register_full_backward_hook register_load_state_dict_post_hook register_load_state_dict_pre_hook"
        " register_state_dict_post_hook register_state_dict_pre_hook set_submodule share_memory state_dict to_empty"
        " type _register_load_state_dict_pre_hook _register_state_dict_hook "
    )
    training = True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.forward(*args, **kwargs)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def add_module(self, name: str, value: Any) -> None:
        setattr(self, name, value)

    register_module = register_parameter = add_module

    def _members(self, kind: Any) -> Any:
        return [(name, value) for name, value in _native.own_attributes(self).items() if _native.is_a(value, kind)]

    def named_children(self) -> Any:
        return iter(_without_repeats(self._members(Module)))

    def children(self) -> Any:
        return iter([child for _, child in self.named_children()])

    def named_modules(self, *, prefix: str = "") -> Any:
        found = [(prefix, self)]
        for name, child in self._members(Module):
            found.extend(child.named_modules(prefix=f"{prefix}.{name}" if prefix else name))
        return iter(_without_repeats(found))

    def modules(self) -> Any:
        return iter([module for _, module in self.named_modules()])

    def named_parameters(self, *, recurse: bool = True) -> Any:
        owners = self.named_modules() if recurse else [("", self)]
        found = [
            (f"{path}.{name}" if path else name, value)
            for path, owner in owners
            for name, value in owner._members(Parameter)
        ]
        return iter(_without_repeats(found))

    def parameters(self, recurse: bool = True) -> Any:
        return iter([parameter for _, parameter in self.named_parameters(recurse=recurse)])

    def apply(self, fn: Any) -> Any:
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Any:
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Any:
        return self.train(False)

    def to(self, *args: Any, dtype: Any = None, device: Any = None, non_blocking: bool = False) -> Any:
        for argument in args:
            dtype = (
                argument.dtype
                if isinstance(argument, Tensor)
                else argument
                if isinstance(argument, _types.dtype)
                else dtype
            )
        for module in self.modules() if dtype is not None else ():
            for name, tensor in module._members(Tensor):
                if tensor.is_floating_point() and (isinstance(tensor, Parameter) or name in module._buffer_names):
                    _native.rebind(tensor, tensor.to(dtype))
        return self

    def _unchanged(self, *args: Any, **kwargs: Any) -> Any:
        return self

    cuda = cpu = requires_grad_ = zero_grad = _unchanged
    _buffer_names: Any = ()

    def register_buffer(self, name: str, tensor: Any, persistent: bool = True) -> None:
        self._buffer_names += (name,)
        setattr(self, name, tensor)

    def half(self) -> Any:
        return self.to(_types.float16)

    def bfloat16(self) -> Any:
        return self.to(_types.bfloat16)

    def double(self) -> Any:
        return self.to(_types.float64)

    def float(self) -> Any:
        return self.to(_types.float32)


def _without_repeats(named: Any) -> Any:
    first: Any = {}
    for name, value in named:
        first.setdefault(id(value), (name, value))
    return [*first.values()]
