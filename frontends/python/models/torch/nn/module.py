from typing import Any

import _native

from .. import _types
from .._tensor import Tensor, dtype_among


class Parameter(Tensor):
    def __init__(self, data: Any = None, requires_grad: bool = True) -> None:
        data = Tensor() if _native.is_a(data, type(None)) else data
        if requires_grad and not (data.is_floating_point() or data.is_complex()):
            raise RuntimeError(f"only floats can have gradients, and this parameter is {data.dtype}")
        _native.rebind(self, data)
        self.requires_grad = requires_grad


class Module:
    """Children, parameters and buffers are ordinary attributes. `_nn_kinds` says which is which, in PyTorch's order.

    What the real class does not have starts with `_nn_`, so that no subclass replaces it by chance.
    """

    _unmodelled = (
        " _apply _backward_hooks _forward_hooks _forward_pre_hooks _load_from_state_dict _non_persistent_buffers_set"
        " _version set_submodule to_empty type "
    )
    training = True
    _nn_kinds: Any = None
    _nn_before: Any = ()
    _nn_after: Any = ()
    _nn_transient: Any = ()
    _modules = property(lambda self: _Slots(self, "module"))
    _parameters = property(lambda self: _Slots(self, "parameter"))
    _buffers = property(lambda self: _Slots(self, "buffer"))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._nn_before and not self._nn_after:
            return self.forward(*args, **kwargs)
        for handle in self._nn_before:
            changed = handle.hook(self, args)
            args = args if changed is None else changed if isinstance(changed, tuple) else (changed,)
        output = self.forward(*args, **kwargs)
        for handle in self._nn_after:
            changed = handle.hook(self, args, output)
            output = output if changed is None else changed
        return output

    def register_forward_pre_hook(self, hook: Any) -> Any:
        return _Handle(self, "_nn_before", hook)

    def register_forward_hook(self, hook: Any) -> Any:
        return _Handle(self, "_nn_after", hook)

    def _nn_register_idle_hook(self, hook: Any, **options: Any) -> Any:
        """For hooks of the backward pass and of loading, neither of which is followed."""
        return _Handle(self, "_nn_after", lambda *ignored: None)

    register_backward_hook = register_full_backward_hook = register_load_state_dict_post_hook = _nn_register_idle_hook
    register_load_state_dict_pre_hook = _register_load_state_dict_pre_hook = _nn_register_idle_hook

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __init__(self) -> None:
        _native.set_own(self, "_nn_kinds", {})

    def __setattr__(self, name: str, value: Any) -> None:
        if _native.is_a(value, Module):
            return self._nn_register(name, value, "module")
        if _native.is_a(value, Parameter):
            return self._nn_register(name, value, "parameter")
        if name in ("_modules", "_parameters", "_buffers"):
            _native.give_up(f"replacing {name} is not modelled")
        if self._nn_kinds and name in self._nn_kinds and _native.is_known(value) and value is not None:
            held = self._nn_kinds[name]
            if held != "buffer" or not _native.is_a(value, Tensor):
                raise TypeError(f"a {type(value).__name__} cannot replace the {held} '{name}'")
        return _native.set_own(self, name, value)

    def __getattr__(self, name: str) -> Any:
        """Subclasses ask `super()` here for their children, which the real class keeps elsewhere."""
        if self._nn_kinds is None or name not in self._nn_kinds:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return _native.own_attribute(self, name, None)

    def __delattr__(self, name: str) -> None:
        self._nn_kinds.pop(name, None)
        _native.delete_own(self, name)

    def _nn_vars(self) -> Any:
        from ._attributes import ModuleAttributes

        return ModuleAttributes(self)

    def _nn_register(self, name: str, value: Any, kind: str) -> None:
        if self._nn_kinds is None:
            raise AttributeError(f"cannot assign the {kind} '{name}' before Module.__init__() is called")
        if name == "type" or _native.defines(type(self), name):
            _native.give_up(f"the class has an attribute '{name}', which hides the {kind} of that name")
        self._nn_kinds[name] = kind
        _native.set_own(self, name, value)

    def _nn_register_new(self, name: str, value: Any, kind: str) -> None:
        if name == "" or "." in name:
            raise KeyError(f"the name of a {kind} cannot be empty or hold a dot, as '{name}' does")
        if (_native.has_own(self, name) or _native.defines(Module, name)) and self._nn_kinds.get(name) != kind:
            raise KeyError(f"attribute '{name}' already exists")
        self._nn_register(name, value, kind)

    def add_module(self, name: str, module: Any) -> None:
        if _native.is_known(module) and module is not None and not isinstance(module, Module):
            raise TypeError(f"a {type(module).__name__} is not a Module")
        self._nn_register_new(name, module, "module")

    register_module = add_module

    def register_parameter(self, name: str, param: Any) -> None:
        if _native.is_known(param) and param is not None and not isinstance(param, Parameter):
            raise TypeError(f"a {type(param).__name__} is not a Parameter")
        self._nn_register_new(name, param, "parameter")

    def register_buffer(self, name: str, tensor: Any, persistent: bool = True) -> None:
        if _native.is_known(tensor) and tensor is not None and not isinstance(tensor, Tensor):
            raise TypeError(f"a {type(tensor).__name__} cannot be a buffer")
        self._nn_register_new(name, tensor, "buffer")
        if not persistent:
            _native.set_own(self, "_nn_transient", (*self._nn_transient, name))

    def _nn_slots(self, kind: str) -> Any:
        kinds = self._nn_kinds
        return [(name, _native.own_attribute(self, name, None)) for name in kinds if kinds[name] == kind]

    def _nn_members(self, kind: str) -> Any:
        """Without those that are unknown, so that initialising the rest or changing its mode loses nothing."""
        return [slot for slot in self._nn_slots(kind) if _native.is_known(slot[1]) and slot[1] is not None]

    def named_children(self) -> Any:
        for value in _native.own_attributes(self).values():
            if not _native.is_known(value) and not _native.is_float(value):
                _native.give_up("an attribute that is unknown may be one of the module's children")
        return iter(_without_repeats(self._nn_members("module")))

    def children(self) -> Any:
        return iter([child for _, child in self.named_children()])

    def _nn_gather(self, path: str, found: Any) -> Any:
        """Pairs of a path and a module. An unknown one stands for any number of them, and has no id to be known by."""
        if id(self) in found:
            return found
        found[id(self)] = (path, self)
        stray = _native.unfollowed_attribute(self)
        for name, child in self._nn_slots("module") if _is_none(stray) else [("", stray), *self._nn_slots("module")]:
            if not _native.is_known(child):
                found[len(found)] = (path, child)
            elif child is not None:
                child._nn_gather(f"{path}.{name}" if path else name, found)
        return found

    def _nn_modules(self, prefix: str = "") -> Any:
        found = self._nn_gather(prefix, {})
        return [found[key] for key in found]

    def _nn_known_modules(self) -> Any:
        return [module for _, module in self._nn_modules() if _native.is_known(module)]

    def named_modules(self, *, prefix: str = "") -> Any:
        return _pairs(self._nn_modules(prefix))

    def modules(self) -> Any:
        return _values(self._nn_modules())

    def _nn_named(self, kind: str, prefix: str, recurse: bool) -> Any:
        found = []
        for path, owner in self._nn_modules(prefix) if recurse else [(prefix, self)]:
            for name, value in owner._nn_slots(kind) if _native.is_known(owner) else [("", owner)]:
                if not _is_none(value):
                    found.append((f"{path}.{name}" if path else name, value))
        stray = None if recurse else _native.unfollowed_attribute(self)
        return _without_repeats(found if _is_none(stray) else [*found, ("", stray)])

    def named_parameters(self, prefix: str = "", recurse: bool = True) -> Any:
        if any([_native.has_own(owner, "parametrizations") for owner in self._nn_known_modules()]):
            _native.give_up("the names of a parametrized module's parameters are not modelled")
        return _pairs(self._nn_named("parameter", prefix, recurse))

    def parameters(self, recurse: bool = True) -> Any:
        return _values(self._nn_named("parameter", "", recurse))

    def named_buffers(self, prefix: str = "", recurse: bool = True) -> Any:
        return _pairs(self._nn_named("buffer", prefix, recurse))

    def buffers(self, recurse: bool = True) -> Any:
        return _values(self._nn_named("buffer", "", recurse))

    def get_submodule(self, target: str) -> Any:
        found = self
        for name in target.split(".") if target else ():
            found = getattr(found, name)
        return found

    get_buffer = get_parameter = get_submodule

    def state_dict(self, *, prefix: str = "") -> Any:
        from collections import OrderedDict

        if _native.has_own(self, "parametrizations"):
            _native.give_up("the keys of a parametrized module are not modelled")
        for _, part in [("", _native.unfollowed_attribute(self)), *self._nn_slots("module")]:
            if not _native.is_known(part):
                return _native.unmodelled("the state of a module of which a part is unknown")
        slots = self._nn_slots("parameter") + self._nn_slots("buffer")
        tensors = [slot for slot in slots if not _is_none(slot[1])]
        state = OrderedDict(
            {prefix + name: value.detach() for name, value in tensors if name not in self._nn_transient}
        )
        for name, child in self._nn_members("module"):
            inner = child.state_dict(prefix=f"{prefix}{name}.")
            if not _native.is_known(inner):
                return inner
            state |= inner
        return state

    def load_state_dict(self, state_dict: Any, strict: bool = True) -> Any:
        """The module keeps its shapes."""
        for module in self._nn_known_modules():
            for name, buffer in module._nn_members("buffer"):
                if name not in module._nn_transient and not buffer.is_floating_point():
                    _native.rebind(buffer, buffer.new_empty(buffer.shape))
        if _native.is_known(state_dict):
            return _native.unmodelled("whether these weights fit the module")()
        _native.assuming("the weights that are loaded fit the model")
        return _native.unmodelled("the keys that loading weights passed over")

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> Any:
        return _native.unmodelled("the text of a module")

    def apply(self, fn: Any) -> Any:
        for _, child in _without_repeats(self._nn_members("module")):
            child.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Any:
        if _native.is_known(mode) and not isinstance(mode, bool):
            raise ValueError(f"train() needs a bool, and got a value of type '{type(mode).__name__}'")
        _native.set_own(self, "training", mode)
        for _, child in self._nn_members("module"):
            child.train(mode)
        return self

    def eval(self) -> Any:
        return self.train(False)

    def to(self, *args: Any, dtype: Any = None, device: Any = None, non_blocking: bool = False) -> Any:
        dtype = dtype_among(args, dtype)
        for module in self._nn_known_modules() if dtype is not None else ():
            for _, tensor in module._nn_members("parameter") + module._nn_members("buffer"):
                if tensor.is_floating_point():
                    _native.rebind(tensor, tensor.to(dtype))
        return self

    def _nn_unchanged(self, *args: Any, **kwargs: Any) -> Any:
        return self

    compile = cpu = cuda = share_memory = zero_grad = _nn_unchanged

    def requires_grad_(self, requires_grad: bool = True) -> Any:
        for module in self._nn_known_modules():
            for _, parameter in module._nn_members("parameter"):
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


