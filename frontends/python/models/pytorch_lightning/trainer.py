from typing import Any

import _native
from lightning.pytorch import trainer as _shared


class Trainer(_shared.Trainer):
    _nn_package = "pytorch_lightning"


trainer = _native.import_module(__name__)


def __getattr__(name: str) -> Any:
    return getattr(_shared, name)
