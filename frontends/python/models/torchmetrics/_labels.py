"""What a metric of classification asks of its options and its inputs, and the shape of its value."""

from typing import Any

import _effects
import _native
import torch

from .metric import refuse

TASKS = ("binary", "multiclass", "multilabel")
# For each metric: its function's name, and whether it rests on counts, on a curve or on a confusion matrix.
METRICS = {
    "Accuracy": ("accuracy", "counts"),
    "F1Score": ("f1_score", "counts"),
    "HammingDistance": ("hamming_distance", "counts"),
    "Precision": ("precision", "counts"),
    "Recall": ("recall", "counts"),
    "Specificity": ("specificity", "counts"),
    "AUROC": ("auroc", "curve"),
    "AveragePrecision": ("average_precision", "curve"),
    "ConfusionMatrix": ("confusion_matrix", "matrix"),
    "JaccardIndex": ("jaccard_index", "matrix"),
    "MatthewsCorrCoef": ("matthews_corrcoef", "matrix"),
}
_OPTIONS = {
    "counts": "threshold average multidim_average top_k ignore_index validate_args zero_division",
    "curve": "average thresholds max_fpr ignore_index validate_args",
    "matrix": "threshold average normalize ignore_index validate_args zero_division",
}


def require_tensors(preds: Any, target: Any) -> None:
    for name, value in (("preds", preds), ("target", target)):
        if isinstance(value, (list, tuple, dict, int, float, type(None))):
            raise AttributeError(f"a metric's {name} must be a tensor, and is a {type(value).__name__}")
        if not isinstance(value, torch.Tensor):
            _native.give_up(f"a metric of a {type(value).__name__} is not modelled")


def require_same_shape(preds: Any, target: Any, error: type[Exception] = RuntimeError) -> None:
    if preds.shape != target.shape:
        raise error(f"the metric's preds have shape {[*preds.shape]}, and its target {[*target.shape]}")


def _holds_integers(labels: Any) -> bool:
    while labels.is_floating_point():
        sources = _native.origin(labels)[2]
        if len(sources) != 1:
            return False
        labels = sources[0]
    return True


def _are_below(labels: Any, count: int, ignored: int | None) -> bool:
    """True only if proved, or if they are the user's data."""
    bounds = None if labels.dtype is torch.bool else _native.bounds(labels)
    if bounds is None:
        return True
    least, most = (-1 if ignored == -1 else 0), (count if ignored == count else count - 1)
    return _native.holds((bounds[0] >= least) & (bounds[1] <= most)) and _holds_integers(labels)


def _require_labels(labels: Any, count: int, ignored: int | None, is_checked: bool = True) -> None:
    """Unless it `is_checked`, the library only objects to some labels that are out of range."""
    if _are_below(labels, count, ignored):
        return
    if is_checked and ignored is None and not labels.is_floating_point():
        torch.nn.functional.one_hot(labels.long(), count)
    else:
        _native.unmodelled(f"whether the metric takes these labels, which may not all be from 0 to {count - 1},")()


