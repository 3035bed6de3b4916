import _native

from .local import CSVLogger as CSVLogger
from .local import TensorBoardLogger as TensorBoardLogger
from .logger import DummyLogger as DummyLogger
from .logger import Logger as Logger
from .remote import CometLogger as CometLogger
from .remote import MLFlowLogger as MLFlowLogger
from .remote import NeptuneLogger as NeptuneLogger
from .remote import WandbLogger as WandbLogger

comet = csv_logs = mlflow = neptune = tensorboard = wandb = _native.import_module(__name__)
