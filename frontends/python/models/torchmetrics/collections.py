from collections.abc import Sequence
from typing import Any

import _native
import torch

from .metric import Metric


def _keywords_for(metric: Any, given: dict[str, Any]) -> dict[str, Any]:
    if not given or _native.is_modelled(type(metric).update):
        return given
    spec = _native.import_module("inspect").getfullargspec(type(metric).update)
    return {name: value for name, value in given.items() if spec.varkw or name in spec.args + spec.kwonlyargs}


class MetricCollection(torch.nn.Module):
    _nn_is_collection = True

    def __init__(
        self,
        metrics: Any,
        *more: Any,
        prefix: str | None = None,
        postfix: str | None = None,
        compute_groups: Any = True,
    ) -> None:
        super().__init__()
        self.prefix, self.postfix = prefix, postfix
        self.add_metrics(metrics, *more)

    def add_metrics(self, metrics: Any, *more: Any) -> None:
        if isinstance(metrics, dict):
            named = [(name, metrics[name]) for name in sorted(metrics)]
        elif isinstance(metrics, (Metric, Sequence)):
            listed = [metrics] if isinstance(metrics, Metric) else metrics
            named = [(type(metric).__name__, metric) for metric in (*listed, *more)]
        elif isinstance(metrics, MetricCollection):
            named = metrics.items()
        else:
            raise ValueError(f"a collection takes a metric, a list or a dict, and got a {type(metrics).__name__}")
        for name, metric in named:
            if isinstance(metric, MetricCollection):
                _native.give_up("a collection within a collection is not modelled")
            if not isinstance(metric, Metric):
                raise ValueError(f"a {type(metric).__name__} is no Metric")
            if name in self and not isinstance(metrics, dict):
                raise ValueError(f"two metrics are called {name}; give them names with a dict")
            self.add_module(name, metric)

    def items(self, keep_base: bool = False, copy_state: bool = True) -> list[tuple[str, Any]]:
        before, after = ("", "") if keep_base else (self.prefix or "", self.postfix or "")
        return [(before + name + after, metric) for name, metric in self._modules.items()]

    def keys(self, keep_base: bool = False) -> list[str]:
        return [name for name, _ in self.items(keep_base)]

    def values(self, copy_state: bool = True) -> list[Any]:
        return [metric for _, metric in self.items()]

    def __iter__(self) -> Any:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self._modules)

    def __contains__(self, name: str) -> bool:
        return name in self._modules

    def __getitem__(self, name: str) -> Any:
        base = name.removeprefix(self.prefix or "").removesuffix(self.postfix or "")
        if base not in self:
            raise KeyError(base)
        return self._modules[base]

    def _nn_results(self, result_of: Any) -> dict[str, Any]:
        results = {name: result_of(metric) for name, metric in self.items()}
        if any([isinstance(result, dict) for result in results.values()]):
            _native.give_up("a collection with a metric that computes a dict is not modelled")
        return results

    def forward(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return self._nn_results(lambda metric: metric(*args, **_keywords_for(metric, kwargs)))

    def update(self, *args: Any, **kwargs: Any) -> None:
        for metric in self.values():
            metric.update(*args, **_keywords_for(metric, kwargs))

    def compute(self) -> dict[str, Any]:
        return self._nn_results(lambda metric: metric.compute())

    def reset(self) -> None:
        for metric in self.values():
            metric.reset()

    def clone(self, prefix: str | None = None, postfix: str | None = None) -> Any:
        copied = _native.import_module("copy").deepcopy(self)
        copied.prefix, copied.postfix = prefix or self.prefix, postfix or self.postfix
        return copied
