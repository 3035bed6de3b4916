"""`load_state_dict`. The module keeps its shapes, and its values become data."""

from collections import namedtuple
from collections.abc import Mapping
from typing import Any

import _native

from .._tensor import Tensor
from ._state import save
from .module import LOADING_HOOKS, Module

_IncompatibleKeys = namedtuple("_IncompatibleKeys", ["missing_keys", "unexpected_keys"])
_MOST_NAMED = 3


def _some(keys: list[str]) -> str:
    named = ", ".join([f"'{key}'" for key in keys[:_MOST_NAMED]])
    return named if len(keys) <= _MOST_NAMED else f"{named} and {len(keys) - _MOST_NAMED} more"


def _cause(missing: list[str], unexpected: list[str], state: Any) -> str:
    for longer, shorter, advice in (
        (unexpected, missing, "; each saved key starts with '{}', as from a wrapped model, so remove that"),
        (missing, unexpected, "; each key of the model starts with '{}', so load them into that part of it"),
    ):
        prefix = longer[0].partition(".")[0] + "." if longer else ""
        if shorter and longer and prefix + shorter[0] in longer:
            return advice.format(prefix)
    nested = [key for key in unexpected if _native.is_a(state[key], dict) and missing and missing[0] in state[key]]
    return f"; the weights are under the key '{nested[0]}'" if nested else ""


def _check_keys(module: Module, missing: list[str], unexpected: list[str], state: Any) -> None:
    faults = [f"they lack {_some(missing)}"] * bool(missing) + [f"it has no {_some(unexpected)}"] * bool(unexpected)
    if faults:
        cause = _cause(missing, unexpected, state)
        raise RuntimeError(f"the weights do not fit the {type(module).__name__}: {', and '.join(faults)}{cause}")


def _check_shape(module: Module, name: str, own: Tensor, saved: Any) -> None:
    if not isinstance(saved, Tensor):
        raise RuntimeError(f"the weights have a {type(saved).__name__} for '{name}', which must be a tensor")
    # Before PyTorch 0.4, a scalar had one axis.
    if own.shape == saved.shape or (own.ndim == 0 and saved.shape == (1,)):
        return
    is_head = own.ndim == saved.ndim and own.shape[1:] == saved.shape[1:]
    cause = f"; they were made for {saved.shape[0]} outputs, such as classes, and not {own.shape[0]}" if is_head else ""
    raise RuntimeError(
        f"the weights do not fit the {type(module).__name__}: '{name}' has shape {[*saved.shape]} in them, "
        f"and {[*own.shape]} in the model{cause}"
    )


def _compare(module: Module, state: Any, strict: bool, assign: bool) -> Any:
    for part in module._nn_known_modules():
        if _native.defines(type(part), "_load_from_state_dict") or _native.has_own(part, "_nn_awaits_input"):
            return _native.unmodelled(f"whether these weights fit a {type(part).__name__}")()
    own = save(module, None, "", True)
    if not isinstance(state, dict) and not isinstance(state, Mapping):
        raise TypeError(f"load_state_dict() needs a dict of weights, and gets a {type(state).__name__}")
    # A batch norm fills in the counter that old checkpoints lack.
    missing = [name for name in own if name not in state and not name.endswith("num_batches_tracked")]
    unexpected = [name for name in state if name not in own]
    if strict:
        _check_keys(module, missing, unexpected, state)
    for name, tensor in own.items():
        if name in state and not name.endswith("_extra_state"):
            _check_shape(module, name, tensor, state[name])
            if assign:
                _native.rebind(tensor, state[name].detach())
    return _IncompatibleKeys(missing, unexpected)


def fill_with_data(module: Module) -> None:
    for part in module._nn_known_modules():
        for name, tensor in part._nn_members("parameter") + part._nn_members("buffer"):
            is_data = tensor.is_floating_point() and _native.bounds(tensor) is None
            if name not in part._nn_transient and not is_data:
                _native.rebind(tensor, tensor.new_empty(tensor.shape))


def load(module: Module, state: Any, strict: bool, assign: bool) -> Any:
    fill_with_data(module)
    if LOADING_HOOKS:
        return _native.unmodelled("what a hook does as weights are loaded")(*LOADING_HOOKS)
    if _native.is_known(state):
        return _compare(module, state, strict, assign)
    if assign:
        return _native.unmodelled("the types and devices of weights that are assigned")(module)
    _native.assuming("the weights that are not here fit the model")
    return _native.unmodelled("the keys that loading weights passed over")
