"""Calls the user's hooks. A hook that does nothing is passed over, which keeps a step cheap."""

from typing import Any

import _native

from ..._subclasses import ignore

# The kinds of parameters.
_ORDINARY, _REST = 1, 3

_STEPS = ("training_step", "validation_step", "test_step", "predict_step")


def has_hook(owner: Any, name: str) -> bool:
    return _native.has_own(owner, name) or getattr(type(owner), name) is not ignore


def call_module(trainer: Any, name: str, *args: Any, **kwargs: Any) -> Any:
    module = trainer.lightning_module
    if not has_hook(module, name) or getattr(module, name) is None:
        return None
    outer, trainer._nn_hook = trainer._nn_hook, name
    if name in _STEPS:
        result = trainer.strategy._nn_step(name, getattr(module, name), *args)
    else:
        result = _native.call_for_user(getattr(module, name), *args, **kwargs)
    trainer._nn_hook = outer
    return result


def call_callbacks(trainer: Any, callbacks: list[Any], name: str, *args: Any, **kwargs: Any) -> None:
    for callback in callbacks:
        if has_hook(callback, name):
            outer, trainer._nn_hook = trainer._nn_hook, name
            _native.call_for_user(getattr(callback, name), trainer, trainer.lightning_module, *args, **kwargs)
            trainer._nn_hook = outer


def announce(trainer: Any, name: str, *args: Any, **kwargs: Any) -> Any:
    """To the callbacks, and then to the module, whose answer it gives."""
    call_callbacks(trainer, trainer.callbacks, name, *args, **kwargs)
    return call_module(trainer, name, *args, **kwargs)


def _parameters_of(hook: Any) -> list[Any]:
    function = hook.__func__ if _native.is_method(hook) else hook
    function = _native.own_attribute(function, "__wrapped__", function)
    return [("self", _ORDINARY), ("args", _REST)] if _native.is_modelled(function) else _native.parameters(function)


def positional_parameters(hook: Any) -> tuple[list[str], bool]:
    """Their names after the first, and whether it takes any number more."""
    parameters = _parameters_of(hook)
    return [row[0] for row in parameters if row[1] <= _ORDINARY][1:], any([row[1] == _REST for row in parameters])


def takes_batch_index(step: Any) -> bool:
    names, takes_any = positional_parameters(step)
    if "dataloader_iter" in names:
        _native.give_up("a step that takes dataloader_iter is not modelled")
    return takes_any or len(names) >= 2 or "batch_idx" in names


def check_loader_index(module: Any, name: str, is_passed: bool) -> None:
    hook = getattr(module, name)
    names, takes_any = positional_parameters(hook)
    if is_passed and not takes_any and "dataloader_idx" not in names:
        raise RuntimeError(f"there are several loaders, so {name} needs a parameter dataloader_idx")
    if not is_passed and any([row[0] == "dataloader_idx" and len(row) == 2 for row in _parameters_of(hook)]):
        raise RuntimeError(f"there is only one loader, so the dataloader_idx of {name} needs a default")
