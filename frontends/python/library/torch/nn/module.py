from typing import Any

import _native

from .. import _types
from .._tensor import Tensor, dtype_among


class Parameter(Tensor):
    def __init__(self, data: Any, requires_grad: bool = True) -> None:
        _native.rebind(self, data)
        self.requires_grad = requires_grad


class Module:
    """Children, parameters and buffers are ordinary attributes. `_kinds` says which is which, in PyTorch's order."""

    _unmodelled = (
        " _apply _backward_hooks _buffers _forward_hooks _forward_pre_hooks _get_name _load_from_state_dict _modules"
        " _parameters _version buffers compile extra_repr get_buffer get_parameter get_submodule load_state_dict"
        " named_buffers register_backward_hook register_forward_hook register_forward_pre_hook"
        " register_full_backward_hook register_load_state_dict_post_hook register_load_state_dict_pre_hook"
        " register_state_dict_post_hook register_state_dict_pre_hook set_submodule share_memory state_dict to_empty"
        " type _register_load_state_dict_pre_hook _register_state_dict_hook "
    )
    training = True
    _kinds: Any = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.forward(*args, **kwargs)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __init__(self) -> None:
        _native.set_own(self, "_kinds", {})

    def __setattr__(self, name: str, value: Any) -> None:
        kind = "module" if _native.is_a(value, Module) else "parameter" if _native.is_a(value, Parameter) else None
        if kind is not None:
            self._register(name, value, kind)
            return
        held = None if self._kinds is None else self._kinds.get(name)
        is_fit = not _native.is_known(value) or value is None or (held == "buffer" and _native.is_a(value, Tensor))
        if held is not None and not is_fit:
            raise TypeError(f"a {type(value).__name__} cannot replace the {held} '{name}'")
        _native.set_own(self, name, value)

    def __delattr__(self, name: str) -> None:
        self._kinds.pop(name, None)
        _native.delete_own(self, name)

    def _register(self, name: str, value: Any, kind: str) -> None:
        if self._kinds is None:
            raise AttributeError(f"cannot assign the {kind} '{name}' before Module.__init__() is called")
        self._kinds[name] = kind
        _native.set_own(self, name, value)

    def _register_new(self, name: str, value: Any, kind: str) -> None:
        if name in _native.own_attributes(self) and self._kinds.get(name) != kind:
            raise KeyError(f"attribute '{name}' already exists")
        self._register(name, value, kind)

    def add_module(self, name: str, module: Any) -> None:
        if _native.is_known(module) and module is not None and not isinstance(module, Module):
            raise TypeError(f"a {type(module).__name__} is not a Module")
        self._register_new(name, module, "module")

    register_module = add_module

    def register_parameter(self, name: str, param: Any) -> None:
        self._register_new(name, param, "parameter")

    def register_buffer(self, name: str, tensor: Any, persistent: bool = True) -> None:
        self._register_new(name, tensor, "buffer")

    def _slots(self, kind: str) -> Any:
        values = _native.own_attributes(self)
        return [(name, values[name]) for name, held in self._kinds.items() if held == kind]

    def _members(self, kind: str) -> Any:
        return [(name, value) for name, value in self._slots(kind) if not _native.is_a(value, type(None))]

    def named_children(self) -> Any:
        return iter(_without_repeats(self._members("module")))

    def children(self) -> Any:
        return iter([child for _, child in self.named_children()])

    def named_modules(self, *, prefix: str = "") -> Any:
        found = [(prefix, self)]
        for name, child in self._members("module"):
            found.extend(child.named_modules(prefix=f"{prefix}.{name}" if prefix else name))
        return iter(_without_repeats(found))

    def modules(self) -> Any:
        return iter([module for _, module in self.named_modules()])

    def named_parameters(self, *, recurse: bool = True) -> Any:
        owners = self.named_modules() if recurse else [("", self)]
        found = [
            (f"{path}.{name}" if path else name, value)
            for path, owner in owners
            for name, value in owner._members("parameter")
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
        dtype = dtype_among(args, dtype)
        for module in self.modules() if dtype is not None else ():
            for _, tensor in module._members("parameter") + module._members("buffer"):
                if tensor.is_floating_point():
                    _native.rebind(tensor, tensor.to(dtype))
        return self

    def _unchanged(self, *args: Any, **kwargs: Any) -> Any:
        return self

    cuda = cpu = zero_grad = _unchanged

    def requires_grad_(self, requires_grad: bool = True) -> Any:
        for parameter in self.parameters():
            parameter.requires_grad = requires_grad
        return self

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
