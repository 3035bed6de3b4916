"""The part of Accelerator that saves and loads."""

import os
from typing import Any

import _filesystem
import _native
import torch

from .utils import ProjectConfiguration, extract_model_from_parallel, save


class _Registration:
    def __init__(self, hooks: list[Any], hook: Any) -> None:
        self._hooks, self._hook = hooks, hook
        hooks.append(hook)

    def remove(self) -> None:
        self._hooks[:] = [hook for hook in self._hooks if hook is not self._hook]


def _model_file(folder: Any, number: int, is_safe: bool) -> Any:
    suffix = f"_{number}" if number else ""
    return os.path.join(folder, f"model{suffix}.safetensors" if is_safe else f"pytorch_model{suffix}.bin")


def _custom_file(folder: Any, number: int) -> Any:
    return os.path.join(folder, f"custom_checkpoint_{number}.pkl")


class Checkpointing:
    project_configuration: ProjectConfiguration
    wait_for_everyone: Any
    step: int
    _nn_is_safe = True  # The format of the last checkpoint.
    project_dir = property(lambda self: self.project_configuration.project_dir)
    logging_dir = property(lambda self: self.project_configuration.logging_dir)
    save_iteration = property(lambda self: self.project_configuration.iteration)

    def __init__(self) -> None:
        self._models: list[Any] = []
        self._custom_objects: list[Any] = []
        self._nn_saving_hooks: list[Any] = []
        self._nn_loading_hooks: list[Any] = []

    def register_save_state_pre_hook(self, hook: Any) -> _Registration:
        return _Registration(self._nn_saving_hooks, hook)

    def register_load_state_pre_hook(self, hook: Any) -> _Registration:
        return _Registration(self._nn_loading_hooks, hook)

    def register_for_checkpointing(self, *objects: Any) -> None:
        for one in objects:
            if not (hasattr(one, "state_dict") and hasattr(one, "load_state_dict")):
                raise ValueError(f"a {type(one).__name__} needs state_dict and load_state_dict to be in a checkpoint")
        self._custom_objects += objects

    def get_state_dict(self, model: Any, unwrap: bool = True) -> Any:
        return (extract_model_from_parallel(model) if unwrap else model).state_dict()

    def save(self, obj: Any, f: Any, safe_serialization: bool = False) -> None:
        save(obj, f, self.project_configuration.save_on_each_node)

    def save_model(
        self, model: Any, save_directory: Any, max_shard_size: Any = "10GB", safe_serialization: bool = True
    ) -> None:
        os.makedirs(save_directory, exist_ok=True)
        self.save(self.get_state_dict(model), _model_file(save_directory, 0, safe_serialization))

    def _nn_numbered_folder(self, number: int) -> Any:
        return _native.call_for_user(os.path.join, self.project_dir, "checkpoints", f"checkpoint_{number}")

    def save_state(self, output_dir: Any = None, safe_serialization: bool = True, **options: Any) -> Any:
        if self.project_configuration.automatic_checkpoint_naming:
            output_dir = self._nn_numbered_folder(self.save_iteration)
            self.wait_for_everyone()
        elif _native.is_a(output_dir, type(None)):
            raise TypeError("save_state needs a folder, unless the project names its checkpoints automatically")
        os.makedirs(output_dir, exist_ok=True)
        weights = [model.state_dict() for model in self._models]
        for hook in self._nn_saving_hooks:
            _native.call_for_user(hook, self._models, weights, output_dir)
        for number, state in enumerate(weights):
            self.save(state, _model_file(output_dir, number, safe_serialization))
        for number, one in enumerate(self._custom_objects):
            self.save(one.state_dict(), _custom_file(output_dir, number))
        self._nn_is_safe = safe_serialization
        self.project_configuration.iteration += 1
        return _native.import_module("pathlib").Path(output_dir) if _native.is_known(output_dir) else output_dir

    def load_state(self, input_dir: Any = None, load_kwargs: Any = None, **options: Any) -> None:
        if _native.is_a(input_dir, type(None)):
            if not self.project_configuration.automatic_checkpoint_naming:
                raise ValueError("load_state needs a folder, unless the project names its checkpoints automatically")
            input_dir = self._nn_numbered_folder(max(self.save_iteration - 1, 0))
        _filesystem.require_folder(input_dir)
        models = [*self._models]
        for hook in self._nn_loading_hooks:
            _native.call_for_user(hook, models, input_dir)
        for number, model in enumerate(models):
            state = torch.load(_model_file(input_dir, number, self._nn_is_safe))
            model.load_state_dict(state, options.get("strict", True))
        for number, one in enumerate(self._custom_objects):
            one.load_state_dict(torch.load(_custom_file(input_dir, number), weights_only=False))
        self.step = _native.shared_int(0, 1 << 40)
