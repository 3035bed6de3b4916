"""Accelerate 1.16, for one process or for DistributedDataParallel. Its source is mostly about other backends."""

import _native

from .accelerator import Accelerator as Accelerator
from .data_loader import skip_first_batches as skip_first_batches
from .state import PartialState as PartialState
from .utils import DataLoaderConfiguration as DataLoaderConfiguration
from .utils import DistributedDataParallelKwargs as DistributedDataParallelKwargs
from .utils import DistributedType as DistributedType
from .utils import GradScalerKwargs as GradScalerKwargs
from .utils import InitProcessGroupKwargs as InitProcessGroupKwargs

__version__ = _native.installed_version("accelerate") or "1.16.0"
