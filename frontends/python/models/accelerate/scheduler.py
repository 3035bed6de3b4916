from typing import Any

import _native

from .state import Process, accumulation


class AcceleratedScheduler:
    """It steps with the optimizer, once for each process, since each of them has used up a batch."""

    _is_accelerate_prepared = True
    _unmodelled = " gradient_state optimizers print_lr "

    def __init__(self, scheduler: Any, step_with_optimizer: bool, split_batches: bool) -> None:
        self.scheduler, self.step_with_optimizer, self.split_batches = scheduler, step_with_optimizer, split_batches

    def step(self, *args: Any, **kwargs: Any) -> None:
        scheduler = self.scheduler
        if self.step_with_optimizer and not accumulation.sync_gradients:
            if accumulation.adjust_scheduler:
                scheduler._step_count += 1
        elif self.split_batches or not self.step_with_optimizer:
            _native.call_for_user(scheduler.step, *args, **kwargs)
        else:
            for _ in range(Process.current.num_processes):
                if not _native.has_own(scheduler, "total_steps") or scheduler._step_count <= scheduler.total_steps:
                    _native.call_for_user(scheduler.step, *args, **kwargs)

    def get_last_lr(self) -> Any:
        return self.scheduler.get_last_lr()

    def get_lr(self) -> Any:
        return self.scheduler.get_lr()

    def state_dict(self) -> Any:
        return self.scheduler.state_dict()

    def load_state_dict(self, state_dict: Any) -> None:
        self.scheduler.load_state_dict(state_dict)
