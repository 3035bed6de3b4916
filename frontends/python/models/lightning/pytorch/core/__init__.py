from .datamodule import LightningDataModule as LightningDataModule
from .module import LightningModule as LightningModule
