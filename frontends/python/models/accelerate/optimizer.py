from typing import Any

import _native
from torch.optim.optimizer import Optimizer

from .state import accumulation


def _inner(name: str) -> Any:
    return property(lambda self: getattr(self.optimizer, name), lambda self, new: setattr(self.optimizer, name, new))


class AcceleratedOptimizer(Optimizer):
    """It acts only at the end of an accumulation."""

    _is_accelerate_prepared = True
    state, param_groups, defaults = _inner("state"), _inner("param_groups"), _inner("defaults")

    def __init__(self, optimizer: Any, scaler: Any) -> None:
        self.optimizer, self.scaler = optimizer, scaler

    @property
    def step_was_skipped(self) -> bool:
        return self.scaler is not None and _native.any_int(0, 1) == 1

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        self.optimizer.add_param_group(param_group)

    def state_dict(self) -> Any:
        return self.optimizer.state_dict()

    def load_state_dict(self, state_dict: Any) -> None:
        self.optimizer.load_state_dict(state_dict)

    def zero_grad(self, set_to_none: bool | None = None) -> None:
        matters = _native.measures_memory() or not _native.is_modelled(type(self.optimizer).zero_grad)
        if matters and accumulation.sync_gradients:
            self.optimizer.zero_grad()

    def step(self, closure: Any = None) -> Any:
        if accumulation.sync_gradients:
            _native.call_for_user(self.optimizer.step, closure)

    def train(self) -> None:
        if _native.defines(type(self.optimizer), "train"):
            self.optimizer.train()

    def eval(self) -> None:
        if _native.defines(type(self.optimizer), "eval"):
            self.optimizer.eval()
