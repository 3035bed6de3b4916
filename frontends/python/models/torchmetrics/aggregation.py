from typing import Any

import _effects
import _native
import torch

from .metric import Stateless


def _as_tensor(value: Any) -> Any:
    return value if isinstance(value, torch.Tensor) else _native.call_for_user(torch.as_tensor, value)


class BaseAggregator(Stateless):
    def __init__(self, nan_strategy: Any = "warn", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if nan_strategy not in ("error", "warn", "ignore", "disable") and not isinstance(nan_strategy, float):
            raise ValueError(f"there is no nan_strategy called {nan_strategy!r}")

    def _nn_check(self, value: Any) -> None:
        _as_tensor(value)

    def compute(self) -> Any:
        return _effects.tensor()


class MaxMetric(BaseAggregator):
    pass


class MinMetric(BaseAggregator):
    pass


class SumMetric(BaseAggregator):
    pass


class MeanMetric(BaseAggregator):
    def _nn_check(self, value: Any, weight: Any = None) -> None:
        shape = _as_tensor(value).shape
        if not _native.is_a(weight, type(None)):
            torch.broadcast_to(_as_tensor(weight), shape)
