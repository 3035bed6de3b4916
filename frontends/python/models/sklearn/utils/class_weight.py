"""Weights that make up for rare classes."""

from typing import Any

import _native
from numpy._array import new
from numpy._contents import NOT_NEGATIVE
from numpy._types import FLOAT64

from .._inputs import RELEASE, class_counts, np


def compute_class_weight(class_weight: Any, *rest: Any, classes: Any = None, y: Any = None) -> Any:
    if rest:
        RELEASE.refuse_since((1, 0), TypeError("compute_class_weight() takes classes and y only by keyword"))
        classes, y = rest
    if isinstance(classes, list):
        RELEASE.refuse_since((1, 4), ValueError("the classes must be an array"))
    stated, found = class_counts(np.asarray(classes)), class_counts(y)
    if stated is None or found is None:
        _native.assuming("the classes that are weighted are those of the labels")
    elif {*found} - {*stated} or (class_weight == "balanced" and {*stated} - {*found}):
        raise ValueError("the classes must be those of the labels")
    return new((len(classes),), FLOAT64, NOT_NEGATIVE)
