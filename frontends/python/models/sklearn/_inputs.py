"""What scikit-learn demands of the samples and the labels that it gets."""

from typing import Any

import _native
from _installed import Release
from numpy._array import fixed_values, spread_of, values
from numpy._checks import EMPTY, RANK, SIZES, require
from numpy._conversion import as_array
from numpy._types import FLOAT64, is_numeric

np: Any = _native.import_module("numpy")
RELEASE = Release("scikit-learn", "scikit-learn", "1.10.0")


def is_pandas(value: Any) -> bool:
    return _native.defines(type(value), "iloc")


def is_absent(samples: Any) -> bool:
    """Whether they come from a table whose file is not here, and so have no type."""
    return _native.defines(type(samples.values if is_pandas(samples) else samples), "_as_numbers")


def sample_count(*collections: Any) -> int:
    """Those that are not None must agree."""
    given = [one for one in collections if one is not None]
    if any([isinstance(one, (int, float)) for one in given]):
        raise TypeError("scikit-learn needs a collection of samples, and gets a number")
    counts = tuple([len(one) for one in given])
    for count in counts:
        require(count == counts[0], SIZES, "the inputs differ in their numbers of samples: {}", counts)
    return counts[0]


def as_floats(samples: Any) -> Any:
    array = samples.values if is_pandas(samples) else samples
    if is_absent(array):
        return array.astype(FLOAT64)
    array = as_array(array)
    if not is_numeric(array.dtype) and is_pandas(samples):
        return samples.to_numpy(FLOAT64)
    return array if array.dtype.kind == "f" else array.astype(FLOAT64)


def require_matrix(shape: tuple[int, ...], user: str) -> None:
    text = "{} needs samples by features, and gets an array of shape {}"
    require(len(shape) == 2, RANK, text + ("; use reshape(-1, 1)" if len(shape) == 1 else ""), user, shape)
    require(
        (shape[0] > 0) & (shape[1] > 0), EMPTY, "{} needs a sample and a feature, and gets the shape {}", user, shape
    )


def as_matrix(samples: Any, user: str) -> Any:
    matrix = as_floats(samples)
    require_matrix(matrix.shape, user)
    return matrix


def as_vector(labels: Any) -> Any:
    """A single column counts as one."""
    array = as_array(labels)
    is_column = array.ndim == 2 and array.shape[1] == 1
    require(array.ndim == 1 or is_column, RANK, "the labels must be a vector, and have shape {}", array.shape)
    return array[:, 0] if is_column else array


def class_counts(labels: Any) -> dict[Any, int] | None:
    """None unless it is known how often each label occurs."""
    if is_pandas(labels) and labels.ndim == 1:
        return _native.import_module("pandas._columns").tally(labels._column)
    if is_absent(labels):
        return None
    array = as_array(labels)
    items = fixed_values(array) if is_numeric(array.dtype) else _texts_in(array)
    if items is None or array.ndim != 1:
        return None
    counts: dict[Any, int] = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


def _texts_in(array: Any) -> list[Any] | None:
    items = values(array)
    return items if items is not None and all([_native.is_a(item, str) for item in items]) else None


def label_bounds(labels: Any) -> tuple[Any, Any] | None:
    return spread_of(labels).limits(labels.dtype) if is_numeric(labels.dtype) else None


def picked(samples: Any, positions: Any) -> Any:
    """At an array of positions, or at a slice. A list's samples each stand for any."""
    if is_pandas(samples):
        return samples.iloc[positions]
    if hasattr(samples, "shape"):
        return samples[positions]
    if isinstance(positions, slice):
        return [samples[position] for position in range(len(samples))[positions]]
    if isinstance(samples, (list, tuple)):
        return _native.any_item(samples) * len(positions) if len(positions) else []
    return [samples[_native.any_int(0, len(samples) - 1)] for _ in range(len(positions))]
