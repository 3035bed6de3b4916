from typing import Any

import _native
from lightning.pytorch import core


class LightningModule(core.LightningModule):
    _unmodelled = " "
    _nn_package = "pytorch_lightning"


class LightningDataModule(core.LightningDataModule):
    _unmodelled = " "
    _nn_package = "pytorch_lightning"


module = datamodule = _native.import_module(__name__)


def __getattr__(name: str) -> Any:
    return getattr(core, name)
