from typing import Any

import _native

from ._labels import METRICS, TASKS, Task, require_tensors, with_count
from .metric import Metric, Stateless


class _ForOneTask(Stateless):
    _nn_metric = _nn_kind = ""

    def __init__(self, *args: Any, _nn_is_general: bool = False, **options: Any) -> None:
        options = with_count(self._nn_kind, args, options)
        task = Task(self._nn_metric, self._nn_kind, options, _nn_is_general)
        super().__init__(**options)
        self._nn_task = task

    num_classes = num_labels = property(lambda self: self._nn_task.count)

    def _nn_check(self, preds: Any, target: Any) -> None:
        if (self._nn_metric, self._nn_kind) == ("AUROC", "binary"):
            # This one class does not validate its inputs.
            require_tensors(preds, target)
            if preds.numel() != target.numel():
                _native.give_up("a binary AUROC of more scores than targets, or of fewer, is not modelled")
        else:
            self._nn_task.check(preds, target)

    def compute(self) -> Any:
        return self._nn_task.value()


class _ForAnyTask(Metric):
    """Makes the metric of the task that it is given."""

    _nn_metric = ""

    def __new__(cls, task: Any = None, **options: Any) -> Any:
        kind = Task(cls._nn_metric, task, dict(options), True).kind
        return getattr(_module, kind.title() + cls._nn_metric)(_nn_is_general=True, **options)


_module = _native.import_module(__name__)
for _metric, (_function, _) in METRICS.items():
    setattr(_module, _metric, type(_metric, (_ForAnyTask,), {"_nn_metric": _metric}))
    setattr(_module, _function, _module)
    for _kind in TASKS:
        _name = _kind.title() + _metric
        setattr(_module, _name, type(_name, (_ForOneTask,), {"_nn_metric": _metric, "_nn_kind": _kind}))
f_beta = hamming = jaccard = precision_recall = _module