class Task:
    """One metric, for one task, with its options."""

    _is_frozen = True

    def __init__(self, metric: str, kind: Any, options: dict[str, Any], is_general: bool) -> None:
        """It takes its own from the options. `is_general` if it was asked for with a `task`."""
        if kind is None:
            refuse(f"{metric} needs a task: {', '.join(TASKS)}", TypeError)
        self.metric, self.kind, self.basis = metric, kind.lower(), METRICS[metric][1]
        if self.kind not in TASKS:
            raise ValueError(f"the task is {kind!r}, and must be one of {', '.join(TASKS)}")
        counts = {"multiclass": options.pop("num_classes", None), "multilabel": options.pop("num_labels", None)}
        self.count = counts.get(self.kind, 2)
        given = {name: options.pop(name) for name in _OPTIONS[self.basis].split() if name in options}
        self.average = given.get("average", "micro" if is_general and self.basis == "counts" else "macro")
        self.ignored, self.top_k = given.get("ignore_index"), given.get("top_k", 1)
        self.is_normalized = given.get("normalize") not in (None, "none")
        if given.get("multidim_average", "global") != "global" or not given.get("validate_args", True):
            _native.give_up("a metric for each sample, or without validate_args, is not modelled")
        if self.count is None and not is_general and self.average == "micro":
            _native.give_up("a metric without a number of classes is not modelled")
        self._check_options(given.get("threshold", 0.5))

    def _check_options(self, threshold: Any) -> None:
        if not isinstance(self.count, int) or self.count < 2:
            name = "num_classes" if self.kind == "multiclass" else "num_labels"
            raise ValueError(f"a {self.kind} {self.metric} needs a {name} of at least 2, and has {self.count}")
        if self.kind != "multiclass" and not (isinstance(threshold, float) and 0 <= threshold <= 1):
            raise ValueError(f"the threshold is {threshold!r}, and must be a float from 0 to 1")
        if self.kind == "multiclass" and self.top_k > self.count:
            raise ValueError(f"top_k is {self.top_k}, and there are only {self.count} classes")
        lacks_micro = self.kind == "multiclass" and self.basis == "curve"
        if self.kind != "binary" and self.average not in (
            "macro" if lacks_micro else "micro",
            "macro",
            "weighted",
            "none",
            None,
        ):
            raise ValueError(f"a {self.kind} {self.metric} has no average called {self.average!r}")

    def check(self, preds: Any, target: Any) -> None:
        require_tensors(preds, target)
        if self.basis == "curve":
            if target.is_floating_point():
                raise ValueError(f"{self.metric} needs a target of integers, and gets {target.dtype}")
            if not preds.is_floating_point():
                raise ValueError(f"{self.metric} needs scores as floats, and gets {preds.dtype}")
        if self.kind == "multiclass":
            self._check_classes(preds, target)
        else:
            self._check_bits(preds, target)
        if self.basis == "counts" and target.ndim == 0:
            raise IndexError(f"{self.metric} needs an axis for the batch, and its target has none")

    def _check_bits(self, preds: Any, target: Any) -> None:
        require_same_shape(preds, target)
        if self.kind == "multilabel" and preds.ndim < 2:
            raise IndexError(f"a multilabel {self.metric} needs an axis for the labels, and gets {[*preds.shape]}")
        if self.kind == "multilabel" and preds.shape[1] != self.count:
            raise ValueError(f"{self.metric} has {self.count} labels, and gets preds of shape {[*preds.shape]}")
        _require_labels(target, 2, self.ignored)
        if not preds.is_floating_point():
            _require_labels(preds, 2, None)

    def _check_classes(self, preds: Any, target: Any) -> None:
        has_scores = preds.ndim == target.ndim + 1
        shapes = f"preds of shape {[*preds.shape]} and a target of {[*target.shape]}"
        if has_scores:
            if not preds.is_floating_point():
                raise ValueError(f"{self.metric} gets {shapes}, so the preds must be floats")
            if preds.ndim < 2:
                raise IndexError(f"{self.metric} needs an axis for the batch, and gets {shapes}")
            if preds.shape[1] != self.count:
                raise ValueError(f"{self.metric} has {self.count} classes, and gets preds of shape {[*preds.shape]}")
            if preds.shape[2:] != target.shape[1:]:
                raise ValueError(f"{self.metric} gets {shapes}, which do not fit")
            if preds.shape[0] != target.shape[0]:
                if self.basis != "curve" and 1 in (preds.shape[0], target.shape[0]):
                    _native.give_up("a metric that broadcasts its batch is not modelled")
                raise (ValueError if self.basis == "curve" else RuntimeError)(f"{self.metric} gets {shapes}")
        elif preds.ndim != target.ndim or self.basis == "curve":
            raise ValueError(f"{self.metric} gets {shapes}, and needs scores with one more axis than the target")
        else:
            require_same_shape(preds, target, ValueError)
        if self.top_k != 1 and (not has_scores or preds.ndim != 2):
            _native.give_up("top_k for other preds than a matrix of scores is not modelled")
        is_binned = self.basis == "matrix" or (self.basis == "counts" and (self.average != "micro" or self.top_k != 1))
        if is_binned or self.basis == "curve" or not preds.is_floating_point():
            _require_labels(target, self.count, self.ignored, is_binned)
            if not has_scores:
                _require_labels(preds, self.count, None, False)

    def value(self) -> Any:
        if self.metric == "ConfusionMatrix":
            shape = (self.count, 2, 2) if self.kind == "multilabel" else (self.count, self.count)
            return _effects.tensor(*shape, dtype=torch.float32 if self.is_normalized else torch.int64)
        is_one = self.kind == "binary" or self.metric == "MatthewsCorrCoef" or self.average not in ("none", None)
        return _effects.tensor() if is_one else _effects.tensor(self.count)


def with_count(kind: str, args: tuple[Any, ...], options: dict[str, Any]) -> dict[str, Any]:
    """For a metric of one task, whose first argument is its number of classes or labels."""
    if len(args) > (kind != "binary"):
        _native.give_up("options of a metric that are given by their position are not modelled")
    return {**{"num_classes" if kind == "multiclass" else "num_labels": count for count in args}, **options}
