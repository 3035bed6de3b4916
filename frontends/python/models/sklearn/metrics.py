"""What the common scores demand of their arguments. Their values are not followed."""

from typing import Any

import _native
from numpy._array import fixed_values, new, spread_of
from numpy._checks import ARGUMENT, EMPTY, RANK, SIZES, require
from numpy._contents import ANYTHING, DATA, between
from numpy._conversion import as_array
from numpy._types import FLOAT64, INT64, is_numeric

from ._inputs import RELEASE, as_floats, as_vector, class_counts, label_bounds, np, sample_count

_AVERAGES = (None, "binary", "macro", "micro", "samples", "weighted")


def _pair(y_true: Any, y_other: Any, sample_weight: Any) -> tuple[Any, Any]:
    """A single column counts as a vector."""
    count = sample_count(y_true, y_other, sample_weight)
    require(count > 0, EMPTY, "a score needs a sample, and gets none")
    arrays = as_array(y_true), as_array(y_other)
    for array in arrays:
        require(array.ndim <= 2, RANK, "a score takes a vector or a matrix, and gets the shape {}", array.shape)
    first, second = [array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array for array in arrays]
    _native.assuming("what is scored is finite, and its true labels are classes that suit the score")
    return first, second


def _doubt(subject: str) -> None:
    _native.unmodelled(subject)()


def _require_classes(predictions: Any) -> None:
    if predictions.dtype.kind != "f" or spread_of(predictions).kind == DATA:
        return
    items = fixed_values(predictions)
    if items is None:
        _doubt("whether these predictions, which are floats, are whole numbers")
    elif any([item % 1 != 0 for item in items]):
        raise ValueError("a score of classes gets predictions that are no whole numbers")


def _classified(y_true: Any, y_pred: Any, sample_weight: Any) -> tuple[Any, Any]:
    truth, predictions = _pair(y_true, y_pred, sample_weight)
    text = "labels of shape {} do not go with predictions of shape {}"
    require(truth.shape == predictions.shape, SIZES, text, truth.shape, predictions.shape)
    if is_numeric(truth.dtype) != is_numeric(predictions.dtype):
        _doubt("whether the labels and the predictions are both text")
    _require_classes(predictions)
    if truth.ndim == 2:
        _require_binary(predictions)
    return truth, predictions


def _require_binary(labels: Any) -> None:
    counts, bounds = class_counts(labels), label_bounds(labels)
    if counts is not None:
        text = "this score is for two classes, and there are {}; pass `average`"
        require(len(counts) <= 2, ARGUMENT, text, len(counts))
    is_binary = bounds is not None and _native.holds((bounds[0] >= 0) & (bounds[1] <= 1))
    if not is_binary and spread_of(labels).kind != DATA and not (counts is not None and 1 in counts):
        _doubt("whether a score for two classes gets only those")


def _class_count(truth: Any, predictions: Any, labels: Any) -> int:
    if labels is not None or truth.ndim == 2:
        return truth.shape[1] if labels is None else len(labels)
    counts, bounds = class_counts(truth), label_bounds(predictions)
    if counts and bounds is not None and predictions.dtype.kind in "iub" and _native.are_fixed(bounds):
        return _native.any_int(len(counts), len({*counts, *range(bounds[0], bounds[1] + 1)}))
    return _native.any_int(len(counts or (None,)), 2 * len(truth))


def _vector(length: int) -> Any:
    return new((length,), FLOAT64, ANYTHING)


def accuracy_score(y_true: Any, y_pred: Any, *, normalize: bool = True, sample_weight: Any = None) -> Any:
    _classified(y_true, y_pred, sample_weight)
    return _native.any_float()


def balanced_accuracy_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> Any:
    return accuracy_score(as_vector(y_true), y_pred, sample_weight=sample_weight)


matthews_corrcoef = balanced_accuracy_score


def cohen_kappa_score(y1: Any, y2: Any, *, weights: str | None = None) -> Any:
    return balanced_accuracy_score(y1, y2)


def f1_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> Any:
    if average not in _AVERAGES:
        raise ValueError(f"average is {average!r}, and must be one of {[*_AVERAGES]}")
    truth, predictions = _classified(y_true, y_pred, sample_weight)
    if average == ("binary" if truth.ndim == 2 else "samples"):
        raise ValueError(f"the average '{average}' does not suit labels of rank {truth.ndim}")
    for own in (truth, predictions) if average == "binary" else ():
        _require_binary(own)
    return _vector(_class_count(truth, predictions, labels)) if average is None else _native.any_float()


