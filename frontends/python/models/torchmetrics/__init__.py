"""The common metrics check their inputs as the real ones do, and give values that are not followed."""

from typing import Any

import _native

from .aggregation import MaxMetric as MaxMetric
from .aggregation import MeanMetric as MeanMetric
from .aggregation import MinMetric as MinMetric
from .aggregation import SumMetric as SumMetric
from .collections import MetricCollection as MetricCollection
from .metric import Metric as Metric


def __getattr__(name: str) -> Any:
    for family in ("classification", "regression"):
        module = _native.import_module(f"torchmetrics.{family}")
        if _native.has_own(module, name) and name[0].isupper() and not name.startswith(("Binary", "Multi")):
            return getattr(module, name)
    return _native.unmodelled(f"torchmetrics.{name}")
