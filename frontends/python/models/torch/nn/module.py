from typing import Any

import _native

from .. import _types
from .._devices import ON_CPU, ON_META, place_on_gpu
from .._operators import aten
from .._tensor import BACKWARD_HOOKS, Tensor, destination

LOADING_HOOKS: list[Any] = []


class Parameter(Tensor):
    _real_module = "torch.nn.parameter"

    def __init__(self, data: Any = None, requires_grad: bool = True) -> None:
        data = Tensor() if _native.is_a(data, type(None)) else data
        if requires_grad and not (data.is_floating_point() or data.is_complex()):
            raise RuntimeError(f"only floats can have gradients, and this parameter is {data.dtype}")
        _native.rebind(self, data)
        if requires_grad is True:
            _native.check_may_require_gradient(self)
        self._requires_grad = requires_grad


class Module:
    """Children, parameters and buffers are ordinary attributes. `_nn_kinds` says which is which, in PyTorch's order.

    What the real class does not have starts with `_nn_`, so that no subclass replaces it by chance.
    """

    _unmodelled = (
        " T_destination __constants__ __setstate__ _backward_hooks _backward_pre_hooks _call_impl _compiled_call_impl"
        " _forward_hooks _forward_hooks_always_called _forward_hooks_with_kwargs"
        " _forward_pre_hooks_with_kwargs _get_backward_hooks _get_backward_pre_hooks _is_full_backward_hook"
        " _load_from_state_dict _load_state_dict_post_hooks _load_state_dict_pre_hooks"
        " _maybe_warn_non_full_backward_hook _named_members _non_persistent_buffers_set _register_state_dict_hook"
        " _replicate_for_data_parallel _save_to_state_dict _slow_forward _state_dict_hooks _state_dict_pre_hooks"
        " _version _wrapped_call_impl ipu mtia register_state_dict_post_hook register_state_dict_pre_hook xpu "
    )
    _annotated = (
        "dump_patches _version training _parameters _buffers _non_persistent_buffers_set _backward_pre_hooks"
        " _backward_hooks _is_full_backward_hook _forward_hooks _forward_hooks_with_kwargs _forward_hooks_always_called"
        " _forward_pre_hooks _forward_pre_hooks_with_kwargs _state_dict_hooks _load_state_dict_pre_hooks"
        " _state_dict_pre_hooks _load_state_dict_post_hooks _modules call_super_init _compiled_call_impl"
        " forward __call__"
    )
    training = True
    call_super_init = dump_patches = False
    _nn_kinds: Any = None
    _nn_before: Any = ()
    _nn_after: Any = ()
    _nn_transient: Any = ()
    _modules = property(lambda self: _attributes().Slots(self, "module"))
    _parameters = property(lambda self: _attributes().Slots(self, "parameter"))
    _forward_pre_hooks = property(lambda self: _attributes().PreHooks(self))
    _buffers = property(lambda self: _attributes().Slots(self, "buffer"))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._nn_before and not self._nn_after:
            return self.forward(*args, **kwargs)
        for handle in self._nn_before:
            args, kwargs = handle._nn_change_arguments(self, args, kwargs)
        output = self.forward(*args, **kwargs)
        for handle in self._nn_after:
            output = handle._nn_change_output(self, args, kwargs, output)
        return output

    def register_forward_pre_hook(self, hook: Any, *, prepend: bool = False, with_kwargs: bool = False) -> Any:
        return _hook(self, "_nn_before", hook, prepend, with_kwargs)

    def register_forward_hook(
        self, hook: Any, *, prepend: bool = False, with_kwargs: bool = False, always_call: bool = False
    ) -> Any:
        if always_call:
            _native.give_up("a hook that is called after an exception too is not modelled")
        return _hook(self, "_nn_after", hook, prepend, with_kwargs)

    def register_full_backward_hook(self, hook: Any, prepend: bool = False) -> Any:
        return _unfollowed_hook(self, hook, BACKWARD_HOOKS)

    def register_backward_hook(self, hook: Any) -> Any:
        return _unfollowed_hook(self, hook, BACKWARD_HOOKS)

    def _register_load_state_dict_pre_hook(self, hook: Any, with_module: bool = False) -> Any:
        return _unfollowed_hook(self, hook, LOADING_HOOKS)

    def register_load_state_dict_pre_hook(self, hook: Any) -> Any:
        return _unfollowed_hook(self, hook, LOADING_HOOKS)

    register_full_backward_pre_hook = register_full_backward_hook
    register_load_state_dict_post_hook = register_load_state_dict_pre_hook

    def forward(self, *input: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _native.set_own(self, "_nn_kinds", {})
        if self.call_super_init:
            super().__init__(*args, **kwargs)
        elif args or kwargs:
            raise TypeError(f"{type(self).__name__} passes arguments to Module.__init__(), which takes none")

    def __setattr__(self, name: str, value: Any) -> None:
        if _native.is_a(value, Module):
            return self._nn_register(name, value, "module")
        if _native.is_a(value, Tensor):
            if _native.is_a(value, Parameter):
                return self._nn_register(name, value, "parameter")
            if _native.defines(type(value), "_is_buffer"):
                return self.register_buffer(name, value, value.persistent)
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
        return _attributes().ModuleAttributes(self)

    def _nn_register(self, name: str, value: Any, kind: str) -> None:
        if self._nn_kinds is None:
            raise AttributeError(f"cannot assign the {kind} '{name}' before Module.__init__() is called")
        if _native.defines(type(self), name):
            _native.give_up(f"the class has an attribute '{name}', which hides the {kind} of that name")
        self._nn_kinds[name] = kind
        _native.set_own(self, name, value)

    def _nn_register_new(self, name: str, value: Any, kind: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"the name of a {kind} must be a string, and is of type '{type(name).__name__}'")
        if name == "" or "." in name:
            raise KeyError(f"the name of a {kind} cannot be empty or hold a dot, as '{name}' does")
        is_taken = _native.has_own(self, name) or _native.defines(Module, name)
        if is_taken and self._nn_kinds is not None and self._nn_kinds.get(name) != kind:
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
        if not persistent or self._nn_transient:
            others = [other for other in self._nn_transient if other != name]
            _native.set_own(self, "_nn_transient", tuple(others if persistent else [*others, name]))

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

    def _nn_gather(self, path: str, found: Any, repeats: bool) -> Any:
        """Pairs of a path and a module. An unknown one stands for any number of them, and has no id to be known by."""
        key = len(found) if repeats else id(self)
        if key in found:
            return found
        found[key] = (path, self)
        stray = _native.unfollowed_attribute(self)
        for name, child in self._nn_slots("module") if _is_none(stray) else [("", stray), *self._nn_slots("module")]:
            if not _native.is_known(child):
                found[len(found)] = (path, child)
            elif child is not None:
                child._nn_gather(f"{path}.{name}" if path else name, found, repeats)
        return found

    def _nn_modules(self, prefix: str = "", repeats: bool = False) -> Any:
        found = self._nn_gather(prefix, {}, repeats)
        return [found[key] for key in found]

    def _nn_known_modules(self) -> Any:
        return [module for _, module in self._nn_modules() if _native.is_known(module)]

    def named_modules(self, memo: Any = None, prefix: str = "", remove_duplicate: bool = True) -> Any:
        if memo is not None:
            _native.give_up("named_modules() with a memo is not modelled")
        return _pairs(self._nn_modules(prefix, not remove_duplicate))

    def modules(self) -> Any:
        return _values(self._nn_modules())

    def _nn_named(self, kind: str, prefix: str, recurse: bool, repeats: bool = False) -> Any:
        found = []
        for path, owner in self._nn_modules(prefix, repeats) if recurse else [(prefix, self)]:
            for name, value in owner._nn_slots(kind) if _native.is_known(owner) else [("", owner)]:
                if not _is_none(value):
                    found.append((f"{path}.{name}" if path else name, value))
        stray = None if recurse else _native.unfollowed_attribute(self)
        found = found if _is_none(stray) else [*found, ("", stray)]
        return found if repeats else _without_repeats(found)

    def named_parameters(self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True) -> Any:
        return _pairs(self._nn_named("parameter", prefix, recurse, not remove_duplicate))

    def parameters(self, recurse: bool = True) -> Any:
        return _values(self._nn_named("parameter", "", recurse))

    def named_buffers(self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True) -> Any:
        return _pairs(self._nn_named("buffer", prefix, recurse, not remove_duplicate))

    def buffers(self, recurse: bool = True) -> Any:
        return _values(self._nn_named("buffer", "", recurse))

    def get_submodule(self, target: str) -> Any:
        found = self
        for name in target.split(".") if target else ():
            found = _state().member(found, name, "module")
        return found

    def get_parameter(self, target: str) -> Any:
        path, _, name = target.rpartition(".")
        return _state().member(self.get_submodule(path), name, "parameter")

    def get_buffer(self, target: str) -> Any:
        path, _, name = target.rpartition(".")
        return _state().member(self.get_submodule(path), name, "buffer")

    def set_submodule(self, target: str, module: Any, strict: bool = False) -> None:
        if target == "" or not isinstance(module, Module):
            raise ValueError("set_submodule() needs a name and a Module")
        path, _, name = target.rpartition(".")
        parent = self.get_submodule(path)
        if strict or hasattr(parent, name):
            _state().member(parent, name, "module")
        setattr(parent, name, module)

    def get_extra_state(self) -> Any:
        raise RuntimeError(f"{type(self).__name__} has no extra state")

    def set_extra_state(self, state: Any) -> None:
        raise RuntimeError(f"{type(self).__name__} has no extra state")

    def state_dict(self, *args: Any, destination: Any = None, prefix: str = "", keep_vars: bool = False) -> Any:
        return _state().save(self, *args, *(destination, prefix, keep_vars)[len(args) :])

    def load_state_dict(self, state_dict: Any, strict: bool = True, assign: bool = False) -> Any:
        return _native.import_module("torch.nn._loading").load(self, state_dict, strict, assign)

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

    def _apply(self, fn: Any, recurse: bool = True) -> Any:
        for _, child in _without_repeats(self._nn_members("module")) if recurse else ():
            child._apply(fn)
        for _, parameter in self._nn_members("parameter"):
            if _native.defines(type(parameter), "materialize"):
                parameter._nn_convert(fn)
            elif (changed := fn(parameter)) is not parameter:
                _native.rebind(parameter, changed)
        for name, buffer in self._nn_members("buffer"):
            if _native.defines(type(buffer), "materialize"):
                buffer._nn_convert(fn)
            else:
                _native.set_own(self, name, fn(buffer))
        return self

    def to(self, *args: Any, **kwargs: Any) -> Any:
        for name in kwargs:
            if name not in ("device", "dtype", "non_blocking", "memory_format"):
                _native.give_up(f"moving a module with the option {name} is not modelled")
        number, dtype = destination(args, kwargs.get("device"), kwargs.get("dtype"))
        memory_format = kwargs.get("memory_format")
        if dtype is not None and not (dtype.is_floating_point or dtype.is_complex):
            raise TypeError(f"a module can only be converted to floats, and not to {dtype}")

        def converted(tensor: Any) -> Any:
            if dtype is not None and tensor.is_floating_point():
                tensor = tensor.to(dtype)
            if memory_format is not None and tensor.ndim in (4, 5):
                tensor = tensor.to(memory_format=memory_format)
            return tensor if number is None else _seen_on(tensor, number)

        return self._apply(converted)

    def to_empty(self, *, device: Any, recurse: bool = True) -> Any:
        return self._apply(lambda tensor: aten.empty_like(tensor, device=device), recurse)

    def type(self, dst_type: Any) -> Any:
        return self._apply(lambda tensor: tensor.type(dst_type))

    def share_memory(self) -> Any:
        return self

    def cpu(self) -> Any:
        return self._apply(lambda tensor: _seen_on(tensor, ON_CPU))

    def cuda(self, device: Any = None) -> Any:
        number = place_on_gpu(device)
        return self._apply(lambda tensor: _seen_on(tensor, number))

    def compile(self, *args: Any, **kwargs: Any) -> None:
        pass

    def zero_grad(self, set_to_none: bool = True) -> None:
        for module in self._nn_known_modules() if set_to_none else ():
            _native.set_gradients([parameter for _, parameter in module._nn_members("parameter")], False)

    def requires_grad_(self, requires_grad: bool = True) -> Any:
        for module in self._nn_known_modules():
            for _, parameter in module._nn_members("parameter"):
                parameter.requires_grad_(requires_grad)
        return self

    def half(self) -> Any:
        return Module.to(self, _types.float16)

    def bfloat16(self) -> Any:
        return Module.to(self, _types.bfloat16)

    def double(self) -> Any:
        return Module.to(self, _types.float64)

    def float(self) -> Any:
        return Module.to(self, _types.float32)


def _seen_on(tensor: Any, number: int) -> Any:
    own = _native.device_of(tensor)
    if _native.holds(own == number):
        return tensor
    if _native.holds(own == ON_META):
        raise NotImplementedError("a module on the meta device has no data to move; use to_empty()")
    return _native.seen_on(tensor, number)


def _attributes() -> Any:
    return _native.import_module("torch.nn._attributes")


def _state() -> Any:
    return _native.import_module("torch.nn._state")


def _unfollowed_hook(module: Module, hook: Any, hooks: list[Any]) -> Any:
    """It is never called. What it can reach becomes unknown where it would have run."""
    hooks.append(hook)
    return _hook(module, "_nn_after", lambda *ignored: None)


def _hook(owner: Module, stage: str, hook: Any, prepend: bool = False, with_kwargs: bool = False) -> Any:
    from ..utils.hooks import RemovableHandle

    return RemovableHandle._nn_register(owner, stage, hook, prepend, with_kwargs)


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