precision_score = recall_score = jaccard_score = f1_score


def precision_recall_fscore_support(y_true: Any, y_pred: Any, *, average: str | None = None, **options: Any) -> Any:
    score = f1_score(y_true, y_pred, average=average, **options)
    if average is not None:
        return score, _native.any_float(), _native.any_float(), None
    return score, score.copy(), score.copy(), new(score.shape, INT64, between(0, len(y_true)))


def confusion_matrix(y_true: Any, y_pred: Any, *, labels: Any = None, normalize: str | None = None) -> Any:
    count = _class_count(*_classified(as_vector(y_true), y_pred, None), labels)
    return new((count, count), FLOAT64, ANYTHING) if normalize else new((count, count), INT64, between(0, len(y_true)))


def classification_report(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    target_names: Any = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: Any = "warn",
) -> Any:
    count = _class_count(*_classified(y_true, y_pred, None), labels)
    if target_names is not None and labels is None:
        if _native.is_constant(count) or _native.holds(count != len(target_names)):
            require(count == len(target_names), SIZES, "{} names do not fit {} classes", len(target_names), count)
        else:
            _native.assuming("each class that a report names occurs among the samples")
    return _native.unmodelled("the entries of a report") if output_dict else _native.unknown_text("a report")


def roc_auc_score(
    y_true: Any, y_score: Any, *, average: Any = "macro", sample_weight: Any = None, multi_class: str = "raise"
) -> Any:
    truth, scores = _pair(y_true, y_score, sample_weight)
    if truth.ndim == 1 and scores.ndim == 2:
        text = "scores of shape {} need multi_class, or for two classes only the column of the positive one"
        require((multi_class != "raise") & (scores.shape[1] > 2), ARGUMENT, text, scores.shape)
        _doubt("whether these scores add up to 1, and each class occurs")
    else:
        text = "labels of shape {} do not go with scores of shape {}"
        require(truth.shape == scores.shape, SIZES, text, truth.shape, scores.shape)
        _require_two_true_classes(truth)
    return _vector(scores.shape[1]) if average is None and scores.ndim == 2 else _native.any_float()


def _require_two_true_classes(truth: Any) -> None:
    if truth.dtype.kind != "f":
        _require_binary(truth)


def average_precision_score(y_true: Any, y_score: Any, *, average: Any = "macro", sample_weight: Any = None) -> Any:
    return roc_auc_score(y_true, y_score, average=average, sample_weight=sample_weight, multi_class="ovr")


def _curve_length(y_true: Any, y_score: Any, pos_label: Any) -> int:
    truth, _ = _pair(as_vector(y_true), as_vector(y_score), None)
    if pos_label is None:
        _require_two_true_classes(truth)
    return _native.any_int(2, len(truth) + 1)


def roc_curve(y_true: Any, y_score: Any, *, pos_label: Any = None, drop_intermediate: bool = True) -> Any:
    length = _curve_length(y_true, y_score, pos_label)
    return _vector(length), _vector(length), _vector(length)


def precision_recall_curve(y_true: Any, y_score: Any, *, pos_label: Any = None) -> Any:
    length = _curve_length(y_true, y_score, pos_label)
    return _vector(length), _vector(length), _vector(length - 1).astype(as_array(y_score).dtype)


def auc(x: Any, y: Any) -> Any:
    count = sample_count(as_vector(x), as_vector(y))
    require(count >= 2, EMPTY, "an area needs 2 points, and gets {}", count)
    _native.assuming("the points under which an area is measured are in order")
    return _native.any_float()


def mean_absolute_error(y_true: Any, y_pred: Any, *, sample_weight: Any = None, multioutput: str = "") -> Any:
    truth, predictions = _pair(as_floats(y_true), as_floats(y_pred), sample_weight)
    text = "targets of shape {} do not go with predictions of shape {}"
    require(truth.shape == predictions.shape, SIZES, text, truth.shape, predictions.shape)
    if multioutput != "raw_values":
        return _native.any_float()
    return _vector((*truth.shape, 1)[1]).astype(np.result_type(truth, predictions))


r2_score = explained_variance_score = mean_absolute_percentage_error = root_mean_squared_error = mean_absolute_error


def mean_squared_error(y_true: Any, y_pred: Any, *, squared: bool | None = None, **options: Any) -> Any:
    if squared is not None:
        RELEASE.refuse_since((1, 6), TypeError("mean_squared_error() takes no argument 'squared'"))
    return mean_absolute_error(y_true, y_pred, **options)
