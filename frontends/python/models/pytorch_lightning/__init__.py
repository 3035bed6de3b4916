"""The same library under its older name. Its trainer and its modules do not mix with those of `lightning`."""

from typing import Any

import _native

from .core import LightningDataModule as LightningDataModule
from .core import LightningModule as LightningModule
from .trainer import Trainer as Trainer


def __getattr__(name: str) -> Any:
    return getattr(_native.import_module("lightning.pytorch"), name)
