import _native

from ._others import DeviceStatsMonitor as DeviceStatsMonitor
from ._others import GradientAccumulationScheduler as GradientAccumulationScheduler
from ._others import LambdaCallback as LambdaCallback
from ._others import LearningRateMonitor as LearningRateMonitor
from ._others import ModelSummary as ModelSummary
from ._others import RichModelSummary as RichModelSummary
from ._others import Timer as Timer
from .callback import Callback as Callback
from .early_stopping import EarlyStopping as EarlyStopping
from .model_checkpoint import Checkpoint as Checkpoint
from .model_checkpoint import ModelCheckpoint as ModelCheckpoint
from .progress import ProgressBar as ProgressBar
from .progress import RichProgressBar as RichProgressBar
from .progress import TQDMProgressBar as TQDMProgressBar

checkpoint = device_stats_monitor = gradient_accumulation_scheduler = lambda_function = _native.import_module(__name__)
lr_monitor = model_summary = rich_model_summary = timer = checkpoint
