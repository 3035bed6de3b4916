from typing import Any

EVAL_DATALOADERS = TRAIN_DATALOADERS = STEP_OUTPUT = Any
LRSchedulerPLType = LRSchedulerTypeUnion = OptimizerLRScheduler = Any
LRSchedulerConfigType = OptimizerConfig = OptimizerLRSchedulerConfig = dict


class LRSchedulerConfig:
    def __init__(
        self,
        scheduler: Any,
        name: str | None = None,
        interval: str = "epoch",
        frequency: int = 1,
        reduce_on_plateau: bool = False,
        monitor: str | None = None,
        strict: bool = True,
    ) -> None:
        self.scheduler, self.name, self.interval, self.frequency = scheduler, name, interval, frequency
        self.reduce_on_plateau, self.monitor, self.strict = reduce_on_plateau, monitor, strict
