from enum import Enum
from typing import Any


class TrainerFn(str, Enum):
    FITTING = "fit"
    VALIDATING = "validate"
    TESTING = "test"
    PREDICTING = "predict"


class RunningStage(str, Enum):
    TRAINING = "train"
    SANITY_CHECKING = "sanity_check"
    VALIDATING = "validate"
    TESTING = "test"
    PREDICTING = "predict"


class TrainerState:
    fn: Any = None
    stage: Any = None
    finished = property(lambda self: self.fn is not None and self.stage is None)
    stopped = finished
