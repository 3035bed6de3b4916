"""What a checkpoint holds, and going on from one."""

import os
from typing import Any

import _native
import torch

from ..._subclasses import overrides
from ...fabric.utilities.exceptions import MisconfigurationException
from ..callbacks import Callback, ModelCheckpoint
from ..core import LightningDataModule, saving
from ._hooks import call_callbacks, call_module, has_hook

_MOST_STEPS = 2**40


def calls_the_user(trainer: Any) -> bool:
    """Whether making a checkpoint runs a hook of the user's."""
    data = trainer.datamodule
    return (
        any([has_hook(owner, "on_save_checkpoint") for owner in (trainer.lightning_module, *trainer.callbacks)])
        or any([not _native.is_modelled(type(callback).state_dict) for callback in trainer.callbacks])
        or (data is not None and overrides(data, "state_dict", LightningDataModule))
    )


def contents(trainer: Any, weights_only: Any) -> dict[str, Any]:
    module, data = trainer.lightning_module, trainer.datamodule
    checkpoint = {
        "epoch": trainer.current_epoch,
        "global_step": trainer.global_step,
        "pytorch-lightning_version": _native.import_module("lightning").__version__,
        "state_dict": _native.call_for_user(module.state_dict),
        "loops": {"epochs_done": trainer.current_epoch + (0 if trainer.state.stage is None else 1)},
    }
    if not weights_only:
        stateful = [callback for callback in trainer.callbacks if overrides(callback, "state_dict", Callback)]
        checkpoint["callbacks"] = {one.state_key: _native.call_for_user(one.state_dict) for one in stateful}
        checkpoint["optimizer_states"] = [optimizer.state_dict() for optimizer in trainer.optimizers]
        checkpoint["lr_schedulers"] = [config.scheduler.state_dict() for config in trainer.lr_scheduler_configs]
    for owner in (module, data):
        if owner is not None and owner.hparams:
            is_plain = isinstance(owner.hparams, dict)
            checkpoint[owner.CHECKPOINT_HYPER_PARAMS_NAME] = _native.own_attribute(owner, "_hparams_name", None)
            checkpoint[owner.CHECKPOINT_HYPER_PARAMS_KEY] = dict(owner.hparams) if is_plain else owner.hparams
            if not is_plain:
                checkpoint[owner.CHECKPOINT_HYPER_PARAMS_TYPE] = type(owner.hparams)
    state = None if data is None else _native.call_for_user(data.state_dict)
    if state:
        checkpoint[type(data).__qualname__] = state
    if not weights_only:
        call_callbacks(trainer, trainer.callbacks, "on_save_checkpoint", checkpoint)
    call_module(trainer, "on_save_checkpoint", checkpoint)
    return checkpoint


def write(checkpoint: dict[str, Any], path: Any) -> None:
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    torch.save(checkpoint, path)


def chosen_path(trainer: Any, path: Any, has_model: bool) -> Any:
    if not _native.is_known(path) or (path is None and has_model):
        return path
    savers = [callback for callback in trainer.callbacks if isinstance(callback, ModelCheckpoint)]
    if path is None or path == "best":
        if not savers or not savers[0].best_model_path:
            why = "fast_dev_run saves none" if trainer.fast_dev_run else "no ModelCheckpoint has saved one"
            raise ValueError(f"{trainer.state.fn.value}() is to load the best checkpoint, and {why}")
        return savers[0].best_model_path
    if path == "last":
        paths = [saver._nn_last_path(trainer) for saver in savers]
        return next(iter([one for one in paths if os.path.exists(one)]), None)
    if path == "hpc":
        _native.give_up("the checkpoints of a cluster's jobs are not modelled")
    if not path:
        raise ValueError("ckpt_path is empty")
    return path


def restore_modules(trainer: Any, checkpoint: Any) -> None:
    module, data, is_known = trainer.lightning_module, trainer.datamodule, _native.is_known(checkpoint)
    saving.restore_module(module, checkpoint, module.strict_loading)
    if (
        data is not None
        and has_hook(data, "load_state_dict")
        and (not is_known or type(data).__qualname__ in checkpoint)
    ):
        _native.call_for_user(data.load_state_dict, checkpoint[type(data).__qualname__] if is_known else checkpoint)
    if is_known and "callbacks" not in checkpoint:
        return
    call_callbacks(trainer, trainer.callbacks, "on_load_checkpoint", checkpoint)
    for callback in trainer.callbacks:
        if has_hook(callback, "load_state_dict"):
            state = checkpoint["callbacks"].get(callback.state_key) if is_known else checkpoint
            if not _native.is_known(state) or state:
                _native.call_for_user(callback.load_state_dict, state)


def resume(trainer: Any, checkpoint: Any) -> None:
    _native.assuming("a run is resumed from the end of an epoch")
    if _native.is_known(checkpoint):
        if "optimizer_states" not in checkpoint:
            raise KeyError("the checkpoint was saved with save_weights_only, so training cannot go on from it")
        epoch, step = checkpoint["loops"]["epochs_done"], checkpoint["global_step"]
        if trainer.max_epochs != -1 and checkpoint["epoch"] > trainer.max_epochs:
            raise MisconfigurationException(
                f"the checkpoint is of epoch {epoch}, and max_epochs is {trainer.max_epochs}"
            )
        states = zip(checkpoint["optimizer_states"], trainer.optimizers, strict=False)
    else:
        _native.assuming("the checkpoint that is resumed from has epochs and steps left to run")
        epoch = _native.any_int(0, _MOST_STEPS if trainer.max_epochs == -1 else max(trainer.max_epochs - 1, 0))
        step = _native.any_int(0, _MOST_STEPS if trainer.max_steps == -1 else max(trainer.max_steps - 1, 0))
        states = zip([checkpoint] * len(trainer.optimizers), trainer.optimizers, strict=False)
    trainer.current_epoch, trainer.global_step = epoch, step
    for state, optimizer in states:
        optimizer.load_state_dict(state)
    for place, config in enumerate(trainer.lr_scheduler_configs):
        saved = checkpoint["lr_schedulers"] if _native.is_known(checkpoint) else [checkpoint] * (place + 1)
        if place < len(saved):
            config.scheduler.load_state_dict(saved[place])
