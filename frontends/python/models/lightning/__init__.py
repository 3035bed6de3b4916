"""Lightning 2. One process is followed, the first."""

from .fabric.utilities.seed import seed_everything as seed_everything
from .pytorch import Callback as Callback
from .pytorch import LightningDataModule as LightningDataModule
from .pytorch import LightningModule as LightningModule
from .pytorch import Trainer as Trainer
from .pytorch import __version__ as __version__
