"""Reading checkpoints. One that the program has not written is unknown, and is assumed to fit."""

from typing import Any

import _native
import torch

from ..._release import SERIES


def read(path: Any, weights_only: bool | None) -> Any:
    if weights_only is None and SERIES is not None and SERIES < (2, 6):
        weights_only = False
    if weights_only is None and SERIES is None:
        _native.guess("only Lightning 2.6 and later load with weights_only, and none is installed")
    if _native.is_a(path, str) and "://" in path:
        return _native.unmodelled("the content of a checkpoint")
    return _native.call_for_user(torch.load, path, weights_only=weights_only)


def restore_module(module: Any, checkpoint: Any, strict: bool) -> None:
    _native.call_for_user(module.on_load_checkpoint, checkpoint)
    _native.call_for_user(
        module.load_state_dict, checkpoint["state_dict"] if _native.is_known(checkpoint) else checkpoint, strict=strict
    )


def _saved_arguments(cls: Any, checkpoint: Any, names: list[str], given: dict[str, Any]) -> dict[str, Any]:
    if not _native.is_known(checkpoint):
        return {name: _native.unmodelled(f"the hyperparameter '{name}' in a checkpoint") for name in names}
    saved = {**checkpoint.get(cls.CHECKPOINT_HYPER_PARAMS_KEY, {}), **given}
    if saved.pop("_instantiator", None) and any([isinstance(value, (dict, list)) for value in saved.values()]):
        _native.give_up("making a module from the nested settings that LightningCLI has saved is not modelled")
    saved = checkpoint.get(cls.CHECKPOINT_HYPER_PARAMS_TYPE, dict)(saved)
    whole = checkpoint.get(cls.CHECKPOINT_HYPER_PARAMS_NAME)
    return {whole: saved} if whole in names else dict(saved)


def load_from_checkpoint(
    cls: Any,
    checkpoint_path: Any,
    map_location: Any = None,
    hparams_file: Any = None,
    strict: bool | None = None,
    weights_only: bool | None = None,
    **kwargs: Any,
) -> Any:
    if hparams_file is not None:
        _native.give_up("a checkpoint's hparams_file is not modelled")
    checkpoint = read(checkpoint_path, weights_only)
    names, takes_any = [], False
    if not _native.is_modelled(cls.__init__):
        spec = _native.import_module("inspect").getfullargspec(cls.__init__)
        names, takes_any = spec.args[1:] + spec.kwonlyargs, spec.varkw is not None
    if takes_any and not _native.is_known(checkpoint):
        _native.give_up(f"which keywords a checkpoint holds for {cls.__name__} is not known")
    arguments = {**_saved_arguments(cls, checkpoint, names, kwargs), **kwargs}
    module = _native.call_for_user(cls, **{key: arguments[key] for key in arguments if takes_any or key in names})
    _native.call_for_user(module.configure_model)
    restore_module(module, checkpoint, module.strict_loading if strict is None else strict)
    return module