class _Table:
    """Reads as a dict of what `_nn_entries` gives."""

    _unmodelled = " "
    _nn_entries: Any

    def __len__(self) -> int:
        return len(self._nn_entries())

    def __iter__(self) -> Any:
        return iter(self._nn_entries())

    def __getitem__(self, name: str) -> Any:
        return _native.item(self._nn_entries(), name)

    def keys(self) -> Any:
        return self._nn_entries().keys()

    def values(self) -> Any:
        return self._nn_entries().values()

    def items(self) -> Any:
        return self._nn_entries().items()


class _Slots(_Table):
    """`_modules`, `_parameters` or `_buffers`."""

    _stands_for = dict

    def __init__(self, owner: Module, kind: str) -> None:
        self._owner, self._nn_kind = owner, kind

    def _nn_entries(self) -> Any:
        return dict(self._owner._nn_slots(self._nn_kind))

    def __reversed__(self) -> Any:
        return reversed(self._nn_entries())

    def __setitem__(self, name: str, value: Any) -> None:
        self._owner._nn_register(name, value, self._nn_kind)

    def __delitem__(self, name: str) -> None:
        delattr(self._owner, name)

    def get(self, name: str, default: Any = None) -> Any:
        return self._nn_entries().get(name, default)


class _Handle:
    def __init__(self, owner: Module, stage: str, hook: Any) -> None:
        self._owner, self._stage, self.hook = owner, stage, hook
        _native.set_own(owner, stage, (*getattr(owner, stage), self))

    def remove(self) -> None:
        others = [handle for handle in getattr(self._owner, self._stage) if handle is not self]
        _native.set_own(self._owner, self._stage, tuple(others))


def _is_none(value: Any) -> bool:
    """False for an unknown value, without a gap."""
    return _native.is_a(value, type(None))


def _pairs(named: Any) -> Any:
    return _native.iter_outline([pair if _native.is_known(pair[1]) else pair[1] for pair in named])


def _values(named: Any) -> Any:
    return _native.iter_outline([pair[1] for pair in named])


def _without_repeats(named: Any) -> Any:
    first: Any = {}
    for pair in named:
        if not _native.is_known(pair[1]):
            first[len(first)] = pair
        elif id(pair[1]) not in first:
            first[id(pair[1])] = pair
    return [first[key] for key in first]
