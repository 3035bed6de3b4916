"""Optimizers check their settings and their parameters. They change values, and never a shape."""

from typing import Any

import _native

from .optimizer import Optimizer as Optimizer

_HOMES = {
    "_common": " Adam AdamW SGD ",
    "_others": " ASGD Adadelta Adafactor Adagrad Adamax LBFGS Muon NAdam RAdam RMSprop Rprop SparseAdam ",
}

__all__ = " ".join(["Optimizer lr_scheduler", *_HOMES.values()]).split()


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if f" {name} " in names:
            return getattr(_native.import_module(f"torch.optim.{home}"), name)
        # PyTorch has a module for each class.
        if f" {name.replace('_', '')} " in names.lower():
            return _native.import_module(f"torch.optim.{home}")
    return _native.unmodelled(f"torch.optim.{name}")
