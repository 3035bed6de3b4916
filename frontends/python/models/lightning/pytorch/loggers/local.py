"""The loggers that write into a folder. What they write is not followed."""

import os
from typing import Any

import _native
import torch

from .logger import Silent


class _InFolder(Silent):
    _nn_is_local = True

    def __init__(self, save_dir: Any, name: str | None, version: Any) -> None:
        self._root, self._name = _native.call_for_user(os.fspath, save_dir), name or ""
        # The next free number, for which this stands.
        self._version = 0 if version is None else version

    save_dir = property(lambda self: self._root)
    root_dir = property(lambda self: os.path.join(self.save_dir, self.name))

    @property
    def log_dir(self) -> Any:
        return os.path.join(self.root_dir, self.version if isinstance(self.version, str) else f"version_{self.version}")

    def save(self) -> None:
        os.makedirs(self.log_dir, exist_ok=True)


class CSVLogger(_InFolder):
    def __init__(
        self,
        save_dir: Any,
        name: str | None = "lightning_logs",
        version: Any = None,
        prefix: str = "",
        flush_logs_every_n_steps: int = 100,
    ) -> None:
        super().__init__(save_dir, name, version)


class TensorBoardLogger(_InFolder):
    def __init__(
        self,
        save_dir: Any,
        name: str | None = "lightning_logs",
        version: Any = None,
        log_graph: bool = False,
        default_hp_metric: bool = True,
        prefix: str = "",
        sub_dir: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(save_dir, name, version)
        self._log_graph, self.sub_dir = log_graph, sub_dir

    @property
    def log_dir(self) -> Any:
        return super().log_dir if self.sub_dir is None else os.path.join(super().log_dir, self.sub_dir)

    @property
    def experiment(self) -> Any:
        return torch.utils.tensorboard.SummaryWriter(self.log_dir)

    def log_graph(self, model: Any, input_array: Any = None) -> None:
        example = model.example_input_array if input_array is None else input_array
        if self._log_graph and isinstance(example, (torch.Tensor, tuple)):
            self.experiment.add_graph(model, model._nn_transfer(example, 0))
