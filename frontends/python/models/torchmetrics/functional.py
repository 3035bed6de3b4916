from typing import Any

import _native

from . import regression as _regression
from ._labels import METRICS, TASKS, Task, with_count


def _value_of(metric: str, kind: Any, preds: Any, target: Any, options: dict[str, Any], is_general: bool) -> Any:
    task = Task(metric, kind, options, is_general)
    for name in options:
        _native.give_up(f"the option {name} of {METRICS[metric][0]} is not modelled")
    task.check(preds, target)
    return task.value()


def _for_any_task(metric: str) -> Any:
    return lambda preds, target, task=None, **options: _value_of(metric, task, preds, target, options, True)


def _for_one_task(metric: str, kind: str) -> Any:
    def function(preds: Any, target: Any, *args: Any, **options: Any) -> Any:
        return _value_of(metric, kind, preds, target, with_count(kind, args, options), False)

    return function


def mean_absolute_error(preds: Any, target: Any) -> Any:
    return _regression.MeanAbsoluteError()(preds, target)


def mean_squared_error(preds: Any, target: Any, squared: bool = True) -> Any:
    return _regression.MeanSquaredError()(preds, target)


def mean_absolute_percentage_error(preds: Any, target: Any) -> Any:
    return _regression.MeanAbsolutePercentageError()(preds, target)


def r2_score(preds: Any, target: Any) -> Any:
    return _regression.R2Score()(preds, target)


classification = regression = _native.import_module(__name__)
for _metric, (_function, _) in METRICS.items():
    setattr(classification, _function, _for_any_task(_metric))
    for _kind in TASKS:
        setattr(classification, f"{_kind}_{_function}", _for_one_task(_metric, _kind))
