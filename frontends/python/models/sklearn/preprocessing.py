"""Scalers, which keep a matrix's shape, and encoders, whose width is the number of values that they have seen."""

from typing import Any

import _native
from numpy._array import new, order_of, spread_of, values
from numpy._checks import SIZES, require
from numpy._contents import ANYTHING, BOUNDED, EXACT, between
from numpy._conversion import as_array
from numpy._types import FLOAT64, INT64, OBJECT

from ._inputs import (
    RELEASE,
    as_floats,
    as_matrix,
    as_vector,
    class_counts,
    is_absent,
    is_pandas,
    label_bounds,
    np,
    require_matrix,
)
from .exceptions import NotFittedError


def _names_in(samples: Any) -> list[str] | None:
    names = samples.columns._column.items if is_pandas(samples) and samples.ndim == 2 else None
    return names if names and all([isinstance(name, str) for name in names]) else None


class _Transformer:
    _is_fitted = False
    _names: list[str] | None = None
    n_features_in_: int

    def fit(self, X: Any, y: Any = None) -> Any:
        raise NotImplementedError

    def transform(self, X: Any) -> Any:
        raise NotImplementedError

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self.fit(X, y).transform(X)

    def _require_fitted(self) -> None:
        if not self._is_fitted:
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit() first")

    def _note_features(self, X: Any, count: int) -> None:
        self._is_fitted, self._names, self.n_features_in_ = True, _names_in(X), count

    def _require_features(self, X: Any, count: int) -> None:
        self._require_fitted()
        text = "{} was fitted to {} features, and gets {}"
        require(count == self.n_features_in_, SIZES, text, type(self).__name__, self.n_features_in_, count)
        names = _names_in(X)
        if names is not None and self._names is not None and names != self._names:
            raise ValueError(f"{type(self).__name__} was fitted to columns of other names, or in another order")


class _Scaler(_Transformer):
    _statistics: tuple[str, ...] = ()

    def __init__(self, *, copy: bool = True) -> None:
        pass

    def fit(self, X: Any, y: Any = None) -> Any:
        matrix = as_matrix(X, type(self).__name__)
        self._note_features(X, matrix.shape[1])
        for name in self._statistics:
            setattr(self, name, new(matrix.shape[1:], self._type_of_statistics(matrix), ANYTHING))
        return self

    def _type_of_statistics(self, matrix: Any) -> Any:
        return matrix.dtype

    def partial_fit(self, X: Any, y: Any = None) -> Any:
        if self._is_fitted:
            self.transform(X)
        return self.fit(X)

    def transform(self, X: Any) -> Any:
        matrix = as_matrix(X, type(self).__name__)
        self._require_features(X, matrix.shape[1])
        return _rescaled(matrix)

    def inverse_transform(self, X: Any) -> Any:
        self._require_fitted()
        matrix = as_matrix(X, type(self).__name__)
        # The statistics are broadcast, so those of one feature suit any number.
        fits = (matrix.shape[1] == self.n_features_in_) | (self.n_features_in_ == 1)
        text = "{} was fitted to {} features, and gets {}"
        require(fits, SIZES, text, type(self).__name__, self.n_features_in_, matrix.shape[1])
        return _rescaled(matrix)


def _rescaled(array: Any) -> Any:
    return new(array.shape, array.dtype, ANYTHING, order_of(array))


class StandardScaler(_Scaler):
    def __init__(self, *, copy: bool = True, with_mean: bool = True, with_std: bool = True) -> None:
        self._statistics = ("mean_", "scale_", "var_") if with_std else ()

    def _type_of_statistics(self, matrix: Any) -> Any:
        return FLOAT64


class MinMaxScaler(_Scaler):
    _statistics = ("data_max_", "data_min_", "data_range_", "min_", "scale_")

    def __init__(self, feature_range: Any = (0, 1), *, copy: bool = True, clip: bool = False) -> None:
        self.feature_range = feature_range

    def fit(self, X: Any, y: Any = None) -> Any:
        if not isinstance(self.feature_range, tuple) or self.feature_range[0] >= self.feature_range[1]:
            raise ValueError("feature_range must be a tuple of a smaller and a greater number")
        return super().fit(X)


class MaxAbsScaler(_Scaler):
    _statistics = ("max_abs_", "scale_")


class RobustScaler(_Scaler):
    _statistics = ("center_", "scale_")


def normalize(X: Any, norm: str = "l2", *, axis: int = 1, copy: bool = True) -> Any:
    if norm not in ("l1", "l2", "max"):
        raise ValueError("the norm must be 'l1', 'l2' or 'max'")
    return _rescaled(as_matrix(X, "normalize()"))


def scale(X: Any, *, axis: int = 0) -> Any:
    array = as_floats(X)
    return _rescaled(array if array.ndim == 1 else as_matrix(array, "scale()"))


