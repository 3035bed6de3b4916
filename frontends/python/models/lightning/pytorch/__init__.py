from typing import Any

import _native

from .._release import VERSION
from ..fabric.utilities.seed import seed_everything as seed_everything
from .callbacks.callback import Callback as Callback
from .core import LightningDataModule as LightningDataModule
from .core import LightningModule as LightningModule
from .trainer import Trainer as Trainer

__version__: Any = VERSION or _native.unmodelled("the version of Lightning, which is not installed,")
