"""A module's tensors by their names: finding one, saving them all, and loading them."""

from collections import OrderedDict
from typing import Any

import _native

from .._tensor import Tensor
from .module import LOADING_HOOKS, Module, Parameter


def member(owner: Module, name: str, kind: str) -> Any:
    found = getattr(owner, name)
    if not (
        name in owner._buffers if kind == "buffer" else isinstance(found, Module if kind == "module" else Parameter)
    ):
        raise AttributeError(f"'{name}' of {type(owner).__name__} is no {kind}")
    return found


def save(module: Module, destination: Any, prefix: str, keep_vars: bool) -> Any:
    if _native.defines(type(module), "_save_to_state_dict"):
        _native.give_up("a module's own _save_to_state_dict is not modelled")
    for _, part in [("", _native.unfollowed_attribute(module)), *module._nn_slots("module")]:
        if not _native.is_known(part):
            return _native.unmodelled("the state of a module of which a part is unknown")
    state = OrderedDict() if destination is None else destination
    for name, tensor in module._nn_slots("parameter") + module._nn_slots("buffer"):
        if not _native.is_a(tensor, type(None)) and name not in module._nn_transient:
            state[prefix + name] = tensor if keep_vars else tensor.detach()
    if type(module).get_extra_state is not Module.get_extra_state:
        state[f"{prefix}_extra_state"] = module.get_extra_state()
    for name, child in module._nn_members("module"):
        inner = child.state_dict(destination=state, prefix=f"{prefix}{name}.", keep_vars=keep_vars)
        if not _native.is_known(inner):
            return inner
    return state


def _fits(module: Module, state: Any, strict: bool) -> bool:
    """True only if proved."""
    if any([_native.defines(type(part), "_load_from_state_dict") for part in module._nn_known_modules()]):
        return False
    own = save(module, None, "", True)
    if not _native.is_known(own) or not isinstance(state, dict) or (strict and set(own) != set(state)):
        return False
    pairs = [(tensor, state[name]) for name, tensor in own.items() if name in state]
    are_tensors = all([_native.is_a(tensor, Tensor) and _native.is_known(tensor) for pair in pairs for tensor in pair])
    return are_tensors and all([_native.holds(ours.shape == saved.shape) for ours, saved in pairs])


def load(module: Module, state: Any, strict: bool) -> Any:
    """The module keeps its shapes, and its values become data."""
    for part in module._nn_known_modules():
        for name, tensor in part._nn_members("parameter") + part._nn_members("buffer"):
            is_data = tensor.is_floating_point() and _native.bounds(tensor) is None
            if name not in part._nn_transient and not is_data:
                _native.rebind(tensor, tensor.new_empty(tensor.shape))
    if LOADING_HOOKS:
        _native.unmodelled("what a hook does as weights are loaded")(*LOADING_HOOKS)
    if not _native.is_known(state):
        _native.assuming("the weights that are loaded fit the model")
    elif not _fits(module, state, strict):
        return _native.unmodelled("whether these weights fit the module")()
    return _native.unmodelled("the keys that loading weights passed over")
