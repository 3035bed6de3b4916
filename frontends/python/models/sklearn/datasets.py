"""The small datasets that come with scikit-learn, and those that it makes up."""

from typing import Any

import _native
from numpy._array import new
from numpy._contents import ANYTHING, EXACT, between
from numpy._types import FLOAT64, INT64


class Bunch:
    def __init__(self, data: Any, target: Any) -> None:
        self.data, self.target = data, target

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)


def _samples(count: int, features: int, classes: int) -> tuple[Any, Any]:
    """Without classes, the targets are floats."""
    labels = (
        between(0, classes - 1, EXACT) if classes and _native.holds(count >= 10 * classes) else between(0, classes - 1)
    )
    targets = new((count,), INT64, labels) if classes else new((count,), FLOAT64, ANYTHING)
    return new((count, features), FLOAT64, ANYTHING), targets


def _loader(count: int, features: int, classes: int) -> Any:
    def load(*, return_X_y: bool = False) -> Any:
        samples = _samples(count, features, classes)
        return samples if return_X_y else Bunch(*samples)

    return load


load_iris, load_wine, load_digits = _loader(150, 4, 3), _loader(178, 13, 3), _loader(1797, 64, 10)
load_breast_cancer, load_diabetes = _loader(569, 30, 2), _loader(442, 10, 0)


def make_moons(n_samples: int = 100, *, shuffle: bool = True, noise: Any = None, random_state: Any = None) -> Any:
    return _samples(_native.index(n_samples), 2, 2)


def make_circles(n_samples: int = 100, *, factor: float = 0.8, **options: Any) -> Any:
    return make_moons(n_samples, **options)


def make_blobs(
    n_samples: int = 100, n_features: int = 2, *, centers: int = 3, cluster_std: float = 1.0, random_state: Any = None
) -> Any:
    return _samples(_native.index(n_samples), n_features, _native.index(centers))


def make_regression(
    n_samples: int = 100, n_features: int = 100, *, noise: float = 0.0, random_state: Any = None
) -> Any:
    samples, targets = _samples(n_samples, n_features, 0)
    return samples, targets.squeeze()


def make_classification(
    n_samples: int = 100,
    n_features: int = 20,
    *,
    n_informative: int = 2,
    n_redundant: int = 2,
    n_classes: int = 2,
    n_clusters_per_class: int = 2,
    random_state: Any = None,
) -> Any:
    if n_informative + n_redundant > n_features:
        raise ValueError("there are more informative and redundant features than features")
    if n_classes * n_clusters_per_class > 2 ** min(n_informative, 32):
        raise ValueError("there are more clusters than the informative features can tell apart")
    return _samples(n_samples, n_features, n_classes)