def _classes_in(labels: Any) -> list[Any]:
    counts = class_counts(labels)
    if counts is None or None in counts:
        _native.give_up("which classes these labels have is not followed")
    return sorted(counts)


def _require_seen(labels: Any, classes: list[Any]) -> None:
    counts, array = class_counts(labels), as_array(labels)
    spread = spread_of(array)
    known = {*classes}
    if counts is not None:
        if not all([label in known for label in counts]):
            raise ValueError("the encoder gets a label that it was not fitted to")
        return
    bounds = spread.limits(array.dtype) if array.dtype.kind in "iu" else None
    possible = spread.among if bounds is None else range(bounds[0], bounds[1] + 1)
    if (
        not possible
        or len(possible) > len(known) * 64
        or not all([_native.is_known(one) and one in known for one in possible])
    ):
        _native.give_up("whether the encoder has seen each of these labels is not followed")


def _as_labels(y: Any) -> Any:
    """A Series knows more of its values than an array of them."""
    return y if is_pandas(y) and y.ndim == 1 else as_vector(y)


def _most_classes(labels: Any) -> int:
    vector = as_vector(labels)
    among, bounds = spread_of(vector).among, label_bounds(vector) if vector.dtype.kind in "iub" else None
    return _native.min(len(vector), len(among) if among else bounds[1] - bounds[0] + 1 if bounds else len(vector))


class LabelEncoder(_Transformer):
    _classes: list[Any] | None

    def fit(self, y: Any) -> Any:  # type: ignore[override]
        self._is_fitted, counts = True, None if is_absent(y) else class_counts(_as_labels(y))
        self._classes = None if counts is None or None in counts else sorted(counts)
        if self._classes is not None:
            self.classes_ = np.array(self._classes, as_vector(y).dtype)
        elif is_absent(y):
            self.classes_ = new((_native.any_int(1, len(y)),), OBJECT, ANYTHING)
        else:
            vector = as_vector(y)
            self.classes_ = new((_native.any_int(1, _most_classes(y)),), vector.dtype, spread_of(vector).loosely())
        return self

    def fit_transform(self, y: Any) -> Any:  # type: ignore[override]
        self.fit(y)
        return self.transform(y) if self._classes else new((len(y),), INT64, between(0, len(self.classes_) - 1))

    def transform(self, y: Any) -> Any:
        self._require_fitted()
        if self._classes is None:
            _native.give_up("whether the encoder has seen each of these labels is not followed")
        vector, codes = as_vector(y), {label: code for code, label in enumerate(self._classes)}
        _require_seen(_as_labels(y), self._classes)
        if class_counts(vector) is not None:
            return new(vector.shape, INT64, [codes[item] for item in values(vector)])
        has_all = len(class_counts(_as_labels(y)) or ()) == len(codes)
        return new(vector.shape, INT64, between(0, len(codes) - 1, EXACT if has_all else BOUNDED))

    def inverse_transform(self, y: Any) -> Any:
        self._require_fitted()
        return self.classes_[as_vector(y)]


class _Sparse:
    def __init__(self, dense: Any) -> None:
        self._dense, self.shape = dense, dense.shape

    def toarray(self) -> Any:
        return self._dense.copy()


class OneHotEncoder(_Transformer):
    def __init__(
        self,
        *,
        sparse_output: bool = True,
        sparse: bool | None = None,
        handle_unknown: str = "error",
        dtype: Any = None,
    ) -> None:
        if sparse is not None:
            RELEASE.refuse_since((1, 4), TypeError("OneHotEncoder's `sparse` is now called `sparse_output`"))
        self._is_sparse = sparse_output if sparse is None else sparse
        self._is_strict, self._type = handle_unknown == "error", np.dtype(dtype)

    def _features(self, X: Any) -> list[Any]:
        table = X.iloc if is_pandas(X) else as_array(X)
        shape = X.shape if is_pandas(X) else table.shape
        require_matrix(shape, "OneHotEncoder")
        return [table[:, place] for place in range(_native.fix(shape[1]))]

    def fit(self, X: Any, y: Any = None) -> Any:
        self._classes = [_classes_in(feature) for feature in self._features(X)]
        self.categories_ = [
            np.array(classes, OBJECT if isinstance(classes[0], str) else None) for classes in self._classes
        ]
        self._note_features(X, len(self._classes))
        return self

    def transform(self, X: Any) -> Any:
        features = self._features(X)
        self._require_features(X, len(features))
        for feature, classes in zip(features, self._classes, strict=True) if self._is_strict else ():
            _require_seen(feature, classes)
        shape = (len(features[0]), sum([len(classes) for classes in self._classes]))
        dense = new(shape, INT64, between(0, 1)).astype(self._type)
        return _Sparse(dense) if self._is_sparse else dense
