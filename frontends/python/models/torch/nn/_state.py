"""A module's tensors by their names: finding one, and saving them all."""

from collections import OrderedDict
from typing import Any

import _native

from .module import Module, Parameter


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
