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
        " _apply _backward_hooks _forward_hooks _forward_pre_hooks _load_from_state_dict _non_persistent_buffers_set"
        " _version set_submodule to_empty type "
    )
    training = True
    _kinds: Any = None
    _before: Any = ()
    _after: Any = ()
    _transient: Any = ()
    _modules = property(lambda self: _Slots(self, "module"))
    _parameters = property(lambda self: _Slots(self, "parameter"))
    _buffers = property(lambda self: _Slots(self, "buffer"))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._before and not self._after:
            return self.forward(*args, **kwargs)
        for handle in self._before:
            changed = handle.hook(self, args)
            args = args if changed is None else changed if isinstance(changed, tuple) else (changed,)
        output = self.forward(*args, **kwargs)
        for handle in self._after:
            changed = handle.hook(self, args, output)
            output = output if changed is None else changed
        return output

    def register_forward_pre_hook(self, hook: Any) -> Any:
        return _Handle(self, "_before", hook)

    def register_forward_hook(self, hook: Any) -> Any:
        return _Handle(self, "_after", hook)

    def _register_idle_hook(self, hook: Any, **options: Any) -> Any:
        """For hooks of the backward pass and of loading, neither of which is followed."""
        return _Handle(self, "_after", lambda *ignored: None)

    register_backward_hook = register_full_backward_hook = register_load_state_dict_post_hook = _register_idle_hook
    register_load_state_dict_pre_hook = _register_load_state_dict_pre_hook = _register_idle_hook

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __init__(self) -> None:
        _native.set_own(self, "_kinds", {})

    def __setattr__(self, name: str, value: Any) -> None:
        if _native.is_a(value, Module):
            return self._register(name, value, "module")
        if _native.is_a(value, Parameter):
            return self._register(name, value, "parameter")
        if self._kinds and name in self._kinds and _native.is_known(value) and value is not None:
            held = self._kinds[name]
            if held != "buffer" or not _native.is_a(value, Tensor):
                raise TypeError(f"a {type(value).__name__} cannot replace the {held} '{name}'")
        return _native.set_own(self, name, value)

    def __getattr__(self, name: str) -> Any:
        """Subclasses ask `super()` here for their children, which the real class keeps elsewhere."""
        if self._kinds is None or name not in self._kinds:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return vars(self)[name]

    def __delattr__(self, name: str) -> None:
        self._kinds.pop(name, None)
        _native.delete_own(self, name)

    def _register(self, name: str, value: Any, kind: str) -> None:
        if self._kinds is None:
            raise AttributeError(f"cannot assign the {kind} '{name}' before Module.__init__() is called")
        self._kinds[name] = kind
        _native.set_own(self, name, value)

    def _register_new(self, name: str, value: Any, kind: str) -> None:
        if _native.has_own(self, name) and self._kinds.get(name) != kind:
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
        if not persistent:
            _native.set_own(self, "_transient", (*self._transient, name))

    def _slots(self, kind: str) -> Any:
        kinds = self._kinds
        return [(name, _native.own_attribute(self, name, None)) for name in kinds if kinds[name] == kind]

    def _members(self, kind: str) -> Any:
        """Without those that are unknown, so that initialising the rest or changing its mode loses nothing."""
        return [slot for slot in self._slots(kind) if _native.is_known(slot[1]) and slot[1] is not None]

    def named_children(self) -> Any:
        for value in _native.own_attributes(self).values():
            if not _native.is_known(value) and not _native.is_float(value):
                _native.give_up("an attribute that is unknown may be one of the module's children")
        return iter(_without_repeats(self._members("module")))

    def children(self) -> Any:
        return iter([child for _, child in self.named_children()])

    def _gather(self, path: str, found: Any) -> Any:
        if id(self) not in found:
            found[id(self)] = (path, self)
            for name, child in self._members("module"):
                child._gather(f"{path}.{name}" if path else name, found)
        return found

    def named_modules(self, *, prefix: str = "") -> Any:
        found = self._gather(prefix, {})
        return iter([found[key] for key in found])

    def modules(self) -> Any:
        return iter([module for _, module in self.named_modules()])

    def _named(self, kind: str, prefix: str, recurse: bool) -> Any:
        owners = self.named_modules(prefix=prefix) if recurse else [(prefix, self)]
        found = [
            (f"{path}.{name}" if path else name, value)
            for path, owner in owners
            for name, value in owner._members(kind)
        ]
        return iter(_without_repeats(found))

    def named_parameters(self, prefix: str = "", recurse: bool = True) -> Any:
        return self._named("parameter", prefix, recurse)

    def parameters(self, recurse: bool = True) -> Any:
        return iter([parameter for _, parameter in self._named("parameter", "", recurse)])

    def named_buffers(self, prefix: str = "", recurse: bool = True) -> Any:
        return self._named("buffer", prefix, recurse)

    def buffers(self, recurse: bool = True) -> Any:
        return iter([buffer for _, buffer in self._named("buffer", "", recurse)])

    def get_submodule(self, target: str) -> Any:
        found = self
        for name in target.split(".") if target else ():
            found = getattr(found, name)
        return found

    get_buffer = get_parameter = get_submodule

    def state_dict(self, *, prefix: str = "") -> Any:
        tensors = self._members("parameter") + self._members("buffer")
        state = {prefix + name: tensor.detach() for name, tensor in tensors if name not in self._transient}
        for name, child in self._members("module"):
            state |= child.state_dict(prefix=f"{prefix}{name}.")
        return state

    def load_state_dict(self, state_dict: Any, strict: bool = True) -> Any:
        """It may fail, but the module keeps its shapes."""
        return _native.unmodelled("whether the weights fit the module")()

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> Any:
        return _native.unmodelled("the text of a module")

    def apply(self, fn: Any) -> Any:
        for _, child in _without_repeats(self._members("module")):
            child.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Any:
        _native.set_own(self, "training", mode)
        for _, child in self._members("module"):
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

    compile = cpu = cuda = share_memory = zero_grad = _unchanged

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


class _Slots:
    """`_modules`, `_parameters` or `_buffers`."""

    def __init__(self, owner: Module, kind: str) -> None:
        self._owner, self._kind = owner, kind

    def _entries(self) -> Any:
        return dict(self._owner._slots(self._kind))

    def __len__(self) -> int:
        return len(self._entries())

    def __iter__(self) -> Any:
        return iter(self._entries())

    def __getitem__(self, name: str) -> Any:
        return _native.item(self._entries(), name)

    def __setitem__(self, name: str, value: Any) -> None:
        self._owner._register(name, value, self._kind)

    def __delitem__(self, name: str) -> None:
        delattr(self._owner, name)

    def get(self, name: str, default: Any = None) -> Any:
        return self._entries().get(name, default)

    def keys(self) -> Any:
        return self._entries().keys()

    def values(self) -> Any:
        return self._entries().values()

    def items(self) -> Any:
        return self._entries().items()


class _Handle:
    def __init__(self, owner: Module, stage: str, hook: Any) -> None:
        self._owner, self._stage, self.hook = owner, stage, hook
        _native.set_own(owner, stage, (*getattr(owner, stage), self))

    def remove(self) -> None:
        others = [handle for handle in getattr(self._owner, self._stage) if handle is not self]
        _native.set_own(self._owner, self._stage, tuple(others))


def _without_repeats(named: Any) -> Any:
    first: Any = {}
    for pair in named:
        if id(pair[1]) not in first:
            first[id(pair[1])] = pair
    return [first[key] for key in first]
